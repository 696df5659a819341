//! Answers a chat's incoming messages in order. Each becomes an input to the engine, and the resulting events are
//! collected into one outgoing message.

use std::sync::Arc;
use std::time::Duration;

use guanjia_engine::chats::{
    Address, Content, Incoming, OutgoingMessage, Press, Received, Segment, Standing, inbox, outgoing,
};
use guanjia_engine::config::keys;
use guanjia_engine::gate::question::is_yes;
use guanjia_engine::{Assistant, Call, Conversation, Event, FrontEnd, Input, Participant, Party, Speaker};
use guanjia_messages::{Error, ErrorKind, Msg, Result, View, msg};
use guanjia_models::Cancel;
use guanjia_store::UnixTime;
use guanjia_store::home;
use jiff::SignedDuration;
use serde_json::json;

use super::shared::{ServiceEvent, Shared};
use super::worker::{Worker, contained, rest};
use crate::chat::Channel;

pub(super) const STOP: &str = "/stop";

/// The delay before the typing indicator appears, so that a quick reply shows none.
const TYPING_AFTER: Duration = Duration::from_millis(300);
const TYPING_EVERY: Duration = Duration::from_secs(4);
const RETRY_AFTER: Duration = Duration::from_secs(5);
/// If a message is older than this when it is handled, the reply says that it was delayed.
const DELAYED: SignedDuration = SignedDuration::from_mins(10);

/// Starts a worker that answers the next waiting message of `chat`.
pub(super) fn answer(shared: &Arc<Shared>, channel: Arc<dyn Channel>, chat: Address) -> Worker {
    let shared = shared.clone();
    Worker::spawn(move |cancel| {
        let outcome = contained(|| {
            let assistant = shared.assistant()?;
            let Some(received) = inbox::begin_next(assistant.store(), &chat)? else {
                return Ok(());
            };
            let _typing = typing(channel.clone(), chat.chat.clone());
            let reply = Turn::begin(&assistant, &received, channel.as_ref(), cancel)?.reply()?;
            inbox::answer(assistant.store(), &received, &reply)
        });
        shared.health("inbox", outcome.clone().err());
        if outcome.is_err() {
            rest(RETRY_AFTER, cancel);
        }
        shared.signal(ServiceEvent::Answered(chat));
    })
}

fn typing(channel: Arc<dyn Channel>, chat: String) -> Worker {
    Worker::spawn(move |cancel| {
        let mut wait = TYPING_AFTER;
        while rest(wait, cancel) && channel.show_typing(&chat, cancel).is_ok() {
            wait = TYPING_EVERY;
        }
    })
}

/// The handling of one incoming message, with the events that it has produced so far.
struct Turn<'a> {
    assistant: &'a Assistant,
    received: &'a Received,
    channel: &'a dyn Channel,
    cancel: &'a Cancel,
    conversation: Conversation<'a>,
    events: Vec<Event>,
}

impl<'a> Turn<'a> {
    fn begin(
        assistant: &'a Assistant,
        received: &'a Received,
        channel: &'a dyn Channel,
        cancel: &'a Cancel,
    ) -> Result<Self> {
        let Incoming { chat, content, .. } = &received.incoming;
        let conversation = match &received.standing {
            Standing::Speaks(party) => Conversation::in_chat(
                assistant,
                chat,
                party.clone(),
                matches!(content, Content::Text(text) if text == "/new"),
            )?,
            // The sender's words never enter this conversation. It is used only for the program's own pairing call.
            Standing::Pairs | Standing::OverLimit => Conversation::start(
                assistant,
                Participant {
                    party: Party::Owner,
                    front_end: FrontEnd::Script,
                },
            )?,
        };
        conversation.speak(assistant.owners_lang());
        Ok(Self {
            assistant,
            received,
            channel,
            cancel,
            conversation,
            events: Vec::new(),
        })
    }

    fn is_owners(&self) -> bool {
        self.received.standing == Standing::Speaks(Party::Owner)
    }

    fn say(&self, message: Msg) -> String {
        self.assistant.catalog.say(&message, self.conversation.lang())
    }

    fn tell(&mut self, message: Msg) {
        self.events.push(Event::answer(View::of(self.say(message))));
    }

    fn send(&mut self, input: Input) {
        self.conversation
            .send(input, self.cancel, &mut |event| self.events.push(event));
    }

    fn reply(mut self) -> Result<OutgoingMessage> {
        let Incoming {
            chat,
            in_group,
            sender,
            name,
            content,
            sent_at,
            ..
        } = &self.received.incoming;
        if let Content::Text(text) = content {
            self.conversation.follow_language_of(
                if text.starts_with('/') || is_yes(text) || self.received.standing == Standing::Pairs {
                    ""
                } else {
                    text
                },
            );
        }
        match (&self.received.standing, content) {
            _ if self.received.was_begun => self.tell(msg!("chat-interrupted")),
            (Standing::OverLimit, _) => self.tell(msg!(
                "chat-over-limit",
                limit = self.assistant.config.get(keys::CHATS_GUEST_MESSAGES)
            )),
            (Standing::Pairs, Content::Text(code)) => {
                let channel = &chat.channel;
                let chat = &chat.chat;
                let claim = json!({"message": code, "channel": channel, "chat": chat, "in_group": in_group, "sender": sender, "name": name});
                self.send(Input::Call(Call::new("redeem_code", claim)));
            }
            (Standing::Pairs, _) => {}
            (Standing::Speaks(_), content) => {
                let now = UnixTime::from(&self.assistant.clock.now());
                let written_at = sent_at.filter(|at| now - *at > DELAYED);
                self.conversation.read_times_as_of(written_at);
                if let Some(at) = written_at {
                    self.tell(msg!("chat-delayed", at = &self.assistant.clock.at(at)));
                }
                if let Err(error) = self.hear(content) {
                    self.send(Input::Unreadable);
                    self.events
                        .push(Event::error(&error, &self.assistant.catalog, self.conversation.lang()));
                }
            }
        }
        self.outgoing_message()
    }

