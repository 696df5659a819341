//! Lists the plugins from the `mod` lines of `lib.rs`, so that one line adds one. A macro would hide them from rustfmt.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/lib.rs");
    let source = fs::read_to_string("src/lib.rs")?;
    let names = source.lines().filter_map(|line| line.strip_prefix("mod ")?.split(';').next());
    let plugins: Vec<String> = names.map(|name| format!("{name}::PLUGIN")).collect();
    fs::write(PathBuf::from_iter(env::var_os("OUT_DIR")).join("plugins.rs"), format!("[{}]", plugins.join(", ")))
}
