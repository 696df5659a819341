//! Commands to the organiser: tidying a folder, and changing the plan for that.

use super::Command;
use crate::marks::Keyword::*;
use crate::marks::Span;
use crate::propose::Proposer;
use crate::reading::{Intent, Reading};

impl Proposer<'_> {
    pub(super) fn tidying(&self) -> Vec<Reading> {
        let exactly = |ways, route| {
            self.command(ways)
                .and_then(|command| command.exact_reading(Intent::Tidy, route))
        };
        let roll_back = self
            .command(&[&[RollBack]])
            .map(|command| command.with("roll_back", true));
        let readings = [
            exactly(&[&[Recover]], "organize.recover"),
            roll_back.and_then(|command| command.exact_reading(Intent::Tidy, "organize.recover")),
            exactly(&[&[Edit]], "organize.edit"),
            self.tidying_a_path(),
            self.tidying_a_usual_folder(),
            self.leaving_files(),
            self.putting_files(),
        ];
        readings.into_iter().flatten().collect()
    }

    fn tidy(&self) -> Option<Command<'_>> {
        Some(
            self.command(&[&[Tidy], &[TidyHint]])?
                .allows(&[Files, FolderWord, All, It, Very]),
        )
    }

    fn tidying_a_path(&self) -> Option<Reading> {
        let command = self.tidy()?;
        let path = command.path()?;
        // In "sort out notes.txt and /etc" the path is not all that is to be sorted.
        let verb = command.keys.first()?.1.clone();
        if verb.end <= path.start
            && self
                .sentence
                .unexplained_words(&[0..verb.end, path.start..self.sentence.len()])
                > 1
        {
            return None;
        }
        // A folder's name can have spaces in it. The route checks that there is such a folder.
        let to_the_end = command
            .rest_after(path.end)
            .map(|rest| path.start..rest.end)
            .filter(|rest| !command.has_taken(rest));
        let read =
            |path: Span| with_instruction(command.clone().with_words("folder", path)).reading(Intent::Tidy, "organize");
        to_the_end
            .and_then(read)
            .filter(|reading| reading.is_exact)
            .or_else(|| read(path))
    }

    fn tidying_a_usual_folder(&self) -> Option<Reading> {
        let command = self.tidy().filter(|command| command.path().is_none())?;
        let command = command.needs(&[&[Folder], &[MaybeFolder]])?;
        let (name, is_sure) = match command.key(Folder) {
            Some(name) => (name, true),
            // 整理文件 and 整理照片 are as often chores.
            None => (command.key(MaybeFolder)?, self.sentence.has_keyword(FolderWord)),
        };
        let command = command.with_words("usual", name).exact_only_if(is_sure);
        with_instruction(command).reading(Intent::Tidy, "organize")
    }

    /// "Leave *.pdf alone". The route checks that the plan has such files.
    fn leaving_files(&self) -> Option<Reading> {
        let command = self.command(&[&[Leave]])?.trims(&[Alone, Files]);
        let [files] = command.only_gaps()?.map(|files| command.without_an_article(files));
        command
            .with_text("files", files)
            .exact_reading(Intent::Tidy, "organize.revise")
    }

    /// 把發票放到財務, "put *.pdf in Bills".
    fn putting_files(&self) -> Option<Reading> {
        let ways: &[&[_]] = match self.sentence.is_chinese {
            true => &[&[Rename], &[Put]],
            false => &[&[Put, To], &[Rename, To], &[Put, With]],
        };
        let command = self.command(ways)?.trims(&[Files, FolderWord]);
        let [files, folder] = command.only_gaps()?.map(|name| command.without_an_article(name));
        let command = command.with_words("files", files);
        command
            .with_text("folder", folder)
            .exact_reading(Intent::Tidy, "organize.revise")
    }
}

/// Takes the rest of the clause that starts with 依 or "by" as the way to sort.
fn with_instruction(command: Command) -> Command {
    let sentence = command.sentence();
    let Some(by) = sentence.keyword_spans(By).find(|word| !command.has_taken(word)) else {
        return command;
    };
    let is_its_end = |position: &usize| sentence.is_break(*position) || command.has_taken(&(*position..position + 1));
    let end = (by.end..sentence.len()).find(is_its_end).unwrap_or(sentence.len());
    let instruction = by.start..command.without(by.start..end, &[], &[Closing, Opening]).end;
    if instruction.end > by.end {
        command.with_text("instruction", instruction)
    } else {
        command
    }
}
