//! What a capability declares about itself.

use jiff::civil::Date;

use crate::config::Setting;
use crate::journal::Change;
use crate::schedule::{Agenda, Stretch, Task};
use crate::{AnyTool, Arguments, Context, Lang, Mention, Msg, Result, Run, View, Wording, msg};

/// A capability. Core and other plugins know it only through this.
pub trait Plugin: Sync {
    /// Its name in the journal, the schema versions, the prompts and the message `examples-NAME`.
    fn name(&self) -> &'static str;

    /// Who may use it.
    fn audience(&self) -> Audience;

    /// Its tools.
    fn tools(&self) -> &'static [&'static dyn AnyTool];

    /// How sentences reach it.
    fn routing(&self) -> Routing;

    /// Its messages; see [`crate::wording!`].
    fn wording(&self) -> Wording;

    /// The systems that it works on, as `std::env::consts::OS` names them; `None` for all.
    fn platforms(&self) -> Option<&'static [&'static str]> {
        None
    }

    /// What the agent should know about it beyond its tools' descriptions.
    fn prompt(&self) -> &'static str {
        ""
    }

    /// [`Plugin::prompt`], for one whose advice depends on the settings.
    fn advice(&self, _cx: &Context) -> String {
        self.prompt().to_owned()
    }

    /// Whether the owner has connected what it needs. Until then it is left out of prompts and of the brief.
    fn is_set_up(&self, _cx: &Context) -> bool {
        true
    }

    /// Whether `guanjia mcp` offers its tools to other assistants.
    fn serves_mcp(&self) -> bool {
        false
    }

    /// How to copy new reminders and events to another app, if the owner wants that.
    fn mirror(&self, _cx: &Context) -> Option<crate::Mirror> {
        None
    }

    /// A line for the classifier and the agent while it has a draft that the next message may be about. Its tools are
    /// then offered first.
    fn in_hand(&self, _cx: &Context) -> Option<&'static str> {
        None
    }

    /// Its subcommands.
    fn commands(&self) -> &'static [Command] {
        &[]
    }

    /// Its keys in `config.toml`.
    fn settings(&self) -> &'static [Setting] {
        &[]
    }

    /// The SQL that builds its tables, oldest first. One that has been released is never edited.
    fn migrations(&self) -> &'static [&'static str] {
        &[]
    }

    /// Reverts one of its changes; usually `run.revert::<ItsRecord>(change)`.
    fn revert(&self, _run: &mut Run, change: &Change) -> Result<()> {
        Err(change.unreadable())
    }

    /// Run when the service starts, and again when the zone changes or the clock is put back.
    fn start(&self, _cx: &Context) -> Result<()> {
        Ok(())
    }

    /// Work that only the service does, and that may take long. It runs every second, apart from the ticks, and must
    /// return soon once [`Context::is_cancelled`].
    fn work(&self, _cx: &Context) -> Result<()> {
        Ok(())
    }

    /// Run every second by the service, or else by open terminals and before each command. It must be quick.
    fn tick(&self, _cx: &Context) -> Result<()> {
        Ok(())
    }

    /// The work `id` that it began with [`Context::start_process`], in that process.
    fn carry_out(&self, _cx: &Context, _id: i64) -> Result<()> {
        Ok(())
    }

    /// What it has finished for this conversation and not yet told its model.
    fn news(&self, _cx: &Context) -> Result<Vec<serde_json::Value>> {
        Ok(Vec::new())
    }

    /// Its dated items between two days, or simply the next ones, for other plugins' overviews.
    fn coming(&self, _cx: &Context, _days: Option<(Date, Date)>) -> Result<Option<Section>> {
        Ok(None)
    }

    /// Its events that touch `stretch`. See [`Context::agenda`].
    fn events(&self, _cx: &Context, _stretch: Stretch) -> Result<Agenda> {
        Ok(Agenda::default())
    }

    /// Its tasks that are open, or were finished at `since` or later. See [`Context::tasks`].
    fn tasks(&self, _cx: &Context, _since: i64) -> Result<Vec<Task>> {
        Ok(Vec::new())
    }

    /// All of its records that a search should find.
    fn documents(&self, _cx: &Context) -> Result<Vec<crate::search::Document>> {
        Ok(Vec::new())
    }

    /// Adds to `found` what it would import from `source`: another program's file or folder. It only reads.
    fn arrivals(&self, _cx: &Context, _source: &std::path::Path, _found: &mut crate::moving::Arrivals) -> Result<()> {
        Ok(())
    }

    /// Stores one of its [`Plugin::arrivals`].
    fn adopt(&self, _run: &mut Run, _data: serde_json::Value) -> Result<()> {
        Ok(())
    }

    /// Words that `message` must get, whoever sent it and wherever it then goes.
    fn interject(&self, _cx: &Context, _message: &str) -> Option<View> {
        None
    }

    /// Its part of the daily brief.
    fn brief_step(&self) -> Option<Step> {
        None
    }

    /// What it knows about the owner, newest first. Never outside text.
    fn profile(&self, _cx: &Context) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// Its lines in `guanjia doctor`.
    fn checks(&self, _cx: &Context) -> Vec<Check> {
        Vec::new()
    }
}

