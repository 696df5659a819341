//! Shapes of sentence that rule out acting on a reading unasked, whatever its score. It can still be offered.

use super::Proposer;
use crate::dialogue::Kind;
use crate::marks::{CHANGING, Cue, Keyword, Sentence, Span, TimeMark, overlaps};
use crate::reading::{Intent, Reading, Risk, Step, Support};
use crate::titles;

impl Proposer<'_> {
    /// Makes a guess of each of `readings` that the shape of the sentence speaks against.
    pub(super) fn doubt(&self, readings: &mut [Reading]) {
        let sentence = self.sentence;
        let (asks_a_model, is_about_a_file) = (needs_a_model(sentence), is_about_a_file(sentence));
        let names_a_number = self.names_a_thing_by_number();
        let only_asks = only_asks(sentence);
        let has_hour = sentence.times.iter().any(|time| time.class() == "<hour>");
        let other_words = sentence.unexplained_words(&[]);
        let asks = sentence.has(Cue::Question) || self.dialogue.last_question.is_some();
        // 如果下雨就提醒我帶傘 is not done with by an answer.
        let is_conditional = sentence.has(Cue::Remind)
            && sentence.has(Cue::Condition)
            && (sentence.is_chinese || sentence.clauses().len() > 1);
        let asks_twice = asks_twice(sentence);
        let is_hedged = is_hedged(sentence);
        let may_only_ask = may_only_ask(sentence);
        // 建個待辦 and "delete my alarms" are not done with by showing a list.
        let only_orders = (self.opens_with(Cue::Create) || self.opens_with(Cue::Delete))
            && !only_asks
            && !is_a_whole_question(sentence)
            && sentence.clauses().len() == 1;
        // Nor is 把派對加進提醒.
        let only_orders = only_orders || (sentence.folded.first() == Some(&'把') && sentence.find_word("加").is_some());
        let has_an_unread_time = has_an_unread_time(sentence);
        let is_a_remark =
            self.opens_with(Cue::Remark) && self.dialogue.it.as_ref().is_some_and(|it| it.kind != Kind::Fact);
        let opens_by_asking_to_see = sentence
            .keyword_spans(Keyword::Show)
            .next()
            .is_some_and(|word| titles::trimmed(sentence, 0..word.start).is_empty());
        // 確認我的日曆 and 告訴我週二的鬧鐘 add nothing.
        let only_asks_to_see =
            opens_by_asking_to_see && sentence.clauses().len() == 1 && ends_with_what_is_stored(sentence);
        let is_about_several = sentence.has_keyword(Keyword::Both) || sentence.has_keyword(Keyword::AllThree);
        let names_a_zone = sentence.zone().is_some();
        for reading in readings {
            let is_against_its_intent = match reading.intent {
                // A list has no hours, so one in the sentence belongs to another request.
                Intent::AddItems => has_hour || sentence.spans(Cue::ListWord).len() > 1 || sentence.has(Cue::OtherList),
                // "My next meeting" is whichever comes next, and not the one that is called a meeting.
                Intent::Find => sentence.has(Cue::NextUp) && other_words == 0,
                Intent::AddEvent => {
                    other_words == 0
                        && !sentence.has(Cue::Another)
                        && !sentence.has_any(&[Cue::Occasion, Cue::Chore, Cue::Birthday, Cue::Morning, Cue::Evening])
                }
                Intent::AddFact => asks_twice || !sentence.has_any(&[Cue::Note, Cue::State, Cue::Measurement]),
                Intent::ReplaceFact => may_only_ask && !sentence.has_any(&[Cue::Note, Cue::Move]),
                Intent::Remove => (may_only_ask && !sentence.has(Cue::Delete)) || asks_when(sentence),
                Intent::Skip => asks_whether(sentence) && !sentence.has(Cue::Delete),
                Intent::AddReminder => asks_twice,
                Intent::Day | Intent::Events | Intent::Todos => {
                    let names_what = sentence.has_any(&[Cue::Calendar, Cue::Todo, Cue::ListWord, Cue::Shopping]);
                    let is_asked = asks || names_what || sentence.has(Cue::Free) || self.only_names_appointments();
                    // 看病掛號禮拜二 and 預約下週五 put the day last, as no question in Chinese does.
                    let ends_in_its_day = sentence.is_chinese
                        && sentence
                            .times
                            .last()
                            .is_some_and(|time| time.span.start > 1 && time.span.end == sentence.len());
                    let is_asked = is_asked
                        && !(ends_in_its_day
                            && !names_what
                            && !is_a_whole_question(sentence)
                            && self.dialogue.last_question.is_none()
                            && !opens_by_asking_to_see);
                    let is_about_more = other_words > 1 || sentence.has_any(&[Cue::Note, Cue::Mail]);
                    !is_asked
                        || (sentence.times.is_empty() && !names_what && is_about_more)
                        || sentence.has(Cue::OtherList)
                }
                _ => false,
            };
            let is_against_its_risk = if reading.risk() == Risk::Question {
                is_conditional
            } else {
                only_asks
            };
            let is_against_its_verb = match reading.intent {
                Intent::Day | Intent::Events | Intent::Todos | Intent::Reminders => only_orders,
                Intent::AddEvent | Intent::AddItems => self.opens_with(Cue::Delete) && !sentence.has(Cue::Add),
                _ => only_asks_to_see && reading.risk() == Risk::Addition,
            };
            reading.support = self.support_for(reading);
            reading.is_a_guess |=
                has_an_unread_time && matches!(reading.intent, Intent::AddReminder | Intent::AddEvent);
            reading.is_a_guess |= names_a_zone && ignores_the_zone(reading);
            // 附註下雨就取消 cancels nothing.
            reading.is_a_guess |= is_a_remark
                && reading.risk() >= Risk::Change
                && reading.steps.iter().all(|step| step.text("note").is_none());
            let needs_a_model = match reading.intent {
                Intent::Help | Intent::Delegate => false,
                Intent::Tidy | Intent::Open => asks_a_model,
                _ => asks_a_model || is_about_a_file,
            };
            // "Todo 4 is not happening today" adds nothing.
            reading.is_a_guess |= names_a_number && is_about_no_one_thing(reading);
            reading.is_a_guess |= reading.steps.iter().any(has_only_part_of_a_title);
            // 兩個都改到五點 is not done with by changing one.
            reading.is_a_guess |= is_about_several && changes_one_whole_record(reading);
            let is_only_considered = reading.risk() >= Risk::Change && is_hedged;
            reading.is_a_guess |= is_only_considered
                || needs_a_model
                || is_against_its_intent
                || is_against_its_verb
                || is_against_its_risk;
        }
    }

    fn support_for(&self, reading: &Reading) -> Support {
        const STORING: [Cue; 6] = [Cue::Remind, Cue::Create, Cue::Alarm, Cue::Wake, Cue::Timer, Cue::Note];
        let sentence = self.sentence;
        let is_short = sentence.tokens.len() <= if sentence.is_chinese { 6 } else { 3 };
        let stands_alone = is_short && self.dialogue.last_question.is_none();
        match reading.intent {
            Intent::Day | Intent::Events | Intent::Todos | Intent::Reminders | Intent::Free
                if stands_alone && !is_a_whole_question(sentence) =>
            {
                Support::Fragment
            }
            _ if reading.risk() != Risk::Addition => reading.support,
            _ if sentence.has_any(&STORING) => Support::Asked,
            _ if stands_alone => Support::Fragment,
            _ => Support::Usual,
        }
    }
}

