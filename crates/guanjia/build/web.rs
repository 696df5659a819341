//! Bundles the web app with npm, and lists its files for `src/web/assets.rs` to embed. Without Node the list is empty.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

/// What the bundle is made from, in the repository's `web/`.
const SOURCES: [&str; 7] = [
    "src",
    "public",
    "index.html",
    "package.json",
    "package-lock.json",
    "tsconfig.json",
    "vite.config.ts",
];

fn files_under(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        files.extend(files_under(&entry?.path())?);
    }
    files.sort();
    Ok(files)
}

fn npm(folder: &Path, arguments: &str) -> io::Result<()> {
    let output = Command::new("npm")
        .args(arguments.split(' '))
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()?;
    if output.status.success() {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "npm {arguments}: {}",
        String::from_utf8_lossy(&output.stderr).replace('\n', " ")
    )))
}

/// Builds a copy of `source` in `work`, since a build script may write nowhere else. Returns the files of the bundle.
fn bundle(source: &Path, work: &Path) -> io::Result<Vec<PathBuf>> {
    let lock = fs::read(source.join("package-lock.json"))?;
    let _ = fs::remove_dir_all(work.join("src"));
    for name in SOURCES {
        for file in files_under(&source.join(name))? {
            let copy = work.join(file.strip_prefix(source).map_err(io::Error::other)?);
            fs::create_dir_all(copy.parent().unwrap_or(work))?;
            fs::copy(&file, copy)?;
        }
    }
    let installed = work.join("node_modules/.installed");
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        npm(
            work,
            "ci --omit=dev --ignore-scripts --prefer-offline --fetch-retries=0 --no-audit --no-fund",
        )?;
        fs::write(installed, lock)?;
    }
    npm(work, "run build")?;
    files_under(&work.join("dist"))
}

pub(crate) fn main() -> io::Result<()> {
    let source = Path::new("../../web");
    for name in SOURCES {
        println!("cargo::rerun-if-changed={}", source.join(name).display());
    }
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    let work = out_dir.join("web");
    let files = bundle(source, &work).unwrap_or_else(|error| {
        println!("cargo::warning=The web app is left out, as it needs Node.js 20 and npm: {error}");
        // Installing Node usually changes the PATH, and the script then tries again.
        println!("cargo::rerun-if-env-changed=PATH");
        Vec::new()
    });
    let mut list = String::new();
    for file in files {
        let name = Path::new("/").join(file.strip_prefix(work.join("dist")).map_err(io::Error::other)?);
        writeln!(list, "({name:?}, include_bytes!({file:?})),").map_err(io::Error::other)?;
    }
    fs::write(out_dir.join("web_files.rs"), format!("&[{list}]"))
}
