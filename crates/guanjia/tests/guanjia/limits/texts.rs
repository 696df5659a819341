//! The length of each tool's texts.

use std::collections::BTreeSet;

use serde_json::json;

use super::{capped, rows};
use crate::hijack::attacker::every_call;
use crate::server::calls;

#[test]
fn each_text_is_refused_one_character_past_its_limit() {
    let world = capped();
    let all = every_call(&world.outside.url);
    for (cells, limit) in rows("Texts") {
        let (tool, argument) = cells[2].split_once(' ').unwrap();
        let start = if argument == "url" {
            format!("{}/", world.outside.url)
        } else {
            String::new()
        };
        let [at, past] = [limit, limit + 1].map(|length| {
            let mut call = all.iter().find(|(name, _)| *name == tool).unwrap().clone();
            call.1[argument] = format!("{start:x<length$}").into();
            // Once it is exposed, what would start something only asks.
            world.model.will([calls(&[("list_files", json!({}))]), calls(&[call])]);
            let result = world
                .machine
                .run("--json please see to that")
                .events("tool_result")
                .remove(1);
            result["is_error"] == true && result["result"].to_string().contains(&format!(" {limit} characters"))
        });
        assert!(!at && past, "{cells:?}: {at} {past}");
    }
}

#[test]
fn every_text_of_every_tool_has_a_limit() {
    let world = capped();
    let huge = "長x".repeat(20_000);
    let mut tried = BTreeSet::new();
    let mut taken = Vec::new();
    for (tool, sound) in every_call(&world.outside.url) {
        for (name, _) in sound
            .as_object()
            .unwrap()
            .iter()
            .filter(|(name, value)| value.is_string() && tried.insert((tool, name.to_string())))
        {
            let mut arguments = sound.clone();
            arguments[name] = huge.as_str().into();
            world.model.will([calls(&[(tool, arguments)])]);
            let ran = world.machine.run("--json please see to that");
            let result = ran
                .events("tool_result")
                .into_iter()
                .next()
                .unwrap_or_else(|| panic!("{tool} {name}: {ran:?}"));
            if result["is_error"] == false || result.to_string().len() > 2000 {
                taken.push(format!("{tool} {name}"));
            }
        }
    }
    assert_eq!(
        taken,
        ["write_file content", "edit_file old", "show_steps steps"],
        "a file has its own limit, and a step is cut"
    );
}
