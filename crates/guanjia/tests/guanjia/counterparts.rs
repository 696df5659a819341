//! Tests that need something real. `.ci/run` provides it and runs them; without it they fail rather than skip.

use std::path::PathBuf;

use serde_json::Value;

use crate::server::{Answer, Server};
use crate::support::{BINARY, Machine, finish, provided, repository};

#[test]
#[ignore = "needs bash and zsh"]
fn shells_pass_on_the_readmes_examples_as_typed() {
    let pages = ["README.md", "README.zh-TW.md"]
        .map(|page| std::fs::read_to_string(repository(page)).unwrap())
        .concat();
    let examples: Vec<&str> = pages
        .lines()
        .filter(|line| line.starts_with("guanjia ") && !line.starts_with("guanjia ("))
        .collect();
    assert!(examples.len() > 10);
    for shell in [
        &["/bin/bash", "--norc", "-O", "failglob", "-ic"][..],
        &["/bin/zsh", "-f", "-o", "extendedglob", "-ic"],
    ] {
        let mut machine = Machine::new();
        machine.stub("pactl");
        std::os::unix::fs::symlink(BINARY, machine.folder.path().join("bin/guanjia")).unwrap();
        for example in &examples {
            let ran = finish(
                machine
                    .command(shell[0])
                    .args(&shell[1..])
                    .arg(example)
                    .spawn()
                    .unwrap(),
            );
            assert!(
                ran.code == 0 || ran.err.contains("Open-Meteo"),
                "{} {example}: {ran:?}",
                shell[0]
            );
        }
    }
}

fn reply(name: &str) -> Answer {
    Answer::Body(std::fs::read_to_string(PathBuf::from(provided("TEST_WEATHER_DATA")).join(name)).unwrap())
}

#[test]
#[ignore = "needs the recorded weather replies"]
fn recorded_cwa_replies_give_a_week_for_every_county() {
    let server = Server::start();
    let mut machine = crate::weather::machine(&server);
    machine
        .set("CWA_API_KEY", "k")
        .set("GUANJIA_NOW", "2025-03-09T13:00:00+08:00");
    let Answer::Body(short) = reply("cwa/F-C0032-001.rest.2025-03.json") else {
        panic!("a body")
    };
    let counties = serde_json::from_str::<Value>(&short).unwrap()["records"]["location"].take();
    assert_eq!(counties.as_array().unwrap().len(), 22);
    for county in counties
        .as_array()
        .unwrap()
        .iter()
        .map(|county| county["locationName"].as_str().unwrap())
    {
        server.will([Answer::Body(short.clone()), reply("cwa/F-D0047-091.rest.2025-03.json")]);
        let report = machine.json(&format!("weather {} --when 未來七天", county.replace('臺', "台")));
        let days = report["days"].as_array().unwrap();
        assert_eq!((report["place"].as_str().unwrap(), days.len()), (county, 7));
        assert!(
            days.iter()
                .all(|day| day["sky"].is_string() && day["low_celsius"].as_f64() <= day["high_celsius"].as_f64()),
            "{report}"
        );
        assert!(
            days[0]["rain_percent"].is_number() && days[6]["rain_percent"].is_null(),
            "{report}"
        );
    }
    machine.says("嘉義縣今天天氣", "2025-03-09（週日）  晴時多雲  16～");
}

#[test]
#[ignore = "needs the recorded weather replies"]
fn recorded_open_meteo_replies_are_read() {
    for (file, now, expected) in [
        ("new-york", "2026-02-06T16:30:00-05:00", "overcast  -9 to 0°C"),
        ("unixtime", "2026-02-07T16:00:00+01:00", "5 to 10°C"),
    ] {
        let server = Server::start();
        server.will([
            reply("open-meteo/geocoding.json"),
            reply(&format!("open-meteo/forecast.{file}.json")),
            reply("open-meteo/geocoding.empty.json"),
        ]);
        let mut machine = crate::weather::machine(&server);
        machine.set("GUANJIA_NOW", now).says("weather Enschede", expected);
        machine.fails("weather Nowhere", "cannot find");
    }
}