/// Who may use a plugin, from the narrowest circle to the widest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    /// The owner, in private.
    Owner,
    /// Anyone paired, in private.
    Paired,
    /// Anyone, in groups too.
    Anyone,
}

/// How sentences reach a plugin.
pub enum Routing {
    /// By phrase and by the classifier.
    Rules(Rules),
    /// Only through the agent, for this reason.
    None(&'static str),
}

/// A plugin's routing rules, and the cases that test them.
#[derive(Clone, Copy)]
pub struct Rules {
    /// The routes that its phrases and the classifier can name.
    pub routes: &'static [Route],
    /// Its phrase files, each with its language; docs/phrases.md gives the format.
    pub phrases: &'static [(Lang, &'static str)],
    /// Its lines in the classifier's prompt, with an example on each side of the boundary.
    pub classifier: &'static str,
    /// Its routing cases, as JSON Lines.
    pub cases: &'static str,
}

/// The [`Routing`] made of `routes` and the files beside the calling one.
#[macro_export]
macro_rules! routing {
    ($($route:expr),+ $(,)?) => {
        $crate::Routing::Rules($crate::Rules {
            routes: const { &[$($route),+] },
            phrases: &[($crate::Lang::ZhTw, include_str!("zh-TW.phrases")), ($crate::Lang::En, include_str!("en.phrases"))],
            classifier: include_str!("classifier.md"),
            cases: include_str!("cases.jsonl"),
        })
    };
}

/// A kind of request that one tool call serves.
pub struct Route {
    /// Its name in `route --json`.
    pub name: &'static str,
    /// The tool. A phrase's slots are its arguments.
    pub tool: &'static str,
    /// Whether it only reads, so that loose matching and the classifier's word are enough.
    pub read_only: bool,
    /// Whether it takes a whole message, however many requests are in it.
    pub is_workflow: bool,
    /// Has the last word on a phrase's arguments: it can adjust them, or decline the match.
    pub refine: fn(&Context, Arguments) -> Option<Arguments>,
}

impl Route {
    /// A route that changes something.
    pub const fn write(name: &'static str, tool: &'static str) -> Self {
        Self { name, tool, read_only: false, is_workflow: false, refine: |_, arguments| Some(arguments) }
    }

    /// A route that only reads.
    pub const fn read(name: &'static str, tool: &'static str) -> Self {
        Self { read_only: true, ..Self::write(name, tool) }
    }

    /// A route to a workflow that only reads, and proposes any change.
    pub const fn workflow(name: &'static str, tool: &'static str) -> Self {
        Self { is_workflow: true, ..Self::read(name, tool) }
    }

    /// The same route with [`Route::refine`] set.
    pub const fn refined(self, refine: fn(&Context, Arguments) -> Option<Arguments>) -> Self {
        Self { refine, ..self }
    }
}

/// A subcommand that calls a tool. The tool's other arguments become flags, with `-` for `_`.
///
/// Its help is the message `command-PATH`, and an argument's is `arg-FIRSTWORD-NAME`.
pub struct Command {
    /// One or two words.
    pub path: &'static [&'static str],
    /// The tool.
    pub tool: &'static str,
    /// The arguments given by position. The last takes all the remaining words.
    pub positional: &'static [&'static str],
}

/// A titled part of an overview.
pub struct Section {
    /// Its heading.
    pub title: String,
    /// Its lines.
    pub lines: Vec<Line>,
}

impl Section {
    /// The section for the owner, with its records put in focus.
    pub fn view(&self, cx: &Context) -> View {
        self.lines.iter().filter_map(|line| line.mention.clone()).for_each(|mention| cx.mention(mention));
        let nothing = self.lines.is_empty().then(|| cx.say(msg!("nothing-here")));
        View::default().heading(&self.title).list(self.lines.iter().map(|line| line.text.clone())).notes(nothing)
    }

    /// The section for a model or a script.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::json!({"title": self.title, "lines": self.lines.iter().map(|line| &line.text).collect::<Vec<_>>()})
    }
}

/// A line of a [`Section`].
pub struct Line {
    /// What it says.
    pub text: String,
    /// Whether it is overdue or due today.
    pub urgent: bool,
    /// The record that it shows, so that "the second one" can mean it.
    pub mention: Option<Mention>,
}

impl From<String> for Line {
    fn from(text: String) -> Self {
        Self { text, urgent: false, mention: None }
    }
}

/// A step of the daily brief.
pub struct Step {
    /// Lower comes first.
    pub order: u8,
    /// What to call it if it fails.
    pub name: Msg,
    /// Whether its failure fails the brief, or only leaves a note.
    pub required: bool,
    /// How many more times to try after a failure of an outside service.
    pub retries: u8,
    /// Why it should be left out today, if it should; the reason becomes a note.
    pub skip: fn(&Context) -> Option<Msg>,
    /// Produces the section.
    pub run: fn(&Context) -> Result<Section>,
}

impl Step {
    /// A step that always runs, once, and that the brief cannot do without.
    pub fn required(order: u8, name: Msg, run: fn(&Context) -> Result<Section>) -> Self {
        Self { order, name, required: true, retries: 0, skip: |_| None, run }
    }
}

/// A finding of `guanjia doctor`.
pub enum Check {
    /// All is well.
    Good(Msg),
    /// It works, but could be better.
    Advice(Msg),
    /// It does not work.
    Bad(Msg),
}