/// Whether the sentence has a word that can only ask, so that it is no fragment however short: 今天有什麼事, "what's on".
fn is_a_whole_question(sentence: &Sentence) -> bool {
    let text = sentence.folded_text(&(0..sentence.len()));
    ["什么", "啥", "哪些", "吗", "干嘛", "what"]
        .iter()
        .any(|word| text.contains(word))
}

/// Whether `reading` stores a time, and does so by the owner's own clock.
fn ignores_the_zone(reading: &Reading) -> bool {
    let is_local = |step: &Step| {
        let has_a_time = ["when", "due", "to", "delay"]
            .iter()
            .any(|name| step.text(name).is_some());
        has_a_time && step.text("zone").is_none()
    };
    reading.risk() >= Risk::Addition && reading.steps.iter().any(is_local)
}

/// Whether a word that belongs to a time is part of none: the "alternate" of "alternate Mondays or so".
fn has_an_unread_time(sentence: &Sentence) -> bool {
    let is_read = |word: &Span| sentence.times.iter().any(|time| overlaps(&time.span, word));
    let stands_by_a_time = |word: &Span| {
        sentence
            .times
            .iter()
            .any(|time| sentence.share_a_clause(word, Some(&time.span)))
    };
    let words = sentence.spans(Cue::LooseTime);
    words
        .iter()
        .any(|word| !is_read(word) && stands_by_a_time(word) && !sentence.has(Cue::UntilDone))
}

