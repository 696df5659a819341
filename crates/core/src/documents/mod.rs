//! The text or picture in a file, however it was saved, at a bounded cost.

mod media;
mod office;
mod pdf;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

pub use media::media;

/// How much of a file the encoding is guessed from.
const SAMPLE_BYTES: usize = 256 << 10;
/// The most that a compressed document may expand to, and the most text that is taken from one.
const MAX_EXPANDED_BYTES: usize = 32 << 20;

/// A file's text.
pub struct Document {
    /// The text, without a byte-order mark.
    pub text: String,
    /// What it was saved as: `PDF`, `docx`, `xlsx` or the name of an encoding.
    pub format: &'static str,
}

/// The text in `bytes`: a PDF, docx or xlsx file, or plain text in UTF-8, marked UTF-16, Big5, GBK and the like.
///
/// `None` for anything else, and for a document that is broken, encrypted, too large or only pictures.
pub fn read(bytes: &[u8]) -> Option<Document> {
    let parse = || match bytes {
        [b'%', b'P', b'D', b'F', b'-', ..] => pdf::read(bytes),
        [b'P', b'K', 3, 4, ..] => office::read(bytes),
        _ => plain(bytes),
    };
    // The parsers are other people's, and the files anyone's.
    std::panic::catch_unwind(parse).ok().flatten()
}

fn plain(bytes: &[u8]) -> Option<Document> {
    let encoding = match Encoding::for_bom(bytes) {
        Some((marked, _)) => marked,
        None if bytes.contains(&0) => return None,
        None if std::str::from_utf8(bytes).is_ok() => UTF_8,
        None => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes.get(..SAMPLE_BYTES).unwrap_or(bytes), bytes.len() <= SAMPLE_BYTES);
            detector.guess(None, Utf8Detection::Allow)
        }
    };
    Some(Document { text: encoding.decode(bytes).0.into_owned(), format: encoding.name() })
}
