//! The Fluent messages of one language, for the catalog. A command uses only a few of the many messages, so each is
//! parsed on first use.

use std::cell::RefCell;

use fluent_bundle::{FluentArgs, FluentBundle, FluentResource};
use memchr::memmem::Finder;

pub(super) struct Book {
    files: Vec<&'static str>,
    parsed: RefCell<FluentBundle<FluentResource>>,
}

impl Book {
    pub(super) fn new(language: &str, files: impl Iterator<Item = &'static str>) -> Self {
        let mut parsed = FluentBundle::new(vec![language.parse().unwrap_or_default()]);
        parsed.set_use_isolating(false);
        Self {
            files: files.collect(),
            parsed: RefCell::new(parsed),
        }
    }

    /// Returns whether the message `id` exists, parsing it on first use so that it can be formatted.
    pub(super) fn has(&self, id: &str) -> bool {
        if self.parsed.borrow().has_message(id) {
            return true;
        }
        let Some(source) = self.source_of(id) else {
            return false;
        };
        let resource = FluentResource::try_new(source.to_owned());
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

    /// The lines that define the message `id`, in the last file that has it.
    fn source_of(&self, id: &str) -> Option<&'static str> {
        let opening = format!("{id} =");
        let finder = Finder::new(&opening);
        self.files.iter().rev().find_map(|file| {
            let starts_a_line = |at: &usize| *at == 0 || file.as_bytes()[at - 1] == b'\n';
            let start = finder.find_iter(file.as_bytes()).find(starts_a_line)?;
            file.get(start..).map(first_message)
        })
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

/// `text` up to the next line that starts with a letter, which is another message.
fn first_message(text: &str) -> &str {
    let mut line_starts = text.match_indices('\n').map(|(at, _)| at + 1);
    let end = line_starts.find(|at| text.as_bytes().get(*at).is_some_and(u8::is_ascii_alphabetic));
    end.and_then(|end| text.get(..end)).unwrap_or(text)
}
