//! Copying new reminders and events to another app, where the owner has asked for that.

use jiff::ZonedDateTime;

use crate::{Context, Deed, Effect, Prepared, Result, Run, View};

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

impl Context<'_> {
    fn mirror(&self) -> Option<Mirror> {
        self.registry().plugins().find_map(|plugin| plugin.mirror(self))
    }
}

impl<P> Prepared<P> {
    /// Declares that what it adds under `title` will be passed to [`Run::copy_out`].
    pub fn copied_out(mut self, cx: &Context, title: &str) -> Self {
        self.effects.extend(cx.mirror().map(|_| Effect::Mirror(title.to_owned())));
        self
    }
}

impl Run<'_> {
    /// Has `item` copied once this call's own change is stored.
    pub fn copy_out(&mut self, item: Dated) -> Result<()> {
        let Some(mirror) = self.mirror() else { return Ok(()) };
        self.resume(move |cx| {
            let view = mirror(cx, &item);
            Ok(Some(Deed { data: view.plain().into(), view, shortfall: None }))
        })
    }
}
