//! Cutting a run of words into the items of a list.

use guanjia_when::text::is_han;

use super::Proposer;
use crate::marks::{Cue, Span, Token, overlaps};
use crate::titles::{self, Piece, Title};

/// Things whose own names hold a word for "and".
const WHOLE_NAMES: &str = "和牛|和风|和菓|和服|和式|饱和|温和|柔和|高跟|后跟|跟屁虫|mac and cheese|macaroni and cheese|half and half|half-and-half|\
    fish and chips|salt and vinegar|sweet and sour|cookies and cream|pork and beans";
/// Foods that people list with nothing but a space between them.
const STAPLES: &str = "milk|eggs|bread|butter|cheese|yogurt|ham|bacon|cereal|pasta|flour|coffee|apples|bananas|oranges|grapes|lemons|onions|carrots|tomatoes";
const NUMBERS: &str = "一两二三四五六半";
const MEASURES: &str = "斤颗包瓶罐盒条把袋串个只块片打桶箱本支根份卷";

impl Proposer<'_> {
    /// The lists of items that `run` may be: cut at every "and", only at its commas, or not at all.
    pub(super) fn ways_to_split(&self, run: &Title) -> Vec<Vec<Span>> {
        let sentence = self.sentence;
        let split: Vec<Span> = run.taken.iter().flat_map(|piece| self.items_in(piece)).collect();
        let mut at_commas: Vec<Span> = Vec::new();
        for piece in &run.taken {
            let mut start = piece.span.start;
            for end in piece
                .span
                .clone()
                .filter(|at| sentence.folded[*at] == '、')
                .chain([piece.span.end])
            {
                at_commas.extend(Some(titles::trimmed(sentence, start..end)).filter(|item| !item.is_empty()));
                start = end + 1;
            }
        }
        let unsplit = run.taken.iter().map(|piece| piece.span.clone()).collect();
        let mut ways = vec![split, at_commas, unsplit];
        ways.dedup();
        // 要兩包 is about the thing before it.
        let is_only_an_amount = |item: &Span| matches!(sentence.folded[item.clone()], [number, measure] if NUMBERS.contains(number) && MEASURES.contains(measure));
        ways.retain(|items| !items.iter().any(is_only_an_amount));
        ways
    }

    /// The things in 雞蛋、牛奶跟衛生紙, "eggs and bread" or 兩斤排骨一顆高麗菜.
    pub(super) fn items_in(&self, piece: &Piece) -> Vec<Span> {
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
            NUMBERS.contains(sentence.folded[position])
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
