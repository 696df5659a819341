//! Prints events and views for the command line, as plain lines or as JSON. Results go to standard output; prompts,
//! progress and errors go to standard error.

use std::io::{self, IsTerminal, Write};
use std::rc::Rc;

use guanjia_engine::Event;
use guanjia_messages::text::printable;
use guanjia_messages::{Catalog, Error, ErrorKind, Part, View};
use guanjia_when::Lang;
use serde_json::Value;

use crate::environment::Environment;
use crate::exit::Exit;
use crate::progress_bar::bar;

const BOLD: &str = "1";
const DIM: &str = "2";
const RED: &str = "31";
const GREEN: &str = "32";

pub(super) struct Output {
    pub(super) json: bool,
    catalog: Rc<Catalog>,
    pub(super) lang: Lang,
    colour: bool,
    /// Whether a streamed reply has left the cursor in the middle of a line.
    mid_line: bool,
    has_bar: bool,
    failed: bool,
    warned: bool,
    /// Whether the command has so far changed nothing and called no model, so that it could be run again.
    pub(super) can_retry: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Stream {
    Results,
    Remarks,
}

impl Output {
    pub(super) fn new(environment: &Environment, json: bool) -> Self {
        let colour = environment.variable("NO_COLOR").is_none() && environment.variable("TERM") != Some("dumb");
        Self {
            json,
            catalog: environment.catalog.clone(),
            lang: environment.lang,
            colour,
            mid_line: false,
            has_bar: false,
            failed: false,
            warned: false,
            can_retry: false,
        }
    }

    /// Whether a result could not be written. A closed pipe, as `head` leaves, does not count.
    pub(super) fn has_failed(&self) -> bool {
        self.failed
    }

    /// Writes `text` to standard output unchanged, and returns whether that worked.
    pub(super) fn raw(&mut self, text: &str) -> bool {
        let mut stdout = io::stdout().lock();
        let written = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
        if let Err(error) = &written
            && error.kind() != io::ErrorKind::BrokenPipe
            && !std::mem::replace(&mut self.failed, true)
        {
            let message = Error::io("stdout".as_ref(), error).message;
            let _ = writeln!(io::stderr(), "{}", self.catalog.say(&message, self.lang));
        }
        written.is_ok()
    }

    pub(super) fn value(&mut self, value: &Value) -> bool {
        self.end_line();
        self.raw(&format!("{value}\n"))
    }

    /// Prints a command's result: `value` with `--json`, and otherwise `view`.
    pub(super) fn result(&mut self, value: &Value, view: &View) {
        let _ = if self.json { self.value(value) } else { self.view(view) };
    }

    pub(super) fn view(&mut self, view: &View) -> bool {
        self.draw(Stream::Results, String::new(), view)
    }

    pub(super) fn prompt(&mut self, words: &str) {
        self.write(Stream::Remarks, &printable(words));
    }

    pub(super) fn fail(&mut self, error: &Error) -> Exit {
        let event = Event::error(error, &self.catalog, self.lang);
        if self.json {
            self.event(&event);
        }
        self.plain(&event);
        if error.kind == ErrorKind::Cancelled {
            Exit::Interrupted
        } else {
            Exit::Failed
        }
    }

    /// Prints a warning on standard error, even when the results are JSON.
    pub(super) fn warn(&mut self, error: &Error) {
        self.plain(&Event::error(error, &self.catalog, self.lang));
    }

    /// Prints only the first warning passed to it. A failure of background work would otherwise repeat every second.
    pub(super) fn warn_once(&mut self, error: &Error) {
        if !std::mem::replace(&mut self.warned, true) {
            self.warn(error);
        }
    }

    /// Prints `event` as JSON or as plain text, and returns whether it was written.
    pub(super) fn event(&mut self, event: &Event) -> bool {
        if self.json && !matches!(event, Event::Progress { .. }) {
            serde_json::to_value(event).is_ok_and(|value| self.value(&value))
        } else {
            self.plain(event)
        }
    }

    pub(super) fn plain(&mut self, event: &Event) -> bool {
        match event {
            Event::Text { view: Some(view), .. } => self.view(view),
            Event::Text { text, view: None } => {
                self.mid_line = !text.ends_with('\n');
                self.raw(&printable(&text.replace('\r', "")))
            }
            Event::Receipt { view, .. } => self.draw(Stream::Results, self.styled(Stream::Results, GREEN, "✓ "), view),
            // Someone at the keyboard must see a question even when the results are piped away.
            Event::Ask { view, .. } if io::stdin().is_terminal() && !io::stdout().is_terminal() => {
                self.draw(Stream::Remarks, String::new(), view)
            }
            Event::Ask { view, .. } => self.view(view),
            Event::ToolCall {
                label,
                by_model: true,
                by_sub_agent,
                ..
            } => self.remark(DIM, &format!("{}· {label}", if *by_sub_agent { "  " } else { "" })),
            Event::Error { message, hint, .. } => {
                self.remark(RED, message) && hint.iter().all(|hint| self.remark(DIM, hint))
            }
            Event::Progress { what, done, total } => self.progress(what, *done, *total),
            Event::Done { .. } => self.end_line(),
            Event::Route { .. } | Event::ToolCall { .. } | Event::ToolResult { .. } | Event::Usage { .. } => true,
        }
    }

    fn draw(&mut self, stream: Stream, mut text: String, view: &View) -> bool {
        for part in view.parts() {
            text += &match part {
                Part::Heading(words) => self.styled(stream, BOLD, words),
                Part::Note(words) => self.styled(stream, DIM, words),
                other => other.plain(),
            };
            text.push('\n');
        }
        self.end_line();
        self.write(stream, &text)
    }

    fn remark(&mut self, style: &str, words: &str) -> bool {
        self.end_line();
        self.write(
            Stream::Remarks,
            &(self.styled(Stream::Remarks, style, &printable(words)) + "\n"),
        )
    }

    /// Draws a progress bar, which the next output overwrites.
    fn progress(&mut self, what: &str, done: usize, total: usize) -> bool {
        if !io::stderr().is_terminal() {
            return true;
        }
        self.end_line();
        self.has_bar = done < total;
        !self.has_bar || self.write(Stream::Remarks, &bar(what, done, total))
    }

    fn end_line(&mut self) -> bool {
        if std::mem::take(&mut self.has_bar) {
            self.write(Stream::Remarks, "\r\x1b[K");
        }
        !std::mem::take(&mut self.mid_line) || self.raw("\n")
    }

    fn write(&mut self, stream: Stream, text: &str) -> bool {
        if stream == Stream::Results {
            self.raw(text)
        } else {
            io::stderr().write_all(text.as_bytes()).is_ok()
        }
    }

    fn styled(&self, stream: Stream, style: &str, text: &str) -> String {
        let is_terminal = if stream == Stream::Results {
            io::stdout().is_terminal()
        } else {
            io::stderr().is_terminal()
        };
        if self.colour && is_terminal {
            format!("\x1b[{style}m{text}\x1b[0m")
        } else {
            text.to_owned()
        }
    }
}
