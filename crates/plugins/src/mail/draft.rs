//! Writing a reply into the Drafts folder, where the owner can send it with their own mail program.

use guanjia_engine::{Context, Effect, Offer, Prepared, Record, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, checked_text, msg, text};
use guanjia_store::Id;
use mail_builder::MessageBuilder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::folders;
use super::imap::Session;
use super::mailbox::{Mailbox, Place};
use super::masking::Mask;
use super::message::Reader;

const VERSION: u32 = 1;
const MAX_TEXT_CHARS: usize = 20_000;
const MOST_REFERENCES: usize = 20;

/// A draft coming to a server or leaving it. A stored format.
#[derive(Serialize, Deserialize)]
pub(super) struct Draft {
    mailbox: Id<Mailbox>,
    folder: String,
    /// It is chosen first, so that the draft can be found again whatever the server replies.
    message_id: String,
    message: String,
    is_removal: bool,
}

impl Draft {
    fn change_outside(self, run: &mut Run, mut session: Session) -> Result<()> {
        // The server is asked before anything is journalled, so that being offline leaves things as they were.
        session.examine(&self.folder)?;
        let uids = session.with_id(&self.message_id)?;
        let mut unchanged = Vec::new();
        for uid in &uids {
            let text_of = |bytes: &[u8]| Reader::new().read(bytes).text;
            if text_of(&session.message(*uid, false)?) == text_of(self.message.as_bytes()) {
                unchanged.push(*uid);
            }
        }
        if self.is_removal && unchanged.is_empty() {
            return Err(Error::new(ErrorKind::Conflict, msg!("mail-draft-changed")));
        }
        run.change_outside(VERSION, serde_json::to_value(&self)?, move |_| {
            if self.is_removal {
                unchanged
                    .into_iter()
                    .try_for_each(|uid| session.delete(&self.folder, uid))?;
            } else if uids.is_empty() {
                session.append_draft(&self.folder, self.message.as_bytes())?;
            }
            Ok(None)
        })
    }

    pub(super) fn revert(self, run: &mut Run) -> Result<()> {
        let mailbox = Mailbox::load(run.db(), self.mailbox)?;
        let session = Session::open(
            run,
            &mailbox.ok_or_else(|| Error::new(ErrorKind::Config, msg!("mail-none")))?,
        )?;
        let reverse = Self {
            is_removal: !self.is_removal,
            ..self
        };
        reverse.change_outside(run, session)
    }
}

pub(super) struct DraftReply;

/// Write a reply to a mail into the owner's Drafts folder. It is not sent: the owner sends it themselves.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// The mail to reply to, from list_mail
    id: Id<Place>,
    /// The reply, as plain text
    text: String,
}

#[derive(Serialize)]
pub(super) struct Drafted {
    to: String,
    subject: String,
    sent: bool,
}

impl Tool for DraftReply {
    const NAME: &'static str = "draft_reply";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = (Place, String);
    type Output = Drafted;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<(Place, String)>> {
        let place = Place::numbered(cx, args.id)?;
        let reply = checked_text(msg!("field-mail-reply"), &args.text, MAX_TEXT_CHARS)?;
        let preview =
            View::of(cx.say(msg!("mail-will-draft", id = args.id, address = &place.mailbox.address))).text(&reply);
        Ok(Prepared::showing(
            Effect::Confirm { undoable: true },
            (place, reply),
            preview,
        ))
    }

    fn run(&self, run: &mut Run, (place, reply): (Place, String)) -> Result<Drafted> {
        let mut session = Session::at(run, &place)?;
        let original = Reader::new().read(&session.message(place.uid, true)?);
        // These came from a stranger, and go into headers.
        let is_plain =
            |value: &String| value.len() < 400 && value.chars().all(|c| c.is_ascii_graphic() && !"<>,;\"".contains(c));
        let to = original
            .reply_to
            .filter(is_plain)
            .ok_or_else(|| Error::invalid(msg!("mail-no-sender")))?;
        let mut references: Vec<String> = original.references.into_iter().filter(is_plain).collect();
        references.drain(..references.len().saturating_sub(MOST_REFERENCES));
        let subject = text::shorten(&original.subject.replace(char::is_control, " "), 500);
        let subject = if subject.to_lowercase().starts_with("re:") {
            subject
        } else {
            format!("Re: {subject}")
        };
        let message_id = format!("{:032x}@guanjia.invalid", fastrand::u128(..));
        let mut message = MessageBuilder::new()
            .from(place.mailbox.address.as_str())
            .to(to.as_str())
            .subject(subject.as_str())
            .date(run.unix_time().seconds())
            .message_id(message_id.as_str())
            .text_body(reply);
        if let Some(last) = references.last().cloned() {
            message = message.in_reply_to(last).references(references);
        }
        let draft = Draft {
            mailbox: place.mailbox.id,
            folder: folders::drafts(&session.folders()?)?,
            message: message
                .write_to_string()
                .map_err(|error| Error::io("Drafts".as_ref(), &error))?,
            message_id,
            is_removal: false,
        };
        draft.change_outside(run, session)?;
        Ok(Drafted {
            subject: Mask::for_message(&[&subject], run.now().year()).apply(&subject),
            to,
            sent: false,
        })
    }

    fn view(&self, cx: &Context, drafted: &Drafted) -> View {
        View::of(cx.say(msg!("mail-drafted", to = &drafted.to, subject = &drafted.subject)))
            .notes([cx.say(msg!("mail-not-sent"))])
    }
}
