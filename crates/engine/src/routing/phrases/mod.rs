//! Phrases: sentence templates that turn a message into a tool call with no model. One applies only if it accounts for
//! the whole sentence. This file loads the phrase files, `template` parses each line, and `matcher` matches it.

mod matcher;
mod pairs;
mod sentence;
mod template;

use std::path::Path;

use guanjia_messages::{Error, ErrorKind, Msg, Result, msg};
use guanjia_when::Lang;
use guanjia_when::text::{fold_char, is_han};
use matcher::Matcher;
use pairs::CharacterPairs;
use sentence::Sentence;
use template::{Node, Scope};

use crate::config::Config;
use crate::plugin::{Context, Dependencies, Registry, Route};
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

/// Every template that one speaker can use and that could match one sentence, in the order they are tried.
pub(crate) struct Phrasebook<'a> {
    /// What that sentence is made of. There is none when the phrases are only being checked.
    sentence: Option<CharacterPairs>,
    rules: Vec<Rule<'a>>,
    /// How many of the first `rules` come from `shared.phrases`. Every file can use those.
    shared_rules: usize,
    /// The owner's phrases that could not be read.
    faults: Vec<Error>,
    shared: [usize; SHARED_NAMES.len()],
    templates: Vec<Template<'a>>,
}

/// A template that matched a sentence, with its route and the arguments that its slots captured.
pub(crate) struct PhraseMatch<'a> {
    pub(crate) route: &'static Route,
    pub(crate) arguments: Arguments,
    pub(crate) template: &'a str,
}

/// What is wrong with the owner's own phrases. A phrase that is wrong is left out.
pub fn own_phrase_faults(registry: &Registry, config: &Config, config_file: &Path) -> Vec<Error> {
    if config.phrases().is_empty() {
        return Vec::new();
    }
    Phrasebook::load(registry, config, Audience::Owner, config_file, None, |_| false)
        .map(|book| book.faults)
        .unwrap_or_default()
}

/// Checks that every built-in template can be read.
pub fn check_phrases(dependencies: &Dependencies) -> Result<()> {
    Phrasebook::load(
        &dependencies.registry,
        &dependencies.config,
        Audience::Owner,
        &dependencies.home.config_file(),
        None,
        |_| true,
    )
    .map(drop)
}

impl<'a> Phrasebook<'a> {
    /// Loads the phrases that could match `text`. Files in a language that `text` does not use are skipped, to save
    /// time.
    pub(crate) fn for_sentence(cx: &Context<'a>, text: &str) -> Result<Self> {
        let is_chinese = text.contains(is_han);
        let has_english = !is_chinese || text.contains(|c: char| fold_char(c).is_ascii_alphabetic());
        let wanted = |lang| if lang == Lang::ZhTw { is_chinese } else { has_english };
        Self::load(
            cx.registry(),
            cx.config(),
            cx.audience(),
            &cx.assistant.home.config_file(),
            Some(text),
            wanted,
        )
    }

    fn load(
        registry: &Registry,
        config: &'a Config,
        audience: Audience,
        config_file: &Path,
        text: Option<&str>,
        wanted: impl Fn(Lang) -> bool,
    ) -> Result<Self> {
        let fault = |path: &Path, (line, problem): (usize, Msg)| {
            Error::new(
                ErrorKind::Config,
                msg!("file-line", path = path, line = line, problem = problem),
            )
        };
        let mut book = Self {
            sentence: text.map(CharacterPairs::of),
            rules: Vec::new(),
            shared_rules: 0,
            shared: Default::default(),
            templates: Vec::new(),
            faults: Vec::new(),
        };
        book.read(include_str!("shared.phrases"), registry)
            .map_err(|problem| fault("shared.phrases".as_ref(), problem))?;
        book.shared_rules = book.rules.len();
        book.shared = SHARED_NAMES.map(|name| {
            book.rules
                .iter()
                .position(|rule| rule.name == name)
                .unwrap_or(usize::MAX)
        });
        for own in config.phrases().iter().filter(|_| audience == Audience::Owner) {
            let route = registry.route(&own.route).map_err(|error| error.message);
            let added = route.and_then(|route| book.add(route, &own.template, book.rules.len()));
            if let Err(problem) = added {
                book.faults.push(fault(config_file, (own.line, problem)));
            }
        }
        for (plugin, rules) in registry.rules(audience) {
            for (_, file) in rules.phrases.iter().filter(|(lang, _)| wanted(*lang)) {
                book.read(file, registry)
                    .map_err(|problem| fault(plugin.name().as_ref(), problem))?;
            }
        }
        Ok(book)
    }

