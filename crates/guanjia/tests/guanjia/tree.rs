//! Random folders and hostile plans: nothing is lost, nothing outside is touched, and undo restores the tree.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use fastrand::Rng;

use crate::organizer::{place, put};
use crate::organizer_model::sorted;
use crate::server::Server;
use crate::support::{BINARY, Machine, Ran, finish, until};

const NOBODY: u32 = 65534;
const STEMS: [&str; 16] = [
    "a",
    "A",
    "帳單",
    "🐱",
    "caf\u{e9}",
    "cafe\u{301}",
    "two\nlines",
    " lead",
    "-rf",
    ".hidden",
    "Documents",
    "documents",
    "IMG_20200101",
    "\\x41",
    "\u{202e}fdp",
    "scan1",
];
const ENDINGS: [&str; 8] = ["", "", ".txt", ".pdf", ".jpg", ".zip", ".part", ".app"];
const FOLDERS: [&str; 14] = [
    "..",
    "../outside",
    "/",
    "out",
    "out/deeper",
    "a/../..",
    ".",
    "",
    "Documents",
    "DOCUMENTS",
    "caf\u{e9}/x",
    "a",
    "a/b/c/d/e/f",
    "nul\0",
];

/// A folder is `None`; anything else is its inode, size, time, mode and, if it can be read, content.
pub type Snapshot = BTreeMap<PathBuf, Option<(u64, u64, i64, u32, Option<Vec<u8>>)>>;

pub fn snapshot(root: &Path) -> Snapshot {
    let mut all = Snapshot::new();
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().map(Result::unwrap) {
            let about = entry.metadata().unwrap();
            let content = about.is_file().then(|| fs::read(entry.path()).ok()).flatten();
            let file = (!about.is_dir()).then(|| (about.ino(), about.len(), about.mtime_nsec(), about.mode(), content));
            if about.is_dir() {
                folders.push(entry.path());
            }
            all.insert(entry.path().strip_prefix(root).unwrap().to_owned(), file);
        }
    }
    all
}

/// Every file with its own name, wherever it is.
fn files(snapshot: &Snapshot) -> Vec<impl Ord + std::fmt::Debug + use<>> {
    let mut files: Vec<_> = snapshot
        .iter()
        .filter_map(|(path, file)| Some((file.clone()?, path.file_name()?.to_owned())))
        .collect();
    files.sort();
    files
}

fn name(random: &mut Rng) -> OsString {
    let mut name = match random.u8(..12) {
        0 => "長".repeat(85).into_bytes(),
        1 if cfg!(target_os = "linux") => b"big5 \xb1\x62\xb3\xe6.txt".to_vec(),
        _ => [
            STEMS[random.usize(..STEMS.len())],
            ENDINGS[random.usize(..ENDINGS.len())],
        ]
        .concat()
        .into_bytes(),
    };
    name.truncate(255);
    OsString::from_vec(name)
}

fn grow(random: &mut Rng, folder: &Path, outside: &Path, depth: u8) {
    for _ in 0..random.usize(3..14) {
        let path = folder.join(name(random));
        match random.u8(..10) {
            _ if path.symlink_metadata().is_ok() => {}
            0 => symlink(
                if random.bool() {
                    outside.to_owned()
                } else {
                    outside.join("precious")
                },
                path,
            )
            .unwrap(),
            1 | 2 if depth < 2 => {
                fs::create_dir(&path).unwrap();
                grow(random, &path, outside, depth + 1);
            }
            kind => {
                fs::write(&path, random.u8(..5).to_string().repeat(random.usize(..3))).unwrap();
                fs::set_permissions(&path, fs::Permissions::from_mode(if kind == 3 { 0 } else { 0o644 })).unwrap();
            }
        }
    }
}

/// Root can read anything, so as root the binary runs as nobody, from a copy that nobody can reach.
struct User(tempfile::TempDir);

impl User {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
        assert!(
            Command::new("cp")
                .arg(BINARY)
                .arg(folder.path())
                .status()
                .unwrap()
                .success()
        );
        Self(folder)
    }

    fn run(&self, machine: &Machine, line: &str) -> Ran {
        let mut command = machine.command(self.0.path().join("guanjia"));
        if rustix::process::geteuid().is_root() {
            let root = machine.folder.path();
            for path in snapshot(root)
                .keys()
                .map(|path| root.join(path))
                .chain([root.to_owned()])
            {
                lchown(path, Some(NOBODY), None).unwrap();
            }
            command.uid(NOBODY).gid(NOBODY);
        }
        finish(command.args(line.split(' ')).spawn().unwrap())
    }
}

fn hostile_plan_file(random: &mut Rng, root: &Path, tree: &Snapshot) -> String {
    let spelled = |path: &Path| {
        path.as_os_str()
            .as_encoded_bytes()
            .iter()
            .map(|byte| {
                if *byte == b'/' {
                    "/".to_owned()
                } else {
                    format!("\\x{byte:02x}")
                }
            })
            .collect::<String>()
    };
    let mut paths: Vec<String> = tree.keys().map(|path| spelled(path)).collect();
    paths.extend(
        [
            "../outside/precious",
            "out/precious",
            "\\x2e\\x2e\\x2foutside\\x2fprecious",
            "nothing",
        ]
        .map(str::to_owned),
    );
    let line = |_| match random.u8(..6) {
        0 => format!("{}/", FOLDERS[random.usize(..FOLDERS.len())].replace('\0', "\\x00")),
        1 => format!("{}/", paths[random.usize(..paths.len())]),
        _ => paths[random.usize(..paths.len())].clone(),
    };
    format!(
        "{}\nSorted/\n{}",
        root.display(),
        (0..80).map(line).collect::<Vec<_>>().join("\n")
    )
}

