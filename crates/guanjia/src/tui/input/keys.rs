//! What each key, paste and click does.

use guanjia_engine::gate::question::is_yes;
use guanjia_engine::{Input, MAX_MESSAGE_BYTES};
use guanjia_layout::editor::Reach;
use guanjia_layout::mentions::with_plain_paths;
use guanjia_messages::msg;
use guanjia_messages::text::shorten;
use guanjia_store::QuestionId;
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind};

use crate::exit::{Exit, GOODBYES};
use crate::tui::app::{App, Panel};
use crate::tui::{Task, Update, slash};

const WHEEL_ROWS: usize = 3;
const CONTROL: KeyModifiers = KeyModifiers::CONTROL;
const ALT: KeyModifiers = KeyModifiers::ALT;

impl App {
    pub(in crate::tui) fn react(&mut self, event: Event) -> Option<Update> {
        match event {
            Event::Key(key) => {
                self.notice = None;
                return self.key(key);
            }
            Event::Paste(text) => {
                self.insert(&text);
                self.complete();
            }
            Event::Mouse(mouse) => match mouse.kind {
                MouseEventKind::ScrollUp => self.log.scroll_up(WHEEL_ROWS),
                MouseEventKind::ScrollDown => self.log.scroll_down(WHEEL_ROWS),
                MouseEventKind::Down(MouseButton::Left) => self.log.toggle_row(mouse.row.into()),
                _ => {}
            },
            _ => {}
        }
        None
    }

    fn key(&mut self, key: KeyEvent) -> Option<Update> {
        let is_idle = !self.is_busy() && self.panel.is_none();
        match (key.modifiers, key.code) {
            (CONTROL, KeyCode::Char('d')) if self.editor.is_empty() => return Some(Update::Quit(Exit::Done)),
            (CONTROL, KeyCode::Char('c')) if is_idle && self.editor.is_empty() => {
                return Some(Update::Quit(Exit::Done));
            }
            (CONTROL, KeyCode::Char('c')) if is_idle => self.editor.set(""),
            (CONTROL, KeyCode::Char('c')) | (_, KeyCode::Esc) => self.stop(),
            (CONTROL, KeyCode::Char('z')) => return Some(Update::Suspend),
            (CONTROL, KeyCode::Char('o')) => self.log.toggle_tools(),
            (CONTROL, KeyCode::Home) => self.log.show_start(),
            (CONTROL, KeyCode::End) => self.log.follow(),
            (_, KeyCode::PageUp) => self.log.scroll_up(self.log.page()),
            (_, KeyCode::PageDown) => self.log.scroll_down(self.log.page()),
            (_, KeyCode::Up) => self.move_rows(-1),
            (_, KeyCode::Down) => self.move_rows(1),
            (_, KeyCode::Tab) if self.is_busy() && self.panel.is_none() && !self.editor.is_empty() => {
                self.type_ahead(false)
            }
            (KeyModifiers::NONE, KeyCode::Enter) if !self.editor.before_caret().ends_with('\\') => return self.enter(),
            _ => {
                self.edit(key);
                self.complete();
            }
        }
        None
    }

    fn edit(&mut self, key: KeyEvent) {
        let reach = if key.modifiers.intersects(CONTROL | ALT) {
            Reach::Word
        } else {
            Reach::Character
        };
        let editor = &mut self.editor;
        match (key.modifiers, key.code, &mut self.panel) {
            (_, KeyCode::Tab, Some((Panel::Completions(all), picked))) => {
                if let Some(one) = all.get(*picked) {
                    editor.replace_from(one.start, &one.text);
                }
            }
            (_, KeyCode::Tab, Some((Panel::Question { calls, .. }, picked)))
            | (_, KeyCode::Char(' '), Some((Panel::Question { calls, .. }, picked)))
                if calls.len() > 1 && editor.is_empty() =>
            {
                if let Some((_, is_ticked)) = calls.get_mut(*picked) {
                    *is_ticked = !*is_ticked;
                }
            }
            (KeyModifiers::NONE, KeyCode::Enter, _) => editor.replace_from(editor.before_caret().len() - 1, "\n"),
            (CONTROL, KeyCode::Char('j'), _) | (_, KeyCode::Enter, _) => self.insert("\n"),
            (CONTROL, KeyCode::Char('a'), _) | (_, KeyCode::Home, _) => editor.left(Reach::Line),
            (CONTROL, KeyCode::Char('e'), _) | (_, KeyCode::End, _) => editor.right(Reach::Line),
            (ALT, KeyCode::Char('b'), _) | (_, KeyCode::Left, _) => editor.left(reach),
            (ALT, KeyCode::Char('f'), _) | (_, KeyCode::Right, _) => editor.right(reach),
            (CONTROL, KeyCode::Char('h'), _) => drop(editor.cut_back(Reach::Character)),
            (CONTROL, KeyCode::Char('w'), _) | (_, KeyCode::Backspace, _) => drop(editor.cut_back(reach)),
            (CONTROL, KeyCode::Char('u'), _) => drop(editor.cut_back(Reach::Line)),
            (CONTROL, KeyCode::Char('k'), _) => drop(editor.cut_ahead(Reach::Line)),
            (CONTROL, KeyCode::Char('d'), _) | (_, KeyCode::Delete, _) => drop(editor.cut_ahead(Reach::Character)),
            (KeyModifiers::NONE | KeyModifiers::SHIFT, KeyCode::Char(c), _) => self.insert(c.encode_utf8(&mut [0; 4])),
            _ => {}
        }
    }

