use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use guanjia_engine::{Config, Dependencies};
use guanjia_store::{Clock, Home};
use guanjia_when::Lang;
use serde_json::Value;
use tempfile::TempDir;

use crate::server::Server;

pub const BINARY: &str = env!("CARGO_BIN_EXE_guanjia");
/// Nothing listens on this port, so a connection is refused at once.
pub const DEAD: &str = "http://127.0.0.1:1";

pub const PICTURE: &[u8] = include_bytes!("dot.png");

/// A new user's machine. It is Wednesday 2026-12-23, 10:00 in Taipei.
pub struct Machine {
    pub folder: TempDir,
    pub variables: BTreeMap<&'static str, String>,
    pub is_capped: bool,
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Machine {
    pub fn new() -> Self {
        let mut machine = Self {
            folder: tempfile::tempdir().unwrap(),
            variables: BTreeMap::new(),
            is_capped: false,
        };
        let root = machine.folder.path().display().to_string();
        machine
            .set("HOME", &root)
            .set("GUANJIA_HOME", &format!("{root}/home"))
            .set("PATH", &format!("{root}/bin"));
        // Whatever a test forgets to point at a fake still cannot leave the machine.
        machine
            .set("HTTPS_PROXY", DEAD)
            .set("HTTP_PROXY", DEAD)
            .set("OLLAMA_HOST", DEAD);
        machine.set("TZ", "Asia/Taipei").at("12-23T10:00");
        machine
    }

    /// A machine whose model is `server`, with no classifier in front of it.
    pub fn with_model(server: &Server) -> Self {
        let mut machine = Self::new();
        machine
            .set("GUANJIA_MODEL", "openai:fake")
            .set("GUANJIA_BASE_URL", &format!("{}/v1", server.url));
        machine.ok("config set classifier.enabled false");
        machine
    }

    pub fn set(&mut self, name: &'static str, value: &str) -> &mut Self {
        self.variables.insert(name, value.to_owned());
        self
    }

    /// Sets the clock to `MM-DDTHH:MM` in 2026.
    pub fn at(&mut self, time: &str) -> &mut Self {
        self.set("GUANJIA_NOW", &format!("2026-{time}:00+08:00"))
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join("home").join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.file(name).parent().unwrap()).unwrap();
        std::fs::write(self.file(name), content).unwrap();
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(&self.variables)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// If the machine `is_capped`, it is allowed 512 MiB of data and a minute of processor time.
    fn program(&self) -> Command {
        if !self.is_capped {
            return self.command(BINARY);
        }
        let mut command = self.command("/bin/sh");
        command.args(["-c", "ulimit -S -d 524288; ulimit -S -t 60; exec \"$0\" \"$@\"", BINARY]);
        command
    }

    pub fn spawn(&self, words: &[&str]) -> Child {
        self.program().args(words).spawn().unwrap()
    }

    pub fn run_with(&self, words: &[&str], input: impl AsRef<[u8]>) -> Ran {
        let mut child = self.spawn(words);
        let mut stdin = child.stdin.take().unwrap();
        let input = input.as_ref().to_vec();
        std::thread::spawn(move || stdin.write_all(&input));
        finish(child)
    }

    /// Runs a command line that is split at its spaces, as a shell would.
    pub fn run(&self, line: &str) -> Ran {
        self.run_with(&line.split(' ').collect::<Vec<_>>(), "")
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.code, 0, "{line}: {ran:?}");
        ran.out
    }

    #[track_caller]
    pub fn says(&self, line: &str, expected: &str) {
        let out = self.ok(line);
        assert!(out.contains(expected), "{line}: no {expected:?} in\n{out}");
    }

