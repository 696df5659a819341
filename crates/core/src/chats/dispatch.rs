//! Where a notice goes: the chat that it came from, the owner's chosen channel, the desktop, and their other chats.

use super::{Address, CHANNELS, Contact, DESKTOP, Letter, Passage, Press, Role};
use crate::focus::Focus;
use crate::store::Json;
use crate::{Context, Conversation, Notice, Party, Result, outbox};

/// How long a notice that nothing would take waits before all of them are tried again.
const STRANDED_SECONDS: i64 = 60;
/// So that the first of a great many notices need not wait for the last.
const AT_ONCE: i64 = 200;

/// A notice with its id, the addresses that it has tried, and whether this is its first round of them.
type Waiting = (i64, Json<Notice>, Json<Vec<Address>>, bool);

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

impl Context<'_> {
    /// Sends each notice that is not under way towards its next address. Says whether an alarm should sound now.
    pub fn dispatch(&self) -> Result<bool> {
        let waiting = format!(
            "SELECT id, body, tried, stranded_at IS NULL FROM outbox WHERE {}
             AND (stranded_at IS NULL OR tried <> '[]' OR abs(?1 - stranded_at) >= {STRANDED_SECONDS})
             AND NOT EXISTS (SELECT 1 FROM letters WHERE notice = outbox.id) ORDER BY id LIMIT {AT_ONCE}",
            outbox::free()
        );
        self.give_up_on_closed_channels()?;
        if !self.db().prepare_cached(&waiting)?.exists([self.second()])? {
            return Ok(false);
        }
        self.store().note(|db| {
            let owners = Contact::all(db)?.into_iter().filter(|contact| contact.role == Role::Owner);
            let owners = owners.filter(|owner| self.is_open(&owner.address.channel));
            let (owners, desktop): (Vec<_>, _) =
                (owners.map(|owner| owner.address).collect(), Address::new(DESKTOP, ""));
            let rows: Vec<Waiting> =
                db.prepare(&waiting)?.query_map([self.second()], |row| row.try_into())?.collect::<Result<_, _>>()?;
            let mut rings = false;
            for (id, Json(notice), Json(mut tried), is_first_round) in rows {
                rings |= notice.rings && is_first_round && tried.is_empty() && !notice.is_late(self);
                let ways = ways(notice.chat.as_ref(), self.config().text("notify.channel"), &owners, &desktop);
                let Some(way) = ways.into_iter().find(|way| !tried.contains(way)) else {
                    db.execute("UPDATE outbox SET tried = '[]', stranded_at = ? WHERE id = ?", (self.second(), id))?;
                    continue;
                };
                self.store().queue(way, &self.letter(&notice, way)?, Some(id))?;
                tried.push(way.clone());
                db.execute("UPDATE outbox SET tried = ? WHERE id = ?", (Json(tried), id))?;
            }
            Ok(rings)
        })
    }

    fn is_open(&self, channel: &str) -> bool {
        self.config().text(&format!("{channel}.token")).is_some()
    }

    /// A channel that has lost its token has no courier, so nothing else would move its notices on.
    fn give_up_on_closed_channels(&self) -> Result<()> {
        const STUCK: &str = "FROM letters WHERE notice IS NOT NULL AND address ->> 'channel' = ?";
        for channel in CHANNELS.into_iter().filter(|channel| !self.is_open(channel)) {
            if self.db().prepare_cached(&format!("SELECT 1 {STUCK}"))?.exists([channel])? {
                self.store().note(|db| Ok(db.execute(&format!("DELETE {STUCK}"), [channel])?))?;
            }
        }
        Ok(())
    }

    /// `notice` as a letter. In a chat it gets its buttons, and becomes what "it" means there.
    fn letter(&self, notice: &Notice, to: &Address) -> Result<Letter> {
        let prose = (!notice.prose.is_empty()).then(|| Passage::Markdown(notice.prose.clone()));
        let passages = [Passage::View(notice.heading(self))].into_iter().chain(prose).collect();
        if to.channel == DESKTOP {
            return Ok(Letter { passages, buttons: Vec::new() });
        }
        let conversation = Conversation::in_chat(self.assistant, to, Party::Owner, false)?;
        let there = conversation.context(self.caller.cancel);
        Focus::load(&there)?.after(notice.mention.as_slice(), true).save(&there)?;
        let buttons = notice
            .actions
            .iter()
            .cloned()
            .map(|(label, call)| self.store().button(to, label, &Press::Call(call), notice.mention.as_ref()));
        Ok(Letter { passages, buttons: buttons.collect::<Result<_>>()? })
    }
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
    assert_eq!(order(Some(owners[2].clone()), Some("discord")), "line discord desktop telegram");
    assert_eq!(order(None, Some("line")), "line desktop telegram discord");
    assert_eq!(
        order(Some(Address::new("line", "no longer the owner's")), Some(DESKTOP)),
        "desktop telegram discord line"
    );
}
