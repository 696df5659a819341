//! The `write_file` and `edit_file` tools. Both preview a diff, and write through the engine's file history so that the
//! change can be undone.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;
use std::time::Duration;

use guanjia_engine::services::files::{Location, MAX_BYTES, too_large};
use guanjia_engine::{Context, Offer, Prepared, Run, Tool, file_history};
use guanjia_messages::{Error, ErrorKind, MessageId, Result, View, msg, msg_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use similar::TextDiff;

use super::formulas;

/// A planned write: the file's new text, and what the file held when the write was planned.
#[derive(Serialize, Deserialize)]
pub(super) struct Rewrite {
    #[serde(flatten)]
    file: Location,
    /// A hash of the file's contents, or `None` if it did not exist.
    before: Option<u64>,
    after: String,
    /// For an edit, the passage and what replaces it. That still holds after another edit elsewhere in the file.
    #[serde(default)]
    replacement: Option<(String, String)>,
}

fn fingerprint(content: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(content)
}

/// Returns the lines of a unified diff. If it runs out of time the diff is still correct, only not minimal.
fn diff(before: &str, after: &str) -> Vec<String> {
    let diff = TextDiff::configure()
        .timeout(Duration::from_millis(100))
        .diff_lines(before, after);
    diff.unified_diff()
        .missing_newline_hint(false)
        .to_string()
        .lines()
        .map(str::to_owned)
        .collect()
}

impl Rewrite {
    fn prepared(self, cx: &Context, before: &[u8]) -> Result<Prepared<Self>> {
        if self.after.len() as u64 > MAX_BYTES {
            return Err(too_large(self.file.as_seen()));
        }
        formulas::check(&self.file.path, before, &self.after)?;
        let preview = cx.say(msg!("file-will-write", path = &*self.file.real(cx)));
        let preview = View::of(preview).diff(diff(&String::from_utf8_lossy(before), &self.after));
        Ok(Prepared::showing(self.file.write_effect(cx)?, self, preview))
    }

    fn apply(mut self, run: &mut Run) -> Result<Written> {
        let before = self.file.content(run)?;
        if before.as_deref().map(fingerprint) != self.before {
            let text = before.as_deref().and_then(|bytes| std::str::from_utf8(bytes).ok());
            match (text, &self.replacement) {
                (Some(text), Some((old, new))) if text.matches(old).count() == 1 => {
                    self.after = text.replacen(old, new, 1);
                    formulas::check(&self.file.path, text.as_bytes(), &self.after)?;
                }
                _ => {
                    return Err(Error::new(
                        ErrorKind::Conflict,
                        msg!("file-changed", path = self.file.as_seen()),
                    ));
                }
            }
        }
        let written = Written::new(run, &self.file, self.after.len(), before.is_some());
        file_history::write_file(run, &self.file, before.as_deref(), self.after.as_bytes())?;
        Ok(written)
    }
}

#[derive(Serialize)]
pub(super) struct Written {
    path: String,
    bytes: usize,
    replaced: bool,
    /// The full path on disk, which only the owner is shown.
    #[serde(skip)]
    real: PathBuf,
}

impl Written {
    pub(super) fn new(run: &Run, file: &Location, bytes: usize, replaced: bool) -> Self {
        let real = file.real(run);
        if run.stores_outside_text() {
            // The journal keeps the file's name, which was chosen by a model that has read outside text.
            run.read_outside(real.display().to_string());
        }
        Self {
            path: file.as_seen(),
            bytes,
            replaced,
            real,
        }
    }

    pub(super) fn receipt(&self, cx: &Context, created: MessageId) -> View {
        View::of(cx.say(msg!(
            if self.replaced {
                msg_id!("file-replaced")
            } else {
                created
            },
            path = &*self.real,
            bytes = self.bytes
        )))
    }
}

pub(super) struct Write;

/// Create or replace a text file.
#[derive(Deserialize, JsonSchema)]
pub(super) struct WriteArgs {
    path: String,
    content: String,
}

impl Tool for Write {
    const NAME: &'static str = "write_file";
    const OFFER: Offer = Offer::OnRequest;
    type Args = WriteArgs;
    type Plan = Rewrite;
    type Output = Written;

    fn prepare(&self, cx: &Context, args: WriteArgs) -> Result<Prepared<Rewrite>> {
        let file = Location::find(cx, &args.path)?;
        if file.path.as_os_str().is_empty() {
            return Err(Error::invalid(msg!("file-not-regular", path = file.as_seen())));
        }
        let before = file.content(cx)?;
        Rewrite {
            before: before.as_deref().map(fingerprint),
            file,
            after: args.content,
            replacement: None,
        }
        .prepared(cx, &before.unwrap_or_default())
    }

    fn run(&self, run: &mut Run, rewrite: Rewrite) -> Result<Written> {
        rewrite.apply(run)
    }

    fn view(&self, cx: &Context, written: &Written) -> View {
        written.receipt(cx, msg_id!("file-created"))
    }
}

pub(super) struct Edit;

/// Replace one passage of a UTF-8 file.
#[derive(Deserialize, JsonSchema)]
pub(super) struct EditArgs {
    path: String,
    /// Exact text that occurs once
    old: String,
    new: String,
}

impl Tool for Edit {
    const NAME: &'static str = "edit_file";
    const OFFER: Offer = Offer::OnRequest;
    type Args = EditArgs;
    type Plan = Rewrite;
    type Output = Written;

    fn prepare(&self, cx: &Context, args: EditArgs) -> Result<Prepared<Rewrite>> {
        let file = Location::find(cx, &args.path)?;
        let before = file.existing(cx)?;
        let text = std::str::from_utf8(&before)
            .map_err(|_| Error::invalid(msg!("file-edit-encoding", path = file.as_seen())))?;
        // A model writes \n even when the file uses \r\n.
        let as_in_file = |part: &str| {
            if text.contains("\r\n") {
                part.replace("\r\n", "\n").replace('\n', "\r\n")
            } else {
                part.to_owned()
            }
        };
        let old = if text.contains(&args.old) {
            args.old
        } else {
            as_in_file(&args.old)
        };
        let new = as_in_file(&args.new);
        let after = match if old.is_empty() { 0 } else { text.matches(&old).count() } {
            1 => text.replacen(&old, &new, 1),
            count => {
                return Err(Error::invalid(msg!(
                    "file-edit-matches",
                    path = file.as_seen(),
                    count = count
                )));
            }
        };
        Rewrite {
            file,
            before: Some(fingerprint(&before)),
            after,
            replacement: Some((old, new)),
        }
        .prepared(cx, &before)
    }

    fn run(&self, run: &mut Run, rewrite: Rewrite) -> Result<Written> {
        rewrite.apply(run)
    }

    fn view(&self, cx: &Context, written: &Written) -> View {
        written.receipt(cx, msg_id!("file-created"))
    }
}
