//! The calculator plugin: exact arithmetic and unit conversion, asked for in words or in symbols.

mod evaluate;
mod words;

use guanjia_engine::{AnyTool, Arguments, Audience, Command, Context, Plugin, Route, Routing, routing};
use guanjia_messages::{MessageFiles, message_files};

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Calculator;

struct Calculator;

/// Combines the arguments that a phrase captured into one expression, for requests such as "split 360 four ways", "15%
/// off 1280" and "how many cups in a liter".
fn in_one_expression(mut arguments: Arguments) -> Option<Arguments> {
    let [people, share, one] = ["people", "share", "one"].map(|name| arguments.remove(name));
    if let (Some(sign), Some(other)) = (arguments.remove("sign"), arguments.remove("other")) {
        let [first, sign, second] = [arguments.get("expression")?, &sign, &other].map(|part| part.as_str());
        let are_amounts = words::is_amount(first?) && words::is_amount(second?);
        let whole = are_amounts.then_some(format!("{} {} {}", first?, sign?, second?))?;
        arguments.insert("expression".to_owned(), whole.into());
        return Some(arguments);
    }
    let amount = || {
        arguments
            .get("expression")?
            .as_str()
            .filter(|said| words::is_amount(said))
    };
    let whole = match (people, share, one) {
        (Some(people), ..) => format!("{} / {people}", amount()?),
        (_, Some(share), _) => format!(
            "{} - {}",
            amount()?,
            share.as_str().filter(|share| share.ends_with('%'))?
        ),
        (.., Some(unit)) => format!("1 {}", unit.as_str()?),
        _ => return Some(arguments),
    };
    arguments.insert("expression".to_owned(), whole.into());
    Some(arguments)
}

/// Accepts a matched phrase only if its expression is a real calculation or conversion. The phrase itself captures any
/// words at all.
fn is_a_sum(_: &Context, arguments: Arguments) -> Option<Arguments> {
    let arguments = in_one_expression(arguments)?;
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
