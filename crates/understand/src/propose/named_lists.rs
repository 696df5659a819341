//! Which list a sentence names.

use guanjia_when::text::fold;

use super::Proposer;
use crate::marks::{Cue, Span, overlaps};
use crate::titles;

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
}
