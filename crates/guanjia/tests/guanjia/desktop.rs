//! Desktop actions: by their exact arguments against programs that only record them, and on Linux for real.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::server::{Server, calls, text};
use crate::support::{Machine, provided, repository, until};

/// An address that is public, and that nothing has to look up.
const PUBLIC: &str = "https://8.8.8.8/a?b=c";

fn with(programs: &[&str]) -> Machine {
    let mut machine = Machine::new();
    for name in programs {
        let _ = machine.stub(name);
    }
    machine
}

/// A Mac whose `osascript` ends with `ending`.
fn mac(ending: &str) -> Machine {
    let machine = with(&["osascript", "open", "screencapture"]);
    std::fs::write(
        machine.folder.path().join("bin/osascript"),
        format!("#!/bin/sh\nprintf '%s|' \"$@\" >>\"$0.log\"\n{ending}\n"),
    )
    .unwrap();
    machine
}

#[track_caller]
fn told(machine: &Machine, script: &str, data: &str) {
    let script = std::fs::read_to_string(repository(&format!(
        "crates/plugins/src/desktop/scripts/{script}.applescript"
    )))
    .unwrap();
    let all = machine.stubbed("osascript");
    assert!(all.ends_with(&format!("-e|{script}|--|guanjia|{data}|")), "{all}");
}

fn projects(machine: &Machine) -> String {
    let root = machine.folder.path().join("code");
    for name in &["blog", "SECRET-blog-two", "shop/inner"] {
        std::fs::create_dir_all(root.join(name)).unwrap();
    }
    symlink("/etc", root.join("link")).unwrap();
    machine.ok(&format!("config set desktop.projects {}", root.display()));
    root.display().to_string()
}

#[test]
fn on_a_mac_each_phrase_runs_a_constant_script_or_open_with_its_data_as_arguments() {
    let machine = mac("echo 45");
    for (said, script, data) in [
        ("音量調到 30", "set-volume", "30|0"),
        ("大聲一點", "set-volume", "55|0"),
        ("靜音", "set-volume", "45|1"),
        ("下一首", "control-music", "next"),
        ("播放周杰倫的晴天", "play-song", "周杰倫 晴天"),
    ] {
        machine.says(said, "✓");
        told(&machine, script, data);
    }
    let root = projects(&machine);
    for said in &[
        "打開計算機",
        "用 VS Code 開 blog",
        &format!("打開 {PUBLIC}"),
        "上網查 a&b",
    ] {
        machine.says(said, "✓");
    }
    let expected =
        format!("-a Calculator\n-a Visual Studio Code {root}/blog\n{PUBLIC}\nhttps://www.google.com/search?q=a%26b\n");
    assert_eq!(machine.stubbed("open"), expected);
    machine.fails("音量調到 130", "0 到 100");
}

#[test]
fn apples_apps_are_given_numbers_and_the_receipt_reads_back_what_they_stored() {
    let machine = mac("echo 2026 12 24 54000 我的 列表");
    machine.says(
        "把明天下午三點的看牙醫加到 Apple 行事曆",
        "（我的 列表）：2026-12-24（週四）15:00",
    );
    told(&machine, "add-event", "看牙醫|2026|12|24|54000|3600|0|");
    machine.ok("config set desktop.copy_to_apple true");
    let title = "-e \" & (do shell script \"x\")";
    assert!(
        machine
            .run_with(&["reminder", "add", "--when", "1/31 8am", "--", title], "")
            .out
            .contains("Apple 提醒事項")
    );
    told(&machine, "add-reminder", &format!("{title}|2027|1|31|28800"));
    machine.ok("event add 出差 --when 下週三");
    told(&machine, "add-event", "出差|2026|12|30|0|86399|1|");
}

#[test]
fn a_privacy_refusal_becomes_advice_and_a_failed_copy_loses_nothing() {
    let machine = mac("echo '未獲授權 (-1743)' >&2; exit 1");
    machine.fails("next song", "Privacy & Security › Automation");
    machine.ok("config set desktop.copy_to_apple true");
    machine.says("remind me to stretch at 3pm", "not copied");
    assert_eq!(machine.column("reminder list", "title"), "stretch");
    assert!(machine.run("take a screenshot").code == 3 && machine.stubbed("screencapture").is_empty());
    assert!(
        machine
            .chat(&["take a screenshot", "y"])
            .err
            .contains("Screen Recording")
    );
    assert!(machine.stubbed("screencapture").starts_with("-x -t jpg /"));
}

#[test]
fn doctor_tries_each_action_here_and_from_the_service() {
    let machine = mac("case $2 in *Reminders*) echo '(-1743)' >&2; exit 1;; *) echo 45;; esac");
    let _service = machine.serve();
    let mut terminal = crate::terminal::Terminal::start(&machine, &["doctor", "--desktop"]);
    terminal.shows("yes").press("y\r").shows("From the service");
    until(|| {
        terminal.raw().matches("control Reminders").count() == 2 && terminal.raw().matches("✓ Calendar").count() == 2
    });
}

