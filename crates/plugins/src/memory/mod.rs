//! The memory plugin: lasting facts about the owner, some of which are sent to the model with each message.

mod fact;
mod import;
mod tools;

use fact::Fact;
use guanjia_engine::plugin::lookup::Named;
use guanjia_engine::plugin::roles::{Importer, ProfileSource, Referents, Roles, Searchable, Wanted};
use guanjia_engine::plugin::{Document, ImportItems};
use guanjia_engine::{
    AnyTool, Audience, Command, Context, Plugin, Record, RecordTable, Route, Routing, Run, routing, table_of,
};
use guanjia_messages::{MessageFiles, Result, message_files};
use guanjia_store::Id;
use guanjia_store::journal::Change;

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Memory;

struct Memory;

impl Plugin for Memory {
    fn name(&self) -> &'static str {
        "memory"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[&tools::Remember, &tools::Recall, &tools::Forget]
    }

    fn routing(&self) -> Routing {
        routing![
            Route::write("memory.add", "remember"),
            Route::read("memory.list", "recall"),
            Route::write("memory.forget", "forget"),
        ]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn commands(&self) -> &'static [Command] {
        &[
            Command {
                path: &["memory", "add"],
                tool: "remember",
                positional: &["text"],
            },
            Command {
                path: &["memory", "list"],
                tool: "recall",
                positional: &["words"],
            },
            Command {
                path: &["memory", "forget"],
                tool: "forget",
                positional: &["id"],
            },
        ]
    }

    fn migrations(&self) -> &'static [&'static str] {
        &[include_str!("001.sql")]
    }

    fn records(&self) -> &'static [&'static dyn RecordTable] {
        const { &[table_of::<Fact>()] }
    }

    fn revert(&self, run: &mut Run, change: &Change) -> Result<()> {
        run.revert::<Fact>(change)
    }

    fn roles(&self) -> Roles {
        Roles {
            searchable: Some(&Self),
            referents: Some(&Self),
            importer: Some(&Self),
            profile_source: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Searchable for Memory {
    fn documents(&self, cx: &Context) -> Result<Vec<Document>> {
        Ok(Fact::all(cx)?
            .iter()
            .map(|fact| fact.document(cx, fact.created_at))
            .collect())
    }
}

impl Referents for Memory {
    fn records(&self, cx: &Context, wanted: Wanted) -> Result<Vec<guanjia_understand::Record>> {
        let facts = match wanted {
            Wanted::Named(fit) => Fact::all(cx)?.into_iter().filter(|fact| fit(&fact.text) > 0).collect(),
            Wanted::Shown(mention) => Vec::from_iter(
                mention
                    .id_if(Fact::KIND)
                    .map_or(Ok(None), |id| Fact::load(cx.db(), Id::new(id)))?,
            ),
            _ => Vec::new(),
        };
        Ok(facts
            .into_iter()
            .map(|fact| guanjia_understand::Record::fact(fact.id.number(), fact.text))
            .collect())
    }
}

impl Importer for Memory {
    fn find(&self, cx: &Context, source: &std::path::Path, found: &mut ImportItems) -> Result<()> {
        import::find_importable(cx, source, found)
    }

    fn store(&self, run: &mut Run, data: serde_json::Value) -> Result<()> {
        Fact::add(run, serde_json::from_value(data)?).map(drop)
    }
}

impl ProfileSource for Memory {
    fn facts(&self, cx: &Context) -> Result<Vec<String>> {
        Ok(Fact::all(cx)?.into_iter().map(|fact| fact.text).collect())
    }
}
