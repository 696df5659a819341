//! The terminal interface.

use serde_json::{Value, json};

use crate::server::{Answer, Server, begun, calls, text};
use crate::support::{Machine, signal};
use crate::terminal::{BACKSPACE, DOWN, ENTER, ESC, LEFT, PAGE_UP, Terminal, UP};

fn desk() -> (Server, Machine) {
    let server = Server::start();
    let machine = Machine::with_model(&server);
    (server, machine)
}

fn open(machine: &Machine) -> Terminal {
    let mut terminal = Terminal::start(machine, &[]);
    terminal.idle();
    terminal
}

fn last_said(server: &Server) -> String {
    let message = server.asked().last().unwrap().body["messages"]
        .as_array()
        .unwrap()
        .last()
        .unwrap()
        .clone();
    message["content"]
        .as_str()
        .unwrap()
        .split("\n\n[Now")
        .next()
        .unwrap()
        .to_owned()
}

fn delete(id: u32) -> (&'static str, Value) {
    ("delete_todo", json!({"id": id}))
}

#[test]
fn it_opens_on_today_and_works_with_no_model() {
    let machine = Machine::new();
    for line in &[
        "todo add 繳電費 --due 今天",
        "todo add 報稅 --due 下週三",
        "reminder add 倒垃圾 --when 今晚八點",
    ] {
        machine.ok(line);
    }
    let mut terminal = open(&machine);
    assert!(
        ["繳電費", "倒垃圾", "No model"].map(|part| terminal.contents().contains(part)) == [true; 3]
            && !terminal.contents().contains("報稅")
    );
    terminal
        .say("記一下買貓砂")
        .shows("✓ ")
        .say("/undo")
        .shows("已復原")
        .say("/nope")
        .shows("沒有 /nope")
        .say("/help")
        .shows("/resume");
    assert_eq!(machine.column("todo list", "title"), "繳電費 報稅");
}

#[test]
fn a_reminder_appears_while_it_is_open() {
    let mut machine = Machine::new();
    machine.ok("reminder add 倒垃圾 --when 明天八點");
    let mut terminal = open(machine.set("GUANJIA_NOW", "2026-12-24T07:59:58+08:00"));
    crate::support::until(|| terminal.raw().contains('\x07'));
    terminal.shows("⏰");
}

#[test]
fn chinese_is_edited_by_character_with_the_real_cursor_on_the_caret() {
    let mut terminal = open(&Machine::new());
    let caret_at =
        |column| move |screen: &vt100::Screen| screen.cursor_position() == (27, column) && !screen.hide_cursor();
    terminal
        .press("明天a倒垃圾")
        .until(caret_at(13))
        .press(LEFT)
        .press(LEFT)
        .until(caret_at(9));
    terminal
        .press(BACKSPACE)
        .press(BACKSPACE)
        .until(caret_at(6))
        .press("丟")
        .until(caret_at(8));
    terminal.until(|screen| screen.rows(0, 60).nth(27).unwrap().trim_end() == "> 明天丟垃圾");
    terminal
        .press(&"長".repeat(27))
        .until(caret_at(6))
        .shows("\n  長長垃圾");
    assert!(
        !terminal.raw().contains("\x1b[>"),
        "an extended keyboard protocol was turned on"
    );
}

#[test]
fn a_message_can_be_pasted_span_lines_be_recalled_and_name_a_file() {
    let (server, machine) = desk();
    std::fs::create_dir(machine.folder.path().join("Downloads")).unwrap();
    std::fs::write(machine.folder.path().join("Downloads/帳單 十二月.csv"), "a,b").unwrap();
    server.will([
        text("one"),
        calls(&[("import_file", json!({"path": "~/Downloads/帳單 十二月.csv"}))]),
        text("two"),
    ]);
    let mut terminal = open(&machine);
    terminal
        .press("\x1b[200~first\rsecond\x1b[201~\nthird\\\rfourth")
        .shows("  fourth")
        .press(ENTER)
        .shows("  one")
        .idle();
    assert_eq!(last_said(&server), "first\nsecond\nthird\nfourth");
    terminal
        .press("看 @~/do")
        .shows("› Downloads/")
        .press("\t")
        .shows("› 帳單 十二月.csv")
        .press("\t")
        .press(ENTER)
        .shows("  two");
    assert!(machine.file("workspace/帳單 十二月.csv").exists());
    drop(terminal);
    open(&machine)
        .press("draft")
        .press(UP)
        .shows("> 看 ~/Downloads")
        .press(DOWN)
        .shows("> draft");
}

