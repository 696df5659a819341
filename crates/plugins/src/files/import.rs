//! The `import_file` tool, which copies a file from the owner's computer into the workspace. It refuses the program's
//! own settings, secrets and data.

use std::fs::{self, Metadata};
use std::io::Read;
use std::path::{Path, PathBuf};

use guanjia_engine::services::files::{Location, MAX_BYTES, too_large};
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool, file_history};
use guanjia_messages::{Error, ErrorKind, Result, View, checked_text, msg, msg_id};
use guanjia_platform::files::{self, FileId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::write::Written;

const MAX_PATH_CHARS: usize = 4096;
/// Folders that are never imported from, since they expose system internals such as this process's environment.
const NOT_FILES: [&str; 3] = ["/proc", "/sys", "/dev"];

pub(super) struct Import;

/// Copy a file from the owner's computer into the workspace, and get its path there.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// Exactly as the owner wrote it, e.g. ~/Downloads/帳單.csv
    path: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    source: PathBuf,
    identity: Identity,
}

/// A file's device, inode, size and time. They ensure that the file that is copied is the one that was approved.
type Identity = (u64, u64, u64, i64, i64);

fn identity(file: &Metadata) -> Identity {
    let id = FileId::of(file);
    let (size, seconds, nanoseconds) = files::version_of(file);
    (id.device, id.inode, size, seconds, nanoseconds)
}

/// Whether `source` is the program's own settings, keys or data, under any name.
fn is_ours(cx: &Context, source: &Path, file: &Metadata) -> bool {
    let home = cx.home();
    let is_under = |folder: &PathBuf| fs::canonicalize(folder).is_ok_and(|folder| source.starts_with(folder));
    let is_same = |ours: &PathBuf| FileId::at(ours) == Some(FileId::of(file));
    [home.config.clone(), home.data.clone()].iter().any(is_under)
        || [home.config_file(), home.secrets_file(), home.database()]
            .iter()
            .any(is_same)
        || NOT_FILES.iter().any(|folder| source.starts_with(folder))
}

impl Tool for Import {
    const NAME: &'static str = "import_file";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Plan;
    type Output = Written;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Plan>> {
        let named = checked_text(msg!("field-path"), &args.path, MAX_PATH_CHARS)?;
        let unreadable = |error| Error::io(named.as_ref(), &error);
        let source = fs::canonicalize(cx.owners_path(&named)).map_err(unreadable)?;
        let file = fs::metadata(&source).map_err(unreadable)?;
        if is_ours(cx, &source, &file) {
            return Err(Error::new(ErrorKind::Refused, msg!("file-ours", path = named)));
        } else if !file.is_file() {
            return Err(Error::invalid(msg!("file-not-regular", path = named)));
        } else if file.len() > MAX_BYTES {
            return Err(too_large(named));
        }
        let preview = cx.say(msg!("file-will-import", path = &*source));
        Ok(Prepared::new(
            Effect::Import(named),
            Plan {
                source,
                identity: identity(&file),
            },
            preview,
        ))
    }

    fn run(
        &self,
        run: &mut Run,
        Plan {
            source,
            identity: expected,
        }: Plan,
    ) -> Result<Written> {
        let unreadable = |error: std::io::Error| Error::io(&source, &error);
        let file = files::open_plain(&source).map_err(unreadable)?;
        if identity(&file.metadata().map_err(unreadable)?) != expected {
            return Err(Error::new(ErrorKind::Conflict, msg!("file-changed", path = &*source)));
        }
        let mut content = Vec::new();
        file.take(MAX_BYTES).read_to_end(&mut content).map_err(unreadable)?;
        // The file's name counts as outside text too, since a link can lead to a file of any name.
        run.read_outside(source.display().to_string());
        let path = Location::in_workspace(&free_name(&run.home().workspace(), &source));
        let written = Written::new(run, &path, content.len(), false);
        file_history::write_file(run, &path, None, &content)?;
        Ok(written)
    }

    fn view(&self, cx: &Context, written: &Written) -> View {
        written.receipt(cx, msg_id!("file-imported"))
    }
}

/// The source's own name, numbered if the workspace has one like it.
fn free_name(workspace: &Path, source: &Path) -> PathBuf {
    let part = |part: Option<&std::ffi::OsStr>| {
        part.unwrap_or_default()
            .to_string_lossy()
            .replace(char::is_control, "_")
    };
    let stem = part(source.file_stem());
    let ending = source
        .extension()
        .map(|_| format!(".{}", part(source.extension())))
        .unwrap_or_default();
    let numbered = (2_u64..).map(|number| format!("{stem}-{number}{ending}"));
    let mut names = std::iter::once(format!("{stem}{ending}"))
        .chain(numbered)
        .map(PathBuf::from);
    names
        .find(|name| fs::symlink_metadata(workspace.join(name)).is_err())
        .unwrap_or_default()
}
