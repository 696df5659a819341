//! `guanjia reference`: prints a reference page of all commands, settings or tools, generated from the declarations
//! that the program itself uses.

mod page;

use clap::{Arg, Command};
use guanjia_engine::config::{Kind, Setting};
use guanjia_engine::{AnyTool, Config, Offer, Plugin};
use guanjia_messages::{Msg, msg};
use page::{Page, Part};
use serde_json::Value;

use super::{BuiltIn, Environment, Exit, grammar, switch};
use crate::subcommands;

pub(super) const COMMAND: BuiltIn = BuiltIn {
    name: "reference",
    arguments: |command| {
        let page = Arg::new("page")
            .value_name("PAGE")
            .value_parser(["commands", "settings", "tools"]);
        command
            .arg(page.required(true).hide_possible_values(true))
            .arg(switch("man"))
    },
    run: |environment, out, given| {
        let name = subcommands::joined(given, "page").unwrap_or_default();
        let (man, parts) = match name.as_str() {
            "settings" => (("guanjia-settings", "5"), settings(environment)),
            "tools" => (
                ("guanjia-tools", "7"),
                environment.registry.plugins().filter_map(tools).collect(),
            ),
            _ => (("guanjia", "1"), commands(environment)),
        };
        let title = environment.say(Msg::derived(format!("reference-{name}")));
        let page = Page {
            man,
            title,
            opening: environment.say(Msg::derived(format!("reference-{name}-opening"))),
            parts,
        };
        out.raw(&if given.get_flag("man") {
            page.roff()
        } else {
            page.markdown()
        });
        Ok(Exit::Done)
    },
};

fn commands(environment: &Environment) -> Vec<Part> {
    let root = grammar::tree(environment);
    let options = Part {
        heading: environment.say(msg!("heading-options")),
        entries: root.get_arguments().map(explained).collect(),
    };
    let groups = root.get_subcommands().filter(|command| command.get_name() != "help");
    std::iter::once(options).chain(groups.map(group)).collect()
}

/// Documents one command: a usage line for it and for each subcommand, then each of their arguments once.
fn group(command: &Command) -> Part {
    let forms = || std::iter::once(command).chain(command.get_subcommands());
    let usage = |form: &Command| {
        let path = if std::ptr::eq(form, command) {
            vec![command]
        } else {
            vec![command, form]
        };
        let written = |argument: &Arg| {
            if argument.is_required_set() {
                term(argument)
            } else {
                format!("[{}]", term(argument))
            }
        };
        let words = path
            .iter()
            .map(|command| command.get_name().to_owned())
            .chain(arguments(form).map(written));
        (
            format!("guanjia {}", words.collect::<Vec<_>>().join(" ")),
            form.get_about().unwrap_or_default().to_string(),
        )
    };
    let mut entries: Vec<_> = forms().map(usage).collect();
    for entry in forms().flat_map(arguments).map(explained) {
        if entries.iter().all(|(known, _)| *known != entry.0) {
            entries.push(entry);
        }
    }
    Part {
        heading: command.get_name().to_owned(),
        entries,
    }
}

fn arguments(command: &Command) -> impl Iterator<Item = &Arg> {
    let flags = command
        .get_arguments()
        .filter(|argument| !argument.is_positional() && !argument.is_global_set());
    let mut positionals: Vec<_> = command.get_positionals().collect();
    positionals.sort_by_key(|argument| argument.get_index());
    positionals.into_iter().chain(flags)
}

fn term(argument: &Arg) -> String {
    let value = argument
        .get_action()
        .takes_values()
        .then(|| argument.get_id().as_str().to_uppercase());
    argument
        .get_long()
        .map(|flag| format!("--{flag}"))
        .into_iter()
        .chain(value)
        .collect::<Vec<_>>()
        .join(" ")
}

fn explained(argument: &Arg) -> (String, String) {
    (term(argument), argument.get_help().unwrap_or_default().to_string())
}

fn settings(environment: &Environment) -> Vec<Part> {
    let entry = |setting: &Setting| {
        let is_plain = matches!(
            setting.kind,
            Kind::Text | Kind::Url | Kind::Path | Kind::Switch | Kind::Time | Kind::Model
        );
        let takes = (!is_plain).then(|| setting.kind.expected());
        let variable = setting.variable.map(|name| msg!("reference-variable", name = name));
        let notes: String = takes
            .into_iter()
            .chain(variable)
            .map(|note| format!(" ({})", environment.say(note)))
            .collect();
        let default = if setting.default.is_empty() {
            String::new()
        } else {
            format!(" = {}", setting.default)
        };
        (
            format!("{}{default}", setting.key),
            environment.say(setting.description()) + &notes,
        )
    };
    let section = |setting: &Setting| setting.key.split('.').next().unwrap_or_default();
    let mut all = Config::defaults(&environment.registry.settings()).settings().to_vec();
    all.sort_by_key(section);
    let part = |same: &[Setting]| {
        Some(Part {
            heading: section(same.first()?).to_owned(),
            entries: same.iter().map(entry).collect(),
        })
    };
    all.chunk_by(|one, next| section(one) == section(next))
        .filter_map(part)
        .collect()
}

/// Documents the tools of `plugin` that a model can call, using the descriptions that the model is given.
fn tools(plugin: &dyn Plugin) -> Option<Part> {
    let entry = |tool: &&dyn AnyTool| {
        let spec = tool.spec();
        let required = spec.parameters["required"].as_array().cloned().unwrap_or_default();
        let names = spec.parameters["properties"]
            .as_object()
            .into_iter()
            .flat_map(|all| all.keys());
        let names = names.map(|name| {
            if required.contains(&Value::from(name.as_str())) {
                name.clone()
            } else {
                format!("{name}?")
            }
        });
        (
            format!("{}({})", spec.name, names.collect::<Vec<_>>().join(", ")),
            spec.description,
        )
    };
    let entries: Vec<_> = plugin
        .tools()
        .iter()
        .filter(|tool| tool.offer() != Offer::Never)
        .map(entry)
        .collect();
    (!entries.is_empty()).then(|| Part {
        heading: plugin.name().to_owned(),
        entries,
    })
}
