//! Commands about the assistant itself: undo, its log, help, the brief, syncing, and what it remembers.

use serde_json::json;

use crate::marks::{Cue, Keyword};
use crate::propose::Proposer;
use crate::reading::{Intent, Reading};
use crate::times::Time;
use Keyword::*;

impl Proposer<'_> {
    pub(super) fn commands_to_the_assistant(&self) -> Vec<Reading> {
        let readings = [
            self.undo_or_redo(&[&[Undo], &[UndoHint]], Intent::Undo, "undo"),
            self.undo_or_redo(&[&[Redo], &[RedoHint]], Intent::Redo, "redo"),
            self.log(),
            self.help(),
            self.brief(),
            self.sync(),
            self.memories(),
            self.forgetting(),
            self.where_the_owner_lives(),
        ];
        readings.into_iter().flatten().collect()
    }

    fn undo_or_redo(&self, ways: &[&[Keyword]], intent: Intent, route: &'static str) -> Option<Reading> {
        let mut command = self.command(ways)?.allows(&[Action, Recently, LastOne, It]);
        if let Some(numbers) = self
            .numbers_after(&[Action])
            .filter(|numbers| !command.has_taken(&numbers.words))
        {
            command.is_a_guess |= numbers.values.len() > 1;
            command.slots.push(numbers.words);
            command = command.with("id", numbers.values[0]);
        }
        command.reading(intent, route)
    }

    fn log(&self) -> Option<Reading> {
        let command = self.command(&[&[Log], &[You, Did, What], &[LogHint]])?;
        command.allows(&[Recently, Things]).reading(Intent::Log, "log")
    }

    fn help(&self) -> Option<Reading> {
        if self.sentence.folded == ['?'] {
            return self.blank_command().reading(Intent::Help, "help");
        }
        let command = self.command(&[&[Help], &[You, Able, What], &[HelpHint]])?;
        let command = command.allows(&[Things, It]);
        // "Help me write a poem" asks for help with something else.
        let asks_for_a_hand = self
            .sentence
            .find_word("help me ")
            .is_some_and(|words| words.start == 0);
        command
            .reading(Intent::Help, "help")
            .filter(|reading| reading.is_exact || !asks_for_a_hand)
    }

    fn brief(&self) -> Option<Reading> {
        let mut command = self
            .command(&[&[Brief], &[GoodMorning], &[BriefHint]])?
            .allows(&[Today]);
        // It is always about today.
        let today = self.dialogue.now.date();
        let is_another_day = |time: &Time| time.first.date() > today && !time.has_hour && time.repeat.is_none();
        command.is_a_guess = self.times.iter().any(is_another_day);
        // "In the morning" answers a question, and greets nobody.
        let greets_first = command.key(GoodMorning).is_none_or(|word| {
            command.trimmed(0..word.start).is_empty() && !self.sentence.has_word(&["in", "the", "的"])
        });
        command.exact_only_if(greets_first).reading(Intent::Brief, "brief")
    }

    fn sync(&self) -> Option<Reading> {
        let command = self.command(&[&[Sync], &[SyncHint, Event]])?;
        command.allows(&[Todo, All, Recently]).reading(Intent::Sync, "sync")
    }

    fn memories(&self) -> Option<Reading> {
        let ways: &[&[Keyword]] = &[&[Memories], &[You, Knows, What], &[Knows, Me], &[MemoriesHint]];
        let command = self.command(ways)?.allows(&[All, Things]);
        // "You know me" asks nothing.
        let asks = [Memories, What, Show]
            .into_iter()
            .any(|class| self.sentence.has_keyword(class));
        command.exact_only_if(asks).reading(Intent::Memories, "memory.list")
    }

    /// 忘掉花生過敏, whose words the tool looks for.
    fn forgetting(&self) -> Option<Reading> {
        let command = self.command(&[&[Forget]])?;
        let [words] = command.only_gaps()?;
        let follows = command.key(Forget)?.end <= words.start && !self.sentence.has(Cue::WhenQuestion);
        let command = command.with_text("id", words).exact_only_if(follows);
        command.exact_reading(Intent::Remove, "memory.forget")
    }

    /// 我住在台南, which the weather needs to know.
    fn where_the_owner_lives(&self) -> Option<Reading> {
        let mut command = self.command(&[&[Living]])?;
        let lead = command.key(Living)?;
        let mut places = self.sentence.known_places().iter();
        let place = places.find(|place| place.span.start == self.sentence.after_spaces(lead.end))?;
        let end = place.span.end + usize::from(self.sentence.folded.get(place.span.end) == Some(&'了'));
        command.slots.push(place.span.clone());
        let fact = json!(self.sentence.text(&(lead.start..end)));
        command.with("text", fact).exact_reading(Intent::AddFact, "memory.add")
    }
}
