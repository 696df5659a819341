//! Generates the Traditional to Simplified tables, so that folding costs nothing at start-up.

use std::collections::BTreeMap;
use std::error::Error;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::{env, fs};

/// The block that holds nearly all Chinese characters in use.
const COMMON: RangeInclusive<char> = '\u{4E00}'..='\u{9FFF}';

/// Forms in everyday use in Taiwan that OpenCC's character table leaves alone.
const VARIANTS: [(char, char); 3] = [('妳', '你'), ('着', '著'), ('麽', '么')];

fn main() -> Result<(), Box<dyn Error>> {
    let mut table: BTreeMap<char, char> = hanconv::RawDictionary::TSCharacters
        .iter()
        .filter_map(|(from, to)| Some((from.parse().ok()?, to.parse().ok()?)))
        .chain(VARIANTS)
        .collect();
    table.retain(|from, to| from != to);

    // A few targets are themselves listed. Following them makes folding twice the same as folding once.
    let simplified = |from: char| table.get(&from).map_or(from, |to| *table.get(to).unwrap_or(to));
    let common: Vec<char> = COMMON.map(simplified).collect();
    let others = table.keys().filter(|from| !COMMON.contains(from));
    let rare: Vec<(char, char)> = others.map(|from| (*from, simplified(*from))).collect();
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(folder.join("common.rs"), format!("&{common:?}"))?;
    fs::write(folder.join("rare.rs"), format!("&{rare:?}"))?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
