//! The owner's data as a whole: undoing, erasing, recovering, and moving it in and out.

pub mod erasure;
pub mod maintenance;
pub mod moving;
pub mod recovery;
pub mod undo;
