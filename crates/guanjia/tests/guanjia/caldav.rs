//! CalDAV against a real Radicale, whose user `mei` has the password `sesame`.

use std::time::Duration;

use guanjia_models::{Cancel, Fetch, Http};
use serde_json::json;

use crate::calendar::ics;
use crate::server::{Server, calls};
use crate::support::{Machine, provided};

/// What another of the owner's apps would do.
fn elsewhere(method: &'static str, path: &str, body: &str) -> (u16, String) {
    let url = format!("{}/mei/{path}", provided("TEST_RADICALE_URL")).parse().unwrap();
    let headers = vec![("authorization", "Basic bWVpOnNlc2FtZQ==".to_owned())];
    let fetch = Fetch {
        method,
        headers,
        body: body.into(),
        ..Fetch::get(url, Duration::from_secs(60))
    };
    let response = Http::default().send(&fetch, &Cancel::new()).unwrap();
    (response.status, String::from_utf8(response.body).unwrap())
}

fn make_calendar(path: &str, name: &str, kind: &str) {
    elsewhere("DELETE", path, "");
    let properties = format!(
        r#"<displayname>{name}</displayname><c:supported-calendar-component-set><c:comp name="{kind}"/></c:supported-calendar-component-set>"#
    );
    let body = format!(
        r#"<c:mkcalendar xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><set><prop>{properties}</prop></set></c:mkcalendar>"#
    );
    assert_eq!(elsewhere("MKCALENDAR", path, &body).0, 201);
}

#[test]
#[ignore = "needs Radicale"]
fn radicale_is_discovered_read_and_added_to_and_undo_removes_only_what_we_added() {
    make_calendar("home/", "家庭", "VEVENT");
    make_calendar("tasks/", "Tasks", "VTODO");
    let theirs = ics(&[
        "UID:theirs|DTSTAMP:20260101T000000Z|SUMMARY:瑜珈|DTSTART:20261203T110000Z|DURATION:PT1H|RRULE:FREQ=WEEKLY",
    ]);
    assert_eq!(elsewhere("PUT", "home/theirs.ics", &theirs).0, 201);
    let server = Server::start();
    let machine = Machine::with_model(&server);
    let add = [
        "calendar",
        "add",
        &format!("{}/nowhere", provided("TEST_RADICALE_URL")),
        "--user",
        "mei",
    ];
    machine.run_with(&add, "wrong\n").failed(1, "did not let guanjia in");
    assert_eq!(machine.run_with(&add, "sesame\n").code, 0);
    let names = machine.column("calendar list", "name");
    assert!(names.contains("家庭") && names.contains("Tasks"), "{names}");
    assert_eq!(machine.column("agenda 明天", "start"), "2026-12-24T19:00:00+08:00");
    assert!(!String::from_utf8_lossy(&std::fs::read(machine.file("guanjia.db")).unwrap()).contains("sesame"));

    machine.ok("config set calendar.default 家庭");
    machine.says(
        "明天晚上七點半到九點跟家人吃飯",
        "19:30–21:00 · 家庭\n時間和這個行程重疊：瑜珈",
    );
    let on_server = || elsewhere("GET", "home/", "").1;
    assert!(on_server().contains("跟家人吃飯") && machine.column("agenda 明天", "title") == "瑜珈 跟家人吃飯");
    machine.ok("undo");
    assert!(
        !on_server().contains("跟家人吃飯")
            && on_server().contains("瑜珈")
            && machine.column("agenda 明天", "title") == "瑜珈"
    );

    machine.ok("redo");
    let uid = on_server()
        .lines()
        .find_map(|line| line.strip_prefix("UID:").filter(|uid| uid.starts_with("guanjia")))
        .unwrap()
        .to_owned();
    let edited = elsewhere("GET", &format!("home/{uid}.ics"), "")
        .1
        .replace("跟家人吃飯", "改過了");
    elsewhere("PUT", &format!("home/{uid}.ics"), &edited);
    machine.fails("undo", "之後在家庭裡被改過");
    server.will([calls(&[("add_event", json!({"title": "unasked", "when": "後天三點"}))])]);
    machine.run("sort it out").failed(3, "nobody could be asked");
    assert!(on_server().contains("改過了") && !on_server().contains("unasked"));
}
