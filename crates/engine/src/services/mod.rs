//! Services that tools can use. Each module does one narrow job, and most of its functions take the call's
//! [`crate::plugin::Context`].

pub mod autostart;
pub mod cache;
pub mod coding;
pub mod documents;
pub mod drafts;
pub mod editor;
pub mod files;
pub mod focus;
pub mod folders;
pub mod guard;
pub mod http;
pub mod models;
pub mod oauth;
pub mod places;
pub(crate) mod prompts;
pub mod rewrite;
pub mod saved_files;
pub mod schedule;
pub mod secrets;
pub mod sent_files;
pub mod service_report;
pub mod speech;
pub mod spending;
pub mod subprocess;
pub mod system;
pub mod week_grid;
