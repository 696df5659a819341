//! The first page of `--help`, which lists the commands in groups, with the everyday ones first.

use clap::Command;
use guanjia_messages::{MessageId, msg, msg_id};

use crate::environment::Environment;

/// Each group's heading and commands. A command that is in none of them is listed under the last.
const GROUPS: [(MessageId, &[&str]); 8] = [
    (
        msg_id!("group-everyday"),
        &[
            "todo", "reminder", "event", "web", "day", "item", "agenda", "week", "free", "brief", "memory", "undo",
            "redo", "log",
        ],
    ),
    (msg_id!("group-capture"), &["scan", "listen", "mail"]),
    (
        msg_id!("group-answers"),
        &["weather", "clock", "when", "calc", "search"],
    ),
    (
        msg_id!("group-bigger-jobs"),
        &[
            "plan",
            "next",
            "check-in",
            "wish",
            "review",
            "organize",
            "job",
            "background",
            "chat",
            "conversation",
            "skill",
        ],
    ),
    (
        msg_id!("group-setup"),
        &[
            "setup", "config", "calendar", "sync", "channel", "grants", "service", "serve", "mcp", "browser", "doctor",
        ],
    ),
    (msg_id!("group-data"), &["import", "export", "backup", "restore"]),
    (msg_id!("group-inspect"), &["stats", "route", "ruler"]),
    (msg_id!("group-more"), &[]),
];

/// Builds clap's help template for the first page. `root` must be the full command tree.
pub(super) fn overview(environment: &Environment, root: &Command) -> String {
    let width = root
        .get_subcommands()
        .map(|command| command.get_name().len())
        .max()
        .unwrap_or_default();
    let is_grouped = |command: &Command| GROUPS.iter().any(|(_, names)| names.contains(&command.get_name()));
    let mut page = format!("{{about}}\n\n{} {{usage}}\n", environment.say(msg!("heading-usage")));
    for (heading, names) in GROUPS {
        let commands: Vec<&Command> = if names.is_empty() {
            root.get_subcommands().filter(|command| !is_grouped(command)).collect()
        } else {
            names.iter().filter_map(|name| root.find_subcommand(name)).collect()
        };
        page += &format!("\n{}\n", environment.say(msg!(heading)));
        for command in commands {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            page += &format!("  {:width$}  {about}\n", command.get_name());
        }
    }
    page + &format!(
        "\n{}:\n{{options}}{{after-help}}",
        environment.say(msg!("heading-options"))
    )
}
