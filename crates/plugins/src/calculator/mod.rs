//! The calculator plugin: exact arithmetic and unit conversion, asked for in words or in symbols.

mod evaluate;
mod words;

use guanjia_engine::{AnyTool, Arguments, Audience, Command, Context, Plugin, Route, Routing, routing};
use guanjia_messages::{MessageFiles, message_files};

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Calculator;

struct Calculator;

/// Accepts a sentence only if its expression is a real calculation or conversion.
fn is_a_sum(_: &Context, arguments: Arguments) -> Option<Arguments> {
    let text = |name: &str| arguments.get(name).and_then(|value| value.as_str());
    let said = words::read_known(text("expression")?)?;
    let is_one = match text("to") {
        Some(unit) => said.is_quantity() && words::is_unit(unit),
        None => said.is_sum(arguments.contains_key("asked")),
    };
    is_one.then(|| arguments.into_iter().filter(|(name, _)| name != "asked").collect())
}

impl Plugin for Calculator {
    fn name(&self) -> &'static str {
        "calculator"
    }

    fn audience(&self) -> Audience {
        Audience::Anyone
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[&evaluate::Calculate]
    }

    fn routing(&self) -> Routing {
        routing![Route::read("calc", "calculate").refined(is_a_sum)]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn commands(&self) -> &'static [Command] {
        &[Command {
            path: &["calc"],
            tool: "calculate",
            positional: &["expression"],
        }]
    }
}
