//! The steps plugin. Its `show_steps` tool lets the agent show the owner a checklist during a long task.

use std::borrow::Cow;

use guanjia_engine::{AnyTool, Audience, Context, Offer, Plugin, Prepared, Routing, Run, Tool};
use guanjia_messages::{Error, MessageFiles, Progress, Result, View, message_files, msg, text};
use schemars::JsonSchema;
use serde::Deserialize;

const MAX_STEPS: usize = 30;
const MAX_STEP_CHARS: usize = 200;

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Steps;

struct Steps;

impl Plugin for Steps {
    fn name(&self) -> &'static str {
        "steps"
    }

    fn audience(&self) -> Audience {
        Audience::Anyone
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[&Show]
    }

    fn routing(&self) -> Routing {
        Routing::None("only the agent has steps to show")
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn prompt(&self, _: &Context) -> Cow<'static, str> {
        Cow::Borrowed(include_str!("prompt.md"))
    }
}

struct Show;

/// Show the owner your steps and how far you are. Give the whole list each time.
#[derive(Deserialize, JsonSchema)]
struct Args {
    /// One a line, after [x] if done, [>] if in hand, else [ ]
    steps: String,
}

impl Tool for Show {
    const NAME: &'static str = "show_steps";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Vec<(Progress, String)>;
    type Output = &'static str;

    fn prepare(&self, _: &Context, args: Args) -> Result<Prepared<Self::Plan>> {
        let steps: Vec<_> = args.steps.lines().filter_map(step).take(MAX_STEPS + 1).collect();
        if !(1..=MAX_STEPS).contains(&steps.len()) {
            return Err(Error::invalid(msg!("steps-count", limit = MAX_STEPS)));
        }
        Ok(Prepared::read(steps))
    }

    fn run(&self, run: &mut Run, steps: Self::Plan) -> Result<&'static str> {
        run.tell(View::default().steps(steps));
        Ok("shown")
    }

    fn view(&self, _: &Context, _: &&'static str) -> View {
        View::default()
    }
}

/// Parses one line of the checklist. Models may put a bullet or a number before the mark, or leave the mark out.
fn step(line: &str) -> Option<(Progress, String)> {
    let bare = line.trim_start_matches(|c: char| c.is_ascii_digit() || "-*.) \t".contains(c));
    let marks = [
        ("[x]", Progress::Done),
        ("[X]", Progress::Done),
        ("[>]", Progress::Doing),
        ("[ ]", Progress::Waiting),
    ];
    let marked = marks
        .into_iter()
        .find_map(|(mark, progress)| Some((progress, bare.strip_prefix(mark)?)));
    let (progress, words) = marked.unwrap_or((Progress::Waiting, line));
    Some((progress, text::shorten(words.trim(), MAX_STEP_CHARS))).filter(|(_, words)| !words.is_empty())
}
