//! The moving plugin, which imports data and exports the whole home. Only the owner can ask for either. Most of the
//! work is done in the engine's `data::moving`.

mod persona;
mod tools;
mod whole;

use std::path::Path;

use guanjia_engine::plugin::ImportItems;
use guanjia_engine::plugin::roles::{Importer, Roles};
use guanjia_engine::services::rewrite::Rewrite;
use guanjia_engine::{AnyTool, Audience, Context, Plugin, Routing, Run};
use guanjia_messages::{MessageFiles, Result, message_files};
use guanjia_store::journal::Change;
use serde_json::Value;

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Moving;

struct Moving;

impl Plugin for Moving {
    fn name(&self) -> &'static str {
        "moving"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[
            &tools::Import,
            &whole::ImportExport,
            &whole::ImportPowers,
            &tools::Export,
        ]
    }

    fn routing(&self) -> Routing {
        Routing::None("each takes a path on this computer, from the command line")
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn revert(&self, run: &mut Run, change: &Change) -> Result<()> {
        guanjia_engine::data::moving::revert(run, change)
    }

    fn roles(&self) -> Roles {
        Roles {
            importer: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Importer for Moving {
    fn find(&self, cx: &Context, source: &Path, found: &mut ImportItems) -> Result<()> {
        persona::find_importable(cx, source, found)
    }

    fn store(&self, run: &mut Run, data: Value) -> Result<()> {
        serde_json::from_value::<Rewrite>(data)?.apply(run).map(drop)
    }
}
