//! Reading one message as text, and handing its invitation, booking or bill to `scan`.

use guanjia_engine::{Call, Choice, Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Mention, Result, View, msg, text};
use guanjia_store::{Id, rfc3339};
use guanjia_understand::notice;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::imap::Session;
use super::mailbox::Place;
use super::masking::Mask;
use super::message::{Message, Reader};

/// How much of a message's text is shown.
const MAX_TEXT_CHARS: usize = notice::MAX_CHARS - 1000;

fn fetch(cx: &Context, place: &Place) -> Result<Message> {
    let mut message = Reader::new().read(&Session::at(cx, place)?.message(place.uid, false)?);
    message.text = text::shorten(&message.text, MAX_TEXT_CHARS);
    message.subject = text::shorten(&message.subject, 500);
    Ok(message)
}

fn mask_for(cx: &Context, message: &Message) -> Mask {
    Mask::for_message(&[&message.subject, &message.text], cx.now().year())
}

/// What `scan` is given: the invitation, or else the text, masked because a model may read it.
fn to_scan(cx: &Context, message: &Message) -> String {
    let mask = mask_for(cx, message);
    let is_whole =
        |invitation: &&String| guanjia_agenda::icalendar::read(invitation.as_bytes(), cx.now().time_zone()).is_some();
    match message.invitation.as_ref().filter(is_whole) {
        Some(invitation) => invitation.clone(),
        None => mask.apply(&format!("{}\n{}", message.subject, message.text)),
    }
}

#[derive(Serialize)]
pub(super) struct Shown {
    id: Id<Place>,
    from: String,
    subject: String,
    at: Option<String>,
    text: String,
    attachments: Vec<String>,
}

pub(super) struct Read;

/// Read one mail as text. Login codes and links in it are hidden from you.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// From list_mail
    id: Id<Place>,
}

impl Tool for Read {
    const NAME: &'static str = "read_mail";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = (Id<Place>, Place);
    type Output = Shown;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<(Id<Place>, Place)>> {
        Ok(Prepared::read((args.id, Place::numbered(cx, args.id)?)))
    }

    fn run(&self, run: &mut Run, (id, place): (Id<Place>, Place)) -> Result<Shown> {
        let message = fetch(run, &place)?;
        let written = message.sent_at.map_or(run.now().clone(), |at| run.zoned(at));
        let has_dates = notice::read(&message.text, &written)
            .iter()
            .any(|finding| finding.day >= run.now().date());
        if has_dates || message.invitation.is_some() {
            run.offer(vec![Choice {
                text: run.say(msg!("mail-offer-scan")),
                calls: vec![Call::new(Scan::NAME, json!({"id": id}))],
            }]);
        }
        let mask = mask_for(run, &message);
        let shown = |words: &String| {
            if run.is_for_model() {
                mask.apply(words)
            } else {
                words.clone()
            }
        };
        Ok(Shown {
            id,
            from: shown(&text::shorten(&message.from, 200)),
            subject: shown(&message.subject),
            at: message.sent_at.map(|_| rfc3339(&written)),
            text: shown(&message.text),
            attachments: message.attachments.iter().take(50).map(shown).collect(),
        })
    }

    fn view(&self, cx: &Context, shown: &Shown) -> View {
        let when = shown
            .at
            .as_ref()
            .and_then(|at| at.get(..16))
            .unwrap_or_default()
            .replace('T', " ");
        let attachments = (!shown.attachments.is_empty())
            .then(|| cx.say(msg!("mail-attachments", names = shown.attachments.join(", "))));
        View::default()
            .heading(format!("#{} {}", shown.id, shown.subject))
            .notes([text::visible(&format!("{} · {when}", shown.from))])
            .text(&shown.text)
            .notes(attachments)
            .about([Mention::new("mail", shown.id.number())])
    }
}

pub(super) struct Scan;

/// Propose the invitation, booking or bill in one mail for the agenda.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ScanArgs {
    id: Id<Place>,
    /// Add them all without asking
    #[serde(default)]
    yes: bool,
}

impl Tool for Scan {
    const NAME: &'static str = "scan_mail";
    const OFFER: Offer = Offer::Never;
    type Args = ScanArgs;
    type Plan = (Place, bool);
    type Output = ();

    fn prepare(&self, cx: &Context, args: ScanArgs) -> Result<Prepared<(Place, bool)>> {
        Ok(Prepared::read((Place::numbered(cx, args.id)?, args.yes)))
    }

    fn run(&self, run: &mut Run, (place, yes): (Place, bool)) -> Result<()> {
        let message = fetch(run, &place)?;
        // Its "tomorrow" counts from when it was sent.
        let written = message
            .sent_at
            .filter(|at| *at < run.unix_time())
            .map(|at| run.zoned(at).date());
        run.follow_with(Call::new(
            "scan",
            json!({"text": to_scan(run, &message), "written": written, "yes": yes}),
        ));
        Ok(())
    }

    fn view(&self, _: &Context, (): &()) -> View {
        View::default()
    }
}
