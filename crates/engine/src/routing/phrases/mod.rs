//! Phrases: the owner's own sentence templates, which turn a message into a tool call. One applies only if it accounts
//! for the whole sentence. This file loads them, `template` parses each line, and `matcher` matches it.

mod matcher;
mod pairs;
mod sentence;
mod template;

use std::path::Path;

use guanjia_messages::{Error, ErrorKind, Msg, Result, msg};
use matcher::Matcher;
use pairs::CharacterPairs;
use sentence::Sentence;
use template::{Node, Scope};

use crate::config::{Config, OwnPhrase};
use crate::plugin::{Context, Registry, Route};
use crate::protocol::{Arguments, Audience};
use crate::services::focus::Focus;

/// A longer message is not an everyday request.
const MAX_SENTENCE_CHARS: usize = 600;
const MAX_TEMPLATE_CHARS: usize = 2000;

/// The rules of `shared.phrases` that the matcher itself applies.
#[derive(Clone, Copy)]
enum Shared {
    Opening,
    Asking,
    Closing,
    ClosingUnlessText,
    QuestionEnd,
    NotFirst,
    NotInText,
    Definition,
    Compound,
    TheLast,
}

const SHARED_NAMES: [&str; 10] = [
    "opening",
    "asking",
    "closing",
    "closing-unless-text",
    "question-end",
    "not-first",
    "not-in-text",
    "definition",
    "compound",
    "the-last",
];

struct Rule<'a> {
    name: &'a str,
    branches: Vec<Node<'a>>,
}

struct Template<'a> {
    route: &'static Route,
    source: &'a str,
    node: Node<'a>,
}

/// The owner's templates that could match one sentence, in the order they are tried, and the rules that they can use.
struct Phrasebook<'a> {
    /// What that sentence is made of. There is none when the phrases are only being checked.
    sentence: Option<CharacterPairs>,
    rules: Vec<Rule<'a>>,
    shared: [usize; SHARED_NAMES.len()],
    templates: Vec<Template<'a>>,
}

/// A template that matched a sentence, with its route and the arguments that its slots captured.
pub(crate) struct PhraseMatch<'a> {
    pub(crate) route: &'static Route,
    pub(crate) arguments: Arguments,
    pub(crate) template: &'a str,
}

/// What is wrong with the owner's phrases. A phrase that is wrong is left out.
pub fn own_phrase_faults(registry: &Registry, config: &Config, config_file: &Path) -> Vec<Error> {
    if config.phrases().is_empty() {
        return Vec::new();
    }
    let mut book = match Phrasebook::of_rules(None) {
        Ok(book) => book,
        Err(fault) => return vec![fault],
    };
    let phrases = config.phrases().iter();
    phrases
        .filter_map(|own| Some(fault_in(config_file, own.line, book.add(registry, own).err()?)))
        .collect()
}

fn fault_in(path: &Path, line: usize, problem: Msg) -> Error {
    let message = msg!("file-line", path = path, line = line, problem = problem);
    Error::new(ErrorKind::Config, message)
}

/// Returns the match of the first of the owner's phrases that accounts for all of `text`.
pub(crate) fn hear<'a>(cx: &Context<'a>, text: &str, focus: &Focus) -> Result<Option<PhraseMatch<'a>>> {
    let phrases = cx.config().phrases();
    if phrases.is_empty() || cx.audience() != Audience::Owner {
        return Ok(None);
    }
    let mut book = Phrasebook::of_rules(Some(text))?;
    for own in phrases {
        // `own_phrase_faults` reports one that cannot be read.
        _ = book.add(cx.registry(), own);
    }
    Ok(book.hear(cx, text, focus))
}

/// Whether `text` holds a condition or a second request, which no single call can serve.
pub(crate) fn is_compound(text: &str) -> Result<bool> {
    let book = Phrasebook::of_rules(Some(text))?;
    let sentence = Sentence::new(text);
    let focus = Focus::default();
    let mut matcher = Matcher::new(&book, &sentence, &focus);
    Ok((0..sentence.len()).any(|at| matcher.holds(book.shared(Shared::Compound), at)) || matcher.is_spent())
}

impl<'a> Phrasebook<'a> {
    /// A book with the rules of `shared.phrases` and no templates yet.
    fn of_rules(text: Option<&str>) -> Result<Self> {
        let mut book = Self {
            sentence: text.map(CharacterPairs::of),
            rules: Vec::new(),
            shared: Default::default(),
            templates: Vec::new(),
        };
        for (index, line) in include_str!("shared.phrases").lines().enumerate() {
            if let Some((name, source)) = line.strip_prefix('<').and_then(|line| line.split_once("> = ")) {
                book.define(name, source)
                    .map_err(|problem| fault_in("shared.phrases".as_ref(), index + 1, problem))?;
            }
        }
        book.shared = SHARED_NAMES.map(|name| book.find_rule(name, book.rules.len()).unwrap_or(usize::MAX));
        Ok(book)
    }

    /// The rule called `name` among the first `count`.
    fn find_rule(&self, name: &str, count: usize) -> Option<usize> {
        self.rules.iter().take(count).position(|rule| rule.name == name)
    }

