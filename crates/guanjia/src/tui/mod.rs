//! The terminal interface. One thread runs the conversation and another the screen, so neither waits for the other.

mod app;
mod draw;
mod engine;
mod input;
mod log;
mod render;
mod screen;
mod slash;

use std::io::{self, IsTerminal};
use std::sync::mpsc;

use guanjia_engine::{Event, Input, Meter, Past, Steering};
use guanjia_messages::{Catalog, Error, Result, message_files, msg};
use guanjia_models::Cancel;
use guanjia_when::Lang;

use crate::environment::Environment;
use crate::exit::Exit;

/// A task that the screen thread sends to the engine thread, with the token that Esc cancels.
struct Job(Task, Cancel);

enum Task {
    Send(Input),
    /// A slash command, without its leading `/`.
    Slash(String),
}

/// A message to the screen thread, from the engine thread, the keyboard or a signal.
enum Update {
    Terminal(ratatui::crossterm::event::Event),
    Event(Event),
    /// A reminder has come due.
    Ring,
    /// A conversation has been opened, and this is its history.
    Opened(Vec<Past>),
    Menu(Menu),
    /// The engine has finished a job.
    Ready(Footer),
    /// Release the terminal, run this function (such as an editor), and take the terminal again.
    Lend(Box<dyn FnOnce() + Send>),
    Suspend,
    Quit(Exit),
}

/// A list to pick from. Each item is a label and the slash command that picking it runs.
struct Menu {
    title: String,
    items: Vec<(String, String)>,
}

/// What the status line says.
struct Footer {
    lang: Lang,
    model: Option<String>,
    meter: Meter,
    context_size: u64,
}

/// Whether there is a terminal to take over.
pub(crate) fn is_possible(environment: &Environment) -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal() && environment.variable("TERM") != Some("dumb")
}

/// Runs the interface until the owner leaves. If `resumes` is set, it continues their latest conversation.
pub(crate) fn open(environment: &Environment, resumes: bool) -> Result<Exit> {
    // Everything that can fail at start-up runs before the terminal is taken over.
    let assistant = environment.open()?;
    let conversation = resumes
        .then(|| guanjia_engine::Conversation::resume_latest(&assistant)?.id())
        .transpose()?;
    let steering = Steering::default();
    let start = app::Start {
        steering: steering.clone(),
        lang: environment.lang,
        has_colour: environment.variable("NO_COLOR").is_none(),
        earlier: assistant.latest_messages(input::HISTORY)?,
        home: environment.variable("HOME").map(Into::into),
        workspace: assistant.home.workspace(),
    };
    let (job, jobs) = mpsc::channel();
    let (update, updates) = mpsc::channel();
    let registry = environment.registry.clone();
    let sender = update.clone();
    let screen =
        std::thread::spawn(move || screen::run(app::App::new(catalog(&registry), start, job), sender, &updates));
    let served = engine::run(environment, assistant, conversation, &steering, &jobs, &update);
    let _ = update.send(Update::Quit(Exit::Failed));
    let failed = |cause: String| Error::invalid(msg!("terminal-failed", cause = cause));
    let exit = screen
        .join()
        .map_err(|panic| failed(panic.downcast::<String>().map(|why| *why).unwrap_or_default()))?
        .map_err(|error| failed(error.to_string()))?;
    served.map(|()| exit)
}

fn catalog(registry: &guanjia_engine::Registry) -> Catalog {
    registry.catalog(Some(message_files!()))
}