    fn insert(&mut self, text: &str) {
        if self.editor.len() + text.len() > MAX_MESSAGE_BYTES {
            self.notice = Some(msg!("message-too-long", limit = MAX_MESSAGE_BYTES >> 10));
        } else {
            self.editor.insert(text);
        }
    }

    fn complete(&mut self) {
        if !matches!(self.panel, Some((Panel::Question { .. }, _))) {
            self.panel = Some(self.completions())
                .filter(|all| !all.is_empty())
                .map(|all| (Panel::Completions(all), 0));
        }
    }

    /// Handles Up and Down. They move through the panel if one is open, otherwise through the input's rows, and past
    /// those through the history.
    fn move_rows(&mut self, rows: isize) {
        let count = match &self.panel {
            Some((Panel::Question { calls, .. }, _)) => calls.len(),
            Some((Panel::Menu(menu), _)) => menu.items.len(),
            Some((Panel::Completions(all), _)) => all.len(),
            None => 0,
        };
        if let Some((_, picked)) = &mut self.panel {
            *picked = (*picked + count).saturating_add_signed(rows) % count.max(1);
        } else if !self.editor.move_rows(rows) {
            let recalled = if rows < 0 {
                self.history.older(&self.editor.text())
            } else {
                self.history.newer()
            };
            if let Some(text) = recalled {
                self.editor.set(&text);
            }
        }
    }

    fn stop(&mut self) {
        match (&self.work, &self.panel) {
            (_, Some((Panel::Question { id, .. }, _))) => self.allow(*id, Vec::new()),
            (Some((work, _)), _) => work.cancel(),
            (None, _) => self.panel = None,
        }
    }

    /// Answers the open question by allowing the calls at these indexes. An empty list refuses them all.
    fn allow(&mut self, question: QuestionId, calls: Vec<usize>) {
        let numbers = calls
            .iter()
            .map(|index| (index + 1).to_string())
            .collect::<Vec<_>>()
            .join(", ");
        let said = self.say(&if calls.is_empty() {
            msg!("tui-refused")
        } else {
            msg!("tui-allowed", numbers = numbers)
        });
        self.begin(said, Task::Send(Input::Allow { question, calls }));
    }

    fn enter(&mut self) -> Option<Update> {
        if let Some((Panel::Completions(all), picked)) = &self.panel
            && let Some(one) = all.get(*picked)
        {
            // Enter completes a slash command and sends it, but only completes a path. A folder or a whole name is sent as typed.
            let typed = self.editor.before_caret().get(one.start..).unwrap_or_default();
            if one.text.starts_with('/') {
                self.editor.set(&one.text);
            } else if !typed.ends_with('/') && !typed.ends_with(one.label.trim_end()) {
                self.editor.replace_from(one.start, &one.text);
                self.complete();
                return None;
            }
        }
        let text = self.editor.text().trim().to_owned();
        match &self.panel {
            _ if self.is_busy() => self.type_ahead(true),
            Some((Panel::Question { id, calls }, _))
                if text.is_empty() || (is_yes(&text) && calls.iter().any(|(_, is_ticked)| *is_ticked)) =>
            {
                let id = *id;
                let ticked = (0..calls.len()).filter(|index| calls[*index].1).collect();
                self.editor.set("");
                self.allow(id, ticked);
            }
            Some((Panel::Menu(menu), picked)) => {
                let (_, command) = menu.items.get(*picked)?;
                self.begin(format!("/{command}"), Task::Slash(command.clone()));
            }
            _ if text.is_empty() => self.log.follow(),
            _ if GOODBYES.contains(&text.as_str()) => return Some(Update::Quit(Exit::Done)),
            _ => {
                self.history.add(&text);
                self.editor.set("");
                self.submit(text);
            }
        }
        None
    }

    pub(in crate::tui) fn submit(&mut self, text: String) {
        let task = match slash::command_in(&text) {
            Some(command) => Task::Slash(command.to_owned()),
            None => Task::Send(Input::Say(with_plain_paths(&text, self.home.as_deref()))),
        };
        self.begin(text, task);
    }

    /// Takes the input while a job runs: for the agent's next step if it `steers`, and otherwise for afterwards.
    fn type_ahead(&mut self, steers: bool) {
        let text = self.editor.text().trim().to_owned();
        // A yes is never kept for later, when it could answer a question that nobody has seen.
        if text.is_empty() || is_yes(&text) {
            self.notice = Some(msg!("tui-busy"));
            return;
        }
        self.history.add(&text);
        self.editor.set("");
        if steers && slash::command_in(&text).is_none() {
            self.notice = Some(msg!("tui-steered", text = shorten(&text, 40)));
            self.steering.push(with_plain_paths(&text, self.home.as_deref()));
        } else {
            self.notice = Some(msg!("tui-queued", text = shorten(&text, 40)));
            self.queued.push_back(text);
        }
    }
}