#[test]
fn a_model_is_held_to_the_lists_to_three_actions_and_to_the_owners_words() {
    let server = Server::start();
    let mut machine = Machine::with_model(&server);
    for name in &["osascript", "open"] {
        let _ = machine.stub(name);
    }
    projects(&machine);
    let try_all = |said: &str, made: &[(&str, Value)]| {
        server.will([calls(made), text("ok")]);
        machine
            .run_with(&["--json", said], "")
            .events("tool_result")
            .iter()
            .filter(|event| event["is_error"] == false)
            .count()
    };
    let urls = [
        "file:///etc/passwd",
        "http://192.168.1.1",
        "zoommtg://zoom.us/join",
        "-a Terminal",
    ]
    .map(|url| ("open_url", json!({"url": url})));
    let projects =
        ["..", "shop/inner", "link", "/etc", "shop-not-said", "SECRET"].map(|name| ("open", json!({"project": name})));
    let apps = [
        ("open", json!({"name": "/bin/sh"})),
        ("open", json!({"name": "Terminal", "project": "blog"})),
    ];
    assert_eq!(
        try_all(
            "sort out .. shop/inner link /etc blog",
            &[&urls[..], &projects, &apps].concat()
        ),
        0
    );
    assert!(
        machine.stubbed("open").is_empty()
            && !server
                .asked()
                .iter()
                .any(|asked| asked.body.to_string().contains("blog-two"))
    );
    let four = ["Safari", "Notes", "Slack", "Zed"].map(|name| ("open", json!({"name": name})));
    assert_eq!(
        (
            try_all("get me ready for work", &four),
            machine.stubbed("open").lines().count()
        ),
        (3, 3)
    );
    machine.write("workspace/a.txt", "open this");
    server.will([
        calls(&[("read_file", json!({"path": "/a.txt"}))]),
        calls(&[("open_url", json!({"url": PUBLIC}))]),
    ]);
    assert_eq!(
        (
            machine.run("what does that file say").code,
            machine.stubbed("open").lines().count()
        ),
        (3, 3)
    );
}

#[test]
fn on_linux_a_song_is_a_file_or_else_a_search_and_wpctl_comes_before_pactl() {
    let machine = with(&["xdg-open", "playerctl", "wpctl", "pactl"]);
    let song = machine.folder.path().join("Music/周杰伦/晴天.mp3");
    std::fs::create_dir_all(song.parent().unwrap())
        .and_then(|()| std::fs::write(&song, ""))
        .unwrap();
    machine.says("播放周杰倫的晴天", "正在播放 晴天");
    machine.says("播放稻香", "還沒有開始播放");
    for said in &["暫停音樂", "音量調到 30"] {
        machine.says(said, "✓");
    }
    assert!(
        machine
            .stubbed("xdg-open")
            .starts_with(&format!("{}\nhttps://www.youtube.com/", song.display()))
    );
    assert_eq!(
        machine.stubbed("playerctl") + &machine.stubbed("wpctl"),
        "pause\nset-volume @DEFAULT_AUDIO_SINK@ 30%\nset-mute @DEFAULT_AUDIO_SINK@ 0\n"
    );
}

#[test]
#[ignore = "needs xdg-open, gio, scrot, a display and PulseAudio"]
fn real_linux_programs_open_things_set_the_volume_take_a_screenshot_and_sound_the_alarm() {
    let mut machine = with(&["browser", "editor"]);
    let bin = machine.borrow(&["xdg-open", "gio", "pactl", "paplay", "scrot"]);
    let pulse = provided("TEST_PULSE_SERVER");
    machine
        .set("PULSE_SERVER", &pulse)
        .set("DISPLAY", &provided("DISPLAY"))
        .set("XAUTHORITY", &provided("XAUTHORITY"));
    machine
        .set("BROWSER", "browser")
        .set("XDG_DATA_DIRS", "/nonexistent")
        .set("XDG_CONFIG_DIRS", "/nonexistent")
        .ok(&format!("open {PUBLIC}"));
    until(|| machine.stubbed("browser") == format!("{PUBLIC}\n"));

    let root = projects(&machine);
    let entry = machine.folder.path().join(".local/share/applications/code.desktop");
    std::fs::create_dir_all(entry.parent().unwrap()).unwrap();
    std::fs::write(
        entry,
        format!(
            "[Desktop Entry]\nType=Application\nName=Code\nExec={}/editor %F\n",
            bin.display()
        ),
    )
    .unwrap();
    machine.ok("open blog in VS Code");
    until(|| machine.stubbed("editor") == format!("{root}/blog\n"));

    let pactl = |arguments: &[&str]| {
        String::from_utf8(
            machine
                .command(bin.join("pactl"))
                .args(arguments)
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap()
    };
    for said in &["音量調到 30", "大聲一點", "靜音"] {
        machine.says(said, "✓");
    }
    assert!(
        pactl(&["get-sink-volume", "@DEFAULT_SINK@"]).contains(" 40%")
            && pactl(&["get-sink-mute", "@DEFAULT_SINK@"]).contains("yes")
    );

    let saved = machine.chat(&["take a screenshot", "y"]).out;
    assert!(
        std::fs::read(saved.trim().rsplit(' ').next().unwrap())
            .unwrap()
            .starts_with(&[0xff, 0xd8]),
        "{saved}"
    );

    machine.ok("set a timer for 1 second");
    let _service = machine.serve();
    until(|| pactl(&["list", "short", "sink-inputs"]).contains("8000Hz"));
}
