//! Searches of the web, of past conversations and of Notion.

use super::Command;
use super::slots::DAYS;
use crate::marks::Keyword::*;
use crate::marks::Span;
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
    let command = command.trims(&[Web, Talks]);
    let queries = command.gaps_with_spaces();
    command.with_each_text(name, queries).map(|command| {
        let is_sure = plainly_searches(&command);
        command.exact_only_if(is_sure)
    })
}

/// Whether `command` has a verb that searches and ends in its query. Asking what is due is no search.
fn plainly_searches(command: &Command) -> bool {
    let sentence = command.sentence();
    let Some(verb) = command.key(Search).or(command.key(WebSearch)) else {
        return false;
    };
    let keys = || command.keys.iter().map(|(_, key)| key);
    let ends_in_its_query = command
        .slots
        .iter()
        .all(|query| keys().all(|key| key.end <= query.start));
    // "Notion 找不到" complains, and in "search for a Notion alternative" the name is part of the query.
    let is_denied = sentence.folded.get(verb.end) == Some(&'不');
    let follows_a = |key: &Span| {
        sentence
            .keyword_up_to(&[Article], key.start, 0)
            .is_some_and(|word| word.len() == 1)
    };
    let has_a_key_in_its_query = !sentence.is_chinese && keys().any(follows_a);
    ends_in_its_query && !is_denied && !has_a_key_in_its_query && !sentence.has_keyword(Due)
}
