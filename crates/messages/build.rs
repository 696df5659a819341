//! Lists the message ids in a crate's `en.ftl` files, so that `msg!` can check an id while compiling.
//!
//! Every crate that has messages of its own runs this as its build script, or from it.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn collect_ids(folder: &Path, ids: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            collect_ids(&path, ids)?;
        } else if path.ends_with("en.ftl") {
            println!("cargo::rerun-if-changed={}", path.display());
            for line in fs::read_to_string(&path)?.lines() {
                if let Some((id, _)) = line.split_once(" =")
                    && line.starts_with(|first: char| first.is_ascii_alphabetic())
                {
                    ids.push(id.to_owned());
                }
            }
        }
    }
    Ok(())
}

pub(crate) fn main() -> io::Result<()> {
    // A new folder's messages are found when it is added to the crate's list of modules.
    for root in ["src/lib.rs", "src/main.rs"]
        .into_iter()
        .filter(|root| Path::new(root).exists())
    {
        println!("cargo::rerun-if-changed={root}");
    }
    let mut ids = Vec::new();
    collect_ids(Path::new("src"), &mut ids)?;
    ids.sort();
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out_dir.join("message_ids.rs"), format!("&{ids:?}"))
}
