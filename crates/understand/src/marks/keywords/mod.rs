//! Keywords: the words of commands, such as "undo", "plan" and 排程. `zh-TW.txt` and `en.txt` list them by class.
//!
//! They are kept apart from the cue words, so that a new command does not change how the agenda's sentences are read.

use super::lexicon::{self, Lexicon};
use super::{Sentence, Span};

macro_rules! keywords {
    ($($role:ident: $($keyword:ident)*;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Keyword { $($($keyword,)*)* }

        impl Keyword {
            pub(crate) fn name(self) -> &'static str {
                match self { $($(Self::$keyword => stringify!($keyword),)*)* }
            }

            pub(crate) fn strength(self) -> Strength {
                match self { $($(Self::$keyword => Strength::$role,)*)* }
            }
        }
    };
}

keywords! {
    Telling:
        Undo Redo Log Did Help Able Brief GoodMorning Sync Memories Knows Forget Living Talks Notion
        Todo Reminder Event Job Background Mail Fact Action
        Done Reopen Delete Clear Stop Move Later Earlier Snooze Again Skip Insist Heard
        Rename Remark Takes Priority High Middle Low Overdue Finished Run Pause Resume Runs
        Plan Replan TooMuch Lighten Review NextTask WholeDay Only Tired Week Free GiveMe TellMe InBackground Coder
        Open Project Web WebSearch Screenshot Webcam AppleReminders AppleCalendar
        Tidy Folder MaybeFolder Leave Edit Recover RollBack;
    Supporting:
        Opening Closing Filler Article Polite Deny Show What Particle When You Me All Today Recently LastOne Both AllThree FirstFew LastFew It NumberSign Counter And To Is
        BeforeText BeforeKey AfterText AboutTalks Measure Aside Then Second Search Due UntilDone Unlearn Bought Send Result Okay Minutes RemindMe Period Things Gaps Very Better
        Report Take Photo With Put Alone Files FolderWord By
        WorkOut Equals HowMany Into Scale Split Among People Off Sum Product Quotient Remainder Subtract WhatPercent OutOf Percent Money BeforeAmount Each Total;
    Hint:
        UndoHint RedoHint LogHint HelpHint BriefHint SyncHint MemoriesHint TalksHint DoneHint DeleteHint MoveHint
        OverdueHint PlanHint ReviewHint NextTaskHint TiredHint WeekHint SendHint BackgroundHint OpenHint WebHint TidyHint;
}

/// How much a class of keyword says by itself.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Strength {
    /// It names a command or its object. One that is only part of a longer such word does not count, as 復原 is of 取消復原.
    Telling,
    /// It goes with a telling word.
    Supporting,
    /// It is said of many other things too, so a command that rests on it is always left to the ranking.
    Hint,
}

static CHINESE: Lexicon<Keyword> = include!(concat!(env!("OUT_DIR"), "/Keyword.zh-TW.rs"));
static ENGLISH: Lexicon<Keyword> = include!(concat!(env!("OUT_DIR"), "/Keyword.en.rs"));

impl Sentence {
    /// Every keyword outside quotation marks, by start, the longer first.
    pub(crate) fn keywords(&self) -> &[(Keyword, Span)] {
        self.keywords.get_or_init(|| {
            let mut found = lexicon::find(&self.folded, CHINESE, ENGLISH);
            let is_telling = |keyword: &Keyword| keyword.strength() == Strength::Telling;
            let telling = found.iter().filter(|(keyword, _)| is_telling(keyword));
            let telling: Vec<Span> = telling.map(|(_, span)| span.clone()).collect();
            let is_only_a_part = |span: &Span| {
                let holds_it = |other: &Span| other != span && other.start <= span.start && span.end <= other.end;
                telling.iter().any(holds_it)
            };
            found.retain(|(keyword, span)| {
                // The 晚 of 晚上 delays nothing.
                let is_in_a_time = span.len() == 1
                    && self
                        .times
                        .iter()
                        .any(|time| time.core.contains(&span.start) && time.core.len() > 1);
                let is_a_false_one = (is_in_a_time && [Keyword::Later, Keyword::Middle].contains(keyword))
                    || (is_telling(keyword) && is_only_a_part(span));
                !is_a_false_one && !self.is_quoted(span.start)
            });
            found
        })
    }

    /// The words of the class `keyword`, by start, the longer first.
    pub(crate) fn keyword_spans(&self, keyword: Keyword) -> impl Iterator<Item = Span> {
        let own = self.keywords().iter().filter(move |(own, _)| *own == keyword);
        own.map(|(_, span)| span.clone())
    }

    pub(crate) fn has_keyword(&self, keyword: Keyword) -> bool {
        self.keyword_spans(keyword).next().is_some()
    }

    /// The longest word of one of `classes` that starts at `start`, or after spaces there.
    pub(crate) fn keyword_from(&self, classes: &[Keyword], start: usize) -> Option<Span> {
        let start = self.after_spaces(start);
        let mut all = self.keywords().iter();
        let found = all.find(|(keyword, span)| span.start == start && classes.contains(keyword));
        found.map(|(_, span)| span.clone())
    }

    /// The longest word of one of `classes` that ends at `end`, or before spaces there, and starts by `limit`.
    pub(crate) fn keyword_up_to(&self, classes: &[Keyword], end: usize, limit: usize) -> Option<Span> {
        let end = end - self.folded[..end].iter().rev().take_while(|c| **c == ' ').count();
        let mut all = self.keywords().iter();
        let found = all.find(|(keyword, span)| span.end == end && span.start >= limit && classes.contains(keyword));
        found.map(|(_, span)| span.clone())
    }

    /// The first position from `start` on that holds no space.
    pub(crate) fn after_spaces(&self, start: usize) -> usize {
        start + self.folded[start..].iter().take_while(|c| **c == ' ').count()
    }
}
