//! The JSON Schema of what the server sends. A test holds `web/src/protocol.schema.json` to it, and the page's
//! TypeScript types are generated from that file.

use guanjia_engine::Event;
use guanjia_engine::routing::Preview;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::api::{Day, READING_TOOLS, ServerState};
use super::settings::{Invitation, Settings};
use super::talk::{PageEvent, Sent};

fn object(properties: Map<String, Value>) -> Value {
    json!({"type": "object", "required": properties.keys().collect::<Vec<_>>(), "properties": properties})
}

/// The hidden command that prints the schema.
pub(crate) const COMMAND: &str = "__web-schema";

pub(crate) fn schema() -> Value {
    let mut generator = SchemaSettings::draft07().for_serialize().into_generator();
    let registry = crate::registry::registry();
    let mut results = Map::new();
    for name in READING_TOOLS.split_whitespace().chain(["plan_todos"]) {
        let mut tools = registry.plugins().flat_map(|plugin| plugin.tools());
        let schema_of = tools
            .find(|tool| tool.name() == name)
            .and_then(|tool| tool.result_schema().0);
        results.extend(schema_of.map(|schema_of| (name.to_owned(), schema_of(&mut generator).into())));
    }
    generator.subschema_for::<(Event, PageEvent, Sent, Preview)>();
    generator.subschema_for::<(ServerState, Day, Settings, Invitation)>();
    let mut schema = object(results);
    schema["title"] = "ToolResults".into();
    schema["definitions"] = generator.take_definitions(true).into();
    schema
}