    /// Converts a message's content to an input and sends that to the conversation.
    fn hear(&mut self, content: &Content) -> Result<()> {
        if self.received.is_early && !matches!(content, Content::Press(_)) {
            // The message was written before its sender saw any open question, so it must not count as the answer.
            let before = self.events.len();
            // Sending always emits `Done`. Any further event means that a question was just voided, so this yes is dropped.
            self.send(Input::Unreadable);
            if matches!(content, Content::Text(text) if is_yes(text)) && self.events.len() > before + 1 {
                return Ok(());
            }
        }
        if let Some(key) = &self.received.incoming.quoted_button {
            self.conversation.point_at(key)?;
        }
        let input = match content {
            Content::Text(text) if text == "/new" || text == STOP => {
                self.tell(if text == STOP {
                    msg!("chat-stopped")
                } else {
                    msg!("chat-new")
                });
                Input::Unreadable
            }
            Content::Text(text) if ["", "/start", "/help"].contains(&text.as_str()) => {
                Input::Call(Call::new("help", json!({})))
            }
            Content::Text(text) => Input::Say(text.clone()),
            Content::Press(key) => {
                let Some(input) = outgoing::press(self.assistant.store(), &self.received.incoming.chat, key)? else {
                    self.tell(msg!("chat-button-used"));
                    return Ok(());
                };
                input
            }
            _ if !self.is_owners() => return Err(Error::invalid(msg!("chat-only-text"))),
            Content::Other => return Err(Error::invalid(msg!("chat-unreadable"))),
            Content::Forwarded(text) => Input::Attached(String::new(), text.clone().into()),
            Content::Voice(reference) => Input::Spoken(self.download(reference)?, Speaker::Owner),
            Content::UnattributedVoice(reference) => Input::Spoken(self.download(reference)?, Speaker::Unknown),
            Content::File { caption, reference } => Input::Attached(caption.clone(), self.download(reference)?),
        };
        self.send(input);
        Ok(())
    }

    fn download(&self, reference: &str) -> Result<Vec<u8>> {
        let file = self
            .channel
            .download(reference, self.cancel)
            .map_err(|failure| failure.error)?;
        if file.len() > home::MAX_WORKSPACE_FILE_BYTES {
            return Err(Error::invalid(msg!(
                "chat-file-too-large",
                limit = home::MAX_WORKSPACE_FILE_BYTES >> 20
            )));
        }
        Ok(file)
    }

    /// Builds the reply from the collected events.
    fn outgoing_message(mut self) -> Result<OutgoingMessage> {
        let mut outgoing_message = OutgoingMessage::default();
        for event in std::mem::take(&mut self.events) {
            let view = match event {
                Event::Text { text, view: None } => {
                    match outgoing_message.passages.last_mut() {
                        Some(Segment::Markdown(so_far)) => so_far.push_str(&text),
                        _ => outgoing_message.passages.push(Segment::Markdown(text)),
                    }
                    continue;
                }
                // What the model says after a call is a new paragraph.
                Event::ToolCall { .. } if matches!(outgoing_message.passages.last(), Some(Segment::Markdown(_))) => {
                    View::default()
                }
                Event::Text { view: Some(view), .. } if !view.is_steps() => self.sendable(view),
                Event::Receipt { view, .. } => view.marked("✓ "),
                Event::Ask { id, view, choices, .. } => {
                    let mut presses = Vec::new();
                    if let Some(question) = id {
                        presses.push((self.say(msg!("button-yes")), Press::Answer(question, true)));
                        presses.push((self.say(msg!("button-no")), Press::Answer(question, false)));
                    }
                    presses.extend(
                        (1..)
                            .zip(choices)
                            .map(|(number, choice): (u8, _)| (number.to_string(), Press::Pick(choice.calls))),
                    );
                    let chat = &self.received.incoming.chat;
                    let buttons = outgoing::buttons(self.assistant.store(), chat, presses, None)?;
                    outgoing_message.buttons.extend(buttons);
                    view
                }
                Event::Error {
                    kind: ErrorKind::Cancelled,
                    ..
                } => View::of(self.say(msg!("chat-cut-short"))),
                Event::Error { message, hint, .. } if self.is_owners() => View::of(message).notes(hint),
                // Guests see only these kinds of error, because others can name the owner's files, servers and
                // settings.
                Event::Error {
                    kind: ErrorKind::Invalid | ErrorKind::Incomplete | ErrorKind::NotFound | ErrorKind::NoModel,
                    message,
                    ..
                } => View::of(message),
                Event::Error { .. } => View::of(self.say(msg!("chat-failed"))),
                _ => continue,
            };
            outgoing_message.passages.push(Segment::View(view));
        }
        Ok(outgoing_message)
    }

    /// Replaces each file in `view` that is too large for the channel with a note.
    fn sendable(&self, view: View) -> View {
        let is_too_large =
            |path: &str| std::fs::metadata(path).is_ok_and(|file| file.len() >= self.channel.max_file_bytes());
        view.without_files(|path| is_too_large(path).then(|| self.say(msg!("chat-cannot-send", path = path))))
    }
}
