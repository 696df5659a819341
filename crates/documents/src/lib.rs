//! The text or picture in a file, however it was saved, at a bounded cost.
//!
//! - [`plain`] decodes text in any usual encoding, and [`read_text_file`] does that for a small file.
//! - [`read_isolated`] reads PDF, docx and xlsx in a process of its own, since the file may be hostile.
//! - [`media`] makes a picture or a recording ready for a model.
//! - [`Sound`] measures a recording, and [`in_traditional`] tidies the Chinese that was heard in one.
//!
//! ```
//! let big5 = b"\xa6\x59\xc3\xc4,2027-01-05";
//! assert_eq!(guanjia_documents::plain(big5).map(|document| document.text).as_deref(), Some("吃藥,2027-01-05"));
//! ```

mod document;
mod file;
mod html;
mod isolated;
mod media;
mod office;
mod pdf;
mod script;
mod sound;
mod text;

pub use document::Document;
pub use file::read_text_file;
pub use html::html_to_text;
pub use isolated::{PATIENCE, READER_COMMAND, read_isolated, serve};
pub use media::{Media, media};
pub use script::{in_traditional, without_stray_spaces};
pub use sound::{Sound, recording_kind, silence};
pub use text::{Region, is_packed, plain, plain_from, read};

/// `msg!` looks here for a crate's own messages. This crate uses only the shared ones.
const MESSAGE_IDS: &[&str] = &[];
