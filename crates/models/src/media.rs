//! Pictures and audio, and what a model that cannot take them is told instead.

use std::borrow::Cow;

use base64::Engine;
use serde::{Deserialize, Serialize};

use crate::{Error, Message, Request};

/// A picture or a recording. Its JSON is a stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Media {
    pub(crate) mime: String,
    /// In base64, as every wire format wants it.
    pub(crate) data: String,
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
        (bytes.len() <= Self::MAX_BYTES)
            .then(|| Self { mime: mime.to_owned(), data: base64::prelude::BASE64_STANDARD.encode(bytes) })
    }

    pub(crate) fn is_picture(&self) -> bool {
        self.mime.starts_with("image/")
    }

    /// `png`, `wav` and so on.
    pub(crate) fn format(&self) -> &str {
        self.mime.rsplit('/').next().unwrap_or_default()
    }

    pub(crate) fn url(&self) -> String {
        format!("data:{};base64,{}", self.mime, self.data)
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        base64::prelude::BASE64_STANDARD.decode(&self.data).unwrap_or_default()
    }
}

/// What a model is taken to accept, from least to most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Senses {
    Text,
    Pictures,
    PicturesAndAudio,
}

impl Senses {
    fn needed_for(media: &Media) -> Self {
        if media.is_picture() { Self::Pictures } else { Self::PicturesAndAudio }
    }

    /// `request` with a note in place of whatever is beyond these senses.
    pub(crate) fn fit(self, request: &Request) -> Cow<'_, Request> {
        if media_in(request).all(|media| Self::needed_for(media) <= self) {
            return Cow::Borrowed(request);
        }
        let mut request = request.clone();
        for message in &mut request.messages {
            let Message::Shown { text, media } = message else { continue };
            if let Some(media) = media.take_if(|media| Self::needed_for(media) > self) {
                let what = if media.is_picture() { "picture" } else { "audio" };
                *text += &format!("\n[You cannot be given this {what}. Tell the owner so, and do not guess at it.]");
            }
        }
        Cow::Owned(request)
    }

    /// The senses to try next, if `error` may be the server's way of saying that it cannot take the media in `sent`.
    ///
    /// Few servers tell beforehand what a model takes, and local ones refuse with a 500.
    pub(crate) fn after(error: &Error, sent: &Request) -> Option<Self> {
        let is_refusal = match error {
            Error::Status { status: 400 | 404 | 415 | 422 | 500, message } => {
                let message = message.to_lowercase();
                ["image", "audio", "vision", "modal", "content"].iter().any(|sign| message.contains(sign))
            }
            _ => false,
        };
        let fewer = if media_in(sent).all(Media::is_picture) { Self::Text } else { Self::Pictures };
        (is_refusal && media_in(sent).next().is_some()).then_some(fewer)
    }
}

pub(crate) fn media_in(request: &Request) -> impl Iterator<Item = &Media> {
    request.messages.iter().filter_map(Message::media)
}
