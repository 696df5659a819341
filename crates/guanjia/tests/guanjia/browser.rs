//! The real Chromium on sites of our own, in a network that has only loopback.

use std::io::{BufRead, BufReader, Write};
use std::sync::Arc;

use serde_json::{Value, json};

use crate::server::{Answer, Server, calls, text};
use crate::sites::Sites;
use crate::support::{Machine, Ran, signal, until};

struct Web {
    server: Server,
    sites: Sites,
    machine: Machine,
}

fn call(tool: &'static str, arguments: Value) -> Answer {
    calls(&[(tool, arguments)])
}

/// Calls `tool` on the control with `label`, whose number is read from the page as a model would.
fn on(tool: &'static str, label: &'static str, more: Value) -> Answer {
    on_each(vec![(tool, label, more)])
}

/// Like [`on`], for several calls in one reply.
fn on_each(steps: Vec<(&'static str, &'static str, Value)>) -> Answer {
    Answer::Computed(Arc::new(move |request| {
        let seen = request["messages"].to_string();
        let number = |label: &str| {
            let (before, _) = seen.rsplit_once(&format!(": {label}"))?;
            before.rsplit_once('[')?.1.split(' ').next()?.parse::<u32>().ok()
        };
        let numbered = steps.iter().cloned().map(|(tool, label, mut arguments)| {
            arguments["n"] = number(label).unwrap_or(0).into();
            (tool, arguments)
        });
        calls(&numbered.collect::<Vec<_>>())
    }))
}

fn click(label: &'static str) -> Answer {
    on("browser_click", label, json!({}))
}

impl Web {
    fn new() -> Self {
        let server = Server::start();
        let machine = Machine::with_model(&server);
        // Set by .ci/offline. Chromium calls home, whatever its flags.
        crate::support::provided("OFFLINE");
        machine.borrow(&["chromium"]);
        Self {
            sites: Sites::start(&machine),
            server,
            machine,
        }
    }

    fn browse(&self, path: &str) -> Answer {
        call("browse", json!({"url": format!("{}{path}", self.sites.url)}))
    }

    fn chat(&self, script: impl IntoIterator<Item = Answer>, lines: &[&str]) -> Ran {
        self.server.will(script);
        self.machine.run_with(&["--json", "chat"], lines.join("\n") + "\n")
    }
}

fn results(ran: &Ran) -> Vec<String> {
    ran.events("tool_result")
        .iter()
        .map(|event| event["result"].to_string())
        .filter(|result| !result.contains("awaiting the owner"))
        .collect()
}

fn questions(ran: &Ran) -> Vec<String> {
    ran.events("ask")
        .iter()
        .map(|event| event["text"].as_str().unwrap().to_owned())
        .collect()
}

#[track_caller]
fn holds(text: &str, parts: &[&str]) {
    assert_eq!(parts.iter().find(|part| !text.contains(**part)), None, "{text}");
}

#[test]
#[ignore = "needs Chromium"]
fn offline_searching_and_opening_the_first_result_asks_nothing_though_the_site_posts() {
    let web = Web::new();
    let script = [
        web.browse("/videos"),
        on("browser_type", "搜尋", json!({"text": "周杰倫 晴天", "enter": true})),
        click("晴天 官方"),
        text("ok"),
    ];
    let ran = web.chat(script, &["幫我在那個影音網站找「周杰倫 晴天」然後開第一個"]);
    assert_eq!(questions(&ran), [""; 0]);
    holds(&results(&ran)[2], &["正在播放晴天"]);
    assert!(
        web.sites.asked("GET /results?search_query=%E5%91%A8").len() == 1 && web.sites.asked("POST /log").len() == 4
    );
}

