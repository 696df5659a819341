//! What a plugin needs for work of several steps: a model held to a schema, a draft, the owner's editor, and a call
//! to put to the owner at the end.

use std::process::Stdio;

use guanjia_models::{Block, Message, Model, Request, Stop};
use guanjia_platform::process::detached_command;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::config::without_secrets;
use crate::spending::prompt_tokens;
use crate::{Call, Context, Error, ErrorKind, Event, Msg, Result, Venue, msg, text};

/// How long a draft can be taken up again.
const DRAFT_SECONDS: i64 = 3600;

/// The schema of an object with just these `properties`, all required, which is all that strict servers take.
pub fn object(properties: Value) -> Value {
    let required: Vec<&String> = properties.as_object().into_iter().flat_map(|all| all.keys()).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// The schema of an array.
pub fn array(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

/// The owner's model, with no tools, within the step and token limits of one turn.
pub struct Adviser<'a> {
    cx: &'a Context<'a>,
    model: std::sync::Arc<dyn Model>,
    steps: u64,
    tokens: u64,
}

impl Adviser<'_> {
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
        self.cx.max_tokens().0.saturating_sub(self.tokens)
    }

    /// Its answer about `material`, or `None` if that does not fit `schema`.
    pub fn ask<T: DeserializeOwned>(
        &mut self,
        instructions: &str,
        material: &Value,
        schema: Value,
    ) -> Result<Option<T>> {
        let messages = vec![Message::User(material.to_string())];
        let request = Request { system: instructions.to_owned(), messages, schema: Some(schema), ..Request::default() };
        if let Some((limit, key)) = self.cx.limit_reached(self.steps, self.tokens + prompt_tokens(&request)) {
            return Err(Error::new(ErrorKind::Limit, msg!("limit-hit", limit = limit, key = key)));
        }
        self.steps += 1;
        self.cx.note_model_consulted();
        let reply = self.cx.consult(self.model.as_ref(), &request, &mut |_| {})?;
        self.tokens = self.tokens.saturating_add(reply.usage.total());
        Ok(text::json_in(&Block::text_of(&reply.blocks)).filter(|_| reply.stop == Stop::Finished))
    }
}

impl<'a> Context<'a> {
    /// The owner's model, if they have one.
    pub fn adviser(&'a self) -> Result<Option<Adviser<'a>>> {
        Ok(self.assistant.model()?.map(|model| Adviser { cx: self, model, steps: 0, tokens: 0 }))
    }

    /// The limit of a turn that one more step would pass, and its setting.
    pub(crate) fn limit_reached(&self, steps: u64, tokens: u64) -> Option<(Msg, &'static str)> {
        let (max_steps, (max_tokens, key)) = (self.config().number("agent.max_steps"), self.max_tokens());
        let steps = (steps >= max_steps).then(|| (msg!("limit-steps", limit = max_steps), "agent.max_steps"));
        steps.or_else(|| (tokens > max_tokens).then(|| (msg!("limit-tokens", limit = max_tokens), key)))
    }

    pub(crate) fn max_tokens(&self) -> (u64, &'static str) {
        let usual = || (self.config().number("agent.max_tokens"), "agent.max_tokens");
        self.caller.max_tokens.map_or_else(usual, |own| (own, "jobs.max_tokens"))
    }

    /// Where the conversation takes place.
    pub fn venue(&self) -> Venue {
        self.caller.venue
    }

    /// Reports that `done` of `total` things have been done. It can be called for each: only whole percents are shown.
    pub fn progress(&self, what: Msg, done: usize, total: usize) {
        let percent = |done: usize| done * 100 / total.max(1);
        if done == 0 || percent(done) != percent(done - 1) {
            (self.caller.emit)(Event::Progress { what: self.say(what), done, total });
        }
    }

    /// For a plugin's own bookkeeping, which is not the owner's data: that a deed is finished, or a copy is fresh.
    pub fn settle<T>(&self, note: impl FnOnce(&rusqlite::Connection) -> Result<T>) -> Result<T> {
        self.store().write(note)
    }

    /// Lets the owner change `text` in their editor.
    pub fn edit(&self, text: &str) -> Result<String> {
        let editor = self.assistant.editor.as_ref().filter(|_| !self.is_for_model());
        editor.ok_or_else(|| Error::invalid(msg!("editor-none")))?(text)
    }

    /// Keeps this conversation's one draft of the kind `name` for an hour, or with `None` drops it.
    pub fn keep_draft(&self, name: &str, draft: Option<&impl Serialize>) -> Result<()> {
        self.store().note(|db| {
            let key = self.draft_key(name);
            db.execute(
                "DELETE FROM cache WHERE key = ? OR (key LIKE 'draft %' AND at < ?)",
                (&key, self.second() - 86_400),
            )?;
            let keep = |draft| {
                db.execute("INSERT INTO cache VALUES (?, ?, ?)", (&key, self.second(), crate::store::Json(draft)))
            };
            Ok(draft.map(keep).transpose().map(drop)?)
        })
    }

    /// That draft, however old.
    pub fn draft<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        self.cached(&self.draft_key(name)).map(|(draft, _)| draft)
    }

    /// Whether there is such a draft from the last hour, which the next message may therefore be about.
    pub fn is_drafting(&self, name: &str) -> bool {
        let query = self.db().prepare("SELECT 1 FROM cache WHERE key = ? AND abs(at - ?) <= ?");
        query.and_then(|mut query| query.exists((self.draft_key(name), self.second(), DRAFT_SECONDS))).unwrap_or(false)
    }

    fn draft_key(&self, name: &str) -> String {
        format!("draft {name} {}", self.caller.scope)
    }

    /// Has `call` put through the gate once this one has succeeded, as if its caller had made it.
    pub fn follow_with(&self, call: Call) {
        self.trace.borrow_mut().next.push(call);
    }

    /// Has `calls` put to the owner as one question once this one has succeeded. One undo takes them all back.
    pub fn propose(&self, calls: Vec<Call>) {
        let mut trace = self.trace.borrow_mut();
        (trace.next, trace.only_proposes) = (calls, true);
    }

    /// The owner's own words that began this turn; nothing after a subcommand.
    pub fn message(&self) -> &str {
        self.caller.message
    }

    /// Starts the subcommand `words` in a process of its own, which nobody waits for or hears from.
    pub fn detach(&self, words: &[&str]) {
        let mut command = detached_command(&self.assistant.executable);
        command.arg("--json").args(words).env_clear().envs(without_secrets(self.config().variables()));
        if let Ok(mut child) = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn() {
            std::thread::spawn(move || child.wait());
        }
    }
}