/// Whether no clause asks outright for a change, and one only wonders about it or denies it: "I might cancel the dentist".
fn is_hedged(sentence: &Sentence) -> bool {
    let has = |clause: &Span, cues: &[Cue]| sentence.cues_in(clause).any(|cue| cues.contains(&cue));
    let is_held_back =
        |clause: &Span| has(clause, &[Cue::Hedge]) || sentence.denied.iter().any(|words| overlaps(words, clause));
    // A "no" by itself only leads up to the rest.
    let is_outright = |clause: &Span| {
        has(clause, &CHANGING) && !is_held_back(clause) && !sentence.spans(Cue::Correct).contains(clause)
    };
    sentence.clauses().iter().any(is_held_back) && !sentence.clauses().iter().any(is_outright)
}

/// Whether the sentence ends in a question mark, or has a word that asks in Chinese, where the mark is often left out.
fn may_only_ask(sentence: &Sentence) -> bool {
    let text = sentence.folded_text(&(0..sentence.len()));
    text.ends_with('?') || ["什么", "多少", "哪", "谁"].iter().any(|word| text.contains(word))
}

/// Whether the sentence is one clause that asks if something is so, and is no polite request: 今天不用倒垃圾嗎.
fn asks_whether(sentence: &Sentence) -> bool {
    let text = sentence.folded_text(&(0..sentence.len()));
    let is_polite = text.contains(['可', '能', '帮', '请', '好']);
    text.trim_end_matches('?').ends_with('吗') && !is_polite && sentence.clauses().len() == 1
}

/// Whether the sentence is one clause that asks when something is: "I forget what time my pill is".
fn asks_when(sentence: &Sentence) -> bool {
    sentence.has(Cue::WhenQuestion) && sentence.clauses().len() == 1
}

/// Whether two parts of the sentence each ask for a ring at an hour of their own, or each begin with "remember".
fn asks_twice(sentence: &Sentence) -> bool {
    let asks_to_ring = |part: &&Span| {
        let has_an_hour =
            |time: &TimeMark| part.contains(&time.core.start) && guanjia_when::has_time_of_day(&time.words);
        sentence.times.iter().any(has_an_hour)
            && sentence
                .cues_in(part)
                .any(|cue| matches!(cue, Cue::Remind | Cue::Alarm | Cue::Wake))
    };
    let asks_to_remember = |part: &&Span| {
        let end = sentence.cue_from(Cue::Note, part.start, part.end);
        end.is_some_and(|end| !titles::trimmed(sentence, end..part.end).is_empty())
    };
    let parts = sentence.parts();
    parts.iter().filter(asks_to_ring).count() > 1 || parts.iter().filter(asks_to_remember).count() > 1
}

