//! Commands: requests that keywords name, such as "undo that", 排一下這週 and "pause job 2".
//!
//! A command's words can come in any order. If they and its slots account for the whole sentence, its reading is
//! *exact*, and is taken. If any word is left over, the ranking weighs it like every other reading.

mod assistant;
mod command;
mod computer;
mod delegating;
mod evidence;
mod numbered;
mod numbers;
mod planning;
mod references;
mod rings;
mod searching;
mod slots;
mod sums;
mod texts;
mod tidying;
mod todos;
mod word_problems;

use super::Proposer;
use crate::reading::Reading;
use command::Command;

impl Proposer<'_> {
    /// The readings of every command that the sentence has the keywords for. Of those that are exact, the first is kept.
    pub(super) fn commands(&self) -> Vec<Reading> {
        let families = [
            self.answers_to_a_ring(),
            self.planning(),
            self.numbered_commands(),
            self.commands_about_todos(),
            self.delegating(),
            self.commands_to_the_assistant(),
            self.searches(),
            self.tidying(),
            self.commands_to_the_computer(),
            Vec::from_iter(self.sum()),
        ];
        let mut readings = families.concat();
        let mut has_an_exact_one = false;
        readings.retain(|reading| !reading.is_exact || !std::mem::replace(&mut has_an_exact_one, true));
        readings
    }
}
