//! The thread that holds the terminal, and gives it back however things end.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::{event, terminal};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGSTOP, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;

use super::app::App;
use super::{Update, draw};
use crate::cli::Exit;

/// The alternate screen, bracketed paste, and clicks and the wheel. Extended keyboard protocols stay off: with them
/// some input methods deliver their text twice.
const TAKE: &str = "\x1b[?1049h\x1b[?2004h\x1b[?1000h\x1b[?1006h";
const GIVE_BACK: &str = "\x1b[?1006l\x1b[?1000l\x1b[?2004l\x1b[0m\x1b[?1049l\x1b[?25h";
const SPINNER_FRAME: Duration = Duration::from_millis(120);
/// A flood of updates is drawn in batches of this many.
const UPDATES_A_FRAME: usize = 2000;

/// The terminal, for as long as it is ours.
struct Taken;

impl Taken {
    fn new() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let taken = Self;
        emit(TAKE).map(|()| taken)
    }
}

impl Drop for Taken {
    fn drop(&mut self) {
        let _ = emit(GIVE_BACK);
        let _ = terminal::disable_raw_mode();
    }
}

fn emit(sequence: &str) -> io::Result<()> {
    io::stdout().write_all(sequence.as_bytes()).and_then(|()| io::stdout().flush())
}

pub(super) fn run(mut app: App, sender: Sender<Update>, updates: &Receiver<Update>) -> io::Result<Exit> {
    listen(sender)?;
    // A parser's panic is caught and reported as an error; printing it as well would scramble the screen.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let ended = loop {
        match show(&mut app, updates) {
            Ok(None) => drop(signal_hook::low_level::raise(SIGSTOP)),
            Ok(Some(exit)) => break Ok(exit),
            Err(error) => break Err(error),
        }
    };
    std::panic::set_hook(report);
    ended
}

/// Shows `app` until the owner leaves, or suspends it, which gives `None`.
fn show(app: &mut App, updates: &Receiver<Update>) -> io::Result<Option<Exit>> {
    let _taken = Taken::new()?;
    // Its `Drop` would report a terminal that has hung up, to that terminal, and panic. `Taken` does its work.
    let mut screen =
        std::mem::ManuallyDrop::new(ratatui::Terminal::new(CrosstermBackend::new(io::BufWriter::new(io::stdout())))?);
    loop {
        screen.draw(|frame| draw::frame(app, frame))?;
        let first = match updates.recv_timeout(if app.is_busy() { SPINNER_FRAME } else { Duration::MAX }) {
            Err(RecvTimeoutError::Disconnected) => return Ok(Some(Exit::Failed)),
            other => other.ok(),
        };
        for update in first.into_iter().chain(updates.try_iter().take(UPDATES_A_FRAME)) {
            match app.update(update) {
                Some(Update::Quit(exit)) => return Ok(Some(exit)),
                Some(Update::Suspend) => return Ok(None),
                Some(Update::Ring) => emit("\x07")?,
                _ => {}
            }
        }
    }
}

/// Turns keys and signals into updates.
fn listen(sender: Sender<Update>) -> io::Result<()> {
    let (mut signals, keys) = (Signals::new([SIGINT, SIGHUP, SIGQUIT, SIGTERM, SIGTSTP])?, sender.clone());
    std::thread::spawn(move || {
        let update = |signal| if signal == SIGTSTP { Update::Suspend } else { Update::Quit(Exit::Interrupted) };
        signals.forever().try_for_each(|signal| sender.send(update(signal)).ok())
    });
    std::thread::spawn(move || {
        while event::read().is_ok_and(|event| keys.send(Update::Terminal(event)).is_ok()) {}
        let _ = keys.send(Update::Quit(Exit::Interrupted));
    });
    Ok(())
}
