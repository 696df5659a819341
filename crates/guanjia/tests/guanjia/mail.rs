//! Mail: against real Dovecot, and what a model is shown of it.

use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::imap_server::ImapServer;
use crate::server::{Server, calls, text};
use crate::support::{Machine, signal, until};

const PASSWORD: &str = "sesame \"open\" 0123";
const BILL: &str = "From: Harbor Bank <bills@example.com>\r\nSubject: Your statement\r\nMessage-ID: <bill@example.com>\r\n\
    Date: Tue, 22 Dec 2026 09:00:00 +0800\r\nContent-Type: text/html\r\n\r\n\
    <p>Your bill is ready.<img src=\"http://127.0.0.1:9/pixel\"></p><p>Payment due date: January 11, 2027</p>";
/// 工作 in the encoding of IMAP's folder names.
const WORK: &str = ".&XeVPXA-";

struct Dovecot {
    process: Child,
    folder: tempfile::TempDir,
    port: u16,
    tls_port: u16,
}

fn succeeds(command: &mut Command) {
    let output = command.output().expect("install it, as .ci/run does");
    assert!(output.status.success(), "{output:?}");
}

impl Dovecot {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let [port, tls_port] = [(); 2]
            .map(|()| TcpListener::bind("127.0.0.1:0").unwrap())
            .map(|free| free.local_addr().unwrap().port());
        let root = folder.path().display();
        let settings = include_str!("dovecot.conf")
            .replace("ROOT", &root.to_string())
            .replace("TLS_PORT", &tls_port.to_string())
            .replace("PORT", &port.to_string());
        std::fs::write(folder.path().join("dovecot.conf"), settings).unwrap();
        std::fs::write(
            folder.path().join("users"),
            format!("mei@example.com:{{PLAIN}}{PASSWORD}"),
        )
        .unwrap();
        let certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem \
            -subj /CN=localhost -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE";
        succeeds(
            Command::new("openssl")
                .args(certificate.split_whitespace())
                .current_dir(&folder),
        );
        for name in ["", ".Drafts", WORK] {
            for part in ["new", "cur", "tmp"] {
                std::fs::create_dir_all(folder.path().join("mail").join(name).join(part)).unwrap();
            }
        }
        succeeds(Command::new("chown").args(["-R", "nobody"]).arg(folder.path()));
        succeeds(Command::new("chmod").arg("755").arg(folder.path()));
        let process = Command::new("/usr/sbin/dovecot")
            .args(["-F", "-c"])
            .arg(folder.path().join("dovecot.conf"))
            .spawn()
            .unwrap();
        until(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
        Self {
            process,
            folder,
            port,
            tls_port,
        }
    }

    fn deliver(&self, folder: &str, message: impl AsRef<[u8]>) {
        let name = format!("{}.M1.test", 1_797_900_000 + self.files(folder).len());
        std::fs::write(
            self.folder.path().join("mail").join(folder).join("new").join(name),
            message,
        )
        .unwrap();
    }

    /// The files of the messages in `folder`. A name ends in its flags.
    fn files(&self, folder: &str) -> Vec<PathBuf> {
        let within = |part| std::fs::read_dir(self.folder.path().join("mail").join(folder).join(part)).unwrap();
        within("new")
            .chain(within("cur"))
            .map(|entry| entry.unwrap().path())
            .collect()
    }

    fn connected(&self) -> Machine {
        let machine = Machine::new();
        let ran = add(&machine, &format!("127.0.0.1:{}", self.port), PASSWORD);
        assert_eq!(ran.code, 0, "{ran:?}");
        machine
    }
}

impl Drop for Dovecot {
    fn drop(&mut self) {
        signal(self.process.id(), "TERM");
        self.process.wait().unwrap();
    }
}

fn add(machine: &Machine, server: &str, password: &str) -> crate::support::Ran {
    machine.run_with(
        &["mail", "add", "mei@example.com", "--server", server],
        format!("{password}\n"),
    )
}

fn in_big5(subject: &str, body: &str) -> Vec<u8> {
    let subject = BASE64_STANDARD.encode(encoding_rs::BIG5.encode(subject).0);
    let header = format!(
        "From: school@example.com\r\nSubject: =?big5?B?{subject}?=\r\nContent-Type: text/plain; charset=big5\r\n\r\n"
    );
    [header.as_bytes(), &encoding_rs::BIG5.encode(body).0].concat()
}

fn subjects(machine: &Machine, command: &str) -> Vec<String> {
    let subject = |message: &Value| message["subject"].as_str().unwrap().to_owned();
    let mut all: Vec<String> = machine.json(command)["messages"]
        .as_array()
        .unwrap()
        .iter()
        .map(subject)
        .collect();
    all.sort();
    all
}

#[test]
#[ignore = "needs Dovecot"]
fn dovecot_mail_is_listed_searched_and_read_and_stays_unread() {
    let server = Dovecot::start();
    server.deliver("", BILL);
    server.deliver("", in_big5("許功蓋老師的通知", "親師座談會訂於1/20(三)下午2:00舉行。"));
    server.deliver(WORK, "From: boss@example.com\r\nSubject: Budget\r\n\r\nNumbers");
    let machine = server.connected();
    machine.says("有新信嗎", "許功蓋老師的通知");
    assert_eq!(subjects(&machine, "mail search 座談會"), ["許功蓋老師的通知"]);
    assert_eq!(subjects(&machine, "mail list --folder 工作"), ["Budget"]);
    machine.fails("mail list --folder nowhere", "工作");
    let id = machine.json("mail search Payment")["messages"][0]["id"].clone();
    let read = machine.ok(&format!("mail read {id}"));
    assert!(
        read.contains("Your bill is ready.") && !read.contains("pixel"),
        "{read}"
    );
    machine.says("brief", "未讀的信（2）");
    assert_eq!(
        subjects(&machine, "mail list --unread"),
        ["Your statement", "許功蓋老師的通知"]
    );
    assert!(
        server
            .files("")
            .iter()
            .all(|file| !file.to_string_lossy().ends_with('S'))
    );
    assert!(matches!(&machine.files_holding("sesame")[..], [only] if only.starts_with("home/secrets/")));
}

