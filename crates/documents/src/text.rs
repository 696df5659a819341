//! The text or picture in a file, however it was saved, at a bounded cost.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::{Document, office, pdf};

/// How much of a file the encoding is guessed from.
const SAMPLE_BYTES: usize = 256 << 10;

/// The text in `bytes`: a PDF, docx or xlsx file, or plain text in UTF-8, marked UTF-16, Big5, GBK and the like.
///
/// `None` for anything else, and for a document that is broken, encrypted, too large or only pictures.
/// It may stop after `chars` characters. For anyone else's file, use [`crate::read_isolated`], which bounds the cost.
pub fn read(bytes: &[u8], chars: usize) -> Option<Document> {
    let parse = || match bytes {
        [b'%', b'P', b'D', b'F', b'-', ..] => pdf::read(bytes, chars),
        [b'P', b'K', 3, 4, ..] => office::read(bytes),
        _ => plain(bytes),
    };
    // The parsers are other people's, and the files anyone's.
    std::panic::catch_unwind(parse).ok().flatten()
}

/// Whether `bytes` start as a PDF or a zip archive does.
pub fn is_packed(bytes: &[u8]) -> bool {
    bytes.starts_with(b"%PDF-") || bytes.starts_with(b"PK\x03\x04")
}

/// Where a file was probably saved. It settles the encoding of a text with only a few characters beyond ASCII, whose
/// bytes can be read as 吃藥 or as "¦YÃÄ".
#[derive(Clone, Copy)]
pub enum Region {
    /// Big5 and GBK are the likeliest.
    Chinese,
    /// Windows-1252 is the likeliest.
    Western,
}

/// The text in `bytes`, if they are plain text in any usual encoding. They may end in the middle of a character.
pub fn plain(bytes: &[u8]) -> Option<Document> {
    plain_from(bytes, Region::Chinese)
}

/// Like [`plain`], for a file from `region`.
pub fn plain_from(bytes: &[u8], region: Region) -> Option<Document> {
    let encoding = match Encoding::for_bom(bytes) {
        Some((marked, _)) => marked,
        None if bytes.contains(&0) => return None,
        None if std::str::from_utf8(bytes)
            .err()
            .is_none_or(|error| error.error_len().is_none()) =>
        {
            UTF_8
        }
        None => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes.get(..SAMPLE_BYTES).unwrap_or(bytes), false);
            // The detector takes its hint as a country's domain. For Hong Kong's it expects both Big5 and GBK.
            let domain = match region {
                Region::Chinese => b"hk",
                Region::Western => b"uk",
            };
            detector.guess(Some(domain), Utf8Detection::Allow)
        }
    };
    Some(Document {
        text: encoding.decode(bytes).0.into_owned(),
        format: encoding.name().to_owned(),
    })
}
