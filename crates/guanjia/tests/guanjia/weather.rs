//! The weather, and the brief that depends on it.

use serde_json::json;

use crate::server::{Answer, Server, text};
use crate::support::Machine;

pub fn machine(server: &Server) -> Machine {
    let machine = Machine::new();
    let url = &server.url;
    machine.write(
        "config.toml",
        format!("[weather]\ncwa_url = '{url}/cwa'\nforecast_url = '{url}/forecast'\ngeocoding_url = '{url}/search'"),
    );
    machine
}

fn forecast() -> Answer {
    let daily = json!({
        "time": ["2026-12-23", "2026-12-24", "2026-12-25", "2026-12-26", "2026-12-27"],
        "weather_code": [61, 0, 3, 2, null],
        "temperature_2m_min": [9.6, 24.0, 15.0, 16.0, 17.0],
        "temperature_2m_max": [14.2, 33.0, 27.0, 21.0, 22.0],
        "precipitation_probability_max": [80, 0, 35, 10, null],
    });
    Answer::Body(json!({"utc_offset_seconds": 28800, "current": {"temperature_2m": 12.4}, "daily": daily}).to_string())
}

#[test]
fn days_and_advice_come_from_one_cached_forecast() {
    let server = Server::start();
    let machine = machine(&server);
    server.will([forecast()]);
    machine.says("台中天氣", "臺中市天氣（現在 12°C）\n2026-12-23（週三）  有雨  10～14°C  降雨機率 80%\n記得帶傘。會冷，請穿厚外套。\n資料來源：Open-Meteo（https://open-meteo.com）");
    machine.says("weather in Taichung tomorrow", "No umbrella needed. It is hot");
    machine.says("豐原週五天氣", "摺傘比較保險。日夜溫差大");
    let weekend = machine.json("weather 臺中 --when 週末");
    assert_eq!(
        weekend["days"]
            .as_array()
            .unwrap()
            .iter()
            .map(|day| &day["rain_percent"])
            .collect::<Vec<_>>(),
        [&json!(10.0), &json!(null)]
    );
    machine.fails("台中下週五天氣", "預報只到 2026-12-27");
    let [request] = &server.asked()[..] else {
        panic!("one request")
    };
    assert!(
        request.uri.starts_with("/forecast?latitude=24.15&longitude=120.67") && request.uri.contains("timezone=auto")
    );
}

#[test]
fn abroad_the_place_is_looked_up_and_shown() {
    let server = Server::start();
    let machine = machine(&server);
    let found =
        json!({"results": [{"name": "Enschede", "country": "The Netherlands", "latitude": 52.2, "longitude": 6.9}]});
    server.will([Answer::Body(found.to_string()), forecast(), Answer::Body("{}".into())]);
    machine.says("weather Enschede", "Weather in Enschede, The Netherlands");
    machine.fails("weather Nowhere&count=9", "cannot find a place");
    assert!(
        server.asked()[2]
            .uri
            .starts_with("/search?name=Nowhere%26count%3D9&count=1")
    );
}

#[test]
fn the_place_is_asked_for_once_then_comes_from_memory_or_the_config() {
    let server = Server::start();
    let machine = machine(&server);
    server.will(vec![forecast(); 3]);
    machine.ok("memory add 我媽住在台南");
    let chat = machine.chat(&["今天會下雨嗎", "高雄", "明天會下雨嗎"]).out;
    assert!(
        chat.matches("你住在哪個縣市").count() == 1
            && chat.contains("已記住 #2 我住在高雄")
            && chat.matches("高雄市天氣").count() == 2,
        "{chat}"
    );
    machine.ok("I moved to Hualien");
    machine.says("weather", "Hualien");
    machine.ok("我住在高雄");
    machine.says("weather", "高雄");
    machine.ok("config set weather.place 宜蘭");
    machine.says("weather", "宜蘭");
}

#[test]
fn offline_it_gives_the_last_forecast_and_its_age_or_a_clear_error() {
    let server = Server::start();
    let mut machine = machine(&server);
    server.will([forecast()]);
    machine.ok("weather Taipei");
    machine.ok(&format!("config set weather.forecast_url {}", crate::support::DEAD));
    let stale = machine.at("12-23T13:01").ok("weather Taipei");
    assert!(
        stale.contains("This forecast is 3 hours") && !stale.contains("(now"),
        "{stale}"
    );
    machine.fails("weather Tainan", "Cannot reach Open-Meteo at 127.0.0.1:1");
    machine.at("12-30T10:00").fails("weather Taipei", "Cannot reach");
}

