//! Moves notices from [`crate::outbox`] to the send queue in `outgoing`, one address at a time. The order is the chat
//! that the notice came from, the owner's chosen channel, the desktop, and then the owner's other chats.

use guanjia_messages::Result;
use guanjia_store::{Id, Json};

use super::{CHANNELS, Contact, DESKTOP, OutgoingMessage, PUSH, Press, Role, Segment, outgoing};
use crate::config::keys;
use crate::conversation::Conversation;
use crate::outbox::{self, Notice};
use crate::plugin::Context;
use crate::protocol::{Address, Party};
use crate::services::focus::Focus;

/// How long a notice that has failed at every address waits before they are all tried again.
const STRANDED_SECONDS: i64 = 60;
/// The most notices that one pass handles, so that the first of a great many need not wait for the last.
const AT_ONCE: i64 = 200;

/// A notice with its id, the addresses that it has tried, and whether this is its first round of them.
type Waiting = (Id<Notice>, Json<Notice>, Json<Vec<Address>>, bool);

/// The addresses to try, in order. `owners` are the owner's private chats.
fn ways<'a>(
    origin: Option<&Address>,
    chosen: Option<&str>,
    owners: &'a [Address],
    desktop: &'a Address,
) -> Vec<&'a Address> {
    let mut ways: Vec<&Address> = [desktop].into_iter().chain(owners).collect();
    ways.sort_by_key(|way| (Some(*way) != origin, Some(way.channel.as_str()) != chosen));
    ways
}

#[test]
fn a_notice_goes_to_its_own_chat_then_the_chosen_one_then_the_desktop_then_the_rest() {
    let owners = ["telegram", "discord", "line"].map(|channel| Address::new(channel, "1"));
    let order = |origin: Option<Address>, chosen| {
        let desktop = Address::new(DESKTOP, "");
        ways(origin.as_ref(), chosen, &owners, &desktop)
            .iter()
            .map(|way| way.channel.clone())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        order(Some(owners[2].clone()), Some("discord")),
        "line discord desktop telegram"
    );
    assert_eq!(order(None, Some("line")), "line desktop telegram discord");
    assert_eq!(
        order(Some(Address::new("line", "no longer the owner's")), Some(DESKTOP)),
        "desktop telegram discord line"
    );
}

/// Queues each waiting notice for the next address that it has not tried. Returns whether an alarm should sound.
pub fn run(cx: &Context) -> Result<bool> {
    let waiting = format!(
        "SELECT id, body, tried, stranded_at IS NULL FROM outbox WHERE {}
         AND (stranded_at IS NULL OR tried <> '[]' OR abs(?1 - stranded_at) >= {STRANDED_SECONDS})
         AND NOT EXISTS (SELECT 1 FROM letters WHERE notice = outbox.id) ORDER BY id LIMIT {AT_ONCE}",
        outbox::free()
    );
    give_up_on_closed_channels(cx)?;
    if !cx.db().prepare_cached(&waiting)?.exists([cx.unix_time()])? {
        return Ok(false);
    }
    cx.store().write_unsynced(|db| {
        let owners = Contact::all(db)?
            .into_iter()
            .filter(|contact| contact.role == Role::Owner);
        let owners = owners.filter(|owner| is_open(cx, &owner.address.channel));
        let push = is_pushed(cx).then(|| Address::new(PUSH, ""));
        let owners: Vec<Address> = owners.map(|owner| owner.address).chain(push).collect();
        let desktop = Address::new(DESKTOP, "");
        let rows: Vec<Waiting> = db
            .prepare(&waiting)?
            .query_map([cx.unix_time()], |row| row.try_into())?
            .collect::<Result<_, _>>()?;
        let mut rings = false;
        for (id, Json(notice), Json(mut tried), is_first_round) in rows {
            rings |= notice.rings && is_first_round && tried.is_empty() && !notice.is_late(cx);
            let ways = ways(
                notice.chat.as_ref(),
                cx.config().get(keys::NOTIFY_CHANNEL),
                &owners,
                &desktop,
            );
            let Some(way) = ways.into_iter().find(|way| !tried.contains(way)) else {
                db.execute(
                    "UPDATE outbox SET tried = '[]', stranded_at = ? WHERE id = ?",
                    (cx.unix_time(), id),
                )?;
                continue;
            };
            outgoing::queue(cx.store(), way, &outgoing_message(cx, &notice, way)?, Some(id))?;
            tried.push(way.clone());
            db.execute("UPDATE outbox SET tried = ? WHERE id = ?", (Json(tried), id))?;
        }
        Ok(rings)
    })
}

fn is_pushed(cx: &Context) -> bool {
    cx.config().get(keys::NOTIFY_CHANNEL) == Some(PUSH)
}

/// Whether the owner has paired a chat on a channel that is set up, or has notices pushed.
pub fn reaches_a_chat(cx: &Context) -> Result<bool> {
    let contacts = Contact::all(cx.db())?;
    Ok(is_pushed(cx)
        || contacts
            .iter()
            .any(|contact| contact.role == Role::Owner && is_open(cx, &contact.address.channel)))
}

/// Whether a notice is on its way, as opposed to waiting for a terminal because no address would take it.
pub fn is_delivering(cx: &Context) -> Result<bool> {
    let sql = "SELECT 1 FROM outbox WHERE stranded_at IS NULL UNION ALL SELECT 1 FROM letters";
    Ok(cx.db().prepare_cached(sql)?.exists([])?)
}

fn is_open(cx: &Context, channel: &str) -> bool {
    cx.config().by_name(&format!("{channel}.token")).is_some()
}

/// Drops the queued notices of channels that have no token. Such a channel has no sender, so nothing else would move
/// them on to their next address.
fn give_up_on_closed_channels(cx: &Context) -> Result<()> {
    const STUCK: &str = "FROM letters WHERE notice IS NOT NULL AND address ->> 'channel' = ?";
    for channel in CHANNELS.into_iter().filter(|channel| !is_open(cx, channel)) {
        if cx
            .db()
            .prepare_cached(&format!("SELECT 1 {STUCK}"))?
            .exists([channel])?
        {
            cx.store()
                .write_unsynced(|db| Ok(db.execute(&format!("DELETE {STUCK}"), [channel])?))?;
        }
    }
    Ok(())
}

/// Builds the outgoing message for `notice`. In a chat it gets its buttons, and its record becomes what "it" means
/// there.
fn outgoing_message(cx: &Context, notice: &Notice, to: &Address) -> Result<OutgoingMessage> {
    let prose = (!notice.prose.is_empty()).then(|| Segment::Markdown(notice.prose.clone()));
    let passages = [Segment::View(notice.heading(cx))].into_iter().chain(prose).collect();
    if [DESKTOP, PUSH].contains(&to.channel.as_str()) {
        return Ok(OutgoingMessage {
            passages,
            buttons: Vec::new(),
        });
    }
    let conversation = Conversation::in_chat(cx.assistant, to, Party::Owner, false)?;
    let there = conversation.context(cx.caller.cancel);
    Focus::load(&there)?
        .after(notice.mention.as_slice(), true)
        .save(&there)?;
    let actions = notice.actions.iter().cloned();
    let presses = actions.map(|(label, call)| (label, Press::Call(call))).collect();
    Ok(OutgoingMessage {
        passages,
        buttons: outgoing::buttons(cx.store(), to, presses, notice.mention.as_ref())?,
    })
}