#[test]
#[ignore = "needs Dovecot"]
fn dovecot_bills_and_invitations_are_offered_for_the_agenda() {
    let server = Dovecot::start();
    server.deliver("", BILL);
    server.deliver(
        "",
        "From: amy@example.com\r\nSubject: Invitation\r\nContent-Type: multipart/alternative; boundary=b\r\n\r\n\
         --b\r\nContent-Type: text/plain\r\n\r\nSee you\r\n--b\r\nContent-Type: text/calendar; method=REQUEST\r\n\r\n\
         BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nUID:1\r\nSUMMARY:Review\r\nDTSTART:20270105T020000Z\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n--b--\r\n",
    );
    let machine = server.connected();
    machine.ok("mail list");
    machine.chat(&["read mail 1", "1", "yes", "read mail 2", "1", "yes"]);
    assert_eq!(machine.column("todo list", "due"), "2027-01-11");
    assert_eq!(machine.column("event list 1/5", "title"), "Review");
}

#[test]
#[ignore = "needs Dovecot"]
fn dovecot_gets_a_draft_which_undo_takes_back_unless_it_was_edited() {
    let server = Dovecot::start();
    server.deliver("", BILL);
    let machine = server.connected();
    machine.ok("mail list");
    machine.ok("mail draft 1 已經繳了");
    let [draft] = &server.files(".Drafts")[..] else {
        panic!("there is not exactly one draft")
    };
    let draft = std::fs::read_to_string(draft).unwrap();
    assert!(
        draft.contains("To: <bills@example.com>") && draft.contains("In-Reply-To: <bill@example.com>"),
        "{draft}"
    );
    machine.ok("undo");
    assert!(server.files(".Drafts").is_empty());
    machine.ok("redo");
    std::fs::remove_file(&server.files(".Drafts")[0]).unwrap();
    machine.fails("undo", "edited, sent or deleted");
}

#[test]
#[ignore = "needs Dovecot"]
fn dovecot_that_has_renumbered_or_refuses_gets_a_clear_message() {
    let server = Dovecot::start();
    server.deliver("", BILL);
    let machine = server.connected();
    machine.ok("mail list");
    let renumber = [
        "mailbox",
        "update",
        "-u",
        "mei@example.com",
        "--uid-validity",
        "7",
        "INBOX",
    ];
    succeeds(
        Command::new("doveadm")
            .arg("-c")
            .arg(server.folder.path().join("dovecot.conf"))
            .args(renumber),
    );
    machine.fails("mail read 1", "renumbered");
    assert_eq!(machine.json("mail list")["messages"][0]["id"], 2);
    std::fs::remove_file(&server.files("")[0]).unwrap();
    machine.fails("mail read 2", "no longer in its folder");

    add(&machine, &format!("127.0.0.1:{}", server.port), "wrong").failed(1, "refused the password");
    machine.ok("mail list");
    drop(server);
    machine.fails("mail list", "could not be used");
    machine.ok("mail remove mei@example.com");
    assert!(machine.files_holding("sesame").is_empty());
}

#[test]
#[ignore = "needs Dovecot"]
fn dovecot_over_tls_is_used_only_with_a_certificate_that_is_trusted() {
    let server = Dovecot::start();
    let address = format!("imaps://localhost:{}", server.tls_port);
    let mut machine = Machine::new();
    add(&machine, &address, PASSWORD).failed(1, "certificate");
    machine.set("SSL_CERT_FILE", server.folder.path().join("cert.pem").to_str().unwrap());
    assert_eq!(add(&machine, &address, PASSWORD).code, 0);
}

#[test]
fn outlook_is_said_to_take_no_password_before_one_is_asked_for() {
    let machine = Machine::new();
    machine.fails("mail add mei@hotmail.com", "not even an app password");
    machine.fails("mail add mei@example.com", "--server");
}

#[test]
fn a_model_sees_no_code_or_reset_link_and_its_draft_needs_a_yes() {
    let body = "Your verification code is 481516. Or reset at https://example.com/reset?token=abcdef0123456789";
    let server = ImapServer::with(&[&format!(
        "From: a@example.com\r\nSubject: 481516 is your code\r\n\r\n{body}"
    )]);
    let model = Server::start();
    let machine = Machine::with_model(&model);
    server.connect(&machine);
    for (answer, drafts) in [("no", 0), ("yes", 1)] {
        model.will([
            calls(&[("list_mail", json!({}))]),
            calls(&[("read_mail", json!({"id": 1}))]),
            calls(&[("draft_reply", json!({"id": 1, "text": "Thanks"}))]),
            text("done"),
        ]);
        machine.chat(&["please answer that one from the shop", answer]);
        assert_eq!(server.drafts().len(), drafts);
    }
    let seen: String = model.asked().iter().map(|asked| asked.body.to_string()).collect();
    assert!(seen.contains("verification code") && !seen.contains("481516") && !seen.contains("abcdef0123"));
    machine.says("mail read 1", "481516");
}