    fn read(&mut self, file: &'a str, registry: &Registry) -> Result<(), (usize, Msg)> {
        let own_rules = self.rules.len();
        let mut route = None;
        for (index, line) in file
            .lines()
            .enumerate()
            .filter(|(_, line)| !line.is_empty() && !line.starts_with("# "))
        {
            let read = if let Some(name) = line.strip_prefix("route ") {
                registry
                    .route(name)
                    .map(|found| route = Some(found))
                    .map_err(|error| error.message)
            } else if let Some((name, source)) = line.strip_prefix('<').and_then(|line| line.split_once("> = ")) {
                self.define(name, source, own_rules)
            } else {
                route
                    .ok_or_else(|| msg!("phrase-no-route"))
                    .and_then(|route| self.add(route, line, own_rules))
            };
            read.map_err(|problem| (index + 1, problem))?;
        }
        Ok(())
    }

    /// The rule called `name` among the shared ones and those from `own_rules` up to `before`.
    fn find_rule(&self, name: &str, own_rules: usize, before: usize) -> Option<usize> {
        let visible = (own_rules..before).chain(0..self.shared_rules);
        visible
            .into_iter()
            .find(|index| self.rules.get(*index).is_some_and(|rule| rule.name == name))
    }

    /// Defines the rule `name`. Consecutive lines with the same name add alternatives to one rule.
    fn define(&mut self, name: &'a str, source: &'a str, own_rules: usize) -> Result<(), Msg> {
        if self.rules.len() == own_rules || self.rules.last().is_none_or(|last| last.name != name) {
            self.rules.push(Rule {
                name,
                branches: Vec::new(),
            });
        }
        let rule = &|name: &str| self.find_rule(name, own_rules, self.rules.len() - 1);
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

    fn add(&mut self, route: &'static Route, source: &'a str, own_rules: usize) -> Result<(), Msg> {
        let rule = &|name: &str| self.find_rule(name, own_rules, self.rules.len());
        let scope = Scope {
            rule,
            can_match: &|index| !self.rules[index].branches.is_empty(),
            sentence: self.sentence.as_ref(),
        };
        let node = match source.strip_prefix("any ") {
            _ if source.chars().nth(MAX_TEMPLATE_CHARS).is_some() => {
                Err(msg!("phrase-too-long", limit = MAX_TEMPLATE_CHARS))
            }
            Some(dependencies) if dependencies.contains(" + ") && route.read_only => {
                template::parse_any_order(dependencies, scope)
            }
            Some(dependencies) if dependencies.contains(" + ") => {
                Err(msg!("phrase-any-order-writes", route = route.name))
            }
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
    pub(crate) fn hear(&self, cx: &Context, text: &str, focus: &Focus) -> Option<PhraseMatch<'a>> {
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

    /// Whether `text` holds a condition or a second request, which no single call can serve.
    pub(crate) fn is_compound(&self, text: &str) -> bool {
        let sentence = Sentence::new(text);
        let focus = Focus::default();
        let mut matcher = Matcher::new(self, &sentence, &focus);
        (0..sentence.len()).any(|at| matcher.holds(self.shared(Shared::Compound), at)) || matcher.is_spent()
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
