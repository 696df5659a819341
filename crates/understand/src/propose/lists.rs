//! Adding things to a list, however they are separated, and moving a todo to another list.

use guanjia_when::Shape;
use guanjia_when::text::{fold, is_han};
use serde_json::json;

use super::Proposer;
use crate::dialogue::Kind;
use crate::marks::{Cue, Role, Span, Token, overlaps};
use crate::reading::{Intent, Reading, Step};
use crate::titles::{self, Piece, Title};

const MOST_ITEMS: usize = 30;
/// Things whose own names hold a word for "and".
const WHOLE_NAMES: &str = "和牛|和风|和菓|和服|和式|饱和|温和|柔和|高跟|后跟|跟屁虫|mac and cheese|macaroni and cheese|half and half|half-and-half|\
    fish and chips|salt and vinegar|sweet and sour|cookies and cream|pork and beans";
/// Foods that people list with nothing but a space between them.
const STAPLES: &str = "milk|eggs|bread|butter|cheese|yogurt|ham|bacon|cereal|pasta|flour|coffee|apples|bananas|oranges|grapes|lemons|onions|carrots|tomatoes";
const MEASURES: &str = "斤颗包瓶罐盒条把袋串个只块片打桶箱本支根份卷";

/// A list that the sentence names.
pub(super) struct ListName {
    /// `None` stands for the todos that are on no list.
    pub(super) name: Option<String>,
    pub(super) span: Span,
    /// Whether the name is certain: it is an existing list's, is a word for shopping, or follows "called" or "named".
    pub(super) is_known: bool,
}

