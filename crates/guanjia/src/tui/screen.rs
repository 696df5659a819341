//! The screen thread. It owns the terminal, draws frames and reads keys, and restores the terminal however it ends.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use guanjia_platform::signals::{self, Signal};
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::{event, terminal};

use super::app::App;
use super::{Update, draw};
use crate::exit::Exit;

/// Turns on the alternate screen, bracketed paste, and mouse clicks and the wheel. Extended keyboard protocols stay
/// off, because with them some input methods deliver their text twice.
const TAKE: &str = "\x1b[?1049h\x1b[?2004h\x1b[?1000h\x1b[?1006h";
const GIVE_BACK: &str = "\x1b[?1006l\x1b[?1000l\x1b[?2004l\x1b[0m\x1b[?1049l\x1b[?25h";
const SPINNER_FRAME: Duration = Duration::from_millis(120);
/// The longest that the key reader holds the keyboard lock at a time.
const KEY_WAIT: Duration = Duration::from_millis(250);
/// A flood of updates is drawn in batches of this many.
const UPDATES_A_FRAME: usize = 2000;

/// A guard that keeps the terminal in raw mode on the alternate screen, and restores it when dropped.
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
    io::stdout()
        .write_all(sequence.as_bytes())
        .and_then(|()| io::stdout().flush())
}

pub(super) fn run(mut app: App, sender: Sender<Update>, updates: &Receiver<Update>) -> io::Result<Exit> {
    let is_lent = Arc::new(AtomicBool::new(false));
    let keyboard = listen(sender, is_lent.clone())?;
    // A parser's panic is caught and reported as an error; printing it as well would scramble the screen.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let ended = loop {
        match show(&mut app, updates) {
            Ok(Update::Quit(exit)) => break Ok(exit),
            Ok(Update::Lend(borrower)) => {
                is_lent.store(true, Ordering::SeqCst);
                let _held = keyboard.lock();
                borrower();
                is_lent.store(false, Ordering::SeqCst);
            }
            Ok(_) => _ = signals::suspend(),
            Err(error) => break Err(error),
        }
    };
    std::panic::set_hook(report);
    ended
}

/// Draws `app` until an update requires the terminal to be released, and returns that update.
fn show(app: &mut App, updates: &Receiver<Update>) -> io::Result<Update> {
    let _taken = Taken::new()?;
    // If the terminal has hung up, ratatui's `Drop` prints an error to it and panics. `Taken` restores the terminal
    // instead.
    let mut screen = std::mem::ManuallyDrop::new(ratatui::Terminal::new(CrosstermBackend::new(io::BufWriter::new(
        io::stdout(),
    )))?);
    loop {
        screen.draw(|frame| draw::frame(app, frame))?;
        let first = match updates.recv_timeout(if app.is_busy() { SPINNER_FRAME } else { Duration::MAX }) {
            Err(RecvTimeoutError::Disconnected) => return Ok(Update::Quit(Exit::Failed)),
            other => other.ok(),
        };
        for update in first.into_iter().chain(updates.try_iter().take(UPDATES_A_FRAME)) {
            match app.update(update) {
                Some(Update::Ring) => emit("\x07")?,
                Some(update) => return Ok(update),
                None => {}
            }
        }
    }
}

/// Turns keys and signals into updates. No key is read while the terminal `is_lent` and the returned lock is held.
fn listen(sender: Sender<Update>, is_lent: Arc<AtomicBool>) -> io::Result<Arc<Mutex<()>>> {
    let keys = sender.clone();
    let keyboard = Arc::new(Mutex::new(()));
    let is_in_editor = is_lent.clone();
    signals::listen(
        &[Signal::Interrupt, Signal::Terminate, Signal::Quit, Signal::Suspend],
        move |signal| {
            let update = match signal {
                // While an external editor is open, Ctrl-C is meant for the editor.
                Signal::Interrupt if is_in_editor.load(Ordering::SeqCst) => return,
                Signal::Suspend => Update::Suspend,
                _ => Update::Quit(Exit::Interrupted),
            };
            let _ = sender.send(update);
        },
    )?;
    let ours = keyboard.clone();
    std::thread::spawn(move || {
        let pass_on = || -> Option<()> {
            while is_lent.load(Ordering::SeqCst) {
                std::thread::sleep(KEY_WAIT / 10);
            }
            let _held = ours.lock();
            if event::poll(KEY_WAIT).ok()? {
                keys.send(Update::Terminal(event::read().ok()?)).ok()
            } else {
                Some(())
            }
        };
        while pass_on().is_some() {}
        let _ = keys.send(Update::Quit(Exit::Interrupted));
    });
    Ok(keyboard)
}
