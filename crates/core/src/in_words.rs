//! Having the model put a result into words.

use std::time::Duration;

use guanjia_models::{Block, Message, Request, Stop};

use crate::{Context, Error, ErrorKind, Result, msg};

const WORDING_TIMEOUT: Duration = Duration::from_secs(20);

impl Context<'_> {
    /// One attempt at having the model put something into words, with no tools. `None` if there is no model.
    pub fn word(&self, instructions: &str, material: String) -> Option<Result<String>> {
        let request = Request {
            system: instructions.to_owned(),
            messages: vec![Message::User(material)],
            deadline: Some(WORDING_TIMEOUT),
            ..Request::default()
        };
        Some(self.assistant.model().transpose()?.and_then(|model| {
            self.note_model_consulted();
            let reply = self.consult(model.as_ref(), &request, &mut |_| {})?;
            match reply.stop {
                Stop::Finished => Ok(Block::text_of(&reply.blocks)),
                _ => Err(Error::new(ErrorKind::Model, msg!("reply-cut-off"))),
            }
        }))
    }
}
