//! The spine of the assistant: conversation, router, agent loop, gate, journal and store.
//!
//! Core names no plugin and draws nothing. Plugins implement [`Plugin`] and [`Tool`];
//! front ends send an [`Input`] to a [`Conversation`] and render the [`Event`]s that come back.

mod agent;
mod arguments;
mod aside;
mod assistant;
mod background;
pub mod chats;
mod classifier;
mod clock;
pub mod config;
mod context;
mod conversation;
pub mod documents;
mod endpoints;
mod error;
mod focus;
mod gate;
mod guard;
pub mod home;
pub mod journal;
mod kept;
pub mod lookup;
mod messages;
mod mirror;
mod outbox;
mod phrases;
pub mod places;
mod plugin;
mod real_paths;
mod record;
mod registry;
mod router;
pub mod ruler;
pub mod schedule;
pub mod search;
mod secrets;
pub mod spending;
pub mod store;
pub mod system;
pub mod text;
mod tool;
mod view;
pub mod workflow;

pub use arguments::Arguments;
pub use assistant::{Asker, Assistant, Parts};
pub use background::{Errand, ServiceReport};
pub use classifier::specialist::specialists;
pub use clock::{Clock, rfc3339};
pub use config::Config;
pub use context::Context;
pub use conversation::{
    AWAITING, Conversation, Event, Input, Listed, MAX_MESSAGE_BYTES, Meter, Past, Seat, Status, Venue, requests_by_path,
};
pub use error::{Error, ErrorKind, Result};
pub use focus::{Detail, Mention, ordinal};
pub use gate::question::is_yes;
pub use gate::{Call, Effect, Outgoing, Party};
pub use guanjia_models::{Cancel, Fetch, Http, Media, Response, estimate_tokens, is_loopback};
pub use guanjia_when::Lang;
pub use guard::Guard;
pub use home::Home;
pub use kept::Kept;
pub use messages::{Arg, Catalog, Msg, Wording};
pub use mirror::{Dated, Mirror};
pub use outbox::Notice;
pub use phrases::check_phrases;
pub use plugin::{Audience, Check, Command, Line, Plugin, Route, Routing, Rules, Section, Step};
pub use real_paths::real_paths;
pub use record::Record;
pub use registry::Registry;
pub use router::{Explanation, Path};
pub use tool::{AnyTool, Deed, Offer, Prepared, Run, Tool};
pub use view::{Part, Progress, View};