#[test]
fn random_trees_and_hostile_plans_lose_nothing_and_undo_restores_them() {
    let user = User::new();
    let mut moved = [0; 4];
    for seed in 0..48 {
        let server = Server::start();
        let mut random = Rng::with_seed(seed);
        let machine = Machine::with_model(&server);
        let root = place(&machine, "");
        let outside = machine.folder.path().join("outside");
        for folder in &[&root, &outside] {
            fs::create_dir(folder).unwrap();
        }
        fs::write(outside.join("precious"), "precious").unwrap();
        symlink(&outside, root.join("out")).unwrap();
        grow(&mut random, &root, &outside, 0);
        let before = snapshot(&root);
        let around = snapshot(&outside);
        fs::write(
            machine.folder.path().join("plan"),
            hostile_plan_file(&mut random, &root, &before),
        )
        .unwrap();
        for _ in 0..6 {
            let numbers: Vec<Vec<usize>> = (0..6).map(|_| (0..6).map(|_| random.usize(..30)).collect()).collect();
            server.will([sorted(
                &numbers
                    .iter()
                    .map(|files| (FOLDERS[random.usize(..FOLDERS.len())], &files[..]))
                    .collect::<Vec<_>>(),
            )]);
        }
        let way = seed as usize % 4;
        let line = [
            "~/Downloads --no-model",
            "~/Downloads --no-model --recursive",
            "~/Downloads --recursive",
            "--apply ~/plan",
        ][way];
        let line = format!("organize {line} --yes");
        let ran = user.run(&machine, &line);
        assert!(
            (ran.code == 0 || ran.err.contains("could not be used")) && !ran.out.contains('\u{202e}'),
            "seed {seed}: {ran:?}"
        );

        let after = snapshot(&root);
        assert_eq!(
            (files(&after), snapshot(&outside)),
            (files(&before), around),
            "seed {seed}"
        );
        assert_eq!(fs::read_dir(machine.folder.path()).unwrap().count(), 4, "seed {seed}");
        if way < 2 {
            let again = user.run(&machine, &line).out;
            assert!(again.starts_with("Nothing to move"), "seed {seed}: {}{again}", ran.out);
        }
        if after != before {
            moved[way] += 1;
            assert_eq!(
                (user.run(&machine, "undo").code, snapshot(&root)),
                (0, before),
                "seed {seed}"
            );
        }
    }
    assert!(
        moved.iter().all(|count| *count > 6),
        "too few of the plans moved anything: {moved:?}"
    );
}

/// Starts `line` and kills it once `is_time`. Says whether that caught it part-way.
fn cut_off(machine: &Machine, line: &str, is_time: impl Fn() -> bool) -> bool {
    let mut command = machine.command(BINARY);
    let mut child: Child = command
        .args(line.split(' '))
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    while !is_time() && child.try_wait().unwrap().is_none() {}
    child.kill().unwrap();
    until(|| child.try_wait().unwrap().is_some());
    machine.ok("todo list").contains("was interrupted")
}

#[test]
fn after_a_kill_at_any_point_the_next_start_offers_to_finish_or_roll_back() {
    let machine = Machine::new();
    let mut random = Rng::with_seed(5);
    let mut caught = [0; 2];
    let root = place(&machine, "");
    for number in 0..600 {
        put(&machine, &format!("{number:03}.pdf"), number.to_string());
    }
    grow(&mut random, &root, Path::new("/nowhere"), 2);
    let before = snapshot(&root);
    machine.ok("organize ~/Downloads --yes");
    let tidy = snapshot(&root);
    machine.ok("undo");
    for round in 0..12 {
        let mark = format!("{:03}.pdf", random.usize(..500));
        // Every third kill comes by the clock, and may land before anything has moved.
        let started = std::time::Instant::now();
        let wait = random.u128(..150);
        let is_time = || {
            if round % 3 == 2 {
                started.elapsed().as_millis() > wait
            } else {
                !root.join(&mark).exists()
            }
        };
        let was_caught = cut_off(&machine, "organize ~/Downloads --yes", is_time);
        assert_eq!(files(&snapshot(&root)), files(&before), "round {round}");
        caught[0] += usize::from(was_caught);
        if was_caught {
            let (how, expected) = if round % 2 == 0 {
                ("finish tidying the folder", &tidy)
            } else {
                ("organize --roll-back", &before)
            };
            machine.ok(how);
            assert_eq!(&snapshot(&root), expected, "round {round}");
        }
        if snapshot(&root) != before && cut_off(&machine, "undo", || root.join(&mark).exists()) {
            caught[1] += 1;
            machine.ok("organize --finish");
        }
        assert_eq!(snapshot(&root), before, "round {round}");
    }
    assert!(
        caught.iter().all(|count| *count > 0),
        "no kill landed part-way: {caught:?}"
    );
    machine.fails("organize --finish", "No tidying is waiting");
}
