//! Lets a tool use the owner's model, either for plain text ([`complete`]) or for answers that fit a schema
//! ([`structured`]). The model is offered no tools.

use std::time::Duration;

use guanjia_documents::Media;
use guanjia_messages::{Error, ErrorKind, Result, msg, text};
use guanjia_models::{Block, Message, Model, Request, Source, Stop, WebSearch};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::spending::{self, prompt_tokens};
use crate::plugin::Context;

const WORDING_TIMEOUT: Duration = Duration::from_secs(20);
const SEARCH_TIMEOUT: Duration = Duration::from_secs(90);

/// Builds the schema of an object with exactly these `properties`, all required. Strict servers accept no other kind.
pub fn object(properties: Value) -> Value {
    let required: Vec<&String> = properties.as_object().into_iter().flat_map(|all| all.keys()).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// The schema of an array.
pub fn array(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

/// A handle for asking the owner's model for JSON answers, within the step and token limits of one turn.
pub struct StructuredModel<'a> {
    cx: &'a Context<'a>,
    model: std::sync::Arc<dyn Model>,
    steps: u64,
    tokens: u64,
}

impl StructuredModel<'_> {
    /// Its name.
    pub fn name(&self) -> &str {
        self.model.name()
    }

    /// Whether what it is shown stays on this computer.
    pub fn is_local(&self) -> bool {
        self.model.is_local()
    }

    /// The tokens that it may still use.
    pub fn tokens_left(&self) -> u64 {
        spending::token_limit(self.cx).tokens.saturating_sub(self.tokens)
    }

    /// Asks the model to apply `instructions` to `material`, and to answer in the form of `schema`. Returns `None` if
    /// the answer is unfinished or cannot be read as a `T`.
    pub fn ask<T: DeserializeOwned>(
        &mut self,
        instructions: &str,
        material: &Value,
        schema: Value,
    ) -> Result<Option<T>> {
        self.ask_about(instructions, material, None, schema)
    }

    /// Like [`Self::ask`], with a `picture` too. It fails if the model cannot see.
    pub fn ask_about<T: DeserializeOwned>(
        &mut self,
        instructions: &str,
        material: &Value,
        picture: Option<Media>,
        schema: Value,
    ) -> Result<Option<T>> {
        let needs_its_media = picture.is_some();
        let text = material.to_string();
        let messages = vec![if needs_its_media {
            Message::Shown { text, media: picture }
        } else {
            Message::User(text)
        }];
        let request = Request {
            needs_its_media,
            system: instructions.to_owned(),
            messages,
            schema: Some(schema),
            ..Request::default()
        };
        if let Some((limit, key)) = spending::limit_reached(self.cx, self.steps, self.tokens + prompt_tokens(&request))
        {
            return Err(Error::new(
                ErrorKind::Limit,
                msg!("limit-hit", limit = limit, key = key),
            ));
        }
        self.steps += 1;
        self.cx.note_model_consulted();
        let reply = spending::call_model(self.cx, self.model.as_ref(), &request, &mut |_| {})?;
        self.tokens = self.tokens.saturating_add(reply.usage.total());
        Ok(text::json_in(&Block::text_of(&reply.blocks)).filter(|_| reply.stop == Stop::Finished))
    }
}

/// Asks the model once to write a text from `instructions` and `material`. Returns `None` if there is no model.
pub fn complete(cx: &Context, instructions: &str, material: String) -> Option<Result<String>> {
    let request = Request {
        system: instructions.to_owned(),
        messages: vec![Message::User(material)],
        deadline: Some(WORDING_TIMEOUT),
        ..Request::default()
    };
    Some(cx.assistant.model().transpose()?.and_then(|model| {
        cx.note_model_consulted();
        let reply = spending::call_model(cx, model.as_ref(), &request, &mut |_| {})?;
        match reply.stop {
            Stop::Finished => Ok(Block::text_of(&reply.blocks)),
            _ => Err(Error::new(ErrorKind::Model, msg!("reply-cut-off"))),
        }
    }))
}

/// Whether the owner's model has a provider that can search the web.
pub fn can_search(cx: &Context) -> bool {
    cx.assistant
        .model()
        .is_ok_and(|model| model.is_some_and(|model| model.can_search()))
}

/// Has the provider of the owner's model search the web. Returns its summary and the pages that it found.
pub fn search(cx: &Context, query: &str, country: Option<String>) -> Result<(String, Vec<Source>)> {
    let model = cx.assistant.model()?;
    let model = model.ok_or_else(|| Error::new(ErrorKind::NoModel, msg!("model-gone")))?;
    let request = Request {
        system: "Search the web once for the message. In its language, list the best results, each with its address, \
            its date and what it says. Add nothing else."
            .to_owned(),
        messages: vec![Message::User(query.to_owned())],
        deadline: Some(SEARCH_TIMEOUT),
        web_search: Some(WebSearch { country }),
        ..Request::default()
    };
    let reply = spending::call_model(cx, model.as_ref(), &request, &mut |_| {})?;
    Ok((Block::text_of(&reply.blocks), reply.sources))
}

/// Returns a [`StructuredModel`] for the owner's model, or `None` if they have not chosen one.
pub fn structured<'a>(cx: &'a Context<'a>) -> Result<Option<StructuredModel<'a>>> {
    Ok(cx.assistant.model()?.map(|model| StructuredModel {
        cx,
        model,
        steps: 0,
        tokens: 0,
    }))
}
