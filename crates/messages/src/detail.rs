//! A question about one missing argument, which an [`crate::Error`] can carry.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// An argument that a call lacks, and that the owner's next message can supply. A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    /// The name of the argument.
    pub argument: String,
    /// The ids and names to choose from. It is empty when the answer is a place, a time or a title.
    pub choices: Vec<(i64, String)>,
    /// Whether the answer is a time.
    #[serde(default)]
    pub is_time: bool,
    /// A call that saves the answer for next time, and the name of the argument to which the answer is appended.
    pub keep: Option<(SavingCall, String)>,
}

/// The tool call that saves the answer to a [`Detail`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavingCall {
    /// The tool's name.
    pub tool: String,
    /// Its arguments, without the answer.
    pub arguments: Map<String, Value>,
}

impl Detail {
    /// The argument that [`Detail::title`] asks for.
    pub const TITLE: &str = "title";

    /// Asks which of these records `argument` means.
    pub fn choice(argument: &str, choices: Vec<(i64, String)>) -> Self {
        Self {
            argument: argument.to_owned(),
            choices,
            is_time: false,
            keep: None,
        }
    }

    /// Asks for a time.
    pub fn time(argument: &str) -> Self {
        Self {
            is_time: true,
            ..Self::choice(argument, Vec::new())
        }
    }

    /// Asks what to add. The answer is read as the rest of the request.
    pub fn title() -> Self {
        Self::choice(Self::TITLE, Vec::new())
    }

    /// Asks for a place. The answer is also saved, by calling `tool` with `prefix` and the place as its `text`.
    pub fn place(argument: &str, tool: &str, prefix: String) -> Self {
        let arguments = Map::from_iter([("text".to_owned(), prefix.into())]);
        let call = SavingCall {
            tool: tool.to_owned(),
            arguments,
        };
        Self {
            argument: argument.to_owned(),
            choices: Vec::new(),
            is_time: false,
            keep: Some((call, "text".to_owned())),
        }
    }
}