#[test]
fn markdown_calls_steps_and_the_status_line_fit_sixty_columns_and_a_resize() {
    let (server, machine) = desk();
    machine.write(
        "config.toml",
        "classifier.enabled = false\n[prices]\n'openai:fake' = [100, 100, 100]",
    );
    machine.write("workspace/a.txt", format!("{}\nthe end", "word ".repeat(20)));
    let steps = ("show_steps", json!({"steps": "1. [x] read it\n- [>] add it up"}));
    let table = "| 月份 | 金額 | note |\n|---|--:|---|\n| 一月 | 1,200 | a remark that is far too long for one row of sixty columns |";
    server.will([
        calls(&[("read_file", json!({"path": "/a.txt"})), steps]),
        text(&format!("**Done**\n\n{table}")),
    ]);
    let mut terminal = open(&machine);
    terminal
        .say("sum it")
        .shows("  一月  1,200  a remark")
        .shows("[>] add it up")
        .shows("openai:fake · context ")
        .shows("% · US$0.0210");
    assert!(terminal.contents().contains("▸ Reading a file a.txt → ") && !terminal.contents().contains("the end"));
    let row = terminal
        .contents()
        .lines()
        .position(|line| line.contains("Reading a file"))
        .unwrap()
        + 1;
    terminal
        .press(&format!("\x1b[<0;5;{row}M"))
        .shows("the end")
        .shows("/home/workspace/a.txt")
        .press("\x0f\x0f")
        .shows("▸ Reading a file");
    terminal.resize(40, 100).shows("too long for one row of sixty columns");
    terminal
        .press("x")
        .shows("> x")
        .resize(3, 5)
        .resize(30, 60)
        .shows("> x")
        .shows("一月  1,200");
    assert!(
        !terminal.raw().contains("[48;") && !terminal.raw().contains("38;2;"),
        "a colour that ignores the theme"
    );
}

#[test]
fn models_and_files_cannot_drive_the_terminal() {
    let (server, machine) = desk();
    let attack = "\x1b]0;owned\x07\x1b[2J\u{9b}31m";
    machine.write("workspace/a.txt", attack);
    let made = [
        ("read_file", json!({"path": "/a.txt"})),
        (attack, json!({attack: attack})),
        ("execute", json!({"command": attack})),
    ];
    server.will([
        calls(&made),
        text(&format!("{attack} &#27;]0;owned `{attack}`\n\n✓ the end")),
    ]);
    let mut terminal = open(&machine);
    terminal
        .press("\x0f")
        .say("go")
        .shows("Type y")
        .idle()
        .press(ENTER)
        .shows("\n  ✓ the end");
    assert!(!terminal.raw().contains(['\x07', '\u{9b}']) && !terminal.raw().contains("\x1b]"));
}

#[test]
fn each_of_several_calls_can_be_allowed_or_refused() {
    let (server, machine) = desk();
    for title in &["a", "b", "c"] {
        machine.ok(&format!("todo add {title}"));
    }
    server.will([
        calls(&[delete(1), delete(2), delete(3)]),
        calls(&[delete(1)]),
        text("two went"),
    ]);
    let mut terminal = open(&machine);
    terminal
        .say("tidy up")
        .shows("› [ ] 1. Deleting a todo")
        .idle()
        .press(DOWN)
        .press(" ")
        .press(DOWN)
        .press(" ")
        .shows("[x] 3.");
    terminal.say("y").shows("two went");
    assert!(machine.column("todo list", "title") == "a" && last_said(&server).contains("already said no"));

    server.will([
        calls(&[delete(1)]),
        text("kept by enter"),
        calls(&[delete(1)]),
        text("kept by escape"),
        calls(&[delete(1)]),
        text("gone"),
    ]);
    terminal
        .say("again")
        .shows("Type y")
        .idle()
        .press(ENTER)
        .shows("kept by enter");
    terminal
        .say("once more")
        .shows("Type y")
        .idle()
        .press(ESC)
        .shows("kept by escape");
    assert_eq!(machine.column("todo list", "title"), "a");
    terminal.say("last time").shows("Type y").say("好").shows("gone");
    assert_eq!(machine.json("todo list"), json!([]));
}

#[test]
fn a_question_shows_the_command_and_the_diff_and_says_when_it_is_taller_than_the_screen() {
    let (server, machine) = desk();
    machine.write("workspace/a.txt", "one\ntwo\n");
    let edit = ("edit_file", json!({"path": "/a.txt", "old": "two", "new": "2"}));
    let tall = (
        "execute",
        json!({"command": format!("echo start{}echo end", "\n".repeat(80))}),
    );
    server.will([
        calls(&[("execute", json!({"command": "wc a.txt"})), edit]),
        calls(&[tall]),
    ]);
    let mut terminal = open(&machine);
    terminal.say("go").shows("$ wc a.txt").shows("┃ -two").shows("┃ +2");
    terminal.say("y").shows("$ echo start").shows("The question goes on");
    assert_eq!(
        std::fs::read_to_string(machine.file("workspace/a.txt")).unwrap(),
        "one\n2\n"
    );
}

#[test]
fn escape_stops_a_streaming_reply_and_nothing_typed_meanwhile_is_sent() {
    let (server, machine) = desk();
    server.will([Answer::Stall(begun("once upon a time")), text("still here")]);
    let mut terminal = open(&machine);
    terminal
        .say("a story")
        .shows("once upon a time")
        .press("hello")
        .shows("> hello")
        .press(ESC)
        .shows("Stopped.")
        .idle();
    assert_eq!(server.asked().len(), 1);
    terminal.press(ENTER).shows("still here");
}

