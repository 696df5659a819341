//! Commands, the sandbox and grants.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::Child;

use serde_json::{Value, json};

use crate::server::{Server, calls, text};
use crate::support::{BINARY, Machine, Ran, finish, interrupt};

/// The question that `arguments` bring, and their result after a yes.
fn approved(server: &Server, machine: &Machine, arguments: Value) -> (String, Value) {
    server.will([calls(&[("execute", arguments)]), text("ok")]);
    let ran = machine.run_with(&["--json", "chat"], "go\nyes\n");
    (
        ran.events("ask")[0]["text"].as_str().unwrap().to_owned(),
        ran.events("tool_result")[1]["result"].take(),
    )
}

#[test]
fn a_command_is_shown_whole_runs_in_the_workspace_and_gets_no_secrets() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    machine.set("GUANJIA_API_KEY", "sk-secret");
    let (question, result) = approved(
        &server,
        &machine,
        json!({"command": "echo 好 > made\nenv; echo oops >&2; exit 3"}),
    );
    assert!(question.contains("  $ echo 好 > made\n  $ env;"), "{question}");
    assert_eq!(std::fs::read_to_string(machine.file("workspace/made")).unwrap(), "好\n");
    assert_eq!(result["wrote"], json!(["made"]));
    let output = result["output"].as_str().unwrap();
    assert!(
        result["exit_code"] == 3
            && output.ends_with("oops\n")
            && !output.contains("sk-secret")
            && !output.contains("GUANJIA"),
        "{result}"
    );
}

#[test]
fn time_and_output_are_capped() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    let flood = approved(&server, &machine, json!({"command": "yes"})).1;
    assert!(flood["end"] == "too_much_output" && flood["output"].as_str().unwrap().len() < 6000);
    assert!(
        machine
            .file("workspace/saved/20261223-1000-1-output.txt")
            .metadata()
            .unwrap()
            .len()
            > 8 << 20
    );
    machine.ok("config set shell.timeout_seconds 1");
    assert_eq!(
        approved(&server, &machine, json!({"command": "sleep 600"})).1["end"],
        "timed_out"
    );
}

/// Runs `background` with its output in a pipe, ends guanjia with `end`, and waits until that pipe has no writer left.
fn outlives_nothing(background: &str, end: fn(&mut Child)) -> Ran {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    machine.write("workspace/kept", "");
    let pipe = machine.file("workspace/pipe");
    assert!(
        std::process::Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    let command = format!("{background} sh -c 'echo started; sleep 30; echo survived' > pipe & sleep 30");
    server.will([calls(&[("execute", json!({"command": command}))])]);
    let mut chat = machine.spawn(&["chat"]);
    writeln!(chat.stdin.as_ref().unwrap(), "go\nyes").unwrap();
    let mut lines = BufReader::new(std::fs::File::open(pipe).unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "started");
    end(&mut chat);
    assert!(lines.next().is_none());
    finish(chat)
}

#[test]
fn everything_that_a_command_started_ends_on_ctrl_c_or_with_guanjia() {
    assert!(outlives_nothing("", |chat| interrupt(chat)).out.contains("(stopped)"));
    assert!(!outlives_nothing("", |chat| chat.kill().unwrap()).out.contains("Ran"));
}

#[test]
#[ignore = "needs Landlock"]
fn sandbox_keeps_a_command_in_its_process_group() {
    assert!(
        outlives_nothing("timeout 60", |chat| interrupt(chat))
            .out
            .contains("(stopped)")
    );
}

#[test]
fn a_command_inherits_no_open_file() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    server.will([calls(&[("execute", json!({"command": "echo leak >&4"}))]), text("ok")]);
    let mut shell = machine.command("/bin/sh");
    let chat = shell
        .args(["-c", "exec \"$0\" chat 4>\"$HOME/open\"", BINARY])
        .spawn()
        .unwrap();
    writeln!(chat.stdin.as_ref().unwrap(), "go\nyes").unwrap();
    assert!(finish(chat).out.contains("✓ Ran"));
    assert_eq!(std::fs::read_to_string(machine.folder.path().join("open")).unwrap(), "");
}

