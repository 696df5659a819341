//! Styled lines for the terminal, whose width is counted in cells.

pub mod markdown;
pub mod table;
pub mod wrap;

use ratatui::style::{Color, Modifier, Style};

/// The terminal's own foreground.
pub const PLAIN: Style = Style::new();
/// For headings and emphasis.
pub const BOLD: Style = PLAIN.add_modifier(Modifier::BOLD);
/// For what matters less.
pub const DIM: Style = PLAIN.add_modifier(Modifier::DIM);
/// A blue that is readable on both white and black.
pub const ACCENT: Style = PLAIN.fg(Color::Indexed(32));
