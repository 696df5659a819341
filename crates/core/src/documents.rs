//! The text of a file, however it was saved.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// How much of a file the encoding is guessed from.
const SAMPLE_BYTES: usize = 256 << 10;

/// A file's text.
pub struct Document {
    /// The text, without a byte-order mark.
    pub text: String,
    /// The name of the encoding that it was in.
    pub encoding: &'static str,
}

/// The text in `bytes`: UTF-8, UTF-16 with a byte-order mark, or a legacy encoding such as Big5 or GBK.
///
/// `None` for anything that is not plain text.
pub fn read(bytes: &[u8]) -> Option<Document> {
    let encoding = match Encoding::for_bom(bytes) {
        Some((marked, _)) => marked,
        None if bytes.contains(&0) || bytes.starts_with(b"%PDF-") => return None,
        None if std::str::from_utf8(bytes).is_ok() => UTF_8,
        None => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes.get(..SAMPLE_BYTES).unwrap_or(bytes), bytes.len() <= SAMPLE_BYTES);
            detector.guess(None, Utf8Detection::Allow)
        }
    };
    Some(Document { text: encoding.decode(bytes).0.into_owned(), encoding: encoding.name() })
}
