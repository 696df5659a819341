//! Secrets that a plugin comes to hold, such as a calendar's private address. Each is a private file beside the
//! settings, so none is in the database, the journal or a backup.

use std::path::PathBuf;

use guanjia_documents::read_text_file;
use guanjia_messages::{Error, ErrorKind, Msg, Result, msg};
use guanjia_store::home::{age_of, private_folder, replace_file};
use guanjia_store::journal::UNDO_WINDOW;

use crate::plugin::Context;

/// Asks the owner to type a secret, which is not echoed. It fails if a model is calling or the front end cannot ask.
pub fn ask(cx: &Context, prompt: Msg) -> Result<String> {
    let read = cx.assistant.secret_reader.as_ref().filter(|_| !cx.is_for_model());
    let secret = read.map(|read| read(&cx.say(prompt))).transpose()?;
    secret
        .filter(|secret| !secret.is_empty())
        .ok_or_else(|| Error::invalid(msg!("secret-none")))
}

/// Keeps `secret` under a `name` that the program chose.
pub fn save(cx: &Context, name: &str, secret: &str) -> Result<()> {
    let path = file_of(cx, name);
    path.ancestors().skip(1).take(2).try_for_each(private_folder)?;
    replace_file(&path, secret)
}

/// The secret that was kept under `name`.
pub fn load(cx: &Context, name: &str) -> Result<String> {
    let path = file_of(cx, name);
    read_text_file(&path)?.ok_or_else(|| Error::new(ErrorKind::Config, msg!("secret-gone", path = &*path)))
}

/// Whether a secret is kept under `name`.
pub fn exists(cx: &Context, name: &str) -> bool {
    file_of(cx, name).exists()
}

/// Erases the secret `name`, if there is one.
pub fn erase(cx: &Context, name: &str) -> Result<()> {
    let path = file_of(cx, name);
    match std::fs::remove_file(&path) {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(Error::io(&path, &error)),
        _ => Ok(()),
    }
}

/// 32 hexadecimal digits that nobody can guess.
pub fn random_name() -> Result<String> {
    let random = ring::rand::generate::<[u8; 16]>(&ring::rand::SystemRandom::new());
    let random = random.map_err(|_| Error::new(ErrorKind::Storage, msg!("no-randomness")))?;
    Ok(format!("{:032x}", u128::from_be_bytes(random.expose())))
}

/// 32 hexadecimal digits that stand for `text`, and do not give it away.
pub fn name_for(text: &str) -> String {
    let hash = ring::digest::digest(&ring::digest::SHA256, text.as_bytes());
    hash.as_ref()
        .iter()
        .take(16)
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// Erases the secrets whose names start with `prefix` and are not `in_use`, once no undo can need them.
pub fn erase_unused(cx: &Context, prefix: &str, in_use: &[&str]) -> Result<()> {
    for file in std::fs::read_dir(cx.home().config.join("secrets"))
        .into_iter()
        .flatten()
        .flatten()
    {
        let name = file.file_name().to_string_lossy().into_owned();
        if !name.starts_with(prefix) || in_use.contains(&name.as_str()) {
            continue;
        }
        let has_expired = match cx.journal().last_mention_of(&name)? {
            Some(at) => cx.unix_time() - at >= UNDO_WINDOW,
            // It may be one that another process is about to journal, or that a restore has dropped.
            None => age_of(&file.path()).is_some_and(|age| age >= UNDO_WINDOW.unsigned_abs()),
        };
        if has_expired {
            std::fs::remove_file(file.path()).map_err(|error| Error::io(&file.path(), &error))?;
        }
    }
    Ok(())
}

/// Returns the path of the secret `name`. Only its last component is used, since an imported record could give a name
/// that leads out of the folder.
fn file_of(cx: &Context, name: &str) -> PathBuf {
    cx.home()
        .config
        .join("secrets")
        .join(std::path::Path::new(name).file_name().unwrap_or_default())
}
