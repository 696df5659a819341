//! The state of the terminal interface, and how updates from the engine thread change it. `draw` renders this state.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::time::Instant;

use guanjia_engine::transcript::notes::AWAITING;
use guanjia_engine::{Call, Event, Meter, Past, Status, Steering};
use guanjia_layout::editor::Editor;
use guanjia_messages::{Catalog, Msg, Part, Progress, View, msg};
use guanjia_models::Cancel;
use guanjia_store::QuestionId;
use guanjia_when::Lang;

use super::input::{Completion, History};
use super::log::Log;
use super::render::{Entry, ToolRow};
use super::{Footer, Job, Menu, Task, Update};

/// The initial state of the interface.
pub(super) struct Start {
    pub(super) lang: Lang,
    pub(super) has_colour: bool,
    /// The owner's earlier messages, latest first.
    pub(super) earlier: Vec<String>,
    pub(super) home: Option<PathBuf>,
    pub(super) workspace: PathBuf,
    pub(super) steering: Steering,
}

/// The list shown just above the input.
pub(super) enum Panel {
    /// The calls of the open question, each with whether it is ticked.
    Question {
        id: QuestionId,
        calls: Vec<(Call, bool)>,
    },
    Menu(Menu),
    Completions(Vec<Completion>),
}

pub(super) struct App {
    catalog: Catalog,
    jobs: Sender<Job>,
    pub(super) has_colour: bool,
    pub(super) home: Option<PathBuf>,
    pub(super) log: Log,
    pub(super) editor: Editor,
    /// The draft that was being typed when a question arrived. It was not meant as the answer, so it is restored once
    /// the question has been answered.
    set_aside: String,
    /// What was typed for the agent that is at work, and it has not yet taken.
    pub(super) steering: Steering,
    /// What was typed to be sent once the work is done.
    pub(super) queued: VecDeque<String>,
    /// Whether the last job ended with a question, or was stopped.
    is_interrupted: bool,
    pub(super) history: History,
    /// The open panel and the index of its selected row.
    pub(super) panel: Option<(Panel, usize)>,
    pub(super) steps: Vec<(Progress, String)>,
    pub(super) footer: Footer,
    /// The running job's cancel token and start time.
    pub(super) work: Option<(Cancel, Instant)>,
    /// A short message shown under the log until the next key press.
    pub(super) notice: Option<Msg>,
}

