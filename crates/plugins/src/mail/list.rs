//! Listing and searching mail, and the lines about it in the brief.

use guanjia_engine::services::cache;
use guanjia_engine::{Context, Line, Offer, Prepared, Run, Section, Tool};
use guanjia_messages::{Error, ErrorKind, Mention, Result, View, checked_text, msg, text};
use guanjia_store::{Id, UnixTime, rfc3339};
use jiff::SignedDuration;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::folders::{self, INBOX};
use super::imap::Session;
use super::mailbox::{Mailbox, Place};
use super::masking::Mask;
use super::message::Reader;

const USUAL_COUNT: u32 = 20;
const MAX_COUNT: u32 = 200;
const MAX_WORDS_CHARS: usize = 200;
const MAX_SHOWN_CHARS: usize = 120;
/// If the server cannot search, the senders and subjects of this many messages are looked through here.
const LOOKED_THROUGH: u32 = 1000;
const IN_THE_BRIEF: u32 = 3;
/// The brief is drawn at every change in the web app, so its lines are kept this long.
const BRIEF_KEPT: SignedDuration = SignedDuration::from_mins(5);

#[derive(Serialize, Deserialize)]
pub(super) struct Listed {
    id: Id<Place>,
    from: String,
    subject: String,
    at: String,
    unread: bool,
    #[serde(skip)]
    received_at: UnixTime,
}

impl Listed {
    fn line(&self, cx: &Context) -> String {
        let sender = self.from.split(" <").next().unwrap_or_default();
        let when = self.at.get(if self.at.starts_with(&cx.now().date().to_string()) {
            11..16
        } else {
            0..10
        });
        let mark = if self.unread { "● " } else { "" };
        format!(
            "{mark}#{} {sender} · {} · {}",
            self.id,
            self.subject,
            when.unwrap_or_default()
        )
    }

