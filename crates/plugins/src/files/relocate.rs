//! The tools that move, copy and trash a file or a folder. None overwrites anything, and each can be undone.

use guanjia_engine::file_history::{self, Relocation};
use guanjia_engine::services::files::{Location, secrets_in};
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, MessageId, Result, View, msg, msg_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::formulas;

/// A path that exists, and is not the top of the workspace or of an open folder.
fn source(cx: &Context, named: &str) -> Result<Location> {
    let source = Location::find(cx, named)?;
    if source.path.as_os_str().is_empty() {
        return Err(Error::invalid(msg!("file-is-top", path = source.as_seen())));
    }
    source.metadata(cx)?.ok_or_else(|| source.missing()).map(|_| source)
}

#[derive(Serialize, Deserialize)]
pub(super) struct Transfer {
    from: Location,
    to: Location,
}

#[derive(Serialize)]
pub(super) struct Transferred {
    path: String,
    #[serde(skip)]
    transfer: Transfer,
}

impl Transfer {
    /// If `to` is a folder, the file keeps its name and goes into it.
    fn prepare(cx: &Context, from: &str, to: &str, preview: MessageId) -> Result<Prepared<Self>> {
        let from = source(cx, from)?;
        let mut target = Location::find(cx, to)?;
        if to.ends_with('/') || target.metadata(cx)?.is_some_and(|entry| entry.is_dir()) {
            let name = from.path.file_name().unwrap_or_default().to_string_lossy();
            target = Location::find(cx, &format!("{}/{name}", to.trim_end_matches('/')))?;
        }
        if target.metadata(cx)?.is_some() || target.real(cx).starts_with(from.real(cx)) {
            return Err(Error::new(
                ErrorKind::Conflict,
                msg!("file-in-the-way", path = target.as_seen()),
            ));
        }
        let mut effects = vec![from.read_effect(), target.write_effect(cx)?];
        let is_folder = from.metadata(cx)?.is_some_and(|entry| entry.is_dir());
        if is_folder && from.folder != target.folder {
            if let Some(secret) = secrets_in(&from.real(cx))?.first() {
                return Err(Error::new(
                    ErrorKind::Refused,
                    msg!("file-secret", path = secret.as_path()),
                ));
            }
            // Hidden files may be among those that leave or enter an open folder.
            effects.push(Effect::Confirm { undoable: true });
        } else if !is_folder && formulas::is_sheet(&target.path) && !formulas::is_sheet(&from.path) {
            formulas::check(&target.path, &[], &String::from_utf8_lossy(&from.existing(cx)?))?;
        }
        let plan = Self { from, to: target };
        Ok(Prepared {
            preview: plan.described(cx, preview),
            effects,
            plan,
        })
    }

    fn described(&self, cx: &Context, message: MessageId) -> View {
        View::of(cx.say(msg!(message, from = &*self.from.real(cx), to = &*self.to.real(cx))))
    }

    fn done(self, run: &Run) -> Transferred {
        // The journal keeps both names, which may be a stranger's words.
        run.read_outside(self.to.real(run).display().to_string());
        Transferred {
            path: self.to.as_seen(),
            transfer: self,
        }
    }
}

pub(super) struct Move;

/// Move or rename a file or a folder. Nothing is overwritten.
#[derive(Deserialize, JsonSchema)]
pub(super) struct MoveArgs {
    from: String,
    /// The new path, or a folder to put it in
    to: String,
}

impl Tool for Move {
    const NAME: &'static str = "move_file";
    const OFFER: Offer = Offer::OnRequest;
    type Args = MoveArgs;
    type Plan = Transfer;
    type Output = Transferred;

    fn prepare(&self, cx: &Context, args: MoveArgs) -> Result<Prepared<Transfer>> {
        let mut prepared = Transfer::prepare(cx, &args.from, &args.to, msg_id!("file-will-move"))?;
        prepared.effects.push(prepared.plan.from.write_effect(cx)?);
        Ok(prepared)
    }

    fn run(&self, run: &mut Run, transfer: Transfer) -> Result<Transferred> {
        file_history::relocate(run, &transfer.from, Relocation::MoveTo(&transfer.to))?;
        Ok(transfer.done(run))
    }

    fn view(&self, cx: &Context, done: &Transferred) -> View {
        done.transfer.described(cx, msg_id!("file-moved"))
    }
}

pub(super) struct Copy;

/// Copy a file or a folder, such as a result from the workspace to beside its source. Nothing is overwritten.
#[derive(Deserialize, JsonSchema)]
pub(super) struct CopyArgs {
    from: String,
    /// The new path, or a folder to put it in
    to: String,
}

impl Tool for Copy {
    const NAME: &'static str = "copy_file";
    const OFFER: Offer = Offer::OnRequest;
    type Args = CopyArgs;
    type Plan = Transfer;
    type Output = Transferred;

    fn prepare(&self, cx: &Context, args: CopyArgs) -> Result<Prepared<Transfer>> {
        Transfer::prepare(cx, &args.from, &args.to, msg_id!("file-will-copy"))
    }

    fn run(&self, run: &mut Run, transfer: Transfer) -> Result<Transferred> {
        file_history::relocate(run, &transfer.from, Relocation::CopyTo(&transfer.to))?;
        Ok(transfer.done(run))
    }

    fn view(&self, cx: &Context, done: &Transferred) -> View {
        done.transfer.described(cx, msg_id!("file-copied"))
    }
}

pub(super) struct Trash;

/// Remove a file or a folder. The owner is asked, and can undo it.
#[derive(Deserialize, JsonSchema)]
pub(super) struct TrashArgs {
    path: String,
}

impl Tool for Trash {
    const NAME: &'static str = "trash_file";
    const OFFER: Offer = Offer::OnRequest;
    type Args = TrashArgs;
    type Plan = Location;
    type Output = String;

    fn prepare(&self, cx: &Context, args: TrashArgs) -> Result<Prepared<Location>> {
        let location = source(cx, &args.path)?;
        let days = cx.config().get(guanjia_engine::config::keys::HISTORY_DAYS);
        let files = location.walk(cx).map_or(1, |walk| walk.files.len());
        Ok(Prepared {
            preview: View::of(cx.say(msg!(
                "file-will-trash",
                path = &*location.real(cx),
                files = files,
                days = days
            ))),
            effects: vec![Effect::Confirm { undoable: true }, location.write_effect(cx)?],
            plan: location,
        })
    }

    fn run(&self, run: &mut Run, location: Location) -> Result<String> {
        file_history::relocate(run, &location, Relocation::Remove)?;
        let path = location.real(run).display().to_string();
        run.read_outside(path.clone());
        Ok(path)
    }

    fn view(&self, cx: &Context, path: &String) -> View {
        View::of(cx.say(msg!("file-trashed", path = path)))
    }
}
