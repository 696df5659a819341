//! What has slipped, for the review: todos that were put off, and blocks that passed without being ticked off.

use guanjia_agenda::{ItemNumber, tables};
use guanjia_engine::Context;
use guanjia_messages::{Mention, Result};
use jiff::civil::Date;

use super::work::Timed;
use crate::agenda::timing::{Days, range_of};
use crate::agenda::views::wording;

/// Each slip, as the number of its todo and its day.
#[derive(Default)]
pub(in crate::agenda) struct Slips {
    /// The due dates that were given up. One that is still to come counts as today.
    postponed: Vec<(ItemNumber, Date)>,
    missed: Vec<(ItemNumber, Date)>,
    missed_blocks: Vec<Mention>,
}

impl Slips {
    /// Those of the todos that are open, or were finished on `first` or later.
    pub(in crate::agenda) fn since(cx: &Context, first: Date) -> Result<Self> {
        let mut slips = Self::default();
        let today = cx.now().date();
        let finished = tables::finished_todos(cx.db(), range_of(cx, (first, first)).start)?;
        for todo in tables::open_todos(cx.db())?.into_iter().chain(finished) {
            slips
                .postponed
                .extend(todo.postponed_from.iter().map(|day| (todo.number(), today.min(*day))));
            let done_on = todo.done_at.map(|at| wording::zoned(cx, at).date());
            for block in Timed::blocks_of(cx, &todo.uid)? {
                // Today's blocks can still be ticked off.
                if !block.time.is_finished && block.day(cx) < done_on.unwrap_or(today) {
                    slips.missed.push((todo.number(), block.day(cx)));
                    slips.missed_blocks.push(block.item.mention());
                }
            }
        }
        Ok(slips)
    }

    pub(in crate::agenda) fn has(&self, todo: ItemNumber, days: Days) -> bool {
        within(&self.postponed, days)
            .chain(within(&self.missed, days))
            .any(|slipped| slipped == todo)
    }

    pub(in crate::agenda) fn postponed(&self, days: Days) -> usize {
        within(&self.postponed, days).count()
    }

    pub(in crate::agenda) fn missed_blocks(&self, days: Days) -> usize {
        within(&self.missed, days).count()
    }

    pub(in crate::agenda) fn is_missed(&self, event: Option<&Mention>) -> bool {
        event.is_some_and(|event| self.missed_blocks.contains(event))
    }
}

fn within(slips: &[(ItemNumber, Date)], (first, last): Days) -> impl Iterator<Item = ItemNumber> + '_ {
    slips
        .iter()
        .filter(move |(_, day)| (first..=last).contains(day))
        .map(|(todo, _)| *todo)
}
