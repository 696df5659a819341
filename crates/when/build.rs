//! Generates the Traditional to Simplified table, so that folding costs nothing at start-up.

use std::{collections::BTreeMap, env, error::Error, fs, path::Path};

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
    let rows: Vec<_> = table
        .iter()
        .map(|(from, to)| (from, table.get(to).unwrap_or(to)))
        .collect();
    fs::write(
        Path::new(&env::var("OUT_DIR")?).join("simplified.rs"),
        format!("&{rows:?}"),
    )?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
