//! A [`Call`], which is a request to run one tool, and the conversion of a model's raw tool call into one.

use guanjia_messages::{Error, Result, msg};
use guanjia_models::ToolCall;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// A tool and its arguments, as someone asked for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Call {
    /// The tool.
    pub tool: String,
    /// Its arguments.
    pub arguments: Arguments,
}

impl Call {
    /// A call with the fields of `arguments`, which is a JSON object.
    pub fn new(tool: &str, arguments: Value) -> Self {
        Self {
            tool: tool.to_owned(),
            arguments: if let Value::Object(fields) = arguments {
                fields
            } else {
                Arguments::new()
            },
        }
    }
}

/// A call's arguments by name.
pub type Arguments = Map<String, Value>;

/// Converts a model's raw tool call to a [`Call`]. If it was made through `call_tool`, this returns the inner call.
pub(crate) fn unwrapped(raw: &ToolCall) -> Result<Call> {
    let unreadable = || Error::invalid(msg!("arguments-unreadable"));
    let arguments = raw.arguments.clone().ok_or_else(unreadable)?;
    if raw.name != CALL_TOOL {
        return Ok(Call::new(&raw.name, arguments));
    }
    let name = arguments["name"]
        .as_str()
        .ok_or_else(|| Error::invalid(msg!("argument-missing", name = "name")))?;
    let inner = match &arguments["arguments"] {
        Value::Null => json!({}),
        Value::String(text) => serde_json::from_str(text).map_err(|_| unreadable())?,
        other => other.clone(),
    };
    if inner.is_object() {
        Ok(Call::new(name, inner))
    } else {
        Err(unreadable())
    }
}

/// The name of the wrapper tool through which a model calls tools whose schemas were not in its request.
pub(crate) const CALL_TOOL: &str = "call_tool";

/// One thing that an unclear sentence may have meant.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Choice {
    /// What it would do, in a line.
    pub text: String,
    /// The calls that do it.
    pub calls: Vec<Call>,
}
