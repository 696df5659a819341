//! The Fluent messages of one language, for the catalog. A command uses only a few of the many messages, so each is
//! parsed on first use.

use std::cell::RefCell;

use fluent_bundle::{FluentArgs, FluentBundle, FluentResource};

pub(super) struct Book {
    /// The source of each message, starting with its id.
    sources: Vec<&'static str>,
    parsed: RefCell<FluentBundle<FluentResource>>,
}

impl Book {
    pub(super) fn new(language: &str, files: impl Iterator<Item = &'static str>) -> Self {
        let mut parsed = FluentBundle::new(vec![language.parse().unwrap_or_default()]);
        parsed.set_use_isolating(false);
        Self {
            sources: files.flat_map(messages_in).collect(),
            parsed: RefCell::new(parsed),
        }
    }

    /// Returns whether the message `id` exists, parsing it on first use so that it can be formatted.
    pub(super) fn has(&self, id: &str) -> bool {
        if self.parsed.borrow().has_message(id) {
            return true;
        }
        let defines = |source: &&&str| source.strip_prefix(id).is_some_and(|rest| rest.starts_with(" ="));
        let Some(source) = self.sources.iter().rfind(defines) else {
            return false;
        };
        let resource = FluentResource::try_new((*source).to_owned());
        debug_assert!(resource.is_ok(), "{id} is not Fluent");
        let is_new = self
            .parsed
            .borrow_mut()
            .add_resource(resource.unwrap_or_else(|(part, _)| part))
            .is_ok();
        // A message may refer to others as `{ their-id }`, and those must be parsed too.
        let quoted = source
            .split("{ ")
            .skip(1)
            .filter_map(|rest| Some(rest.split_once(" }")?.0));
        for other in quoted.filter(|other| is_new && *other != id && !other.starts_with('$')) {
            let _ = self.has(other);
        }
        is_new
    }

    pub(super) fn format(&self, id: &str, attribute: Option<&str>, args: &FluentArgs) -> Option<String> {
        let parsed = self.has(id).then(|| self.parsed.borrow())?;
        let message = parsed.get_message(id)?;
        let pattern = attribute.map_or(message.value(), |name| Some(message.get_attribute(name)?.value()))?;
        let mut errors = Vec::new();
        let text = parsed.format_pattern(pattern, Some(args), &mut errors).into_owned();
        debug_assert!(errors.is_empty(), "{id}: {errors:?}");
        Some(text)
    }
}

/// Splits a Fluent file into messages, cutting before each line that starts with a letter.
fn messages_in(file: &'static str) -> impl Iterator<Item = &'static str> {
    let starts_message = |at: &usize| file.as_bytes().get(*at).is_none_or(u8::is_ascii_alphabetic);
    let ends = file
        .match_indices('\n')
        .map(|(at, _)| at + 1)
        .filter(starts_message)
        .chain([file.len()]);
    ends.scan(0, |start, end| file.get(std::mem::replace(start, end)..end))
}