impl Proposer<'_> {
    pub(super) fn shopping(&self) -> String {
        if self.sentence.is_chinese { "購物" } else { "shopping" }.to_owned()
    }

    /// The ways to read a list's name out of the words before 清單 or "list".
    pub(super) fn list_names(&self) -> Vec<ListName> {
        let sentence = self.sentence;
        let mut names = Vec::new();
        let Some(word) = sentence.spans(Cue::ListWord).into_iter().next() else {
            return names;
        };
        if sentence
            .spans(Cue::Todo)
            .iter()
            .any(|todo| overlaps(todo, &word) && todo.len() > word.len() + 4 * usize::from(!sentence.is_chinese))
        {
            return names;
        }
        let own = sentence.folded_text(&word);
        if ["购物单", "采买单", "采购单", "购物车", "cart"].contains(&own.as_str()) {
            return vec![ListName {
                name: Some(self.shopping()),
                span: word,
                is_known: true,
            }];
        }
        let known: Vec<String> = self.dialogue.world.lists().iter().map(|name| fold(name)).collect();
        let before: Vec<usize> = sentence
            .tokens
            .iter()
            .filter(|token| token.span.end <= word.start && !(token.span.end == word.start && token.text == "的"))
            .map(|token| token.span.start)
            .collect();
        let is_whole_word = ["书单", "片单", "菜单", "wishlist", "watchlist", "checklist"].contains(&own.as_str());
        let is_after_de = word.start > 1 && sentence.folded[word.start - 1] == '的';
        let end = if is_whole_word {
            word.end
        } else {
            word.start - usize::from(is_after_de)
        };
        for start in before
            .into_iter()
            .chain(is_whole_word.then_some(word.start))
            .rev()
            .take(if sentence.is_chinese { 8 } else { 3 })
        {
            let span = start..end - usize::from(sentence.folded[end - 1] == ' ');
            if span.clone().any(|position| sentence.is_break(position))
                || titles::trimmed(sentence, span.clone()).is_empty()
            {
                break;
            }
            let name = sentence.text(&span);
            let starts_with = |cue| {
                sentence.cue_from(cue, start, span.end).is_some()
                    && sentence.cue_from(Cue::Keep, start, span.end).is_none()
            };
            let has_filler =
                starts_with(Cue::Lead) || (!sentence.is_chinese && (starts_with(Cue::Common) || starts_with(Cue::Add)));
            let has_a_verb = sentence
                .spans_of(&[Cue::Add, Cue::Move])
                .iter()
                .any(|verb| sentence.is_chinese && verb.len() > 1 && span.start <= verb.start && verb.end <= span.end);
            // The 市多 of 好市多 is no name, and nor is the 到書單 of 加到書單.
            let words = sentence.spans_of(&[Cue::Keep, Cue::Add, Cue::Move]);
            let cuts_a_word = words.iter().any(|word| word.start < start && start < word.end);
            if (has_filler || has_a_verb || cuts_a_word) && !known.contains(&fold(&name)) {
                continue;
            }
            let is_known = known.contains(&fold(&name)) || sentence.spans(Cue::Shopping).contains(&span);
            let ends_here = |cue| sentence.cue_up_to(cue, start, 0).is_some();
            let is_bounded = start == 0
                || sentence.is_break(start - 1)
                || [
                    Cue::Add,
                    Cue::Lead,
                    Cue::WeakLead,
                    Cue::Tail,
                    Cue::Question,
                    Cue::Cancel,
                    Cue::Move,
                ]
                .into_iter()
                .any(ends_here);
            if is_known || is_bounded {
                names.push(ListName {
                    name: Some(name),
                    span: start..word.end,
                    is_known,
                });
            }
        }
        let called = sentence
            .tokens
            .iter()
            .find(|token| token.span.start >= word.end)
            .filter(|token| ["called", "named"].contains(&token.text.as_str()));
        if let Some(called) = called {
            let following = sentence
                .tokens
                .iter()
                .filter(|token| token.span.start > called.span.start)
                .take(3);
            let words = following.take_while(|token| {
                !sentence.is_break(token.span.start) && !["with", "and"].contains(&token.text.as_str())
            });
            names.extend(words.last().map(|last| ListName {
                name: Some(sentence.text(&(called.span.end + 1..last.span.end))),
                span: word.start..last.span.end,
                is_known: true,
            }));
        }
        if names.iter().any(|name| name.is_known) {
            names.retain(|name| name.is_known);
        }
        let is_of_something = sentence.folded_text(&(word.end..sentence.len())).starts_with(" of ");
        if names.is_empty() && !is_of_something {
            let recent = self.dialogue.it.as_ref().and_then(|record| record.list.clone());
            names.push(ListName {
                name: recent.or(Some(self.shopping())),
                span: word,
                is_known: false,
            });
        }
        names
    }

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
                self.is_about_buying()
                    .then(|| (unnamed(Some(self.shopping())), "to buy")),
            );
            lists.extend(
                recent
                    .filter(|_| sentence.has_any(&[Cue::More, Cue::Add]))
                    .map(|name| (unnamed(Some(name)), "the last")),
            );
        }
        if sentence.has_any(&[Cue::Todo, Cue::Note, Cue::Remind])
            && sentence.times.iter().all(|time| time.role == Role::Number)
        {
            lists.push((unnamed(None), "todos"));
        }
        for (list, how) in lists {
            let mut asking = sentence.spans_of(&[Cue::Todo, Cue::Note, Cue::Remind]);
            asking.extend((!list.span.is_empty()).then(|| list.span.clone()));
            let mut used = self.with_verbs(asking);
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
                let split: Vec<Span> = run.taken.iter().flat_map(|piece| self.items_in(piece)).collect();
                let unsplit: Vec<Span> = run.taken.iter().map(|piece| piece.span.clone()).collect();
                let ways = if split == unsplit {
                    vec![split]
                } else {
                    vec![split, unsplit]
                };
                for items in ways
                    .into_iter()
                    .filter(|items| (1 + usize::from(list.name.is_none())..=MOST_ITEMS).contains(&items.len()))
                {
                    let step =
                        |item: &Span| Step::new("todo.add", json!({"title": sentence.text(item), "list": list.name}));
                    let mut reading = Reading::new(Intent::AddItems, items.iter().map(step).collect());
                    run.note_on(&mut reading, sentence, cue);
                    reading.note("list", &format!("{how} {} {}", list.is_known, list.span.len().min(9)));
                    reading.note("items", &format!("{how} {}", items.len().min(3)));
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

    /// The things in 雞蛋、牛奶跟衛生紙, "eggs and bread" or 兩斤排骨一顆高麗菜.
    fn items_in(&self, piece: &Piece) -> Vec<Span> {
        let sentence = self.sentence;
        let text = sentence.folded_text(&piece.span);
        let mut whole: Vec<Span> = Vec::new();
        for name in WHOLE_NAMES.split('|') {
            for (offset, _) in text.match_indices(name) {
                let start = piece.span.start + text.get(..offset).map_or(0, |before| before.chars().count());
                whole.push(start..start + name.chars().count());
            }
        }
        let mut separators = sentence.spans(Cue::And);
        separators.retain(|and| {
            piece.span.start < and.start && and.end < piece.span.end && !whole.iter().any(|name| overlaps(name, and))
        });
        // D&O is one name.
        separators.retain(|and| sentence.folded[and.start] != '&' || sentence.folded[and.start - 1] == ' ');
        // So are "w/" and "w/o".
        separators.retain(|and| !sentence.folded[..and.end].ends_with(&[' ', 'w', '/']));
        // A space beside a Latin word ends no clause, but it may end an item.
        let is_gap = |at: &usize| {
            sentence.folded[*at] == ' ' && is_han(sentence.folded[at - 1]) != is_han(sentence.folded[at + 1])
        };
        separators.extend(
            (piece.span.start + 1..piece.span.end - 1)
                .filter(is_gap)
                .map(|at| at..at + 1),
        );
        let is_amount = |position: usize| {
            "一两二三四五六半".contains(sentence.folded[position])
                && sentence.folded.get(position + 1).is_some_and(|c| MEASURES.contains(*c))
        };
        if is_amount(piece.span.start) {
            let amounts = (piece.span.start + 3..piece.span.end.saturating_sub(2))
                .filter(|position| is_amount(*position) && is_han(sentence.folded[position - 1]));
            separators.extend(amounts.map(|position| position..position));
        }
        // "Milk eggs" is two things, and "bread flour" one: no name of a food joins a plural to another staple.
        let is_a_staple = |token: &Token| {
            piece.span.contains(&token.span.start) && STAPLES.split('|').any(|staple| staple == token.text)
        };
        for pair in sentence.tokens.windows(2).filter(|pair| pair.iter().all(is_a_staple)) {
            if pair.iter().any(|token| token.text.ends_with('s')) {
                separators.push(pair[0].span.end..pair[1].span.start);
            }
        }
        separators.sort_by_key(|separator| separator.start);
        let mut items = Vec::new();
        let mut start = piece.span.start;
        for separator in separators
            .into_iter()
            .chain(std::iter::once(piece.span.end..piece.span.end))
        {
            items.push(titles::trimmed(sentence, start.min(separator.start)..separator.start));
            start = separator.end;
        }
        items.retain(|item| !item.is_empty());
        items
    }
}
