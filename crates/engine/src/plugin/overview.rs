//! The types in which a plugin contributes to an overview, such as the daily brief: a [`Step`] produces a [`Section`]
//! of [`Line`]s.

use guanjia_messages::{Mention, Msg, Result, View, msg};
use schemars::JsonSchema;
use serde::Serialize;

use super::Context;

/// A titled part of an overview.
#[derive(Serialize, JsonSchema)]
pub struct Section {
    /// Its heading.
    pub title: String,
    /// Its lines.
    pub lines: Vec<Line>,
}

impl Section {
    /// Renders the section for the owner. Its records come into focus, so that the next sentence can refer to them.
    pub fn view(&self, cx: &Context) -> View {
        let nothing = self.lines.is_empty().then(|| cx.say(msg!("nothing-here")));
        View::default()
            .heading(&self.title)
            .list(self.lines.iter().map(|line| line.text.clone()))
            .notes(nothing)
            .about(self.lines.iter().filter_map(|line| line.mention.clone()))
    }
}

/// A line of a [`Section`].
#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
pub struct Line {
    /// What it says.
    pub text: String,
    /// Whether it is overdue or due today.
    #[serde(skip)]
    pub urgent: bool,
    /// The record that it shows, so that "the second one" can mean it.
    #[serde(skip)]
    pub mention: Option<Mention>,
}

impl From<String> for Line {
    fn from(text: String) -> Self {
        Self {
            text,
            urgent: false,
            mention: None,
        }
    }
}

/// A step of the daily brief.
pub struct Step {
    /// Lower comes first.
    pub order: u8,
    /// The name by which the step is reported if it fails.
    pub name: Msg,
    /// Whether its failure fails the brief, or only leaves a note.
    pub required: bool,
    /// How many more times to try after a failure of an outside service.
    pub retries: u8,
    /// Returns a reason to leave the step out today, if there is one. The reason is shown as a note.
    pub skip: fn(&Context) -> Option<Msg>,
    /// Produces the section.
    pub run: fn(&Context) -> Result<Section>,
}

impl Step {
    /// A step that always runs, once, and that the brief cannot do without.
    pub fn required(order: u8, name: Msg, run: fn(&Context) -> Result<Section>) -> Self {
        Self {
            order,
            name,
            required: true,
            retries: 0,
            skip: |_| None,
            run,
        }
    }
}
