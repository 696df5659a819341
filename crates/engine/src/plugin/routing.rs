//! What a plugin declares so that sentences and subcommands reach its tools without the agent. The matching of
//! sentences is done in [`crate::routing`].

use super::Context;
use crate::protocol::Arguments;

/// How sentences reach a plugin.
pub enum Routing {
    /// By a reading, by one of the owner's phrases, and by the classifier.
    Rules(Rules),
    /// Only through the agent, for this reason.
    None(&'static str),
}

/// A plugin's routing rules, and the cases that test them.
#[derive(Clone, Copy)]
pub struct Rules {
    /// The routes that readings, phrases and the classifier can name.
    pub routes: &'static [Route],
    /// Its lines in the classifier's prompt, with an example on each side of the boundary.
    pub classifier: &'static str,
    /// Its routing cases, as JSON Lines.
    pub cases: &'static str,
}

/// Builds a [`Routing`] from the given routes and two files beside the calling source file: `classifier.md` and
/// `cases.jsonl`.
#[macro_export]
macro_rules! routing {
    ($($route:expr),+ $(,)?) => {
        $crate::Routing::Rules($crate::Rules {
            routes: const { &[$($route),+] },
            classifier: include_str!("classifier.md"),
            cases: include_str!("cases.jsonl"),
        })
    };
}

/// A kind of request that one tool call serves.
pub struct Route {
    /// Its name in `route --json`.
    pub name: &'static str,
    /// The name of the tool to call. A reading or a phrase gives its arguments.
    pub tool: &'static str,
    /// Whether the route only reads. Only then may a phrase match words in any order, or the classifier alone run it.
    pub read_only: bool,
    /// Whether it takes a whole message, however many requests are in it.
    pub is_workflow: bool,
    /// Whether a message on this route is someone else's text, which the owner has pasted.
    pub is_of_outside_text: bool,
    /// Runs on the arguments of a command or a phrase. It can adjust them, or return `None` if the route is not meant.
    pub refine: fn(&Context, Arguments) -> Option<Arguments>,
}

impl Route {
    /// A route that changes something.
    pub const fn write(name: &'static str, tool: &'static str) -> Self {
        Self {
            name,
            tool,
            read_only: false,
            is_workflow: false,
            is_of_outside_text: false,
            refine: |_, arguments| Some(arguments),
        }
    }

    /// A route that only reads.
    pub const fn read(name: &'static str, tool: &'static str) -> Self {
        Self {
            read_only: true,
            ..Self::write(name, tool)
        }
    }

    /// The same, for messages that the owner has pasted and did not write.
    pub const fn of_outside_text(self) -> Self {
        Self {
            is_of_outside_text: true,
            ..self
        }
    }

    /// A route to a workflow that only reads, and proposes any change.
    pub const fn workflow(name: &'static str, tool: &'static str) -> Self {
        Self {
            is_workflow: true,
            ..Self::read(name, tool)
        }
    }

    /// Sets [`Route::refine`].
    pub const fn refined(self, refine: fn(&Context, Arguments) -> Option<Arguments>) -> Self {
        Self { refine, ..self }
    }
}

/// A subcommand that calls a tool. The tool's other arguments become flags, with `-` for `_`.
///
/// Its help is the message `command-PATH`, and an argument's is `arg-FIRSTWORD-NAME`.
pub struct Command {
    /// The one or two words that name the subcommand.
    pub path: &'static [&'static str],
    /// The tool.
    pub tool: &'static str,
    /// The arguments given by position. The last takes all the remaining words.
    pub positional: &'static [&'static str],
}
