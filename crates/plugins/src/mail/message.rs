//! From the bytes of a message to its text, however Taiwan's mail programs have encoded it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use guanjia_documents::html_to_text;
use guanjia_store::UnixTime;
use mail_parser::{Address, MessageParser, MimeHeaders, PartType};
use regex_lite::{Captures, Regex};

/// Names for Big5 that the parser does not know.
const BIG5_NAMES: &str = r"(?i)(=\?|charset\s*=\s*.?)(cp|ms|windows-|x-windows-)950";
/// Encoded words in a row. Senders split a character between two of them.
const WORDS_IN_A_ROW: &str = r"(?i)=\?([\w-]+)\?B\?[\w+/=]*\?=(\s+=\?[\w-]+\?B\?[\w+/=]*\?=)+";

#[derive(Default)]
pub(super) struct Message {
    /// The sender's name and address.
    pub(super) from: String,
    pub(super) subject: String,
    pub(super) sent_at: Option<UnixTime>,
    pub(super) text: String,
    pub(super) attachments: Vec<String>,
    /// Its iCalendar part.
    pub(super) invitation: Option<String>,
    /// The address that a reply goes to.
    pub(super) reply_to: Option<String>,
    /// The ids of the messages that a reply refers to. The last is its own.
    pub(super) references: Vec<String>,
}

/// Reads messages, or headers alone.
pub(super) struct Reader {
    parser: MessageParser,
    big5_names: Option<Regex>,
    words_in_a_row: Option<Regex>,
}

impl Reader {
    pub(super) fn new() -> Self {
        Self {
            parser: MessageParser::default(),
            big5_names: Regex::new(BIG5_NAMES).ok(),
            words_in_a_row: Regex::new(WORDS_IN_A_ROW).ok(),
        }
    }

    pub(super) fn read(&self, bytes: &[u8]) -> Message {
        let mended = self.mended(bytes);
        let Some(parsed) = self.parser.parse(&mended) else {
            return Message::default();
        };
        let first = |addresses: Option<&Address>| {
            addresses?.first().map(|one| {
                (
                    one.name().map(str::to_owned),
                    one.address().unwrap_or_default().to_owned(),
                )
            })
        };
        let bodies = parsed.text_bodies().filter_map(|part| match &part.body {
            PartType::Text(text) if !part.is_content_type("text", "calendar") => Some(text.to_string()),
            PartType::Html(html) => Some(html_to_text(html)),
            _ => None,
        });
        let is_an_invitation = |part: &&mail_parser::MessagePart| {
            part.is_content_type("text", "calendar")
                || part
                    .attachment_name()
                    .is_some_and(|name| name.to_lowercase().ends_with(".ics"))
        };
        let earlier = parsed
            .references()
            .as_text_list()
            .into_iter()
            .flatten()
            .map(|id| id.to_string());
        Message {
            from: match first(parsed.from()) {
                Some((Some(name), address)) => format!("{name} <{address}>"),
                other => other.map(|(_, address)| address).unwrap_or_default(),
            },
            subject: parsed.subject().unwrap_or_default().to_owned(),
            sent_at: parsed.date().map(|date| UnixTime::from_seconds(date.to_timestamp())),
            text: bodies
                .collect::<Vec<_>>()
                .join("\n")
                .replace("\r\n", "\n")
                .trim()
                .to_owned(),
            attachments: parsed
                .attachments()
                .filter_map(|part| part.attachment_name())
                .map(str::to_owned)
                .collect(),
            invitation: parsed
                .parts
                .iter()
                .find(is_an_invitation)
                .map(|part| String::from_utf8_lossy(part.contents()).into_owned()),
            reply_to: first(parsed.reply_to())
                .or(first(parsed.from()))
                .map(|(_, address)| address),
            references: earlier.chain(parsed.message_id().map(str::to_owned)).collect(),
        }
    }

    /// `bytes`, with its header in UTF-8 and with labels and encoded words that the parser can read.
    fn mended(&self, bytes: &[u8]) -> Vec<u8> {
        let end = bytes
            .windows(3)
            .position(|three| three == b"\n\r\n" || three.starts_with(b"\n\n"));
        let (header, body) = bytes.split_at(end.unwrap_or(bytes.len()));
        let mut header = guanjia_documents::plain(header)
            .map(|header| header.text)
            .unwrap_or_default();
        if let Some(words_in_a_row) = &self.words_in_a_row {
            header = words_in_a_row.replace_all(&header, as_one_word).into_owned();
        }
        let mut mended = Vec::with_capacity(bytes.len());
        for line in [header.as_bytes(), body]
            .into_iter()
            .flat_map(|part| part.split_inclusive(|byte| *byte == b'\n'))
        {
            match (&self.big5_names, std::str::from_utf8(line)) {
                (Some(names), Ok(line)) if line.contains("950") => {
                    mended.extend(names.replace_all(line, "${1}big5").as_bytes())
                }
                _ => mended.extend(line),
            }
        }
        mended
    }
}

fn as_one_word(words: &Captures) -> String {
    let charset = &words[1];
    let bytes_of = |word: &str| {
        let parts: Vec<&str> = word.split('?').collect();
        BASE64_STANDARD
            .decode(parts.get(3).filter(|_| parts[1].eq_ignore_ascii_case(charset))?)
            .ok()
    };
    match words[0].split_whitespace().map(bytes_of).collect::<Option<Vec<_>>>() {
        Some(bytes) => format!("=?{charset}?B?{}?=", BASE64_STANDARD.encode(bytes.concat())),
        None => words[0].to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::Reader;

    #[test]
    fn big5_is_read_however_it_is_labelled_or_split() {
        let raw = b"\xb7\x7c\xc4\xb3\xb3\x71\xaa\xbe";
        let subjects: [&[u8]; 4] = [
            b"=?big5?B?t3zEs7Nxqr4=?=",
            b"=?CP950?B?t3zEs7Nxqr4=?=",
            b"=?big5?B?t3zE?=\r\n =?big5?B?s7Nxqr4=?=",
            raw,
        ];
        for subject in subjects {
            let rest = b"\r\nContent-Type: text/plain; charset=\"ms950\"\r\n\r\n\xb3\x5c\xa5\x5c\xbb\x5c\r\n";
            let message = Reader::new().read(&[b"Subject: ", subject, rest].concat());
            assert_eq!(
                (message.subject.as_str(), message.text.as_str()),
                ("會議通知", "許功蓋")
            );
        }
    }

    #[test]
    fn html_becomes_its_text() {
        let html =
            "Content-Type: text/html\r\n\r\n<style>p{}</style><p>Hi<br>there</p><img src=\"https://a.example/t.gif\">";
        assert_eq!(Reader::new().read(html.as_bytes()).text, "Hi\nthere");
    }
}
