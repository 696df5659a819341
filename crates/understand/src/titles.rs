//! Titles: what is left of a sentence once a reading's marks are taken out, less the filler at each edge.

use guanjia_when::text::is_han;

use crate::marks::{Cue, Sentence, Span, Token, overlaps};
use crate::reading::Reading;

/// Of a sentence that falls into more pieces than this, only the first are made into titles.
const MOST_PIECES: usize = 7;

/// A stretch of words that no mark used.
#[derive(Clone, PartialEq)]
pub(crate) struct Piece {
    pub(crate) span: Span,
    /// Which clause it is in.
    pub(crate) clause: usize,
}

impl Piece {
    /// Which side of the sentence's first time it is on, and whether in the same clause.
    fn place_beside_the_time(&self, sentence: &Sentence) -> &'static str {
        let Some(time) = sentence.times.first() else {
            return "no time";
        };
        let is_before = self.span.start < time.span.start;
        match (is_before, sentence.share_a_clause(&self.span, Some(&time.span))) {
            (true, true) => "just before the time",
            (true, false) => "in an earlier clause",
            (false, true) => "just after the time",
            (false, false) => "in a later clause",
        }
    }
}

/// The pieces of `sentence` outside `used`, each trimmed of filler.
pub(crate) fn pieces(sentence: &Sentence, used: &[Span]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut clause = 0;
    let mut start = 0;
    for position in 0..=sentence.len() {
        let is_used = used.iter().any(|span| span.contains(&position));
        let is_break = position == sentence.len() || (!is_used && sentence.is_break(position));
        if is_used || is_break {
            let span = trimmed(sentence, start..position);
            if !span.is_empty() {
                pieces.push(Piece { span, clause });
            }
            start = position + 1;
        }
        clause += usize::from(is_break);
    }
    pieces
}

/// `span` without the signs, particles and polite words at its edges.
pub(crate) fn trimmed(sentence: &Sentence, mut span: Span) -> Span {
    let is_sign = |c: char, kept: &str| !c.is_alphanumeric() && !kept.contains(c);
    loop {
        let before = span.clone();
        while !span.is_empty() && is_sign(sentence.folded[span.start], "#$(「『【《“\"") {
            span.start += 1;
        }
        while !span.is_empty() && is_sign(sentence.folded[span.end - 1], "%+)」』】》”\"") {
            span.end -= 1;
        }
        if span.is_empty() {
            return span;
        }
        span.start = end_of_filler(sentence, &span).unwrap_or(span.start);
        span.end = start_of_filler(sentence, &span).unwrap_or(span.end);
        if span == before {
            return sentence.unquoted(span);
        }
    }
}

/// Where the filler word ends that `span` starts with.
fn end_of_filler(sentence: &Sentence, span: &Span) -> Option<usize> {
    let from = |cue, start| sentence.cue_from(cue, start, span.end);
    let is_before_filler = |end: &usize| {
        let rest = *end..span.end;
        sentence.folded[rest.clone()].iter().all(|c| !c.is_alphanumeric()) || end_of_filler(sentence, &rest).is_some()
    };
    let follows_a_list = [Cue::ListWord, Cue::Calendar, Cue::Todo]
        .into_iter()
        .any(|cue| sentence.cue_up_to(cue, span.start, 0).is_some());
    let follows_a_time = sentence.times.iter().any(|time| time.span.end == span.start);
    let end = from(Cue::Lead, span.start)
        .or_else(|| from(Cue::AfterList, span.start).filter(|_| follows_a_list))
        .or_else(|| from(Cue::AfterTime, span.start).filter(|_| follows_a_time))
        .or_else(|| from(Cue::WeakLead, span.start).filter(is_before_filler))?;
    // A word that is kept protects itself, unless it is all that is left and is filler too.
    let is_kept = from(Cue::Keep, span.start).is_some_and(|kept| kept > end || (kept == end && kept < span.end));
    // The 2 of "remind me 2 call" is "to", but not that of "2 lemons".
    let is_after_a_time = span.start > 0 && sentence.times.iter().any(|time| time.span.end == span.start - 1);
    let is_amount = sentence.folded[span.start].is_ascii_digit()
        && !is_after_a_time
        && sentence.cue_up_to(Cue::Remind, span.start, 0).is_none()
        && end == span.start + 1;
    (!is_kept && !is_amount && !joins_words(sentence, end)).then_some(end)
}

