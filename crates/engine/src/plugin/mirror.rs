//! Copying new reminders and events to another app, where the owner has asked for that.

use guanjia_messages::{Result, View};
use jiff::ZonedDateTime;

use super::{Context, ExternalOutcome, Prepared, Run};
use crate::protocol::{Audience, Effect};

/// A new reminder or event.
pub struct Dated {
    /// Its title.
    pub title: String,
    /// When it starts. For a repeating item, this is the first occurrence.
    pub start: ZonedDateTime,
    /// When it ends, if it is an event.
    pub end: Option<ZonedDateTime>,
    /// Whether it takes whole days.
    pub all_day: bool,
    /// Whether it has later times too.
    pub repeats: bool,
}

/// A function that copies an item to the other app, and returns a view of how that went.
pub type Mirror = fn(&Context, &Dated) -> View;

impl<P> Prepared<P> {
    /// Declares that the item called `title` will be passed to [`copy_out`]. If copying is turned on, this adds
    /// [`Effect::Mirror`] for the gate to judge.
    pub fn copied_out(mut self, cx: &Context, title: &str) -> Self {
        self.effects
            .extend(wanted(cx).map(|_| Effect::Mirror(title.to_owned())));
        self
    }
}

fn wanted(cx: &Context) -> Option<Mirror> {
    cx.registry()
        .roles(Audience::Owner)
        .find_map(|roles| roles.mirror?.mirror(cx))
}

/// Queues `item` to be copied once this call's own change is committed. It does nothing if copying is turned off.
pub fn copy_out(run: &mut Run, item: Dated) -> Result<()> {
    let Some(mirror) = wanted(run) else { return Ok(()) };
    run.after_commit(move |cx| {
        let view = mirror(cx, &item);
        Ok(Some(ExternalOutcome {
            data: view.plain().into(),
            view,
            partial_failure: None,
        }))
    })
}
