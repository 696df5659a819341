//! The parts of the front ends that only arrange text. They know of no plugin, screen or connection.
//!
//! | Module | Job |
//! |---|---|
//! | [`terminal`] | Markdown, tables and paragraphs as styled lines of a given width |
//! | [`chat`] | A message as runs of styled text, in chunks that a chat app accepts |
//! | [`editor`] | The text being typed, with its caret |
//! | [`mentions`] | The `@path` mentions in that text |
//!
//! ```
//! let lines = guanjia_layout::terminal::markdown::lines("明天**下午**開會", 8);
//! assert_eq!(lines[0].to_string(), "明天下午");
//! ```

pub mod chat;
pub mod editor;
pub mod mentions;
pub mod terminal;