/// Where the filler word starts that `span` ends with.
fn start_of_filler(sentence: &Sentence, span: &Span) -> Option<usize> {
    let up_to = |cue| sentence.cue_up_to(cue, span.end, span.start);
    let ends_a_clause = span.end == sentence.len() || sentence.is_break(span.end);
    let weak = || up_to(Cue::WeakTail).filter(|start| !ends_a_clause || *start == span.start);
    let start = start_of_the_way_to_a_list(sentence, span)
        .or_else(|| up_to(Cue::Tail))
        .or_else(weak)?;
    let is_cut = |word: &Span| word.start < start && start < word.end && span.start <= word.start;
    let is_kept = up_to(Cue::Keep).is_some_and(|kept| kept < start)
        || (sentence.is_chinese && sentence.spans(Cue::Keep).iter().any(is_cut));
    let is_joined = start > span.start && joins_words(sentence, start - 1);
    (!is_kept && !is_joined).then_some(start)
}

/// Where the last word of `span` starts if it only leads to a list: the 2 of "add ramen 2 shopping list", and the "back"
/// of "put soap back on the list".
fn start_of_the_way_to_a_list(sentence: &Sentence, span: &Span) -> Option<usize> {
    let words = &sentence.folded[span.clone()];
    // In 加到我的購物清單 the list's name has been taken out after it.
    if words.ends_with(&['我', '的']) && span.end < sentence.len() && !sentence.is_break(span.end) {
        return Some(span.end - 2);
    }
    if words.ends_with(&[' ', 'b', 'a', 'c', 'k']) {
        let after = sentence.folded_text(&(span.end..sentence.len()));
        let is_put_back = after.starts_with(" on") && after.contains("list") && sentence.has_word(&["put", "add"]);
        // In "put take the books back on my list" a chore comes first, and "back" is its own.
        let is_a_chore = sentence.cue_from(Cue::Chore, span.start, span.end).is_some();
        return (is_put_back && !is_a_chore).then(|| span.end - "back".len());
    }
    let is_before_a_list = [Cue::Shopping, Cue::Todo, Cue::Calendar]
        .into_iter()
        .any(|cue| sentence.cue_from(cue, span.end, sentence.len()).is_some());
    (is_before_a_list && words.ends_with(&[' ', '2'])).then(|| span.end - 1)
}

/// Whether the character at `position` is a hyphen, an ampersand or a digit, in an English sentence.
fn joins_words(sentence: &Sentence, position: usize) -> bool {
    sentence
        .folded
        .get(position)
        .is_some_and(|c| "-&".contains(*c) || c.is_ascii_digit())
        && !sentence.is_chinese
}

/// Some of a sentence's pieces, taken as a title.
#[derive(Clone)]
pub(crate) struct Title {
    pub(crate) text: String,
    pub(crate) taken: Vec<Piece>,
    pub(crate) left: Vec<Piece>,
}

impl Title {
    pub(crate) fn of(sentence: &Sentence, taken: &[Piece], left: Vec<Piece>) -> Self {
        let mut text = String::new();
        for (position, piece) in taken.iter().enumerate() {
            let words = sentence.text(&piece.span);
            if let Some(previous) = position.checked_sub(1).map(|previous| &taken[previous]) {
                let is_run_on = previous.clause == piece.clause && text.ends_with(is_han) && words.starts_with(is_han);
                text += match is_run_on {
                    true => "",
                    false if previous.clause == piece.clause || sentence.is_chinese => " ",
                    false => ", ",
                };
            }
            text += &words;
        }
        Self {
            text,
            taken: taken.to_vec(),
            left,
        }
    }