    fn mention(&self) -> Mention {
        Mention::new("mail", self.id.number())
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Listing {
    messages: Vec<Listed>,
    /// How many there are, of which `messages` are the newest.
    total: usize,
    notes: Vec<String>,
}

pub(super) struct List;

/// List the owner's newest mail, or search it. Each has an id for read_mail.
#[derive(Default, Deserialize, Serialize, JsonSchema)]
pub(super) struct Args {
    /// Only mail with these words in its sender, subject or text
    words: Option<String>,
    #[serde(default)]
    unread: bool,
    /// Default the inbox
    folder: Option<String>,
    /// Default 20
    count: Option<u32>,
}

impl Args {
    /// With `is_masked`, the result is for a model.
    fn listing(&self, cx: &Context, is_masked: bool) -> Result<Listing> {
        let mailboxes = Mailbox::all(cx)?;
        let mut listing = Listing::default();
        let mut errors = Vec::new();
        for mailbox in &mailboxes {
            errors.extend(self.add_from(cx, mailbox, is_masked, &mut listing).err());
        }
        // One account that is down does not hide the others.
        let is_fatal = errors.len() == mailboxes.len() || errors.iter().any(|error| error.kind == ErrorKind::Cancelled);
        if is_fatal {
            return Err(errors
                .pop()
                .unwrap_or_else(|| Error::new(ErrorKind::Config, msg!("mail-none"))));
        }
        listing.notes.extend(errors.iter().map(|error| cx.explain(error)));
        listing
            .messages
            .sort_by_key(|message| std::cmp::Reverse(message.received_at));
        listing.messages.truncate(self.count.unwrap_or(USUAL_COUNT) as usize);
        Ok(listing)
    }

    fn add_from(&self, cx: &Context, mailbox: &Mailbox, is_masked: bool, listing: &mut Listing) -> Result<()> {
        let count = self.count.unwrap_or(USUAL_COUNT);
        let mut session = Session::open(cx, mailbox)?;
        let folder = match &self.folder {
            Some(name) => folders::called(session.folders()?, name)?,
            None => INBOX.to_owned(),
        };
        let opened = session.examine(&folder)?;
        let mut uids = self.unread.then(|| session.unread()).transpose()?;
        let mut unsearched = self.words.as_deref();
        // By asking the server which digits are in a message, a model could work out a code that is masked.
        if let Some(words) = unsearched.filter(|words| !is_masked || !words.contains(char::is_numeric))
            && let Some(mut found) = session.containing(words)?
        {
            found.retain(|uid| uids.as_ref().is_none_or(|unread| unread.binary_search(uid).is_ok()));
            uids = Some(found);
            unsearched = None;
        }
        let wanted = if unsearched.is_some() { LOOKED_THROUGH } else { count };
        let mut summaries = match &uids {
            Some(uids) => session.summaries(&uids[uids.len().saturating_sub(wanted as usize)..])?,
            None => session.last(opened.count, wanted)?,
        };
        summaries.reverse();
        let reader = Reader::new();
        let mut found = Vec::new();
        for summary in summaries {
            let message = reader.read(&summary.header);
            let mask = Mask::for_message(&[&message.subject], cx.now().year());
            let shown = |words: &str| {
                text::shorten(
                    &if is_masked { mask.apply(words) } else { words.to_owned() },
                    MAX_SHOWN_CHARS,
                )
            };
            let (from, subject) = (shown(&message.from), shown(&message.subject));
            if unsearched.is_none_or(|words| text::has_words(&format!("{from} {subject}"), words)) {
                found.push((summary, from, subject));
            }
        }
        if unsearched.is_some() {
            listing.total += found.len();
            listing
                .notes
                .push(cx.say(msg!("mail-searched-here", count = u64::from(LOOKED_THROUGH))));
        } else {
            listing.total += uids.map_or(opened.count as usize, |uids| uids.len());
        }
        cx.store().write_unsynced(|db| {
            for (summary, from, subject) in found.into_iter().take(count as usize) {
                let place = Place {
                    mailbox: mailbox.clone(),
                    folder: folder.clone(),
                    validity: opened.validity,
                    uid: summary.uid,
                };
                listing.messages.push(Listed {
                    id: place.number(db)?,
                    from,
                    subject,
                    at: rfc3339(&cx.zoned(summary.received_at)),
                    unread: summary.is_unread,
                    received_at: summary.received_at,
                });
            }
            Ok(())
        })
    }
}

impl Tool for List {
    const NAME: &'static str = "list_mail";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Args;
    type Output = Listing;

    fn prepare(&self, _: &Context, mut args: Args) -> Result<Prepared<Args>> {
        for words in [&mut args.words, &mut args.folder].into_iter().flatten() {
            *words = checked_text(msg!("field-mail-words"), words, MAX_WORDS_CHARS)?;
        }
        if args.count.is_some_and(|count| !(1..=MAX_COUNT).contains(&count)) {
            return Err(Error::invalid(msg!("mail-count", limit = u64::from(MAX_COUNT))));
        }
        Ok(Prepared::read(args))
    }

    fn run(&self, run: &mut Run, args: Args) -> Result<Listing> {
        args.listing(run, run.is_for_model())
    }

    fn view(&self, cx: &Context, listing: &Listing) -> View {
        let all = &listing.messages;
        let heading = msg!("mail-listed", count = all.len(), total = listing.total);
        View::default()
            .heading(cx.say(heading))
            .list(all.iter().map(|message| message.line(cx)))
            .notes(all.first().map(|first| cx.say(msg!("mail-how-to-read", id = first.id))))
            .notes(listing.notes.clone())
            .about(all.iter().map(Listed::mention))
    }
}

/// The newest unread mail. It is masked, since a model may word the brief.
pub(super) fn for_brief(cx: &Context) -> Result<Section> {
    const KEY: &str = "mail brief";
    let args = Args {
        unread: true,
        count: Some(IN_THE_BRIEF),
        ..Args::default()
    };
    Mailbox::all(cx)?
        .iter()
        .for_each(|mailbox| mailbox.declare_outside_text(cx));
    let listing = match cache::get::<Listing>(cx, KEY).filter(|(_, age)| *age < BRIEF_KEPT) {
        Some((listing, _)) => listing,
        None => args.listing(cx, true).inspect(|listing| cache::put(cx, KEY, listing))?,
    };
    let line = |message: &Listed| Line {
        mention: Some(message.mention()),
        ..message.line(cx).into()
    };
    Ok(Section {
        title: cx.say(msg!("mail-unread-heading", count = listing.total)),
        lines: listing.messages.iter().map(line).collect(),
    })
}
