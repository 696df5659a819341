//! The real binary in a pseudo-terminal, with an emulator reading its screen.

use std::io::{Read, Write};
use std::sync::{Arc, Mutex};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::{BINARY, Machine};

pub const ENTER: &str = "\r";
pub const ESC: &str = "\x1b";
pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
pub const LEFT: &str = "\x1b[D";
pub const BACKSPACE: &str = "\x7f";
pub const PAGE_UP: &str = "\x1b[5~";

pub struct Terminal {
    pub child: Box<dyn Child + Send + Sync>,
    pty: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    seen: Arc<Mutex<(vt100::Parser, Vec<u8>)>>,
}

fn cells(count: u16) -> std::num::NonZeroU16 {
    count.try_into().unwrap()
}

fn size(rows: u16, cols: u16) -> PtySize {
    PtySize {
        rows,
        cols,
        ..PtySize::default()
    }
}

impl Terminal {
    /// 30 rows of 60 columns.
    pub fn start(machine: &Machine, words: &[&str]) -> Self {
        let pair = native_pty_system().openpty(size(30, 60)).unwrap();
        let mut command = CommandBuilder::new(BINARY);
        command.args(words);
        command.env_clear();
        command.cwd(machine.folder.path());
        for (name, value) in &machine.variables {
            command.env(name, value);
        }
        let child = pair.slave.spawn_command(command).unwrap();
        let seen = Arc::new(Mutex::new((vt100::Parser::new(cells(30), cells(60), 0), Vec::new())));
        let mut output = pair.master.try_clone_reader().unwrap();
        let shared = seen.clone();
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            while let Ok(count @ 1..) = output.read(&mut buffer) {
                let mut seen = shared.lock().unwrap();
                seen.0.process(&buffer[..count]);
                seen.1.extend(&buffer[..count]);
            }
        });
        Self {
            child,
            keys: pair.master.take_writer().unwrap(),
            pty: pair.master,
            seen,
        }
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Types `words` and Enter, once the interface has drawn them and is not at work.
    #[track_caller]
    pub fn say(&mut self, words: &str) -> &mut Self {
        self.press(words).shows(&format!("> {words}")).idle().press(ENTER)
    }

    #[track_caller]
    pub fn idle(&mut self) -> &mut Self {
        self.until(|screen| {
            screen.contents().contains("/help")
                && !screen
                    .contents()
                    .contains(['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'])
        })
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        self.until(|screen| screen.contents().contains(text))
    }

    /// The limit only ends a test that would otherwise hang.
    #[track_caller]
    pub fn until(&mut self, is_so: impl Fn(&vt100::Screen) -> bool) -> &mut Self {
        let started = std::time::Instant::now();
        while !is_so(self.seen.lock().unwrap().0.screen()) {
            assert!(
                started.elapsed().as_secs() < 60,
                "the screen stayed at:\n{}",
                self.contents()
            );
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        self
    }

    pub fn contents(&self) -> String {
        self.seen.lock().unwrap().0.screen().contents()
    }

    /// Every byte that the terminal was sent.
    pub fn raw(&self) -> String {
        String::from_utf8_lossy(&self.seen.lock().unwrap().1).into_owned()
    }

    pub fn resize(&mut self, rows: u16, columns: u16) -> &mut Self {
        self.seen
            .lock()
            .unwrap()
            .0
            .screen_mut()
            .set_size(cells(rows), cells(columns));
        self.pty.resize(size(rows, columns)).unwrap();
        self
    }

    /// Its settings, such as whether it echoes.
    pub fn modes(&self) -> String {
        format!("{:?}", self.pty.get_termios().unwrap().local_flags)
    }

    pub fn exit_code(&mut self) -> u32 {
        crate::support::until(|| self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.child.try_wait().unwrap().is_none() {
            let _ = self.child.kill();
        }
    }
}