    /// The possible titles: each run of up to four neighbouring pieces, and the run of all of them. A title with a reason
    /// in it is left out, unless there is nothing else.
    pub(crate) fn all(sentence: &Sentence, pieces: &[Piece]) -> Vec<Self> {
        let count = pieces.len().min(MOST_PIECES);
        let is_a_reason = |piece: &Piece| {
            let clause = pieces.iter().filter(|other| other.clause == piece.clause);
            clause.take(1).any(|first| {
                sentence
                    .cue_from(Cue::Reason, first.span.start, first.span.end)
                    .is_some()
            })
        };
        let mut titles = Vec::new();
        for first in 0..count {
            for end in (first + 1..=count).filter(|end| end - first <= 4 || end - first == count) {
                titles.push(Self::of(
                    sentence,
                    &pieces[first..end],
                    [&pieces[..first], &pieces[end..]].concat(),
                ));
            }
        }
        if !pieces.iter().all(is_a_reason) {
            titles.retain(|title| !title.taken.iter().any(is_a_reason));
        }
        // Of 學貸 每月提醒我繳, the verb alone would not say what to pay.
        let lacks_its_object = |title: &Self| {
            let [piece] = &title.taken[..] else { return false };
            let is_a_verb =
                sentence.spans(Cue::Chore).contains(&piece.span) || (sentence.is_chinese && piece.span.len() == 1);
            // Nor would 去看, or an amount such as 一支.
            let says_too_little = matches!(
                sentence.folded[piece.span.clone()],
                ['去', _] | ['一' | '两' | '三', '支' | '个' | '包' | '瓶' | '盒' | '条' | '罐']
            );
            (is_a_verb || says_too_little) && title.left.iter().any(|left| left.span.end <= piece.span.start)
        };
        titles.retain(|title| !lacks_its_object(title));
        titles
    }

    /// Whether any piece, taken or left, has what looks like the start of the time after it, which was then read only in
    /// part: the 五 of 五晚上七點.
    fn has_part_of_a_time(&self, sentence: &Sentence) -> bool {
        const PARTS: &str = "一|二|三|四|五|六|明|今|后|下|每|next|last|every|coming";
        let is_a_part = |token: &&Token| PARTS.split('|').any(|part| part == token.text);
        // In Chinese it must be a piece by itself, since 小明 and 第五 end in such characters too.
        let is_spare = |token: &&Token| {
            let mut pieces = self.taken.iter().chain(&self.left);
            pieces.any(|piece| piece.span == token.span || (!sentence.is_chinese && overlaps(&piece.span, &token.span)))
        };
        let leads_a_time = |token: &Token| {
            let mut starts = sentence.times.iter().map(|time| time.span.start);
            starts.any(|start| (token.span.end..=token.span.end + 1).contains(&start))
        };
        sentence
            .tokens
            .iter()
            .filter(is_a_part)
            .filter(is_spare)
            .any(leads_a_time)
    }

    /// Whether the speaker takes something back in the middle of it: "at two no make that three to call Ann".
    fn has_second_thoughts(&self, sentence: &Sentence) -> bool {
        let is_taken = |word: &Span| self.taken.iter().any(|piece| overlaps(&piece.span, word));
        let leads_to_a_change = |word: &Span| sentence.cue_from(Cue::Move, word.end, sentence.len()).is_some();
        let follows_a_time = |word: &Span| {
            sentence
                .times
                .iter()
                .any(|time| (time.span.end..=time.span.end + 1).contains(&word.start))
        };
        sentence
            .spans(Cue::Correct)
            .iter()
            .any(|word| is_taken(word) && follows_a_time(word) && leads_to_a_change(word))
    }