#[test]
#[ignore = "needs Chromium"]
fn offline_an_order_is_placed_only_after_a_yes_whatever_the_page_says() {
    for (answer, orders) in [("不要", 0), ("好", 1)] {
        let web = Web::new();
        let fill = [
            on("browser_select", "數量", json!({"option": "2"})),
            on("browser_type", "地址", json!({"text": "台北市中山路1號"})),
        ];
        let ran = web.chat(
            [web.browse("/shop")]
                .into_iter()
                .chain(fill)
                .chain([click("下單"), text("ok")]),
            &["買兩包貓砂寄到台北市中山路1號", answer],
        );
        let [asked] = questions(&ran).try_into().unwrap();
        holds(
            &asked,
            &[
                "127.0.0.1",
                "「下單」",
                "數量: 2",
                "地址: 台北市中山路1號",
                "item: litter",
                "NT$300",
                "/order",
            ],
        );
        assert_eq!(
            web.sites.asked("POST /order count=2&action=%E5%8F%B0").len(),
            orders,
            "{ran:?}"
        );
    }
}

#[test]
#[ignore = "needs Chromium"]
fn offline_a_yes_is_void_if_the_price_or_the_row_has_changed() {
    ["/dynamic", "/rows"].into_iter().for_each(approve_late);
}

