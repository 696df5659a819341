//! Searches of the web, of past conversations and of Notion.

use super::Command;
use super::slots::DAYS;
use crate::marks::Keyword::*;
use crate::propose::Proposer;
use crate::reading::{Intent, Reading};

impl Proposer<'_> {
    pub(super) fn searches(&self) -> Vec<Reading> {
        let talks = self
            .command(&[&[Talks, Search], &[Talks], &[TalksHint]])
            .map(|command| Command {
                leads: vec![AboutTalks],
                ..command.trims(&[AboutTalks, Search])
            });
        let notion = self.command(&[&[Notion, Search], &[Notion]]);
        let web = self.command(&[&[WebSearch], &[Web, Search], &[WebHint]]);
        let searches = [
            (talks, "words", Intent::Talks, "past.search"),
            (notion, "query", Intent::Notion, "notion.search"),
            (web, "query", Intent::Search, "search.web"),
        ];
        let mut readings = Vec::from_iter(self.due_in_notion());
        for (command, name, intent, route) in searches {
            let commands = command.into_iter().flat_map(|command| with_each_query(command, name));
            readings.extend(commands.filter_map(|command| command.reading(intent, route)));
        }
        readings
    }

    fn due_in_notion(&self) -> Option<Reading> {
        let command = self.command(&[&[Notion, Due], &[Notion, Todo]])?.allows(&[Things, All]);
        command.with_time("due", DAYS)?.reading(Intent::Notion, "notion.due")
    }
}

/// `command` with each stretch of words that could be what to search for.
fn with_each_query<'a>(command: Command<'a>, name: &'a str) -> impl Iterator<Item = Command<'a>> {
    let verb = command.key(Search).or(command.key(WebSearch));
    let command = command.trims(&[Web, Talks]);
    let queries = command.gaps_with_spaces();
    // In "Notion 找不到" and "search for a Notion alternative" nothing is looked for.
    let comes_last = |command: &Command| {
        command
            .slots
            .iter()
            .all(|query| command.keys.iter().all(|(_, key)| key.end <= query.start))
    };
    command.with_each_text(name, queries).map(move |command| {
        let sentence = command.sentence();
        let is_denied = verb
            .as_ref()
            .is_some_and(|verb| sentence.folded.get(verb.end) == Some(&'不'));
        let is_part_of_the_text = |(_, key): &(_, crate::marks::Span)| {
            !sentence.is_chinese
                && sentence
                    .keyword_up_to(&[Article], key.start, 0)
                    .is_some_and(|word| word.len() == 1)
        };
        let is_sure = verb.is_some()
            && !sentence.has_keyword(Due)
            && comes_last(&command)
            && !is_denied
            && !command.keys.iter().any(is_part_of_the_text);
        command.exact_only_if(is_sure)
    })
}