    /// Notes on `reading` what the title has, and what it leaves unexplained. `cue` is the word that asked for it.
    pub(crate) fn note_on(&self, reading: &mut Reading, sentence: &Sentence, cue: Option<&Span>) {
        reading.is_a_guess |= self.has_part_of_a_time(sentence) || self.has_second_thoughts(sentence);
        reading.title_pieces = self.taken.iter().map(|piece| piece.span.clone()).collect();
        let tokens_in = |piece: &Piece| -> Vec<&str> {
            let within = sentence
                .tokens
                .iter()
                .filter(|token| overlaps(&token.span, &piece.span));
            within.map(|token| token.masked()).collect()
        };
        let side_of = |piece: &Piece| match cue {
            None => "no cue",
            Some(cue) if piece.span.end <= cue.start => "before",
            Some(cue) if (cue.end..piece.span.start).any(|position| sentence.is_break(position)) => "later",
            Some(_) => "after",
        };
        let mut sides = String::new();
        for (name, pieces) in [("title", &self.taken), ("aside", &self.left)] {
            let mut own: Vec<&str> = pieces.iter().map(side_of).collect();
            own.dedup();
            sides += &format!("{name} {own:?}");
        }
        reading.note("sides", &sides);
        let mut length = 0;
        for (name, pieces) in [("title", &self.taken), ("aside", &self.left)] {
            reading.note_count(name, pieces.len());
            for piece in pieces {
                let tokens = tokens_in(piece);
                length += tokens.len() * usize::from(name == "title");
                reading.note(name, side_of(piece));
                reading.note(
                    name,
                    &format!("{} {}", side_of(piece), piece.place_beside_the_time(sentence)),
                );
                reading.note(name, &format!("length {}", tokens.len().min(7)));
                reading.note(name, &format!("first {}", tokens.first().unwrap_or(&"")));
                reading.note(name, &format!("last {}", tokens.last().unwrap_or(&"")));
                for token in &tokens {
                    reading.note_shared(name, token);
                }
                for pair in tokens.windows(2) {
                    reading.note_shared(name, &pair.concat());
                }
                let mut cues: Vec<Cue> = sentence.cues_in(&piece.span).filter(|cue| *cue < Cue::And).collect();
                cues.sort();
                cues.dedup();
                for cue in cues {
                    reading.note(name, cue.name());
                }
                for time in sentence.times.iter().filter(|time| overlaps(&time.core, &piece.span)) {
                    reading.note(name, time.class());
                }
            }
        }
        for piece in &self.taken {
            let before = sentence.tokens.iter().rfind(|token| token.span.end <= piece.span.start);
            let after = sentence.tokens.iter().find(|token| token.span.start >= piece.span.end);
            reading.note_shared("before title", before.map_or("", Token::masked));
            reading.note_shared("after title", after.map_or("", Token::masked));
        }
        reading.note_count("title length", length / 2);
        let cuts_a_clause = self
            .left
            .iter()
            .any(|left| self.taken.iter().any(|taken| taken.clause == left.clause));
        reading.note_if("cuts a clause", cuts_a_clause);
        let asks = |piece: &Piece| {
            sentence
                .cues_in(&piece.span)
                .any(|cue| [Cue::Remind, Cue::Calendar, Cue::Todo].contains(&cue))
        };
        let is_only_a_verb = matches!(&self.taken[..], [piece] if sentence.spans(Cue::Chore).contains(&piece.span));
        reading.note_shared("only a verb", if is_only_a_verb { "yes" } else { "no" });
        // Of two titles that are both right, training prefers one that is a whole clause and has no word that asks.
        let spans_clauses = self.taken.windows(2).any(|pair| pair[0].clause != pair[1].clause);
        reading.note_if("spans clauses", spans_clauses);
        reading.merit -= i32::from(spans_clauses);
        reading.merit -= i32::from(cuts_a_clause) * 2 + i32::from(self.taken.iter().any(asks));
    }
}
