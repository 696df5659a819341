//! Lists this crate's message ids, embeds the web app, and links the program so that it starts quickly.

#[path = "../../messages/build.rs"]
mod message_ids;
mod web;

fn main() -> std::io::Result<()> {
    // A position-independent program has the loader patch 45,000 addresses, on 200 pages, at every start. At a fixed
    // address it needs none of that. The libraries, heap and stack are still placed at random.
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    if is_a_usual_release() {
        // The system maps a program in pieces of 64 KiB or more. With the code of everyday use side by side, a third
        // fewer of them are resident.
        let script = std::path::absolute("build/hot_code.ld")?;
        println!("cargo::rerun-if-changed={}", script.display());
        println!("cargo::rustc-link-arg-bins=-T{}", script.display());
        // With the unwinder linked in, the loader has one library fewer to find and map.
        println!("cargo::rustc-link-lib=static:+whole-archive,-bundle=gcc_eh");
    }
    web::main()?;
    message_ids::main()
}

/// Whether this is a release build with the target's usual linker, since not every other takes a linker script.
fn is_a_usual_release() -> bool {
    let variable = |name| std::env::var(name).unwrap_or_default();
    variable("PROFILE") == "release"
        && variable("TARGET") == "x86_64-unknown-linux-gnu"
        && variable("RUSTC_LINKER").is_empty()
        && !variable("CARGO_ENCODED_RUSTFLAGS").contains("link")
}
