//! Adding things to a list, however they are separated, and moving a todo to another list.

use guanjia_when::Shape;
use guanjia_when::text::is_han;
use serde_json::json;

use super::Proposer;
use super::named_lists::ListName;
use crate::dialogue::Kind;
use crate::marks::{Cue, Role, Span, Token, overlaps};
use crate::reading::{Intent, Reading, Step};
use crate::times::Time;
use crate::titles::{self, Piece, Title};

const MOST_ITEMS: usize = 30;
impl Proposer<'_> {
    /// "Move the eggs to the Costco list."
    pub(super) fn moves_to_another_list(&self, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        if !sentence.has(Cue::Move) {
            return;
        }
        let todos = self.targets.iter().filter(|target| target.record.kind == Kind::Todo);
        for target in todos.filter(|target| target.coverage > 1 || target.is_it) {
            for list in self.list_names() {
                let Some(name) = &list.name else { continue };
                let is_on_it = target
                    .record
                    .list
                    .as_ref()
                    .is_some_and(|own| crate::is_same_list(own, name));
                if is_on_it || target.spans.iter().any(|word| overlaps(word, &list.span)) {
                    continue;
                }
                let mut reading = Reading::of(
                    Intent::Relist,
                    "todo.edit",
                    json!({"id": target.record.number, "list": name}),
                );
                target.note_on(&mut reading, sentence);
                let explained = [target.spans.clone(), vec![list.span.clone()]].concat();
                reading.note_count("unexplained words", sentence.unexplained_words(&explained));
                let before = sentence.tokens.iter().rfind(|token| token.span.end <= list.span.start);
                reading.note("before list", before.map_or("", Token::masked));
                readings.push(reading);
            }
        }
    }

    pub(super) fn list_items(&self, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let mut lists: Vec<(ListName, &str)> = self.list_names().into_iter().map(|list| (list, "named")).collect();
        let unnamed = |name| ListName {
            name,
            span: 0..0,
            is_known: false,
        };
        let recent = self.dialogue.it.as_ref().and_then(|record| record.list.clone());
        if lists.is_empty() {
            lists.extend(
                (self.is_about_buying() && !self.opens_with(Cue::Todo))
                    .then(|| (unnamed(Some(self.shopping())), "to buy")),
            );
            lists.extend(
                recent
                    .filter(|_| sentence.has_any(&[Cue::More, Cue::Add]))
                    .map(|name| (unnamed(Some(name)), "the last")),
            );
        }
        let due = self.deadline_of_every_todo();
        let is_untimed = sentence.times.iter().all(|time| time.role == Role::Number);
        let has_chores = sentence.has(Cue::And) && sentence.spans(Cue::Chore).len() > 1;
        if (sentence.has_any(&[Cue::Todo, Cue::Note, Cue::Remind]) || has_chores) && (is_untimed || due.is_some()) {
            lists.push((unnamed(None), "todos"));
        }
        // Chores that are put on "my list" are no shopping.
        if has_chores && !sentence.has(Cue::Shopping) && lists.iter().any(|(list, _)| list.name.is_none()) {
            lists.retain(|(list, _)| list.is_known || !list.name.as_deref().is_some_and(crate::is_shopping));
        }
        for (list, how) in lists {
            let mut asking = sentence.spans_of(&[Cue::Todo, Cue::Note, Cue::Remind]);
            asking.extend((!list.span.is_empty()).then(|| list.span.clone()));
            let mut used = self.with_verbs(asking);
            let due = due.filter(|_| list.name.is_none());
            used.extend(due.iter().flat_map(|due| due.spans(sentence)));
            if let Some(name) = &list.name {
                // On a list of films, "need" is more likely part of a title.
                let mut needs = sentence.spans(Cue::Shopping);
                needs.retain(|word| {
                    crate::is_shopping(name)
                        || sentence.is_chinese
                        || !sentence.original[word.start].is_uppercase()
                        || word.start == 0
                });
                used.extend(needs);
                used.extend(
                    self.words_of_running_out()
                        .into_iter()
                        .filter(|_| crate::is_shopping(name)),
                );
                used.extend(self.times_beside_items(name));
                used.extend(
                    sentence
                        .spans(Cue::Add)
                        .into_iter()
                        .filter(|verb| verb.len() > 1 && sentence.is_chinese),
                );
            }
            let cue = Some(&list.span).filter(|span| !span.is_empty());
            // 購物清單放牛奶, "a packing list with socks".
            let is_next = |list: &Span, token: &Token| {
                token.span.start >= list.end && titles::trimmed(sentence, list.end..token.span.start).is_empty()
            };
            let after_list = sentence
                .tokens
                .iter()
                .filter(|token| cue.is_some_and(|list| is_next(list, token)));
            used.extend(
                after_list
                    .filter(|token| ["with", "add", "put", "放", "加", "写", "添"].contains(&token.text.as_str()))
                    .map(|token| token.span.clone()),
            );
            // "Start a list called films and put Heat on it."
            let mut later_verbs = sentence.spans(Cue::Add);
            later_verbs.retain(|verb| {
                cue.is_some_and(|list| {
                    verb.start > list.end && sentence.cue_up_to(Cue::Joiner, verb.start, list.end).is_some()
                })
            });
            used.extend(later_verbs.into_iter().filter(|_| !sentence.is_chinese));
            let pieces = titles::pieces(sentence, &used);
            let mut runs = Title::all(sentence, &pieces);
            if pieces.len() > 4 {
                runs.extend([0, 1].map(|skipped| Title::of(sentence, &pieces[skipped..], pieces[..skipped].to_vec())));
            }
            // All that stands between "add" and the list is to go on it.
            if let Some(between) = cue.and_then(|list| self.between_the_verb_and(list)) {
                runs.retain(|run| run.left.iter().all(|piece| !between.contains(&piece.span.start)));
            }
            // Once the things and then their list have been named, a further clause is a remark.
            let has_a_remark = |run: &Title| {
                let is_before = |piece: &Piece| cue.is_some_and(|list| piece.span.end <= list.start);
                let is_apart = |piece: &Piece| !is_before(piece) && !sentence.share_a_clause(&piece.span, cue);
                run.taken.iter().any(is_before) && run.taken.iter().any(is_apart)
            };
            if !sentence.has(Cue::More) {
                runs.retain(|run| !has_a_remark(run));
            }
            for run in runs {
                for items in self
                    .ways_to_split(&run)
                    .into_iter()
                    .filter(|items| (1 + usize::from(list.name.is_none())..=MOST_ITEMS).contains(&items.len()))
                {
                    let step = |item: &Span| {
                        let due = due.map(|due| &due.words);
                        Step::new(
                            "todo.add",
                            json!({"title": sentence.text(item), "list": list.name, "due": due}),
                        )
                    };
                    let mut reading = Reading::new(Intent::AddItems, items.iter().map(step).collect());
                    run.note_on(&mut reading, sentence, cue);
                    reading.note("list", &format!("{how} {} {}", list.is_known, list.span.len().min(9)));
                    reading.note("items", &format!("{how} {}", items.len().min(3)));
                    let is_a_chore = |item: &Span| sentence.cue_from(Cue::Chore, item.start, item.end).is_some();
                    reading.note(
                        "each a chore",
                        &format!("{how} {} {}", items.iter().all(is_a_chore), due.is_some()),
                    );
                    for item in &items {
                        reading.note_count("item length", item.len() / if sentence.is_chinese { 2 } else { 6 });
                        reading.note_if(
                            "item has and",
                            self.items_in(&Piece {
                                span: item.clone(),
                                clause: 0,
                            })
                            .len()
                                > 1,
                        );
                    }
                    let before = sentence
                        .tokens
                        .iter()
                        .rev()
                        .find(|token| token.span.end <= list.span.start);
                    reading.note("before list", before.map_or("", |token| token.masked()));
                    let first = sentence.tokens.iter().find(|token| token.span.start >= list.span.start);
                    reading.note(
                        "list starts",
                        first.filter(|_| cue.is_some()).map_or("", |token| token.masked()),
                    );
                    reading.merit += i32::from(list.name.is_some()) * 2
                        + i32::from(cue.is_some() && !list.is_known) * list.span.len().min(6) as i32 / 3;
                    readings.push(reading);
                }
            }
        }
    }

    /// Whether something is to be bought. "I need milk" says so, and "I need to call the bank" does not.
    fn is_about_buying(&self) -> bool {
        let sentence = self.sentence;
        let is_before_a_verb = |word: &Span| {
            sentence.folded_text(&(word.end..sentence.len())).starts_with(" to ")
                && sentence.folded_text(word).contains("need")
        };
        sentence.spans(Cue::Shopping).iter().any(|word| !is_before_a_verb(word))
            || !self.words_of_running_out().is_empty()
    }

    /// The words around what has run out, in 家裡沒牛奶了 and 沒蛋沒奶油了.
    fn words_of_running_out(&self) -> Vec<Span> {
        let sentence = self.sentence;
        let mut words = Vec::new();
        for clause in sentence.clauses() {
            let nots: Vec<usize> = clause.clone().filter(|at| sentence.folded[*at] == '没').collect();
            let last = clause.end - 1;
            if let Some(first) = nots
                .first()
                .filter(|first| sentence.folded[last] == '了' && *first + 1 < last)
            {
                words.extend([clause.start..*first, last..clause.end]);
                words.extend(nots.iter().map(|not| *not..not + 1));
            }
        }
        words
    }

    /// The times that are no part of anything for the list called `name`. Films and books have them: 海角七號.
    fn times_beside_items(&self, name: &str) -> Vec<Span> {
        let sentence = self.sentence;
        let ends_a_title = |time: &Span| {
            let ends_a_clause = time.end == sentence.len() || sentence.is_break(time.end);
            let follows_a_word = time.start > 0 && is_han(sentence.folded[time.start - 1]);
            let is_before_the_verb = sentence.cue_from(Cue::Add, time.end, sentence.len()).is_some();
            !crate::is_shopping(name) && follows_a_word && (ends_a_clause || is_before_the_verb)
        };
        let times = sentence.times.iter();
        times
            .filter(|time| time.shape != Shape::Duration && time.role != Role::Number && !ends_a_title(&time.span))
            .map(|time| time.span.clone())
            .collect()
    }

    /// The words from the "add" or 把 that opens the sentence up to `list`, unless some of them may be an aside.
    fn between_the_verb_and(&self, list: &Span) -> Option<Span> {
        let sentence = self.sentence;
        let verb = sentence
            .tokens
            .first()
            .filter(|first| ["add", "put", "把"].contains(&first.text.as_str()))?;
        let between = verb.span.end..list.start;
        let has_an_aside = sentence
            .cues_in(&between)
            .any(|cue| matches!(cue, Cue::Reason | Cue::Pointer | Cue::Correct));
        (!has_an_aside && sentence.times.is_empty()).then_some(between)
    }

    /// The day of "tasks for tomorrow: post the parcel, wash the windows". It comes before all that is to be done.
    fn deadline_of_every_todo(&self) -> Option<&Time> {
        let sentence = self.sentence;
        let ([mark], [time]) = (&sentence.times[..], &self.times[..]) else {
            return None;
        };
        let comes_first = sentence
            .unexplained(&[])
            .iter()
            .all(|word| word.span.start >= mark.span.end);
        (mark.shape == Shape::Day && comes_first && !sentence.has(Cue::Remind)).then_some(time)
    }
}