#[test]
fn words_typed_while_it_works_steer_it_or_wait_their_turn() {
    let (server, machine) = desk();
    let (release, held) = std::sync::mpsc::channel::<()>();
    let held = std::sync::Mutex::new(held);
    let slow_step = Answer::Computed(std::sync::Arc::new(move |_| {
        held.lock().unwrap().recv().unwrap();
        calls(&[("calculate", json!({"expression": "1+1"}))])
    }));
    server.will([slow_step, text("first answer"), text("second answer")]);
    let mut terminal = open(&machine);
    terminal.say("ponder this").shows("> ponder this");
    terminal
        .press("in metres\r")
        .press("and then ponder that\t")
        .shows("and then ponder that");
    release.send(()).unwrap();
    terminal.shows("second answer");
    let asked: Vec<String> = server.asked().iter().map(|asked| asked.body.to_string()).collect();
    assert!(asked[1].contains("in metres") && !asked[1].contains("ponder that") && asked[2].contains("ponder that"));
}

#[test]
fn conversations_persist_and_can_be_switched_compacted_and_given_another_model() {
    let (server, machine) = desk();
    let long: String = (1..=60).map(|number| format!("line {number}.\n")).collect();
    server.will([
        calls(&[("add_todo", json!({"title": "feed Mochi"}))]),
        text(&long),
        text("unrelated"),
        text("{}"),
        text("from the other"),
    ]);
    machine.ok("my cat is Mochi");
    let mut terminal = Terminal::start(&machine, &["--continue"]);
    terminal
        .shows("line 60.")
        .shows("✓ Added")
        .press(PAGE_UP)
        .press(PAGE_UP)
        .shows("> my cat is Mochi")
        .shows("▸ Adding a todo")
        .shows("More below");
    terminal
        .say("/new")
        .shows("Say what you want done")
        .say("something else")
        .shows("unrelated");
    assert!(!server.asked()[2].body.to_string().contains("my cat"));
    terminal
        .say("/resume")
        .shows("› 12-23 10:00  my cat is Mochi")
        .idle()
        .press(ENTER)
        .shows("line 60.");
    terminal
        .say("/compact")
        .shows("is now a summary")
        .say("/model nonsense")
        .shows("must be BACKEND:MODEL");
    terminal
        .say("/model openai:other")
        .shows("openai:other · context")
        .say("and then")
        .shows("from the other");
    let last = server.asked().pop().unwrap().body;
    assert!(last["model"] == "other" && last.to_string().contains("Mochi") && !last.to_string().contains("line 60"));
}

#[test]
fn a_question_left_by_a_crash_cannot_be_answered_unseen() {
    let (server, machine) = desk();
    machine.ok("todo add precious");
    server.will([calls(&[delete(1)]), text("yes what?")]);
    let mut crashed = open(&machine);
    signal(
        crashed.say("tidy up").shows("Type y").child.process_id().unwrap(),
        "KILL",
    );
    Terminal::start(&machine, &["--continue"]).say("yes").shows("yes what?");
    assert_eq!(machine.column("todo list", "title"), "precious");
}

#[test]
fn the_terminal_is_restored_however_it_ends() {
    let (server, machine) = desk();
    let is_restored = |screen: &vt100::Screen| {
        let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
        !(screen.alternate_screen() || screen.bracketed_paste() || screen.hide_cursor() || has_mouse)
    };
    for (how, code) in [("\x04", 0), ("TERM", 130), ("HUP", 130), ("INT", 130), ("QUIT", 130)] {
        server.will([Answer::Stall(begun("thinking"))]);
        let mut terminal = open(&machine);
        let id = terminal.say("go").shows("thinking").child.process_id().unwrap();
        assert!(!terminal.modes().contains("ICANON"));
        if code == 0 {
            terminal.press(how);
        } else {
            signal(id, how)
        }
        assert_eq!(terminal.exit_code(), code);
        assert!(terminal.until(is_restored).modes().contains("ICANON"), "{how}");
    }

    let mut terminal = open(&machine);
    let id = terminal
        .press("kept\x1a")
        .until(is_restored)
        .child
        .process_id()
        .unwrap();
    crate::support::until(|| {
        signal(id, "CONT");
        terminal.contents().contains("> kept")
    });
    std::fs::remove_file(machine.file("guanjia.db")).unwrap();
    terminal.press("\x15").say("/todo add lost").shows("moved or replaced");
    assert_eq!(terminal.idle().press("\x03").exit_code(), 0);
}

#[test]
fn a_yes_that_was_typed_before_the_question_does_not_answer_it() {
    let (server, machine) = desk();
    machine.ok("todo add precious");
    server.will([calls(&[delete(1)]), text("kept")]);
    let mut terminal = open(&machine);
    terminal
        .press("tidy up\ry")
        .shows("Type y")
        .idle()
        .press(ENTER)
        .shows("kept")
        .shows("\n> y");
    assert_eq!(machine.column("todo list", "title"), "precious");
}
