//! Work that nobody is present for: the plugins' hooks, and unattended turns.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::context::Caller;
use crate::focus::Focus;
use crate::router::{self, Local};
use crate::{
    Assistant, Cancel, Context, Conversation, Error, ErrorKind, Event, Input, Lang, Party, Result, Route, Seat, Status,
    Venue, View, msg, text,
};

/// What came of an unattended turn.
#[derive(Default)]
pub struct Errand {
    /// What the program showed.
    pub view: View,
    /// What the model said last.
    pub prose: String,
    /// Why it failed, if it did.
    pub failure: Option<String>,
    /// Whether that was the network or a server, which may soon be back.
    pub may_pass: bool,
    /// The tokens that it used.
    pub tokens: u64,
}

impl Assistant {
    /// The language that the owner has fixed, else the one that they last wrote in.
    pub fn owners_lang(&self) -> Lang {
        let last_written = || {
            let sql = "SELECT text FROM (SELECT * FROM turns ORDER BY id DESC LIMIT 500) turn
                JOIN conversations c ON c.id = conversation WHERE seat ->> 'party' = 'owner' ORDER BY turn.id DESC";
            let mut query = self.store.db().prepare_cached(sql).ok()?;
            query.query_map([], |row| row.get::<_, String>(0)).ok()?.flatten().find_map(|said| text::language_of(&said))
        };
        self.config.language().or_else(last_written).unwrap_or(self.locale)
    }

    /// Runs a plugin's hook or the like outside any conversation. One that panics fails alone.
    pub fn in_background<T>(&self, lang: Lang, cancel: &Cancel, work: impl FnOnce(&Context) -> Result<T>) -> Result<T> {
        let caller = Caller {
            party: &Party::Owner,
            by_model: false,
            message: "",
            written_at: None,
            venue: Venue::Script,
            scope: "",
            transcript: None,
            chat: None,
            max_tokens: None,
            lang,
            cancel,
            emit: &|_| {},
        };
        let outcome = catch_unwind(AssertUnwindSafe(|| work(&Context::new(self, caller))));
        self.store.end(outcome.unwrap_or_else(|_| Err(Error::new(ErrorKind::Service, msg!("background-crashed")))))
    }
}

impl Context<'_> {
    /// The route that a phrase would give `sentence`, with nothing in view.
    pub fn phrase_route(&self, sentence: &str) -> Result<Option<&'static Route>> {
        match router::local(self, sentence, &Focus::default())? {
            Local::Found(found) => found.route.map(|name| self.registry().route(name)).transpose(),
            Local::Doubtful(_) | Local::Unknown => Ok(None),
        }
    }

    /// Carries out `sentence` in a conversation of its own, as a job or a task, and with any limit of its own.
    pub fn run_errand(&self, sentence: &str, party: Party, max_tokens: Option<u64>) -> Result<Errand> {
        let seat = Seat { party, venue: Venue::Terminal };
        let (mut conversation, mut errand) = (Conversation::start(self.assistant, seat)?, Errand::default());
        conversation.max_tokens = max_tokens;
        conversation.speak(self.lang());
        let mut trouble = None;
        let status = conversation.send(Input::Say(sentence.to_owned()), self.caller.cancel, &mut |event| match event {
            Event::Text { view: Some(view), .. } | Event::Receipt { view, .. } if !view.is_steps() => {
                errand.view = std::mem::take(&mut errand.view).then(view)
            }
            Event::Text { text, view: None } => errand.prose += &text,
            Event::ToolCall { .. } => errand.prose.clear(),
            Event::Usage { usage, .. } => errand.tokens += usage.total(),
            Event::Error { kind: ErrorKind::NoModel, .. } => trouble = Some(self.say(msg!("errand-needs-model"))),
            Event::Error { message, kind, .. } => {
                (trouble, errand.may_pass) = (Some(message), matches!(kind, ErrorKind::Service | ErrorKind::Outage));
            }
            Event::Ask { text, .. } => trouble = Some(text),
            _ => {}
        });
        match status {
            Status::Cancelled => Err(Error::cancelled()),
            Status::Ok => Ok(errand),
            _ => Ok(Errand { failure: Some(trouble.unwrap_or_default()), ..errand }),
        }
    }
}