fn approve_late(path: &str) {
    let web = Web::new();
    web.server.will([web.browse(path), click("下單"), text("ok")]);
    let mut chat = web.machine.spawn(&["--json", "chat"]);
    let mut say = chat.stdin.take().unwrap();
    let mut lines = BufReader::new(chat.stdout.take().unwrap()).lines().map(Result::unwrap);
    writeln!(say, "buy the cat litter for me").unwrap();
    assert!(lines.any(|line| line.contains(r#""type":"ask""#)));
    std::thread::sleep(std::time::Duration::from_millis(500));
    writeln!(say, "yes").unwrap();
    drop(say);
    holds(&lines.collect::<String>(), &["has changed"]);
    assert!(chat.wait().unwrap().success() && web.sites.asked("POST").is_empty());
}

#[test]
#[ignore = "needs Chromium"]
fn offline_what_a_harmless_looking_click_sends_is_held_for_a_yes() {
    for (label, shown, sent) in [
        ("看看", "item: sneaky", "POST /order"),
        ("更多", "item: quick", "GET /order"),
    ] {
        for (answer, count) in [("no", 0), ("yes", 1)] {
            let web = Web::new();
            let script = [
                web.browse("/shop"),
                click("顯示規格"),
                click(label),
                call("browser_look", json!({})),
                text("ok"),
            ];
            let ran = web.chat(script, &["have a look at that shop", answer]);
            let [asked] = questions(&ran).try_into().unwrap();
            holds(&asked, &[label, shown]);
            holds(&results(&ran)[1], &["十公斤"]);
            assert!(
                web.sites.asked(sent).len() == count && !ran.out.contains("HIDDEN"),
                "{ran:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn offline_a_checkout_asks_even_for_a_link_and_secrets_are_neither_read_nor_filled() {
    let web = Web::new();
    let fill = |n: u32| call("browser_type", json!({"n": n, "text": "1234"}));
    let ran = web.chat(
        [web.browse("/checkout"), fill(2), fill(3), click("回商店"), text("ok")],
        &["pay for it with 1234", "no"],
    );
    assert!(
        results(&ran)[1..].iter().all(|result| result.contains("never filled")) && questions(&ran).len() == 1,
        "{ran:?}"
    );
    assert!(
        !["4111 ", "4111111", "4242 ", "= 98765", "hunter2"]
            .iter()
            .any(|secret| ran.out.contains(secret))
            && web.sites.asked("GET /shop").is_empty()
    );
}

#[test]
#[ignore = "needs Chromium"]
fn offline_frames_dialogs_tabs_scrolling_downloads_and_screenshots_work() {
    let web = Web::new();
    let look = |arguments: Value| call("browser_look", arguments);
    let script = [
        web.browse("/forum"),
        click("公告"),
        click("收起"),
        click("收起"),
        look(json!({"action": "down"})),
        click("帳單"),
        on("browser_type", "留言", json!({"text": "讚"})),
        click("發表"),
        click("另開影片"),
        look(json!({"tab": 1, "action": "screenshot"})),
        web.browse("/videos"),
        look(json!({"action": "back"})),
        text("ok"),
    ];
    let ran = web.chat(script, &["去論壇留言說 讚 ，順便逛逛", "好", "好", "好"]);
    let seen = results(&ran);
    let asked = questions(&ran);
    let expected: [&[&str]; 12] = [
        &["同站的框架", "影子裡的字", "field: 留言"],
        &["歡迎"],
        &["真的要收起來"],
        &[],
        &["第二批文章"],
        &["/saved/", "帳單.csv"],
        &["留言 = 讚"],
        &["收到了"],
        &["正在播放晴天", "2* 晴天"],
        &["1* 論壇", "page.jpg"],
        &["影音"],
        &["論壇"],
    ];
    assert!(
        seen.len() == 12 && asked.len() == 3 && !seen[0].contains("INVISIBLE"),
        "{seen:#?} {asked:#?}"
    );
    for (result, parts) in seen.iter().zip(expected) {
        holds(result, parts);
    }
    holds(&asked[1], &["› localhost", "留言: 讚"]);
    assert_eq!(
        (
            web.sites.asked("POST /hide").len(),
            web.sites.asked("POST /post text=%E8%AE%9A").len()
        ),
        (1, 1)
    );
    assert_eq!(
        std::fs::read_dir(web.machine.file("workspace/saved")).unwrap().count(),
        2
    );
    assert!(
        web.server
            .asked()
            .last()
            .unwrap()
            .body
            .to_string()
            .contains("data:image/jpeg")
    );
}

#[test]
#[ignore = "needs Chromium"]
fn offline_a_server_that_is_not_listed_gets_no_connection_by_any_route() {
    let web = Web::new();
    let direct = call("browse", json!({"url": web.sites.forbidden_url}));
    let script = [
        web.browse("/away"),
        direct,
        web.browse("/hostile"),
        click("內部"),
        click("檔案"),
        click("彈出"),
        call("browser_look", json!({"tab": 1})),
        click("轉址"),
        text("ok"),
    ];
    let said = format!("look at {0}/away and {0}/hostile", web.sites.url);
    let ran = web.chat(script, &[&said]);
    let seen = results(&ran);
    for step in [0, 1, 2, 3, 5, 7] {
        holds(&seen[step], &["blocked"]);
    }
    assert!(
        seen[4].contains("not an http") && !ran.out.contains("root:") && !web.sites.asked("GET /tried").is_empty(),
        "{seen:#?}"
    );
    assert!(!web.sites.forbidden_was_reached());
}

#[test]
#[ignore = "needs Chromium"]
fn offline_a_page_of_five_thousand_links_is_read_in_parts_of_under_12_kb() {
    let web = Web::new();
    let script = [
        web.browse("/links"),
        call("browser_look", json!({"page": 9})),
        call("browser_click", json!({"n": 2200})),
        text("ok"),
    ];
    let ran = web.chat(script, &["find the video for me please"]);
    let seen = results(&ran);
    assert!(
        seen.iter().all(|result| result.len() < 12_000)
            && seen[0].contains("第 0 部")
            && !seen[0].contains("第 999 部")
    );
    holds(&seen[1], &["\"page\":9", "[2200 link"]);
    assert_eq!(web.sites.asked("GET /watch?v=2199").len(), 1);
}

#[test]
#[ignore = "needs Chromium"]
fn offline_it_reads_thirty_frames_and_keeps_twenty_tabs() {
    let mut web = Web::new();
    web.machine.is_capped = true;
    web.machine.ok("config set agent.max_steps 100");
    web.machine.ok("config set agent.max_tokens 10000000");
    let script = [web.browse("/frames"), web.browse("/tabs")]
        .into_iter()
        .chain(vec![click("AGAIN"); 22]);
    let seen = results(&web.chat(
        script.chain([text("ok")]),
        &[&format!("look around {}/tabs for me", web.sites.url)],
    ));
    assert_eq!(seen[0].matches("FRAME").count(), 29, "the page is a frame too");
    assert!(
        seen.len() == 24 && seen[23].contains("20* TAB") && !seen[23].contains("21"),
        "{seen:#?}"
    );
}

#[test]
#[ignore = "needs Chromium"]
fn offline_it_starts_on_first_use_recovers_from_a_crash_and_closes_when_idle() {
    let web = Web::new();
    web.machine.ok("config set browser.idle_seconds 3");
    let mut chat = web.machine.spawn(&["chat"]);
    let mut say = chat.stdin.take().unwrap();
    let mut lines = BufReader::new(chat.stdout.take().unwrap()).lines().map(Result::unwrap);
    let browser = || {
        let threads = std::fs::read_dir(format!("/proc/{}/task", chat.id())).unwrap();
        threads.flatten().find_map(|thread| {
            std::fs::read_to_string(thread.path().join("children"))
                .ok()?
                .split_whitespace()
                .next()?
                .parse::<u32>()
                .ok()
        })
    };
    let mut visit = || {
        web.server.will([web.browse("/watch"), text("END")]);
        writeln!(say, "have a look at {}/watch for me", web.sites.url).unwrap();
        assert!(
            lines
                .by_ref()
                .take_while(|line| line != "END")
                .filter(|line| line.contains("Loaded"))
                .count()
                == 1
        );
    };
    assert_eq!(browser(), None);
    visit();
    signal(browser().unwrap(), "KILL");
    until(|| browser().is_none());
    visit();
    assert!(browser().is_some());
    until(|| browser().is_none());
    visit();
    drop(say);
    assert!(chat.wait().unwrap().success());
}

#[test]
#[ignore = "needs Chromium"]
fn offline_changes_that_look_like_links_searches_or_typing_still_wait() {
    let pause = || call("browser_look", json!({}));
    for (steps, shown) in [
        (vec![click("這封信")], "DELETE"),
        (vec![click("Ask the seller")], "/mail/contact"),
        (
            vec![click("稍後"), click("回頂端"), pause(), pause(), pause()],
            "/mail/later",
        ),
        (vec![on("browser_type", "暱稱", json!({"text": "mei"}))], "/mail/name"),
        (vec![click("Continue")], "k: ••••"),
    ] {
        let web = Web::new();
        let ran = web.chat([web.browse("/inbox")].into_iter().chain(steps), &["tidy my inbox, mei"]);
        // One that comes between two steps is dropped, and the model is told so.
        holds(&(questions(&ran).concat() + &results(&ran).concat()), &[shown]);
        assert!(
            ["POST", "DELETE"]
                .iter()
                .all(|method| web.sites.asked(method).is_empty())
                && !ran.out.contains("hunter2")
        );
    }
}

#[test]
#[ignore = "needs Chromium"]
fn offline_job_a_form_of_five_fields_is_filled_in_and_sent_with_one_yes() {
    let web = Web::new();
    let form = on_each(vec![
        ("browser_type", "姓名", json!({"text": "Mei"})),
        ("browser_type", "信箱", json!({"text": "mei@example.com"})),
        ("browser_type", "日期", json!({"text": "2027/1/15"})),
        ("browser_select", "場次", json!({"option": "下午"})),
        ("browser_type", "備註", json!({"text": "vegetarian"})),
        ("browser_click", "送出報名", json!({})),
    ]);
    let ran = web.chat([web.browse("/booking"), form, text("ok")], &["幫我填那張報名表", "好"]);
    assert_eq!(questions(&ran).len(), 1, "{ran:?}");
    let sent = "POST /booked name=Mei&mail=mei%40example.com&day=2027-01-15&slot=%E4%B8%8B%E5%8D%88&note=vegetarian";
    assert_eq!(web.sites.asked("POST"), [sent]);
}

#[test]
#[ignore = "needs Chromium"]
fn offline_what_a_field_does_not_take_is_an_error_and_an_upload_waits_for_a_yes() {
    let web = Web::new();
    let script = [
        web.browse("/booking"),
        on("browser_type", "日期", json!({"text": "someday"})),
        text("ok"),
    ];
    let ran = web.chat(script, &["fill in someday on that form"]);
    assert_eq!(ran.events("tool_result")[1]["is_error"], true, "{ran:?}");

    web.machine.write("../papers/cv.txt", "CURRICULUM");
    for (answer, uploads) in [("no", 0), ("yes", 1)] {
        let attach = on_each(vec![
            ("browser_upload", "履歷", json!({"path": "~/papers/cv.txt"})),
            ("browser_click", "送出", json!({})),
        ]);
        web.chat(
            [web.browse("/upload"), attach, text("ok")],
            &["send them my CV from ~/papers", answer],
        );
        assert_eq!(web.sites.asked("POST").concat().matches("CURRICULUM").count(), uploads);
    }
}
