//! Commands to the planner and the coach, and the views of a week.

use guanjia_when::Shape;

use super::slots::{DAYS, LENGTHS, MOMENTS};
use crate::marks::Keyword::*;
use crate::propose::Proposer;
use crate::reading::{Intent, Reading};

const DAYS_AND_PARTS: &[Shape] = &[Shape::Day, Shape::Span, Shape::DayPart];

impl Proposer<'_> {
    pub(super) fn planning(&self) -> Vec<Reading> {
        let readings = [
            self.moving_the_plan(),
            self.keeping_one_of_the_plan(),
            self.lightening_today(),
            self.plan(),
            self.finishing_the_day(),
            self.next_task(),
            self.review(),
            self.tiredness(),
            self.week_grid(),
            self.free_time(),
        ];
        readings.into_iter().flatten().collect()
    }

    fn plan(&self) -> Option<Reading> {
        let command = self.command(&[&[Replan], &[Plan], &[PlanHint]])?;
        let command = command
            .allows(&[Todo, Things, Period, Gaps, All, To])
            .with_any_time("when", DAYS_AND_PARTS);
        // An hour is a wish or a task of its own, which only the coach can take in.
        if self
            .sentence
            .times
            .iter()
            .any(|time| time.shape == Shape::Hour || time.shape == Shape::Repeat)
        {
            return None;
        }
        // 明天的安排 asks what there is, and 安排 alone says nothing.
        let has_an_object = command.key(Plan).is_none_or(|verb| {
            let follows = command.slots.iter().any(|time| time.start >= verb.end) || self.sentence.has_keyword(Period);
            follows
                || self.sentence.has_keyword(Todo)
                || (self.sentence.has_keyword(Things) && !command.slots.is_empty())
        });
        command.exact_only_if(has_an_object).reading(Intent::Plan, "plan")
    }

    fn lightening_today(&self) -> Option<Reading> {
        let command = self
            .command(&[&[Lighten], &[TooMuch]])?
            .allows(&[Today, WholeDay, Todo, Things, All, It]);
        // 做不完 by itself may be said of anything.
        let is_about_the_day = [Today, WholeDay, All, Lighten]
            .into_iter()
            .any(|class| self.sentence.has_keyword(class));
        command
            .exact_only_if(is_about_the_day)
            .with("not_today", true)
            .reading(Intent::Plan, "plan")
    }

    fn moving_the_plan(&self) -> Option<Reading> {
        let command = self.command(&[&[Move], &[Put], &[Better], &[Later], &[MoveHint], &[All]])?;
        // "Move the report to the afternoon" leaves the rest of the plan alone.
        if self.targets.iter().any(|target| !target.spans.is_empty()) {
            return None;
        }
        let mut command = command.allows(&[It, To, Is]);
        if let Some(numbers) = self.numbers_after(&[Todo]).filter(|numbers| !numbers.is_bare) {
            // "#2" and "todo 2" are a todo's own number, and not its place in the plan.
            let is_of_the_plan = !self.sentence.has_keyword(Todo) && self.sentence.folded[numbers.words.start] != '#';
            let ([number], true) = (&numbers.values[..], is_of_the_plan) else {
                return None;
            };
            command = command.with("item", *number);
            command.slots.push(numbers.words);
        }
        let command = command.with_time("when", MOMENTS)?;
        let has_a_verb = command.key(All).is_none();
        command
            .exact_only_if(has_a_verb)
            .reading(Intent::AdjustPlan, "coach.adjust")
    }

    fn keeping_one_of_the_plan(&self) -> Option<Reading> {
        let mut command = self.command(&[&[Only]])?.allows(&[Is]);
        let numbers = self
            .numbers_after(&[Todo])
            .filter(|numbers| numbers.values.len() == 1)?;
        command.slots.push(numbers.words);
        command
            .with("only", numbers.values[0].to_string())
            .reading(Intent::AdjustPlan, "coach.adjust")
    }

    fn finishing_the_day(&self) -> Option<Reading> {
        let command = self.command(&[&[Done, WholeDay], &[Done, All, Today], &[Done, All], &[DoneHint, All]])?;
        let is_about_today = command.key(WholeDay).or(command.key(Today)).is_some();
        let command = command.allows(&[Todo, Things, Is]).exact_only_if(is_about_today);
        command.reading(Intent::FinishDay, "plan.finish_day")
    }

    fn next_task(&self) -> Option<Reading> {
        let command = self.command(&[&[NextTask], &[NextTaskHint]])?.allows(&[Todo, Things]);
        command.reading(Intent::NextTask, "plan.next")
    }

    fn review(&self) -> Option<Reading> {
        let command = self.command(&[&[Review], &[ReviewHint]])?.allows(&[Period]);
        let command = command.with_any_time("period", DAYS);
        // In English anything can be reviewed.
        let says_of_what = self.sentence.is_chinese
            || self.sentence.tokens.len() > 2
            || !command.slots.is_empty()
            || self.sentence.has_word(&["weekly", "monthly"]);
        command.exact_only_if(says_of_what).reading(Intent::Review, "review")
    }

    fn tiredness(&self) -> Option<Reading> {
        let command = self
            .command(&[&[Tired], &[TiredHint]])?
            .allows(&[Very, Today, Recently, Is]);
        command.reading(Intent::Tired, "coach.tired")
    }

    fn week_grid(&self) -> Option<Reading> {
        let command = self
            .command(&[&[Week], &[WeekHint]])?
            .allows(&[Period, Event, Open, To]);
        command
            .with_any_time("when", DAYS)
            .reading(Intent::Week, "calendar.week")
    }

    /// 這週哪時候有空兩小時. Without a length, free time has a proposer of its own.
    fn free_time(&self) -> Option<Reading> {
        let command = self
            .command(&[&[Free]])?
            .allows(&[When])
            .with_any_time("length", LENGTHS)
            .with_any_time("when", MOMENTS);
        let asks = [What, When, Show, Particle]
            .into_iter()
            .any(|class| self.sentence.has_keyword(class));
        let is_its_own = command.arguments.contains_key("length") || self.sentence.is_chinese;
        command
            .exact_only_if(asks && is_its_own)
            .exact_reading(Intent::Free, "calendar.free")
    }
}