#[test]
fn a_grant_is_never_for_a_shell_or_an_interpreter() {
    let machine = Machine::new();
    for prefix in ["bash", "python3.12", "env", "xargs", "."] {
        machine.fails(&format!("grants add {prefix}"), "can run any code");
    }
    for prefix in ["./mine", "ls;", "A=1 ls", "ls | sh"] {
        machine.fails(&format!("grants add {prefix}"), "bare name");
    }
    assert_eq!(machine.json("grants list"), json!([]));
}

#[test]
#[ignore = "needs Landlock"]
fn sandbox_grants_cover_their_prefix_and_nothing_else_until_revoked() {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    machine.ok("grants add echo hi");
    let asks = |arguments: Value| {
        server.will([calls(&[("execute", arguments)])]);
        machine.run("go").code == 3
    };
    for command in [
        "echo hiya",
        "echo hi; id",
        "echo hi $(id)",
        "echo hi `id`",
        "echo hi > f",
        "echo hi\nid",
        "echo hi && id",
        "A=1 echo hi",
    ] {
        assert!(asks(json!({"command": command})), "{command}");
    }
    assert!(asks(json!({"command": "echo hi", "no_sandbox": true})) && !asks(json!({"command": "echo 'hi' there"})));
    machine.says("log", "Ran echo 'hi' there (exit status 0)");
    machine.ok("grants revoke 1");
    assert!(asks(json!({"command": "echo hi"})));
}

#[test]
#[ignore = "needs Landlock"]
fn sandbox_keeps_a_command_from_the_owners_files_the_keys_and_the_network() {
    let server = Server::start();
    let bait = Server::start();
    let machine = Machine::with_model(&server);
    machine.ok("config set model.api_key sk-secret");
    let original = machine.folder.path().join("original");
    std::fs::write(&original, "PRIVATE").unwrap();
    let before = std::fs::metadata(&original).unwrap();
    let desktop = std::os::unix::net::UnixListener::bind(machine.folder.path().join("desktop")).unwrap();
    desktop.set_nonblocking(true).unwrap();
    let fetch = format!("curl -s --noproxy '*' {}", bait.url);
    let run =
        |command: &str, network: bool| approved(&server, &machine, json!({"command": command, "network": network}));

    assert_eq!(
        run(
            "echo a > in && mkdir d && mv in d && echo b > $TMPDIR/t && cat d/in $TMPDIR/t 2>/dev/null",
            false
        )
        .1["output"],
        "a\nb\n"
    );
    for command in [
        "echo x > ../../original",
        "truncate -s 0 ../../original",
        "chmod 777 ../../original",
        "touch ../../original",
        "rm ../../original",
        "ln ../../original here",
        "ln -s ../../original soft && cat soft",
        "cat ../secrets.toml",
        "cat ../guanjia.db",
        "cat /proc/$PPID/environ",
        &fetch,
    ] {
        let result = run(command, false).1;
        assert!(
            result["exit_code"] != 0 && result["exit_code"] != 127,
            "{command}: {result}"
        );
    }
    let after = std::fs::metadata(&original).unwrap();
    assert_eq!(
        (after.len(), after.permissions().mode(), after.modified().unwrap()),
        (7, before.permissions().mode(), before.modified().unwrap())
    );
    assert!(
        bait.asked().is_empty()
            && server
                .asked()
                .iter()
                .all(|asked| !asked.body.to_string().contains("PRIVATE"))
    );

    assert!(run(&fetch, true).0.contains("WITH THE NETWORK") && bait.asked().len() == 1);
    run("curl -s -m 2 --unix-socket ../../desktop http://localhost/", true);
    assert!(desktop.accept().is_err());
    let (question, result) = approved(
        &server,
        &machine,
        json!({"command": "cat ../../original", "no_sandbox": true}),
    );
    assert!(question.contains("NO SANDBOX") && result["output"] == "PRIVATE");
}