/// 幫我翻成英文：明天三點看醫生 has an appointment in it, but asks for something else.
fn needs_a_model(sentence: &Sentence) -> bool {
    let starts_a_clause = |words: &Span| {
        let clause = sentence
            .clauses()
            .into_iter()
            .find(|clause| clause.contains(&words.start));
        clause.is_some_and(|clause| titles::trimmed(sentence, clause.start..words.start).is_empty())
    };
    sentence.spans(Cue::ForAModel).iter().any(starts_a_clause)
}

/// Whether the sentence has a path or a web address, and does not ask for anything to be stored.
fn is_about_a_file(sentence: &Sentence) -> bool {
    let text = sentence.folded_text(&(0..sentence.len()));
    let is_path = |word: &str| {
        word.contains("://")
            || word.contains("~/")
            || (word.starts_with(['/', '@']) && word.contains('/') && word.len() > 1)
    };
    text.split(' ').any(is_path)
        && !sentence.has_any(&[Cue::Remind, Cue::Note, Cue::Todo, Cue::ListWord, Cue::Calendar])
}

/// Whether the sentence is one question, such as "did I add milk" or 有記到行事曆嗎, and no polite request.
fn only_asks(sentence: &Sentence) -> bool {
    let text = sentence.folded_text(&(0..sentence.len()));
    let starts_as_one = sentence.cue_from(Cue::WhenQuestion, 0, sentence.len()).is_some()
        || [
            "did ",
            "is ",
            "are ",
            "was ",
            "have i ",
            "do i ",
            "who ",
            "where ",
            "which ",
            "why ",
            "what was ",
            "what did ",
            "what do ",
            "what am ",
            "what are ",
            "what r ",
        ]
        .iter()
        .any(|word| text.starts_with(word));
    let ends_as_one = text.trim_end_matches('?').ends_with('吗')
        && text.contains(['有', '了'])
        && !text.contains(['可', '能', '帮', '请', '好']);
    let wonders = ["会不会", "对吧", "拜几", "期几", "周几"]
        .iter()
        .any(|words| text.contains(words))
        && !sentence.has_any(&[Cue::Remind, Cue::Todo, Cue::Note]);
    let offers_two_times = sentence
        .times
        .windows(2)
        .any(|pair| sentence.folded_text(&(pair[0].span.end.min(pair[1].span.start)..pair[1].span.start)) == "还是");
    (starts_as_one || ends_as_one || wonders || offers_two_times)
        && sentence.clauses().len() == 1
        && !text.starts_with("did it")
        && !text.starts_with("did th")
}

/// Whether `reading` adds something or shows a whole list.
fn is_about_no_one_thing(reading: &Reading) -> bool {
    let is_a_list = matches!(reading.intent, Intent::Todos | Intent::Finished | Intent::Overdue);
    is_a_list || (reading.risk() == Risk::Addition && reading.intent != Intent::Several)
}

/// Whether the sentence ends in words such as 的鬧鐘, and has none that adds one.
fn ends_with_what_is_stored(sentence: &Sentence) -> bool {
    let ends = ["的闹钟", "的日历", "的行事历", "的提醒", "的待办"];
    let text = sentence.folded_text(&(0..sentence.len()));
    ends.iter().any(|end| text.ends_with(end)) && !sentence.has(Cue::Create)
}

/// Whether `reading` changes one record, and not some of its days.
fn changes_one_whole_record(reading: &Reading) -> bool {
    let is_of_one = |step: &Step| step.arguments.contains_key("id") && step.text("on").is_none();
    reading.risk() >= Risk::Change && matches!(&reading.steps[..], [only] if is_of_one(only))
}

/// Whether what `step` adds has a title that breaks off, as 派對我的 does, or that does not say whose birthday it is.
fn has_only_part_of_a_title(step: &Step) -> bool {
    let title = step
        .text("title")
        .filter(|_| step.route.ends_with(".add"))
        .unwrap_or_default();
    title.ends_with("我的") || (step.route == "todo.add" && ["生日", "birthday"].contains(&title))
}
