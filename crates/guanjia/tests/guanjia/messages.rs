//! Every message exists in both languages, with the same values.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use guanjia_engine::Offer;
use guanjia_messages::{Catalog, MessageFiles};
use guanjia_when::Lang;

use crate::support::{Machine, repository};

pub fn files(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| !path.ends_with("tests"));
    let within = |path: PathBuf| {
        if path.is_dir() {
            files(&path, ending)
        } else {
            vec![path]
        }
    };
    paths
        .flat_map(within)
        .filter(|path| path.to_string_lossy().ends_with(ending))
        .collect()
}

/// Each message and hint of a Fluent file, with the values that it uses.
fn entries(path: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let mut entries = BTreeMap::<String, BTreeSet<String>>::new();
    let mut id = String::new();
    for line in std::fs::read_to_string(path)
        .unwrap()
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        if !line.starts_with(' ') {
            id = line.split(' ').next().unwrap().to_owned();
            assert!(!entries.contains_key(&id), "{id} is there twice");
        } else if line.starts_with("    .hint") {
            id += ".hint";
        }
        let values = line
            .split('$')
            .skip(1)
            .map(|rest| rest.chars().take_while(char::is_ascii_alphabetic).collect());
        entries.entry(id.clone()).or_default().extend(values);
    }
    entries
}

#[test]
fn both_languages_have_the_same_messages_and_taiwans_wording() {
    for english in files(&repository("crates"), "en.ftl") {
        let chinese = english.with_file_name("zh-TW.ftl");
        assert_eq!(entries(&english), entries(&chinese), "{}", english.display());
        // 用戶端 is Taiwan's word for a client.
        let text = std::fs::read_to_string(&chinese).unwrap().replace("用戶端", "");
        for mainland in [
            "文件夾",
            "默認",
            "網絡",
            "設置",
            "信息",
            "數據",
            "服務器",
            "用戶",
            "軟件",
            "視頻",
            "程序",
            "密鑰",
        ] {
            assert!(!text.contains(mainland), "{mainland} in {}", chinese.display());
        }
    }
}

#[test]
fn every_message_is_written_once_and_is_valid_fluent() {
    let mut written = BTreeSet::new();
    for id in files(&repository("crates"), "en.ftl")
        .iter()
        .flat_map(|path| entries(path).into_keys())
    {
        assert!(written.insert(id.clone()), "{id} is in two files");
    }
    for path in files(&repository("crates"), ".ftl") {
        let source = std::fs::read_to_string(&path).unwrap().leak();
        let catalog = Catalog::new([MessageFiles { zh_tw: "", en: source }]);
        let is_there = |id: &String| id.ends_with(".hint") || catalog.has(id, Lang::En);
        assert!(entries(&path).keys().all(is_there), "{}", path.display());
    }
}

#[test]
fn every_command_argument_and_setting_has_help() {
    let mut machine = Machine::new();
    for lang in ["en", "zh-TW"] {
        let all = machine.set("GUANJIA_LANG", lang).ok("completions fish") + &machine.ok("config get");
        assert!(
            !["'command-", "'arg-", " setting-"]
                .iter()
                .any(|unwritten| all.contains(unwritten)),
            "{all}"
        );
    }
    let registry = crate::registry::registry();
    for command in registry.plugins().flat_map(|plugin| plugin.commands()) {
        for argument in command.positional {
            assert!(
                registry
                    .catalog(None)
                    .has(&format!("arg-{}-{argument}", command.path[0]), Lang::En),
                "{argument}"
            );
        }
    }
}

#[test]
fn tools_have_distinct_names_and_descriptions_and_undo_is_not_a_models() {
    let registry = crate::registry::registry();
    let mut names = BTreeSet::new();
    for tool in registry.plugins().flat_map(|plugin| plugin.tools()) {
        assert!(
            names.insert(tool.name()) && !tool.spec().description.is_empty(),
            "{}",
            tool.name()
        );
    }
    assert!(
        ["undo", "redo"]
            .iter()
            .all(|name| registry.tool(name).unwrap().1.offer() == Offer::Never)
    );
}

#[test]
fn every_tool_that_a_model_may_call_is_named_in_words() {
    let registry = crate::registry::registry();
    let catalog = registry.catalog(None);
    let unnamed: Vec<_> = registry
        .plugins()
        .flat_map(|plugin| plugin.tools())
        .filter(|tool| tool.offer() != Offer::Never && !catalog.has(&format!("doing-{}", tool.name()), Lang::En))
        .map(|tool| tool.name())
        .collect();
    assert!(unnamed.is_empty(), "{unnamed:?}");
}

#[test]
fn the_reference_pages_and_the_web_apps_schema_are_what_the_program_prints() {
    for (file, command) in [
        ("docs/reference/commands.md", "reference commands"),
        ("docs/reference/settings.md", "reference settings"),
        ("docs/reference/tools.md", "reference tools"),
        ("web/src/protocol.schema.json", "__web-schema"),
    ] {
        let path = repository(file);
        let printed = Machine::new().ok(command);
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(&path, &printed).unwrap();
        }
        assert!(
            std::fs::read_to_string(path).unwrap() == printed,
            "run: UPDATE_DOCS=1 cargo test reference"
        );
    }
}
