//! HTML as plain text.

/// The text of `html`, with its line breaks. Nothing that it refers to is loaded.
pub fn html_to_text(html: &str) -> String {
    mail_parser::decoders::html::html_to_text(html)
}
