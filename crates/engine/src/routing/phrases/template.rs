//! Parses a phrase template into the tree of [`Node`]s that `matcher` walks. docs/phrases.md describes the language.

use guanjia_messages::{Msg, msg};
use guanjia_when::Shape;

use super::pairs::CharacterPairs;

const MAX_DEPTH: usize = 12;
const MAX_KEYS: usize = 4;

/// A parsed template. Hundreds are read for each sentence, so it borrows its source and keeps only what could match.
pub(super) enum Node<'a> {
    /// Never matches. It replaces any part that needs a word which the sentence lacks.
    Never,
    Literal(&'a str),
    /// A word boundary, with any spaces and commas there.
    Gap,
    /// A pause that the speaker marked.
    Pause,
    Sequence(Vec<Node<'a>>),
    Choice(Vec<Node<'a>>),
    Rule(usize),
    /// A negative lookahead: it consumes nothing, and matches only where the inner node does not.
    Not(Box<Node<'a>>),
    /// Each key at least once, among any of the other words, in any order.
    AnyOrder {
        keys: Vec<Node<'a>>,
        others: Box<Node<'a>>,
    },
    /// Captures a value as the argument of this name. With an empty name, the value is discarded.
    Slot(&'a str, Slot<'a>),
}

pub(super) enum Slot<'a> {
    Constant(&'a str),
    /// Free text that holds nothing from `<not-in-text>` or from this rule.
    Text(Option<usize>),
    /// Free text with no guard but this rule.
    Raw(Option<usize>),
    Time(Vec<Shape>),
    Number,
    Place,
    /// The record of this kind that was just shown.
    It(&'a str),
    /// An ordinal that points into the list just shown.
    Nth(&'a str),
    /// Whatever this rule matches.
    Words(usize),
}

/// What the parser needs besides the template: the named rules, and the sentence that is to be matched.
#[derive(Clone, Copy)]
pub(super) struct Scope<'s> {
    /// Finds a rule by name. Only rules that are already defined can be found, so none can recur.
    pub(super) rule: &'s dyn Fn(&str) -> Option<usize>,
    /// Whether anything is left of the rule with this index that could match.
    pub(super) can_match: &'s dyn Fn(usize) -> bool,
    /// What the sentence is made of. Without it nothing is passed over, so every fault is found.
    pub(super) sentence: Option<&'s CharacterPairs>,
}

impl Node<'_> {
    pub(super) fn can_match(&self) -> bool {
        !matches!(self, Self::Never)
    }
}

pub(super) fn parse<'a>(source: &'a str, scope: Scope) -> Result<Node<'a>, Msg> {
    let mut parser = Parser { rest: source, scope };
    let node = parser.choice(0)?;
    parser
        .rest
        .chars()
        .next()
        .map_or(Ok(node), |stray| Err(msg!("phrase-stray", mark = stray.to_string())))
}

/// Parses `KEY + KEY + OTHERS`.
pub(super) fn parse_any_order<'a>(source: &'a str, scope: Scope) -> Result<Node<'a>, Msg> {
    let mut keys = source
        .split(" + ")
        .map(|part| parse(part, scope))
        .collect::<Result<Vec<_>, _>>()?;
    match keys.pop() {
        Some(_) if !keys.iter().all(Node::can_match) => Ok(Node::Never),
        Some(others) if (1..=MAX_KEYS).contains(&keys.len()) => Ok(Node::AnyOrder {
            keys,
            others: Box::new(others),
        }),
        _ => Err(msg!("phrase-any-order", limit = MAX_KEYS)),
    }
}

struct Parser<'a, 's> {
    rest: &'a str,
    scope: Scope<'s>,
}

