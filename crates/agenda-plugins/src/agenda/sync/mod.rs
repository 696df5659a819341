//! Two-way sync with CalDAV, Google Calendar and Google Tasks.
//!
//! A change to an item is stored at once and never waits for a server. A [`round`] then brings the two sides in step.
//! Each of its steps leaves its result in a [`link`], so that it can be killed at any point.
//!
//! | Module | Job |
//! |---|---|
//! | `link`, `progress` | What is known of each record in an account, and of each calendar |
//! | `destinations`, `marking` | Where each item belongs, and which links have something to send |
//! | `accounts` | The trait for a kind of account, and its three implementations |
//! | `inbox`, `arrivals`, `matching` | Keeping what was fetched, and merging it into the agenda through the gate |
//! | `sending` | Conditional writes |
//! | `holds`, `conflicts` | What waits for the owner's answer, and what they are told afterwards |
//! | `round`, `preview`, `report` | Running those steps, counting what they would do, and saying how things stand |
//! | `hooks` | What the rest of the agenda asks of sync |

pub(super) mod accounts;
mod arrivals;
mod conflicts;
mod destinations;
mod holds;
pub(super) mod hooks;
mod inbox;
mod link;
mod marking;
mod matching;
pub(super) mod preview;
mod progress;
mod report;
pub(super) mod round;
mod sending;
mod settings;
mod tools;

use guanjia_engine::config::Setting;
use guanjia_engine::plugin::roles::{Diagnostics, Housekeeper, Roles, StatusSource, Ticker};
use guanjia_engine::{AnyTool, Audience, Check, Command, Context, Plugin, Route, Routing, routing};
use guanjia_messages::{MessageFiles, Result, View, message_files};
use jiff::SignedDuration;

/// The plugin that keeps items in step with accounts.
pub const PLUGIN: &dyn Plugin = &Syncing;

/// How long a conflict can be taken back, and a deleted record be restored with all that it had.
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

struct Syncing;

impl Plugin for Syncing {
    fn name(&self) -> &'static str {
        "sync"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[
            &tools::now::SyncNow,
            &tools::now::Status,
            &tools::switch::TurnOn,
            &tools::switch::TurnOff,
            &tools::settle::GoAhead,
            &tools::settle::Keep,
            &tools::settle::TakeOther,
            &arrivals::TakeIn,
        ]
    }

    fn routing(&self) -> Routing {
        routing![Route::write("sync", "sync")]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn is_set_up(&self, cx: &Context) -> bool {
        progress::synced_calendars(cx).is_ok_and(|calendars| !calendars.is_empty())
    }

    fn commands(&self) -> &'static [Command] {
        &[
            Command {
                path: &["sync"],
                tool: "sync",
                positional: &[],
            },
            Command {
                path: &["sync", "status"],
                tool: "sync_status",
                positional: &[],
            },
            Command {
                path: &["sync", "on"],
                tool: "turn_sync_on",
                positional: &["id"],
            },
            Command {
                path: &["sync", "off"],
                tool: "turn_sync_off",
                positional: &["id"],
            },
            Command {
                path: &["sync", "go-ahead"],
                tool: "allow_held_sync",
                positional: &["id"],
            },
            Command {
                path: &["sync", "keep"],
                tool: "refuse_held_sync",
                positional: &["id"],
            },
            Command {
                path: &["sync", "take"],
                tool: "take_other_version",
                positional: &["number"],
            },
        ]
    }

    fn settings(&self) -> &'static [Setting] {
        settings::ALL
    }

    fn migrations(&self) -> &'static [&'static str] {
        &[include_str!("001.sql")]
    }

    fn roles(&self) -> Roles {
        Roles {
            ticker: Some(&Self),
            housekeeper: Some(&Self),
            diagnostics: Some(&Self),
            status_source: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Ticker for Syncing {
    fn tick(&self, cx: &Context) -> Result<()> {
        round::start_if_due(cx)
    }

    fn is_waiting(&self, cx: &Context) -> Result<bool> {
        progress::has_any_started(cx)
    }
}

impl Housekeeper for Syncing {
    fn drop_expired(&self, cx: &Context) -> Result<()> {
        let before = cx.unix_time() - KEPT_FOR;
        if !progress::has_any_started(cx)? {
            return Ok(());
        }
        cx.store().write_unsynced(|db| {
            link::drop_unused(db, before)?;
            conflicts::drop_older(db, before)
        })
    }
}

impl Diagnostics for Syncing {
    fn checks(&self, cx: &Context) -> Vec<Check> {
        report::checks(cx).unwrap_or_else(|error| vec![Check::Bad(error.message)])
    }
}

impl StatusSource for Syncing {
    fn status(&self, cx: &Context) -> Result<View> {
        Ok(report::Report::of(cx)?.view(cx))
    }
}
