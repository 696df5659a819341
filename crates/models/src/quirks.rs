//! What a server has turned out not to take. Servers that speak one format differ, and few say how beforehand, so a
//! request is sent in its best form and changed when a 400 shows what is wrong.

use crate::{Error, Request};

#[derive(Clone, Copy, Default)]
pub(crate) struct Quirks {
    /// OpenAI's newer models take tools in chat completions only with reasoning off. Its older ones refuse the switch.
    pub(crate) needs_reasoning_off: bool,
    /// DeepSeek wants reasoning on every earlier reply, even one that the program wrote.
    pub(crate) needs_reasoning_back: bool,
    /// It does not know the switch that asks for little thinking.
    pub(crate) refuses_hurry: bool,
    /// It can be asked for JSON, but not for a schema.
    pub(crate) refuses_schemas: bool,
}

impl Quirks {
    /// Whether `request` is sent with the switch for little thinking. A call with a deadline cannot wait for more.
    pub(crate) fn hurries(self, request: &Request) -> bool {
        request.deadline.is_some() && !self.refuses_hurry
    }

    /// Learns from the `error` that `request` got, and returns whether it would now be sent differently.
    pub(crate) fn learn(&mut self, error: &Error, request: &Request) -> bool {
        let Error::Status {
            status: 400 | 422,
            message,
        } = error
        else {
            return false;
        };
        let names_the_format = ["response_format", "json_schema"]
            .iter()
            .any(|word| message.contains(word));
        let quirk = if request.schema.is_some() && names_the_format {
            &mut self.refuses_schemas
        } else if message.contains("reasoning_content") {
            &mut self.needs_reasoning_back
        } else if self.hurries(request) && !error.is_overflow() {
            &mut self.refuses_hurry
        } else if message.contains("reasoning_effort") {
            &mut self.needs_reasoning_off
        } else {
            return false;
        };
        !std::mem::replace(quirk, true)
    }
}

/// The system prompt of `request` with its schema in words, for a server that cannot enforce one.
pub(crate) fn system_with_schema(request: &Request) -> String {
    match &request.schema {
        Some(schema) => format!(
            "{}\nReply with only a JSON object of this schema: {schema}",
            request.system
        ),
        None => request.system.clone(),
    }
}
