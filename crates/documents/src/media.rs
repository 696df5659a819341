//! A picture or a recording, made ready for a model.

use std::io::Cursor;

use base64::Engine;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Limits};
use serde::{Deserialize, Serialize};

/// Models scale a longer side down themselves, or refuse it.
const LONGEST_SIDE: u32 = 2000;
/// Enough for a photo of 64 megapixels.
const MAX_DECODED_BYTES: u64 = 256 << 20;

/// `bytes` for a model to look at or listen to, if they are of a type and size that models take.
///
/// A large JPEG or PNG is scaled down.
pub fn media(bytes: &[u8]) -> Option<Media> {
    let mime = infer::get(bytes)?.mime_type();
    if !matches!(mime, "image/jpeg" | "image/png") {
        return Media::new(mime, bytes);
    }
    match std::panic::catch_unwind(|| smaller(bytes)).ok()?.ok()? {
        Some((format, smaller)) => Media::new(format.to_mime_type(), &smaller),
        None => Media::new(mime, bytes),
    }
}

/// `None` if it is small enough as it is.
fn smaller(bytes: &[u8]) -> ImageResult<Option<(ImageFormat, Vec<u8>)>> {
    let mut decoder = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()?
        .into_decoder()?;
    let (width, height) = decoder.dimensions();
    if width.max(height) <= LONGEST_SIDE && bytes.len() <= Media::MAX_BYTES {
        return Ok(None);
    }
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    limits.reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let side = width.max(height).min(LONGEST_SIDE);
    let mut picture = DynamicImage::from_decoder(decoder)?.thumbnail(side, side);
    picture.apply_orientation(orientation);
    // Dark lines on a transparent ground would vanish in a JPEG.
    let is_see_through = picture.color().has_alpha() && picture.to_rgba8().pixels().any(|pixel| pixel[3] < u8::MAX);
    let (format, picture) = if is_see_through {
        (ImageFormat::Png, picture)
    } else {
        (ImageFormat::Jpeg, picture.into_rgb8().into())
    };
    let mut encoded = Cursor::new(Vec::new());
    picture.write_to(&mut encoded, format)?;
    Ok(Some((format, encoded.into_inner())))
}

/// A picture or a recording. Its JSON is a stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Media {
    /// Its MIME type.
    pub mime: String,
    /// In base64, as every wire format wants it.
    pub data: String,
}

impl Media {
    /// The largest that every back end accepts: 5 MB once encoded.
    pub const MAX_BYTES: usize = 3_750_000;
    /// About what a large picture costs, whatever its size in bytes.
    pub const TOKENS: u64 = 1600;

    /// `None` unless `mime` is a type that models take: JPEG, PNG, GIF, WebP, WAV or MP3.
    pub fn new(mime: &str, bytes: &[u8]) -> Option<Self> {
        let mime = match mime {
            "image/jpeg" | "image/png" | "image/gif" | "image/webp" => mime,
            "audio/x-wav" => "audio/wav",
            "audio/mpeg" => "audio/mp3",
            _ => return None,
        };
        (bytes.len() <= Self::MAX_BYTES).then(|| Self {
            mime: mime.to_owned(),
            data: base64::prelude::BASE64_STANDARD.encode(bytes),
        })
    }

    /// Whether it is a picture, and not a recording.
    pub fn is_picture(&self) -> bool {
        self.mime.starts_with("image/")
    }

    /// `png`, `wav` and so on.
    pub fn format(&self) -> &str {
        self.mime.rsplit('/').next().unwrap_or_default()
    }

    /// It as a `data:` address.
    pub fn url(&self) -> String {
        format!("data:{};base64,{}", self.mime, self.data)
    }

    /// Its bytes, decoded.
    pub fn bytes(&self) -> Vec<u8> {
        base64::prelude::BASE64_STANDARD.decode(&self.data).unwrap_or_default()
    }
}
