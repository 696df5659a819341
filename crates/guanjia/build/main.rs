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
    web::main()?;
    message_ids::main()
}
