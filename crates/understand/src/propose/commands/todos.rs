//! Commands about many todos at once, and those about a named one that have no proposer of their own.

use super::slots::{DAYS, LENGTHS};
use crate::marks::Keyword::*;
use crate::propose::Proposer;
use crate::reading::{Intent, Reading};

impl Proposer<'_> {
    pub(super) fn commands_about_todos(&self) -> Vec<Reading> {
        let readings = [
            self.postponing_the_overdue(),
            self.listing_the_overdue(),
            self.listing_the_finished(),
            self.listing_the_due(),
            self.clearing_a_list(),
            self.estimating(),
            self.reopening(),
        ];
        readings.into_iter().flatten().collect()
    }

    fn postponing_the_overdue(&self) -> Option<Reading> {
        let overdue = self
            .command(&[&[Overdue], &[OverdueHint]])?
            .allows(&[All, Todo, Things, It, Is, To]);
        let to_a_day = || overdue.needs(&[&[Move], &[Later], &[MoveHint]])?.with_time("to", DAYS);
        let later = || {
            Some(
                overdue
                    .needs(&[&[Later], &[Move]])
                    .filter(|command| command.key(Later).is_some() || !self.sentence.is_chinese)?
                    .with_any_time("to", LENGTHS),
            )
        };
        to_a_day()
            .or_else(later)?
            .reading(Intent::PostponeOverdue, "todo.postpone_overdue")
    }

    fn listing_the_overdue(&self) -> Option<Reading> {
        let command = self
            .command(&[&[Overdue], &[OverdueHint]])?
            .allows(&[All, Todo, Things]);
        // 過期了 by itself is more often said of the milk.
        let asks = [Todo, Things, What, Show]
            .into_iter()
            .any(|class| self.sentence.has_keyword(class));
        let command = command.exact_only_if(asks || !self.sentence.is_chinese);
        command.with("overdue", true).reading(Intent::Overdue, "todo.list")
    }

    fn listing_the_finished(&self) -> Option<Reading> {
        let command = self.command(&[&[Finished], &[Done, Todo], &[Done, What], &[Done, Show]])?;
        let asks = self.sentence.has_keyword(What) || self.sentence.has_keyword(Show);
        // "Todo done" is about one, and 做完了嗎 about whatever was just said.
        let names_them =
            self.sentence.has_keyword(Todo) || self.sentence.has_keyword(Things) || !self.sentence.is_chinese;
        let is_sure = (command.key(Finished).is_some() && (asks || names_them))
            || (self.sentence.has_keyword(What) && names_them && !self.sentence.has_keyword(It));
        let command = command.allows(&[All, Things, Todo]).with_any_time("when", DAYS);
        command
            .exact_only_if(is_sure)
            .with("done", true)
            .reading(Intent::Finished, "todo.list")
    }

    /// 整理這週到期的待辦, as a job is often asked to.
    fn listing_the_due(&self) -> Option<Reading> {
        let command = self.command(&[&[Tidy, Due, Todo]])?.with_time("when", DAYS)?;
        command.exact_reading(Intent::Todos, "todo.list")
    }

    fn clearing_a_list(&self) -> Option<Reading> {
        let emptied = self.command(&[&[Clear], &[Delete, All], &[Take, All, Off]]);
        let mut command =
            emptied.or_else(|| Some(self.command(&[&[Done, All], &[Bought, All]])?.with("done", true)))?;
        let list = self.list_names().into_iter().find(|list| list.is_known)?;
        command.slots.push(list.span);
        let command = command.allows(&[All, Things, Is]).with("list", list.name);
        command.exact_reading(Intent::Remove, "todo.clear")
    }

    /// "The report isn't done". The route checks that a finished todo has such a name.
    fn reopening(&self) -> Option<Reading> {
        let command = self.command(&[&[Reopen]])?.trims(&[Filler, Is]);
        let [name] = command.only_gaps()?.map(|name| command.without_an_article(name));
        command
            .with_text("id", name)
            .exact_reading(Intent::Reopen, "todo.reopen")
    }

    /// 報稅大概要兩小時. The route checks that a todo has such a name.
    fn estimating(&self) -> Option<Reading> {
        let command = self.command(&[&[Takes]])?.with_time("estimate", LENGTHS)?;
        let [name] = command.only_gaps()?.map(|name| command.without_an_article(name));
        let is_its_subject = name.end <= command.key(Takes)?.start && !self.sentence.has_keyword(Deny);
        is_its_subject.then(|| command.with_text("id", name).exact_reading(Intent::Edit, "todo.edit"))?
    }
}
