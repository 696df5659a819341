//! Whether a ring will reach the owner, and what a receipt says if it may not.

use guanjia_agenda::rings::ItemRings;
use guanjia_agenda::{Item, Kind};
use guanjia_engine::chats::dispatch;
use guanjia_engine::services::autostart::{self, ServiceState};
use guanjia_engine::{Check, Context};
use guanjia_messages::{Msg, Result, msg};

use super::records::present;
use super::reminders::{makes_a_sound, settings};

/// The notes for the receipt of `item`, which has just been set or changed.
pub(super) fn remarks(cx: &Context, item: &Item) -> Result<Vec<String>> {
    let present = present(cx);
    if ItemRings::of(cx.db(), item, &present)?.wake_at().is_none() {
        return Ok(Vec::new());
    }
    let mut remarks = Vec::new();
    if item.delivery.until_done {
        remarks.push(msg!(
            "reminder-until-done",
            minutes = cx.config().get(settings::INSIST_MINUTES)
        ));
    }
    // A todo with no hour is in the brief too, so little is lost if its ring is late.
    let counts_on_its_ring = item.kind != Kind::Todo || !item.is_all_day();
    let state = autostart::state(cx);
    if matches!(
        state,
        ServiceState::WillStart {
            is_first_time: true,
            ..
        }
    ) {
        remarks.push(msg!("ring-service-started"));
    }
    if counts_on_its_ring {
        remarks.extend(obstacle(cx, &state)?);
    }
    if let Some(abilities) = state.abilities().filter(|_| makes_a_sound(item)) {
        remarks.push(match (&item.delivery.chat, abilities.can_ring) {
            (Some(_), _) => msg!("reminder-only-a-message"),
            (None, true) => msg!("reminder-will-ring"),
            (None, false) => msg!("reminder-cannot-ring"),
        });
    }
    Ok(remarks.into_iter().map(|remark| cx.say(remark)).collect())
}

/// Why a ring would not arrive on time.
fn obstacle(cx: &Context, state: &ServiceState) -> Result<Option<Msg>> {
    Ok(match state.abilities() {
        None => Some(msg!("ring-no-service")),
        Some(abilities) if !abilities.can_notify && !dispatch::reaches_a_chat(cx)? => Some(msg!("ring-nowhere")),
        Some(_) => None,
    })
}

pub(super) fn check(cx: &Context) -> Check {
    let state = autostart::state(cx);
    match (obstacle(cx, &state), state) {
        (Err(error), _) => Check::Bad(error.message),
        (Ok(Some(obstacle)), _) => Check::Advice(obstacle),
        (Ok(None), ServiceState::Running(_)) => Check::Good(msg!("ring-service-runs")),
        (Ok(None), _) => Check::Good(msg!("ring-service-starts")),
    }
}
