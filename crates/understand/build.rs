//! Turns the lists of cue words and keywords into sorted tables, so that a command does not spend its start on reading them.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use guanjia_when::text::fold;

fn main() -> Result<(), Box<dyn Error>> {
    for (kind, folder) in [("Cue", "src/marks"), ("Keyword", "src/marks/keywords")] {
        for language in ["zh-TW", "en"] {
            let source = format!("{folder}/{language}.txt");
            let table = table_of(&fs::read_to_string(&source)?, kind).map_err(|fault| format!("{source}: {fault}"))?;
            fs::write(
                Path::new(&env::var("OUT_DIR")?).join(format!("{kind}.{language}.rs")),
                table,
            )?;
            println!("cargo::rerun-if-changed={source}");
        }
    }
    Ok(())
}

/// The Rust source of a slice of each folded word with its class, in order of word. The classes are of the enum `kind`.
fn table_of(list: &str, kind: &str) -> Result<String, String> {
    let mut rows = Vec::new();
    let mut class = None;
    for line in list.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(name) = line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
            class = Some(name);
            continue;
        }
        for word in line.split('|') {
            match class {
                Some(class) if !word.is_empty() => rows.push((fold(word), class)),
                _ => return Err(format!("a word is empty or under no class in {line}")),
            }
        }
    }
    rows.sort();
    let rows: Vec<String> = rows
        .iter()
        .map(|(word, class)| format!("({word:?}, {kind}::{class})"))
        .collect();
    Ok(format!("&[{}]", rows.join(",\n")))
}
