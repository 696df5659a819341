//! The tools that import other programs' data and export the whole home. `whole` imports guanjia's own exports.

use std::path::PathBuf;

use guanjia_engine::data::moving;
use guanjia_engine::plugin::ImportItems;
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, Result, View, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MAX_ARRIVALS: usize = 20_000;

pub(super) struct Import;

/// Import todos from a file, or memory, persona and skills from another assistant's folder.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ImportArgs {
    path: String,
    /// Do not ask.
    #[serde(default)]
    yes: bool,
}

#[derive(Serialize)]
pub(super) struct Imported {
    added: usize,
    known: usize,
    warnings: Vec<String>,
}

impl Tool for Import {
    const NAME: &'static str = "import_data";
    const OFFER: Offer = Offer::Never;
    type Args = ImportArgs;
    type Plan = ImportItems;
    type Output = Imported;

    fn prepare(&self, cx: &Context, args: ImportArgs) -> Result<Prepared<ImportItems>> {
        let source = cx.owners_path(&args.path);
        std::fs::metadata(&source).map_err(|error| Error::io(&source, &error))?;
        // OpenClaw keeps its memory, persona and skills in a `workspace` subfolder.
        let source = Some(source.join("workspace"))
            .filter(|_| source.join("openclaw.json").exists())
            .unwrap_or(source);
        let found = moving::find_importable(cx, &source)?;
        match found.new.len() {
            0 if found.known + found.warnings.len() == 0 => {
                Err(Error::invalid(msg!("import-nothing", path = &*source)))
            }
            0 => Ok(Prepared::read(found)),
            count if count > MAX_ARRIVALS => Err(Error::invalid(msg!("import-too-many", limit = MAX_ARRIVALS))),
            count => {
                let preview = View::of(cx.say(msg!("import-will", count = count, known = found.known)))
                    .list(found.new.iter().map(|arrival| arrival.label.clone()))
                    .notes(found.warnings.clone())
                    .notes(found.offer.clone());
                Ok(Prepared::showing(
                    Effect::Confirm { undoable: args.yes },
                    found,
                    preview,
                ))
            }
        }
    }

    fn run(
        &self,
        run: &mut Run,
        ImportItems {
            new,
            known,
            mut warnings,
            offer,
        }: ImportItems,
    ) -> Result<Imported> {
        warnings.extend(offer);
        let added = new.len();
        moving::adopt(run, new).map(|()| Imported { added, known, warnings })
    }

    fn view(&self, cx: &Context, done: &Imported) -> View {
        View::of(cx.say(msg!("import-done", count = done.added, known = done.known))).notes(
            done.warnings
                .iter()
                .cloned()
                .chain((done.added > 0).then(|| cx.say(msg!("import-undo")))),
        )
    }
}

pub(super) struct Export;

/// Write everything but secrets to a new folder.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ExportArgs {
    folder: String,
}

#[derive(Serialize)]
pub(super) struct Exported {
    folder: PathBuf,
}

impl Tool for Export {
    const NAME: &'static str = "export_data";
    const OFFER: Offer = Offer::Never;
    type Args = ExportArgs;
    type Plan = PathBuf;
    type Output = Exported;

    fn prepare(&self, cx: &Context, args: ExportArgs) -> Result<Prepared<PathBuf>> {
        Ok(Prepared::read(cx.owners_path(&args.folder)))
    }

    fn run(&self, run: &mut Run, folder: PathBuf) -> Result<Exported> {
        guanjia_engine::data::moving::export(run, &folder).map(|()| Exported { folder })
    }

    fn view(&self, cx: &Context, done: &Exported) -> View {
        View::of(cx.say(msg!("export-done", path = &*done.folder)))
    }
}
