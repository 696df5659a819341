//! Generates the JSON schema of a tool's argument type, and decodes a caller's JSON into that type.

use guanjia_messages::text::{nearest, shorten};
use guanjia_messages::{Error, Result, msg};
use guanjia_models::ToolSpec;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::protocol::Arguments;

/// Builds the description and schema of the tool `name` from its argument type `A`. The schema is as plain as possible,
/// since model servers differ in which features they accept.
///
/// An argument marked `#[schemars(extend("hidden" = true))]` is for readings, and is listed only `with_hidden`.
pub(crate) fn spec<A: JsonSchema>(name: &str, with_hidden: bool) -> ToolSpec {
    spec_of(SchemaGenerator::into_root_schema_for::<A>, name, with_hidden)
}

/// Makes the schema of an argument type. The functions that take one are compiled once, and not for every tool.
type Describe = fn(SchemaGenerator) -> Schema;

fn spec_of(describe: Describe, name: &str, with_hidden: bool) -> ToolSpec {
    let generator = SchemaSettings::draft07()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator();
    let schema = describe(generator).to_value();
    let properties = schema["properties"].as_object().into_iter().flatten();
    let properties = properties.filter(|(_, property)| with_hidden || property["hidden"] != true);
    let properties: Arguments = properties
        .map(|(name, property)| (name.clone(), plain(property)))
        .collect();
    let mut parameters = json!({"type": "object", "properties": properties});
    if let Some(required) = schema.get("required") {
        parameters["required"] = required.clone();
    }
    ToolSpec {
        name: name.to_owned(),
        description: one_line(&schema["description"]),
        parameters,
    }
}

/// Simplifies one property's schema by dropping formats, defaults and the null that an `Option` adds.
fn plain(property: &Value) -> Value {
    let kind = &property["type"];
    let mut plain = json!({"type": kind.get(0).unwrap_or(kind)});
    if let Some(choices) = property["enum"].as_array() {
        plain["enum"] = choices.iter().filter(|choice| !choice.is_null()).cloned().collect();
    }
    // Gemini takes an object with no listed keys for one that allows none.
    if plain["type"] == "object" {
        plain["additionalProperties"] = true.into();
    }
    if let Some(description) = property.get("description") {
        plain["description"] = one_line(description).into();
    }
    plain
}

fn one_line(description: &Value) -> String {
    description
        .as_str()
        .unwrap_or_default()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// Decodes `given` as `A`. Harmless slips, such as a number sent as a string, are accepted. Any other mistake becomes
/// an error that names the argument and says what was expected.
pub(crate) fn decode<A: DeserializeOwned + JsonSchema>(tool: &str, given: &Arguments) -> Result<A> {
    let describe = SchemaGenerator::into_root_schema_for::<A>;
    let spec = spec_of(describe, tool, true);
    let tidy = tidied(describe, &spec, given)?;
    serde_path_to_error::deserialize(Value::Object(tidy))
        .map_err(|error| bad_argument(&spec, given, error.path().to_string()))
}

/// `given` without its blanks, and with its slips mended. It fails on an argument that is unknown or missing.
fn tidied(describe: Describe, spec: &ToolSpec, given: &Arguments) -> Result<Arguments> {
    let tool = spec.name.as_str();
    let no_properties = Map::new();
    let properties = spec.parameters["properties"].as_object().unwrap_or(&no_properties);
    let names = || properties.keys().map(String::as_str);
    let required = |name: &str| {
        spec.parameters["required"]
            .as_array()
            .is_some_and(|all| all.contains(&name.into()))
    };
    let mut tidy = Map::new();
    for (name, value) in given {
        let Some(property) = properties.get(name) else {
            let listed = spec_of(describe, tool, false).parameters["properties"].take();
            let names = || {
                listed
                    .as_object()
                    .into_iter()
                    .flat_map(|all| all.keys().map(String::as_str))
            };
            let all = names().collect::<Vec<_>>().join(", ");
            return Err(Error::invalid(match nearest(name, names()) {
                Some(nearest) => msg!(
                    "argument-unknown",
                    name = shorten(name, 60),
                    nearest = nearest,
                    all = all
                ),
                None => msg!("argument-none-taken", tool = tool),
            }));
        };
        // Weak models fill the arguments they don't need with null or "".
        let is_blank = value == "" || value.as_array().is_some_and(Vec::is_empty);
        if !value.is_null() && (!is_blank || required(name)) {
            tidy.insert(name.clone(), coerce(name, value, property));
        }
    }
    if let Some(missing) = names().find(|name| required(name) && !tidy.contains_key(*name)) {
        return Err(Error::invalid(msg!("argument-missing", name = missing)));
    }
    Ok(tidy)
}

/// The error for the argument `name`, whose value is of the wrong kind.
fn bad_argument(spec: &ToolSpec, given: &Arguments, name: String) -> Error {
    let property = &spec.parameters["properties"][&name];
    let choices = property["enum"]
        .as_array()
        .map(|all| all.iter().filter_map(Value::as_str).collect::<Vec<_>>());
    let expected = match (choices, property["type"].as_str()) {
        (Some(choices), _) => msg!("expected-choice", choices = choices.join(", ")),
        (_, Some("integer")) => msg!("expected-integer"),
        (_, Some("boolean")) => msg!("expected-choice", choices = "true, false"),
        (_, Some("object")) => msg!("expected-object"),
        _ => msg!("expected-string"),
    };
    let value = given.get(&name).map(Value::to_string).unwrap_or_default();
    Error::invalid(msg!(
        "argument-bad",
        name = name,
        value = shorten(&value, 60),
        expected = expected
    ))
}

/// The arguments that hold several items, each with what goes between them.
const LISTS: [(&str, &str); 5] = [
    ("steps", "\n"),
    ("content", "\n"),
    ("note", "\n"),
    ("stages", ", "),
    ("words", " "),
];

/// Converts `value` to what the schema `property` wants where the meaning is plain, as between `3` and `"3"`.
fn coerce(name: &str, value: &Value, property: &Value) -> Value {
    let mut choices = property["enum"].as_array().into_iter().flatten();
    let coerced = match (value, property["type"].as_str()) {
        (_, Some("array")) => None,
        (Value::Array(items), _) if items.len() == 1 => Some(coerce(name, &items[0], property)),
        // Several ids or titles are several calls, so only an argument that is a list is joined.
        (Value::Array(items), Some("string")) => {
            LISTS.iter().find(|(list, _)| *list == name).and_then(|(_, between)| {
                let texts: Option<Vec<&str>> = items.iter().map(Value::as_str).collect();
                Some(texts?.join(between).into())
            })
        }
        (Value::String(text), Some("string")) => choices
            .find(|choice| {
                choice
                    .as_str()
                    .is_some_and(|choice| choice.eq_ignore_ascii_case(text.trim()))
            })
            .cloned(),
        (Value::Number(number), Some("string")) => Some(number.to_string().into()),
        (Value::String(text), Some("integer")) => crate::plugin::lookup::id_in(text).map(Value::from),
        (Value::String(text), Some("object")) => serde_json::from_str(text).ok().filter(Value::is_object),
        (Value::String(text), Some("boolean")) => text.to_lowercase().parse::<bool>().ok().map(Value::from),
        _ => None,
    };
    coerced.unwrap_or_else(|| value.clone())
}
