//! The plain data that passes between front ends, the engine and plugins. Nothing here does any work.

mod call;
mod effect;
mod event;
mod exposure;
mod participant;
mod steering;

pub use call::{Arguments, Call, Choice};
pub(crate) use call::{CALL_TOOL, unwrapped};
pub use effect::{Effect, Outgoing};
pub use event::{Event, Input, MAX_MESSAGE_BYTES, RoutingPath, Speaker, Status};
pub(crate) use exposure::Exposure;
pub(crate) use participant::ONE_SHOT;
pub use participant::{Address, Audience, FrontEnd, Participant, Party, TokenLimit};
pub use steering::Steering;
