//! Work that the assistant does by itself: on a schedule, or in the background.

use guanjia_when::Shape;

use super::Command;
use crate::marks::{Cue, Keyword::*, Span, overlaps};
use crate::propose::Proposer;
use crate::reading::{Intent, Reading};
use crate::times::Time;

impl Proposer<'_> {
    pub(super) fn delegating(&self) -> Vec<Reading> {
        let readings = [
            self.history_of_jobs(),
            self.list_of_jobs(),
            self.list_of_background_tasks(),
            self.coding_task(),
            self.background_task(),
        ];
        readings
            .into_iter()
            .flatten()
            .chain(self.new_jobs().unwrap_or_default())
            .collect()
    }

    /// The repeat with its hour. Other times, such as the 明天 of 明天的行程, belong to what is to be sent.
    fn schedule(&self) -> Option<&Time> {
        let sentence = self.sentence;
        let is_of_the_schedule = |mark: &usize| {
            let time = &sentence.times[*mark];
            [Shape::Repeat, Shape::Hour, Shape::DayPart].contains(&time.shape)
                // The "weekly" of "weekly review" and the "morning" of "morning brief" are parts of those names.
                && ![Brief, Review].into_iter().flat_map(|class| sentence.keyword_spans(class)).any(|name| overlaps(&name, &time.core))
        };
        let repeats = self
            .times
            .iter()
            .filter(|time| time.repeat.is_some() && time.marks.iter().all(is_of_the_schedule));
        repeats.max_by_key(|time| time.marks.len())
    }

    fn new_jobs(&self) -> Option<Vec<Reading>> {
        let schedule = self.schedule()?;
        let mut command = self.blank_command().with("when", schedule.words.as_str());
        command.slots = schedule.spans(self.sentence);
        let command = command
            .needs(&[&[GiveMe], &[TellMe], &[SendHint]])?
            .allows(&[Job])
            .trims(&[GiveMe, Send]);
        let mut prompts = command.gaps();
        prompts.retain(|prompt| !self.is_a_reminder(prompt));
        let commands = command.with_each_text("prompt", prompts);
        Some(commands.filter_map(|command| self.new_job(command)).collect())
    }

    /// Whether the words after "send me" or "tell me" ask for a reminder: "a reminder", "to stretch", 該吃藥了.
    fn is_a_reminder(&self, prompt: &Span) -> bool {
        let sentence = self.sentence;
        let before = sentence.folded_text(&(0..prompt.start));
        let is_an_errand = before.ends_with(" to ") || "要该记".contains(sentence.folded[prompt.start]);
        is_an_errand
            || sentence
                .cues_in(prompt)
                .any(|cue| [Cue::Remind, Cue::Alarm].contains(&cue))
    }

    fn new_job(&self, mut command: Command) -> Option<Reading> {
        let prompt = command.slots.last()?.clone();
        let is_a_report = self.sentence.keyword_spans(Report).any(|word| overlaps(&word, &prompt));
        // On a schedule, 簡報 is the brief and not a deck of slides.
        if self.sentence.folded[prompt.clone()] == ['简', '报'] {
            command = command.with("prompt", "今日簡報");
        }
        // 每天跟我說加油 may as well be a reminder.
        // In 告訴我每天幾點會下雨 the repeat is part of the question.
        let is_in_the_question =
            command.keys[0].1.end <= command.slots[0].start && command.slots[0].end <= prompt.start;
        let is_sure = (is_a_report || command.key(GiveMe).is_some()) && !is_in_the_question;
        let mut reading = command.exact_only_if(is_sure).reading(Intent::AddJob, "job.add")?;
        reading.note_if("a report", is_a_report);
        Some(reading)
    }

    fn list_of_jobs(&self) -> Option<Reading> {
        let command = self.command(&[&[Job], &[SendHint, What]])?.allows(&[All, Things]);
        // "Job" alone is more often one's work.
        let is_sure = command
            .key(Job)
            .is_some_and(|word| self.sentence.folded_text(&word) != "job");
        command.exact_only_if(is_sure).reading(Intent::Jobs, "job.list")
    }

    fn history_of_jobs(&self) -> Option<Reading> {
        let command = self
            .command(&[&[Job, Runs], &[Job, Did, Run]])?
            .allows(&[All, Recently]);
        command.reading(Intent::Jobs, "job.history")
    }

    fn list_of_background_tasks(&self) -> Option<Reading> {
        let command = self
            .command(&[&[Background], &[BackgroundHint]])?
            .allows(&[All, Things, Run]);
        command.reading(Intent::Background, "background.list")
    }

    fn background_task(&self) -> Option<Reading> {
        let command = self.command(&[&[InBackground], &[BackgroundHint]])?;
        let task = match command.key(InBackground) {
            Some(lead) => command.rest_after(lead.end)?,
            None => command.gaps().into_iter().max_by_key(Span::len)?,
        };
        // However many steps it has, all of it is the task.
        command
            .with_words("task", task)
            .reading(Intent::Delegate, "background.start")
    }

    /// "Ask codex to fix the tests in ~/code/site".
    fn coding_task(&self) -> Option<Reading> {
        let command = self.command(&[&[Coder]])?.allows(&[With, To, FolderWord]);
        let (program, mut project) = (command.key(Coder)?, command.path()?);
        // The 中 of ~/code/site中 is no part of the path.
        project.end = self
            .sentence
            .keyword_up_to(&[FolderWord], project.end, project.start)
            .filter(|_| self.sentence.is_chinese)
            .map_or(project.end, |word| word.start);
        let after = self
            .sentence
            .keyword_from(&[FolderWord], project.end)
            .map_or(project.end, |word| word.end);
        let task = command
            .rest_after(after)
            .map(|rest| command.without(rest, &[BeforeText], &[]))
            .unwrap_or(command.without(program.end..project.start.max(program.end), &[To], &[With]));
        let command = command.with_words("program", program).with_words("project", project);
        (!task.is_empty()).then(|| {
            command
                .with_words("task", task)
                .exact_reading(Intent::Delegate, "background.code")
        })?
    }
}