    /// Defines the rule `name`. Consecutive lines with the same name add alternatives to one rule.
    fn define(&mut self, name: &'a str, source: &'a str) -> Result<(), Msg> {
        if self.rules.last().is_none_or(|last| last.name != name) {
            self.rules.push(Rule {
                name,
                branches: Vec::new(),
            });
        }
        let rule = &|name: &str| self.find_rule(name, self.rules.len() - 1);
        let branch = template::parse(
            source,
            Scope {
                rule,
                can_match: &|index| !self.rules[index].branches.is_empty(),
                sentence: self.sentence.as_ref(),
            },
        )?;
        if let Some(rule) = self.rules.last_mut().filter(|_| branch.can_match()) {
            rule.branches.push(branch);
        }
        Ok(())
    }

    fn add(&mut self, registry: &Registry, own: &'a OwnPhrase) -> Result<(), Msg> {
        let route = registry.route(&own.route).map_err(|error| error.message)?;
        let source = own.template.as_str();
        let rule = &|name: &str| self.find_rule(name, self.rules.len());
        let scope = Scope {
            rule,
            can_match: &|index| !self.rules[index].branches.is_empty(),
            sentence: self.sentence.as_ref(),
        };
        let node = match source.strip_prefix("any ") {
            _ if source.chars().nth(MAX_TEMPLATE_CHARS).is_some() => {
                Err(msg!("phrase-too-long", limit = MAX_TEMPLATE_CHARS))
            }
            Some(keys) if keys.contains(" + ") && route.read_only => template::parse_any_order(keys, scope),
            Some(keys) if keys.contains(" + ") => Err(msg!("phrase-any-order-writes", route = route.name)),
            _ => template::parse(source, scope),
        }?;
        if node.can_match() {
            self.templates.push(Template { route, source, node });
        }
        Ok(())
    }

    fn shared(&self, rule: Shared) -> usize {
        self.shared[rule as usize]
    }

    /// Returns the match of the first template that accounts for all of `text`.
    fn hear(&self, cx: &Context, text: &str, focus: &Focus) -> Option<PhraseMatch<'a>> {
        let text = text.trim();
        if text.contains('\n') || text.chars().nth(MAX_SENTENCE_CHARS).is_some() {
            return None;
        }
        let sentence = Sentence::new(text);
        let mut matcher = Matcher::new(self, &sentence, focus);
        let starts = self.starts(&mut matcher);
        if starts
            .iter()
            .any(|(start, _)| matcher.holds(self.shared(Shared::Definition), sentence.skip_soft(*start)))
        {
            return None;
        }
        // 請 may be the start of 請假, so text can follow an opening only across a space or a comma.
        let opened = starts.first().map_or(0, |(start, _)| *start);
        matcher.text_from = opened + usize::from(opened > 0 && sentence.skip_soft(opened) == opened);
        for Template { route, source, node } in &self.templates {
            for &(start, asked) in &starts {
                let mut arguments = None;
                matcher.walk(node, sentence.skip_soft(start), &mut |matcher, end| {
                    if self.closes(matcher, end, route.read_only || asked) {
                        let named = matcher.bound.iter().filter(|(name, _)| !name.is_empty());
                        arguments = (route.refine)(
                            cx,
                            named.map(|(name, value)| ((*name).to_owned(), value.clone())).collect(),
                        );
                    }
                    arguments.is_some()
                });
                if let Some(arguments) = arguments.filter(|_| !matcher.is_spent()) {
                    return Some(PhraseMatch {
                        route,
                        arguments,
                        template: source,
                    });
                }
            }
        }
        None
    }

    /// Returns the positions at which the request could start after any polite opening, the last first. Each comes with
    /// whether the opening made it a question (可以…, can you…).
    fn starts(&self, matcher: &mut Matcher) -> Vec<(usize, bool)> {
        let mut starts = vec![(0, false)];
        let mut next = 0;
        while let Some(&(start, asked)) = starts.get(next) {
            for (rule, asks) in [(Shared::Opening, asked), (Shared::Asking, true)] {
                matcher.rule(
                    self.shared(rule),
                    matcher.sentence.skip_soft(start),
                    &mut |matcher, end| {
                        if !matcher.sentence.is_mid_word(end) && !starts.contains(&(end, asks)) {
                            starts.push((end, asks));
                        }
                        false
                    },
                );
            }
            next += 1;
        }
        starts.sort_unstable_by(|a, b| b.cmp(a));
        starts
    }

    /// Whether only particles and courtesies remain after `at`. A question's ending counts only if `may_ask`, so that a
    /// question is not taken for an order.
    fn closes(&self, matcher: &mut Matcher, at: usize, may_ask: bool) -> bool {
        let sentence = matcher.sentence;
        if sentence.skip_soft(at) == sentence.len() {
            return true;
        }
        let rules = [
            (Shared::Closing, true),
            (Shared::ClosingUnlessText, matcher.text_end != Some(at)),
            (Shared::QuestionEnd, may_ask),
        ];
        let mut allowed = rules.into_iter().filter(|(_, allowed)| *allowed);
        !sentence.is_mid_word(at)
            && allowed.any(|(rule, _)| {
                matcher.rule(self.shared(rule), at, &mut |matcher, end| {
                    end > at && self.closes(matcher, end, may_ask)
                })
            })
    }
}
