//! Adapts a request to a model that cannot take pictures or audio, by replacing them with a note.

use std::borrow::Cow;

use guanjia_documents::Media;

use crate::{Error, Message, Request};

/// The kinds of input that a model is assumed to accept, from fewest to most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Senses {
    Text,
    Pictures,
    PicturesAndAudio,
}

impl Senses {
    fn needed_for(media: &Media) -> Self {
        if media.is_picture() {
            Self::Pictures
        } else {
            Self::PicturesAndAudio
        }
    }

    /// Returns `request` with a note in place of each picture or recording that the model does not accept.
    pub(crate) fn fit(self, request: &Request) -> Cow<'_, Request> {
        if media_in(request).all(|media| Self::needed_for(media) <= self) {
            return Cow::Borrowed(request);
        }
        let mut request = request.clone();
        for message in &mut request.messages {
            let Message::Shown { text, media } = message else {
                continue;
            };
            if let Some(media) = media.take_if(|media| Self::needed_for(media) > self) {
                let what = if media.is_picture() { "picture" } else { "audio" };
                *text += &format!("\n[You cannot be given this {what}. Tell the owner so, and do not guess at it.]");
            }
        }
        Cow::Owned(request)
    }

    /// Returns the narrower input to try next, if `error` may mean that the server cannot take the media in `sent`.
    ///
    /// Few servers tell beforehand what a model takes, and local ones refuse with a 500.
    pub(crate) fn after(error: &Error, sent: &Request) -> Option<Self> {
        let is_refusal = match error {
            Error::Status {
                status: 400 | 404 | 415 | 422 | 500,
                message,
            } => {
                let message = message.to_lowercase();
                // A server that takes only text may say no more than that a message's content must be a string.
                let wants_a_string = message.contains("content") && message.contains("string");
                wants_a_string
                    || ["image", "audio", "vision", "modal"]
                        .iter()
                        .any(|sign| message.contains(sign))
            }
            _ => false,
        };
        let fewer = if media_in(sent).all(Media::is_picture) {
            Self::Text
        } else {
            Self::Pictures
        };
        (is_refusal && media_in(sent).next().is_some()).then_some(fewer)
    }
}

pub(crate) fn media_in(request: &Request) -> impl Iterator<Item = &Media> {
    request.messages.iter().filter_map(Message::media)
}