impl<'a> Parser<'a, '_> {
    fn choice(&mut self, depth: usize) -> Result<Node<'a>, Msg> {
        if depth > MAX_DEPTH {
            return Err(msg!("phrase-too-deep", limit = MAX_DEPTH));
        }
        let mut node = self.sequence(depth)?;
        while self.eat('|') {
            node = match (node, self.sequence(depth)?) {
                (Node::Never, only) | (only, Node::Never) => only,
                (Node::Choice(mut branches), next) => {
                    branches.push(next);
                    Node::Choice(branches)
                }
                (first, second) => Node::Choice(vec![first, second]),
            };
        }
        Ok(node)
    }

    fn sequence(&mut self, depth: usize) -> Result<Node<'a>, Msg> {
        let Some(mut node) = self.item(depth)? else {
            return Ok(Node::Sequence(Vec::new()));
        };
        while node.can_match()
            && let Some(item) = self.item(depth)?
        {
            node = match (node, item) {
                (_, Node::Never) => Node::Never,
                (Node::Sequence(mut items), next) => {
                    items.push(next);
                    Node::Sequence(items)
                }
                (first, second) => Node::Sequence(vec![first, second]),
            };
        }
        if !node.can_match() {
            self.skip_sequence();
        }
        Ok(node)
    }

    /// Passes over the rest of a sequence without building it. Most templates end this way after their first word.
    fn skip_sequence(&mut self) {
        let mut depth = 0;
        let mut bytes = self.rest.bytes().enumerate();
        while let Some((offset, byte)) = bytes.next() {
            match byte {
                b'\\' => drop(bytes.next()),
                b'{' => drop(bytes.find(|(_, byte)| *byte == b'}')),
                b'(' | b'[' => depth += 1,
                b')' | b']' | b'|' if depth == 0 => {
                    self.take(offset);
                    return;
                }
                b')' | b']' => depth -= 1,
                _ => {}
            }
        }
        self.rest = "";
    }

    /// Consumes the next `bytes` bytes as a literal. Returns [`Node::Never`] if the sentence cannot hold it.
    fn literal(&mut self, bytes: usize) -> Node<'a> {
        let words = self.take(bytes);
        let could_match = self.scope.sentence.is_none_or(|sentence| sentence.may_hold(words));
        if could_match { Node::Literal(words) } else { Node::Never }
    }

    fn item(&mut self, depth: usize) -> Result<Option<Node<'a>>, Msg> {
        let special = |c: char| matches!(c, '(' | ')' | '[' | ']' | '|' | '<' | '{' | '!' | ',' | '\\' | ' ');
        let Some(first) = self.rest.chars().next().filter(|c| !matches!(c, ')' | ']' | '|')) else {
            return Ok(None);
        };
        if !special(first) {
            return Ok(Some(self.literal(self.rest.find(special).unwrap_or(self.rest.len()))));
        }
        self.eat(first);
        Ok(Some(match first {
            ' ' => Node::Gap,
            ',' => Node::Pause,
            '\\' => self.literal(self.rest.chars().next().map_or(0, char::len_utf8)),
            '(' => self.group(')', depth)?,
            '[' => match self.group(']', depth)? {
                Node::Never => Node::Sequence(Vec::new()),
                inner => Node::Choice(vec![inner, Node::Sequence(Vec::new())]),
            },
            '<' => match self.until('>').and_then(|name| self.rule(name))? {
                rule if (self.scope.can_match)(rule) => Node::Rule(rule),
                _ => Node::Never,
            },
            '{' => self.until('}').and_then(|inside| self.slot(inside))?,
            _ if depth >= MAX_DEPTH => return Err(msg!("phrase-too-deep", limit = MAX_DEPTH)),
            _ => Node::Not(Box::new(
                self.item(depth + 1)?.ok_or_else(|| msg!("phrase-stray", mark = "!"))?,
            )),
        }))
    }

    fn group(&mut self, close: char, depth: usize) -> Result<Node<'a>, Msg> {
        let inner = self.choice(depth + 1)?;
        if self.eat(close) {
            Ok(inner)
        } else {
            Err(msg!("phrase-unclosed", mark = close.to_string()))
        }
    }

    fn slot(&self, inside: &'a str) -> Result<Node<'a>, Msg> {
        if let Some((name, value)) = inside.split_once('=') {
            return Ok(Node::Slot(name, Slot::Constant(value)));
        }
        let named_rule = |text: &str| self.rule(text.trim().trim_start_matches('<').trim_end_matches('>'));
        let (head, without) = match inside.split_once(" without ") {
            Some((head, rule)) => (head, Some(named_rule(rule)?)),
            None => (inside, None),
        };
        let (name, kind) = head.split_once(':').unwrap_or((head, "text"));
        let slot = match kind.split_once(' ').unwrap_or((kind, "")) {
            ("text", "") => Slot::Text(without),
            ("raw", "") => Slot::Raw(without),
            ("number", "") => Slot::Number,
            ("place", "") => Slot::Place,
            ("it", record) => Slot::It(record),
            ("nth", record) => Slot::Nth(record),
            _ if kind.starts_with('<') => Slot::Words(named_rule(kind)?),
            _ => Slot::Time(shapes(kind).ok_or_else(|| msg!("phrase-slot-unknown", kind = kind))?),
        };
        Ok(Node::Slot(name, slot))
    }

    fn rule(&self, name: &str) -> Result<usize, Msg> {
        (self.scope.rule)(name).ok_or_else(|| msg!("phrase-rule-unknown", name = name))
    }

    fn until(&mut self, close: char) -> Result<&'a str, Msg> {
        let (inside, rest) = self
            .rest
            .split_once(close)
            .ok_or_else(|| msg!("phrase-unclosed", mark = close.to_string()))?;
        self.rest = rest;
        Ok(inside)
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at_checked(bytes).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    fn eat(&mut self, c: char) -> bool {
        self.rest.strip_prefix(c).map(|rest| self.rest = rest).is_some()
    }
}

fn shapes(kinds: &str) -> Option<Vec<Shape>> {
    let named = |name: &str| -> Option<&[Shape]> {
        Some(match name {
            "day" => &[Shape::Day],
            "part" => &[Shape::DayPart],
            "hour" => &[Shape::Hour],
            "offset" => &[Shape::Offset],
            "span" => &[Shape::Span],
            "duration" => &[Shape::Duration],
            "repeat" => &[Shape::Repeat],
            "time" => &[
                Shape::Day,
                Shape::DayPart,
                Shape::Hour,
                Shape::Offset,
                Shape::Span,
                Shape::Repeat,
            ],
            _ => return None,
        })
    };
    Some(kinds.split('|').map(named).collect::<Option<Vec<_>>>()?.concat())
}