#[test]
fn with_a_key_taiwan_uses_cwa_and_the_key_is_never_shown() {
    let server = Server::start();
    let mut machine = machine(&server);
    let element = |name: &str, values: [&str; 2]| {
        let times = [
            ("2026-12-23 06:00:00", "2026-12-23 18:00:00"),
            ("2026-12-23 18:00:00", "2026-12-24 06:00:00"),
        ];
        let time =
            |((start, end), value)| json!({"startTime": start, "endTime": end, "parameter": {"parameterName": value}});
        json!({"elementName": name, "time": times.into_iter().zip(values).map(time).collect::<Vec<_>>()})
    };
    let elements = [
        element("PoP", ["90", "-"]),
        element("Wx", ["陰短暫雨", "多雲"]),
        element("MinT", ["18", "16"]),
        element("MaxT", ["22", "19"]),
    ];
    let places = json!([{"locationName": "新北市", "weatherElement": []}, {"locationName": "臺北市", "weatherElement": elements}]);
    server.will([
        Answer::Body(json!({"records": {"location": places}}).to_string()),
        Answer::Status(500, ""),
    ]);
    machine
        .set("CWA_API_KEY", "CWA-SECRET")
        .at("12-23T17:50")
        .says("台北天氣", "陰短暫雨  16～22°C  降雨機率 90%");
    machine.at("12-23T18:10").says("台北天氣", "多雲  16～19°C\n不用帶傘");
    assert!(
        server.asked()[0]
            .uri
            .starts_with("/cwa/F-C0032-001?Authorization=CWA-SECRET")
    );

    server.will([Answer::Status(401, "bad key CWA-SECRET")]);
    let denied = machine.run("weather Tainan");
    machine.ok(&format!("config set weather.cwa_url {}", crate::support::DEAD));
    denied.failed(1, "did not accept the key");
    assert!(
        !format!(
            "{denied:?}{:?}{:?}",
            machine.run("weather Tainan"),
            machine.run("config get")
        )
        .contains("SECRET")
    );
}

fn busy_day(server: &Server) -> Machine {
    let machine = machine(server);
    for line in [
        "config set weather.place 台北",
        "todo add 閒事",
        "todo add 繳費 --due 2026-12-21",
        "todo add 交件 --due today",
        "下午三點提醒我開會",
    ] {
        machine.ok(line);
    }
    machine
}

#[test]
fn the_brief_flags_what_is_pressing_first_and_retries_the_weather_once() {
    let server = Server::start();
    let machine = busy_day(&server);
    server.will([Answer::Status(503, ""), forecast()]);
    let brief = machine.ok("早安");
    let places = ["已過期或今天到期", "繳費", "交件", "10:00", "記得帶傘", "開會", "閒事"]
        .map(|part| brief.find(part).expect(part));
    assert!(places.is_sorted(), "{brief}");
    machine.says("第二個做完了", "交件");
}

#[test]
fn a_failed_or_skipped_optional_step_becomes_a_note() {
    let server = Server::start();
    let machine = busy_day(&server);
    server.will(vec![Answer::Status(503, ""); 3]);
    let brief = machine.ok("早安");
    assert!(
        brief.contains("開會") && brief.contains("這份簡報少了天氣") && server.asked().len() == 2,
        "{brief}"
    );
    machine.ok("config unset weather.place");
    machine.says("brief", "住");
}

#[test]
fn with_a_model_the_brief_makes_one_call_and_survives_its_failure() {
    let model = Server::start();
    let mut machine = Machine::new();
    machine
        .set("GUANJIA_MODEL", "openai:fake")
        .set("GUANJIA_BASE_URL", &model.url);
    for line in &["記住我不喝咖啡", "todo add 繳費 --due today"] {
        machine.ok(line);
    }
    model.will([
        text("早安，今天記得繳費。"),
        Answer::Status(500, "down"),
        text("早安，記得繳 4500 元。"),
    ]);
    for (count, start) in [(1, "早安，今天記得繳費。\n⚠"), (2, "早安。\n⚠"), (3, "早安。\n⚠")] {
        let brief = machine.ok("早安");
        assert!(
            brief.starts_with(start) && brief.contains("#1 繳費") && model.asked().len() == count,
            "{brief}"
        );
    }
    let request = &model.asked()[0].body;
    assert!(request.to_string().contains("我不喝咖啡") && request.get("tools").is_none());
}
