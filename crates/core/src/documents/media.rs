//! A picture or a recording, made ready for a model.

use std::io::Cursor;

use guanjia_models::Media;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Limits};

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
    let mut decoder = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder()?;
    let (width, height) = decoder.dimensions();
    if width.max(height) <= LONGEST_SIDE && bytes.len() <= Media::MAX_BYTES {
        return Ok(None);
    }
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    limits.reserve(decoder.total_bytes())?;
    let (orientation, side) = (decoder.orientation()?, width.max(height).min(LONGEST_SIDE));
    let mut picture = DynamicImage::from_decoder(decoder)?.thumbnail(side, side);
    picture.apply_orientation(orientation);
    // Dark lines on a transparent ground would vanish in a JPEG.
    let is_see_through = picture.color().has_alpha() && picture.to_rgba8().pixels().any(|pixel| pixel[3] < u8::MAX);
    let (format, picture) =
        if is_see_through { (ImageFormat::Png, picture) } else { (ImageFormat::Jpeg, picture.into_rgb8().into()) };
    let mut encoded = Cursor::new(Vec::new());
    picture.write_to(&mut encoded, format)?;
    Ok(Some((format, encoded.into_inner())))
}