impl App {
    pub(super) fn new(catalog: Catalog, start: Start, jobs: Sender<Job>) -> Self {
        Self {
            catalog,
            jobs,
            has_colour: start.has_colour,
            home: start.home,
            log: Log::new(start.workspace),
            editor: Editor::default(),
            set_aside: String::new(),
            steering: start.steering,
            queued: VecDeque::new(),
            is_interrupted: false,
            history: History::new(start.earlier),
            panel: None,
            steps: Vec::new(),
            footer: Footer {
                lang: start.lang,
                model: None,
                meter: Meter::default(),
                context_size: 0,
            },
            work: Some((Cancel::new(), Instant::now())),
            notice: None,
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.work.is_some()
    }

    pub(super) fn say(&self, message: &Msg) -> String {
        self.catalog.say(message, self.footer.lang)
    }

    /// What the tool `name` does. One that no model may call has no such words, and goes by its name.
    pub(super) fn tool_in_words(&self, name: &str) -> String {
        let id = format!("doing-{name}");
        if self.catalog.has(&id, self.footer.lang) {
            self.say(&Msg::derived(id))
        } else {
            name.to_owned()
        }
    }

    /// Adds `said` to the log as the owner's message, and sends `task` to the engine thread.
    pub(super) fn begin(&mut self, said: String, task: Task) {
        let cancel = Cancel::new();
        self.log.push(Entry::Said(said));
        self.log.follow();
        self.panel = None;
        if !self.set_aside.is_empty() {
            self.editor.set(&std::mem::take(&mut self.set_aside));
        }
        self.work = self
            .jobs
            .send(Job(task, cancel.clone()))
            .ok()
            .map(|()| (cancel, Instant::now()));
    }

    /// Sends the next message that was typed during the last job. If that job ended with a question, they all go back
    /// to the input instead, since nothing that was typed before a question may answer it.
    fn send_what_waits(&mut self) {
        let too_late = self.steering.take();
        if self.is_interrupted {
            let waiting: Vec<String> = too_late.into_iter().chain(self.queued.drain(..)).collect();
            if matches!(self.panel, Some((Panel::Question { .. }, _))) {
                self.set_aside.insert_str(0, &waiting.join("\n"));
            } else if !waiting.is_empty() {
                self.editor.set(&(waiting.join("\n") + &self.editor.text()));
            }
            return;
        }
        for text in too_late.into_iter().rev() {
            self.queued.push_front(text);
        }
        if let Some(text) = self.queued.pop_front() {
            self.submit(text);
        }
    }

    /// Applies `update`. Returns an update if it needs the terminal itself, as ringing the bell or quitting does.
    pub(super) fn update(&mut self, update: Update) -> Option<Update> {
        match update {
            Update::Terminal(event) => return self.react(event),
            Update::Event(event) => self.event(event),
            Update::Opened(past) => {
                self.log.clear();
                self.steps.clear();
                for piece in past {
                    match piece {
                        Past::Said(text) => self.log.push(Entry::Said(text)),
                        Past::Event(event) => self.event(event),
                    }
                }
            }
            Update::Menu(menu) => self.panel = Some((Panel::Menu(menu), 0)),
            Update::Ready(footer) => {
                (self.footer, self.work, self.notice) = (footer, None, None);
                self.send_what_waits();
            }
            Update::Ring | Update::Lend(_) | Update::Suspend | Update::Quit(_) => return Some(update),
        }
        None
    }

    fn event(&mut self, event: Event) {
        if let Event::Done { status } = event {
            self.is_interrupted = matches!(status, Status::Asking | Status::Incomplete | Status::Cancelled);
        }
        match event {
            Event::Text { text, view: None } => self.log.extend_reply(&text),
            Event::Text { view: Some(view), .. } => match view.parts() {
                [Part::Steps(steps)] => {
                    self.log.drop_tool(None);
                    self.steps = steps.clone();
                }
                _ => self.log.push(Entry::Answer(view)),
            },
            Event::ToolCall {
                id,
                label,
                arguments,
                by_model: true,
                by_sub_agent,
                ..
            } => self.log.push(Entry::Tool(ToolRow {
                id,
                label,
                arguments,
                by_sub_agent,
                result: None,
            })),
            Event::ToolResult { id, result, .. } if *result == AWAITING => self.log.drop_tool(Some(&id)),
            Event::ToolResult {
                id,
                is_error,
                result,
                problem,
                ..
            } => {
                let shown = problem.map_or_else(|| std::sync::Arc::unwrap_or_clone(result), Into::into);
                self.log.end_tool(&id, is_error, shown)
            }
            Event::Receipt { view, .. } => self.log.push(Entry::Receipt(view)),
            Event::Ask { id, view, calls, .. } => {
                self.log.push(Entry::Question(view));
                self.log.show_start_of_last();
                if id.is_some() {
                    self.set_aside += &self.editor.text();
                    self.editor.set("");
                }
                let calls = calls.into_iter().map(|call| (call, false)).collect();
                self.panel = id.map(|id| (Panel::Question { id, calls }, 0));
            }
            Event::Progress { what, done, total } => {
                self.notice =
                    (done < total).then(|| msg!("tui-progress", bar = crate::progress_bar::bar(&what, done, total)))
            }
            Event::Error { message, hint, .. } => self.log.push(Entry::Error { message, hint }),
            Event::Done { status } if status != Status::Asking && !self.steps.is_empty() => {
                self.log
                    .push(Entry::Answer(View::default().steps(std::mem::take(&mut self.steps))));
            }
            Event::Route { .. } | Event::ToolCall { .. } | Event::Usage { .. } | Event::Done { .. } => {}
        }
    }
}

impl Drop for App {
    fn drop(&mut self) {
        if let Some((work, _)) = &self.work {
            work.cancel();
        }
    }
}
