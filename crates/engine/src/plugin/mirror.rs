//! Copying new reminders and events to another app, where the owner has asked for that.

use guanjia_messages::{Result, View};
use jiff::ZonedDateTime;

use super::{Context, ExternalOutcome, Prepared, Run};
use crate::protocol::{Audience, Effect};

/// A new reminder or event.
pub struct Dated {
    /// Its title.
    pub title: String,
    /// Its time, or its first.
    pub start: ZonedDateTime,
    /// When it ends, if it is an event.
    pub end: Option<ZonedDateTime>,
    /// Whether it takes whole days.
    pub all_day: bool,
    /// Whether it has later times too.
    pub repeats: bool,
}

/// Makes the copy, and says what came of that.
pub type Mirror = fn(&Context, &Dated) -> View;

impl<P> Prepared<P> {
    /// Declares that what it adds under `title` will be passed to [`copy_out`].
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

/// Has `item` copied once this call's own change is stored.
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
