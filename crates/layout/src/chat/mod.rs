//! An outgoing message in a form that any chat app can put into its own.

mod chunk;
mod rich;

pub use chunk::{Chunk, chunks};
pub use rich::{Run, Style, plain, runs};
