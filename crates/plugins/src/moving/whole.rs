//! The two tools that import one of guanjia's own exports. The first adds its data. The second adds its powers (grants,
//! pairings, jobs, skills and addresses), which are confirmed separately.

use std::path::PathBuf;

use guanjia_engine::data::moving::Export;
use guanjia_engine::{Call, Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

/// How many additions the preview lists. A sample is enough, since an undo takes the whole import back.
const MOST_PREVIEWED: usize = 30;

/// Merge an export into this home.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Args {
    path: String,
    /// Do not ask.
    #[serde(default)]
    yes: bool,
    /// Leave out grants, pairings, jobs, skills and addresses.
    #[serde(default)]
    data_only: bool,
}

#[derive(Serialize)]
pub(super) struct Imported {
    /// The folder of the export that was imported.
    restored: PathBuf,
    added: usize,
    /// How many of the export's records the home already had.
    known: usize,
    /// The home's files that differ from the export's. They were left as they are.
    kept: Vec<PathBuf>,
    /// A description of each power that was imported.
    powers: Vec<String>,
    warnings: Vec<String>,
}

pub(super) struct ImportExport;

impl Tool for ImportExport {
    const NAME: &'static str = "import_export";
    const OFFER: Offer = Offer::Never;
    type Args = Args;
    type Plan = Args;
    type Output = Imported;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Args>> {
        let export = Export::open(cx, &cx.owners_path(&args.path))?;
        let is_new_home = export.can_keep_ids(cx)?;
        let data = export.data(cx, is_new_home)?;
        let labels = data.labels(cx);
        if labels.is_empty() {
            return Ok(Prepared::read(args));
        }
        let powers = if args.data_only {
            Vec::new()
        } else {
            export.powers(cx)?.labels(cx)
        };
        let more = labels.len().saturating_sub(MOST_PREVIEWED);
        let mut preview = View::of(cx.say(msg!("import-will", count = labels.len(), known = data.known)))
            .list(labels.into_iter().take(MOST_PREVIEWED))
            .notes((more > 0).then(|| cx.say(msg!("and-more", count = more))));
        if !powers.is_empty() {
            preview = preview.text(cx.say(msg!("import-powers-next"))).list(powers);
        }
        // An import can always be undone, but only a call that is marked undoable runs without a question.
        let needs_no_yes = args.yes || is_new_home;
        Ok(Prepared::showing(
            Effect::Confirm { undoable: needs_no_yes },
            args,
            preview,
        ))
    }

    fn run(&self, run: &mut Run, args: Args) -> Result<Imported> {
        let folder = run.owners_path(&args.path);
        let export = Export::open(run, &folder)?;
        let keeps_ids = export.can_keep_ids(run)?;
        let data = export.data(run, keeps_ids)?;
        let powers = export.powers(run)?;
        let mut imported = Imported {
            restored: folder,
            added: data.labels(run).len(),
            known: data.known + powers.known,
            kept: data.kept.clone(),
            powers: Vec::new(),
            warnings: Vec::new(),
        };
        if imported.added > 0 {
            export.add(run, data, keeps_ids)?;
            if !keeps_ids {
                imported.warnings.push(run.say(msg!("import-renumbered")));
            }
        }
        let powers = powers.labels(run);
        if args.data_only {
            imported.warnings.extend(
                powers
                    .iter()
                    .map(|power| run.say(msg!("import-power-left", power = power))),
            );
        } else if !powers.is_empty() {
            let arguments =
                json!({"path": args.path, "yes": args.yes, "keeps_ids": keeps_ids, "added": imported.added});
            run.follow_with(Call::new(ImportPowers::NAME, arguments));
        }
        Ok(imported)
    }

    fn view(&self, cx: &Context, done: &Imported) -> View {
        View::of(cx.say(msg!(
            "import-export-done",
            path = &*done.restored,
            count = done.added,
            known = done.known
        )))
        .notes(
            done.kept
                .iter()
                .map(|file| cx.say(msg!("import-kept", path = file.as_path()))),
        )
        .notes(done.warnings.clone())
        .notes((done.added > 0).then(|| cx.say(msg!("import-undo"))))
    }
}

pub(super) struct ImportPowers;

/// Add an export's grants, pairings, jobs, skills and addresses to this home.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct PowersArgs {
    path: String,
    yes: bool,
    /// Whether the export's other records kept their ids.
    keeps_ids: bool,
    /// How many of those were added.
    added: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PowersPlan {
    args: PowersArgs,
    /// The powers that the owner was shown. The import fails if the export no longer matches them.
    labels: Vec<String>,
}

impl Tool for ImportPowers {
    const NAME: &'static str = "import_powers";
    const OFFER: Offer = Offer::Never;
    type Args = PowersArgs;
    type Plan = PowersPlan;
    type Output = Imported;

    fn prepare(&self, cx: &Context, args: PowersArgs) -> Result<Prepared<PowersPlan>> {
        let labels = Export::open(cx, &cx.owners_path(&args.path))?.powers(cx)?.labels(cx);
        let preview = View::of(cx.say(msg!("import-powers-will"))).list(labels.clone());
        Ok(Prepared::showing(
            Effect::Confirm { undoable: args.yes },
            PowersPlan { args, labels },
            preview,
        ))
    }

    fn run(&self, run: &mut Run, PowersPlan { args, labels }: PowersPlan) -> Result<Imported> {
        let folder = run.owners_path(&args.path);
        let export = Export::open(run, &folder)?;
        let powers = export.powers(run)?;
        if powers.labels(run) != labels {
            return Err(Error::new(
                ErrorKind::Conflict,
                msg!("rewrite-changed", path = &*folder),
            ));
        }
        let known = powers.known;
        let kept = powers.kept.clone();
        export.add(run, powers, args.keeps_ids)?;
        Ok(Imported {
            restored: folder,
            added: args.added + labels.len(),
            known,
            kept,
            powers: labels,
            warnings: Vec::new(),
        })
    }

    fn view(&self, cx: &Context, done: &Imported) -> View {
        View::of(cx.say(msg!("import-powers-done", count = done.powers.len()))).list(done.powers.clone())
    }
}