    #[track_caller]
    pub fn fails(&self, line: &str, expected: &str) {
        self.run(line).failed(1, expected);
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("--json {line}"))).unwrap()
    }

    /// One field of every item that a listing prints, joined by spaces.
    #[track_caller]
    pub fn column(&self, line: &str, field: &str) -> String {
        let cell = |item: &Value| {
            item[field]
                .as_str()
                .map_or_else(|| item[field].to_string(), str::to_owned)
        };
        self.json(line)
            .as_array()
            .unwrap()
            .iter()
            .map(cell)
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Starts the service, and waits until it holds the lock and has its database.
    pub fn serve(&self) -> Service {
        let service = Service(self.program().arg("serve").stderr(Stdio::null()).spawn().unwrap());
        let data = PathBuf::from(&self.variables["GUANJIA_HOME"]);
        let is_holder = || {
            std::fs::read_to_string(data.join("serve.lock")).is_ok_and(|pid| pid.trim() == service.0.id().to_string())
        };
        until(|| is_holder() && data.join("serve.json").exists());
        service
    }

    /// Puts a program on the PATH that only records its arguments.
    pub fn stub(&mut self, name: &str) -> &mut Self {
        self.script(name, "printf '%s\\n' \"$*\" >>\"$0.log\"")
    }

    /// Puts a shell script on the PATH.
    pub fn script(&mut self, name: &str, lines: &str) -> &mut Self {
        let path = self.folder.path().join("bin").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        // Written by another process, as a file that this one holds open while it forks cannot be run.
        let mut writer = Command::new("/bin/sh");
        assert!(
            writer
                .args(["-c", "printf '#!/bin/sh\\n%s\\n' \"$1\" >\"$0\""])
                .arg(&path)
                .arg(lines)
                .status()
                .unwrap()
                .success()
        );
        std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
        self
    }

    /// Puts some of the system's own programs on the PATH, with those that its scripts need, and returns that folder.
    pub fn borrow(&self, names: &[&str]) -> PathBuf {
        let bin = self.folder.path().join("bin");
        std::fs::create_dir_all(&bin).unwrap();
        for name in names.iter().chain(&[
            "awk", "cut", "egrep", "find", "findmnt", "grep", "head", "sed", "tr", "uname",
        ]) {
            assert!(
                std::path::Path::new("/usr/bin").join(name).exists(),
                "install {name}, as .ci/run does"
            );
            std::os::unix::fs::symlink(format!("/usr/bin/{name}"), bin.join(name)).unwrap();
        }
        bin
    }

    pub fn stubbed(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(format!("bin/{name}.log"))).unwrap_or_default()
    }

    /// What an assistant in this process needs, to work on this machine.
    pub fn dependencies(&self, zone: &str) -> guanjia_messages::Result<Dependencies> {
        let home = Home::at(self.file(""));
        let registry = crate::registry::registry();
        let variables = self
            .variables
            .iter()
            .map(|(name, value)| ((*name).to_owned(), value.clone()))
            .collect();
        Ok(Dependencies {
            clock: Clock::new(
                jiff::tz::TimeZone::get(zone).unwrap(),
                self.variables["GUANJIA_NOW"].parse().ok(),
            ),
            config: Config::load(&home, &registry.settings(), &variables)?,
            catalog: registry.catalog(None).into(),
            locale: Lang::ZhTw,
            executable: BINARY.into(),
            home,
            registry,
        })
    }

    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.file("guanjia.db")).unwrap()
    }

    /// Every byte of the database, deleted rows included.
    pub fn stored(&self) -> String {
        let files = ["guanjia.db", "guanjia.db-wal"].map(|name| std::fs::read(self.file(name)).unwrap_or_default());
        String::from_utf8_lossy(&files.concat()).into_owned()
    }

    /// The files anywhere on the machine that have `words` in them.
    pub fn files_holding(&self, words: &str) -> Vec<String> {
        let holds = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains(words);
        let files = contents(self.folder.path()).into_iter();
        files
            .filter(|(_, bytes)| holds(bytes))
            .map(|(path, _)| path.display().to_string())
            .collect()
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.file(name)).unwrap()
    }

    pub fn count(&self, sql: &str) -> i64 {
        self.database().query_row(sql, [], |row| row.get(0)).unwrap()
    }

    pub fn chat(&self, lines: &[&str]) -> Ran {
        self.run_with(&["chat"], lines.join("\n") + "\n")
    }
}

/// A running service, which is killed when dropped.
pub struct Service(pub Child);

impl Drop for Service {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub fn finish(child: Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!err.contains("panicked"), "{err}");
    Ran {
        code: output.status.code().unwrap_or(-1),
        out,
        err,
    }
}

impl Ran {
    #[track_caller]
    pub fn failed(&self, code: i32, expected: &str) {
        assert!(
            self.code == code && self.err.contains(expected),
            "wanted exit {code} and {expected:?}: {self:?}"
        );
    }

    pub fn events(&self, kind: &str) -> Vec<Value> {
        self.out
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap())
            .filter(|event| event["type"] == kind)
            .collect()
    }
}

/// Every file under `root`, by its path from there.
pub fn contents(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = walkdir::WalkDir::new(root)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    files
        .filter_map(|file| {
            Some((
                file.path().strip_prefix(root).unwrap().into(),
                std::fs::read(file.path()).ok()?,
            ))
        })
        .collect()
}

pub fn repository(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// Presses Ctrl-C for `child`.
pub fn interrupt(child: &Child) {
    signal(child.id(), "INT");
}

pub fn signal(process: u32, name: &str) {
    assert!(
        Command::new("/bin/sh")
            .args(["-c", "kill -$0 $1", name, &process.to_string()])
            .status()
            .unwrap()
            .success()
    );
}

/// Where `.ci/run` has put something real.
pub fn provided(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("set {name}, as .ci/run does"))
}

/// How many rounds a long test makes: `usual`, unless the variable `name` asks for a longer run.
pub fn rounds(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |count| count.parse().unwrap())
}

/// Waits for `is_so`. The limit only ends a test that would otherwise hang.
#[track_caller]
pub fn until(mut is_so: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !is_so() {
        assert!(started.elapsed().as_secs() < 120, "it never came to pass");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}
