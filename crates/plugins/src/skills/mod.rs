//! The skills plugin. A skill describes how to do a job, in a file of the Agent Skills format. It is only advice to the
//! model, and grants no permission.

mod approval;
mod change;
mod import;
mod look;
mod skill;

use std::borrow::Cow;

use guanjia_engine::plugin::ImportItems;
use guanjia_engine::plugin::roles::{Diagnostics, Importer, Roles};
use guanjia_engine::services::rewrite::Rewrite;
use guanjia_engine::{AnyTool, Audience, Check, Command, Context, Plugin, RecordTable, Routing, Run, table_of};
use guanjia_messages::{MessageFiles, Result, message_files, text};
use guanjia_store::journal::Change;
use skill::{Shelf, Skill};

/// The space in the prompt for skills' names and descriptions. The model finds the rest with `list_skills`.
const PROMPT_BYTES: usize = 700;
const DESCRIPTION_CHARS: usize = 120;

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Skills;

struct Skills;

impl Plugin for Skills {
    fn name(&self) -> &'static str {
        "skills"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[
            &change::Save,
            &look::Load,
            &look::List,
            &change::Delete,
            &approval::Approve,
        ]
    }

    fn routing(&self) -> Routing {
        Routing::None("only a model can write a skill from what was done, or follow one")
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn prompt(&self, cx: &Context) -> Cow<'static, str> {
        let mut room = PROMPT_BYTES;
        let skills = Shelf::of(cx).skills;
        // Only approved skills are listed, since even the name of an unapproved one is outside text.
        let line = |skill: &Skill| {
            format!(
                "\n  {}: {}",
                skill.name,
                text::clip(&skill.description, DESCRIPTION_CHARS)
            )
        };
        let lines = skills.iter().filter(|skill| skill.approved).map(line);
        let lines: Vec<String> = lines
            .take_while(|line| room.checked_sub(line.len()).map(|left| room = left).is_some())
            .collect();
        let more = if lines.len() < skills.len() {
            "\n  (list_skills has more)"
        } else {
            ""
        };
        let known = if skills.is_empty() {
            String::new()
        } else {
            format!(" If one fits (照上次那樣), load_skill first:{}{more}", lines.concat())
        };
        format!("On 記下來 or \"save that\" after a job, save_skill, named-like-this.{known}").into()
    }

    fn commands(&self) -> &'static [Command] {
        &[
            Command {
                path: &["skill", "list"],
                tool: "list_skills",
                positional: &[],
            },
            Command {
                path: &["skill", "show"],
                tool: "load_skill",
                positional: &["name"],
            },
            Command {
                path: &["skill", "delete"],
                tool: "delete_skill",
                positional: &["name"],
            },
            Command {
                path: &["skill", "approve"],
                tool: "approve_skill",
                positional: &["name"],
            },
        ]
    }

    fn migrations(&self) -> &'static [&'static str] {
        &[include_str!("001.sql")]
    }

    fn records(&self) -> &'static [&'static dyn RecordTable] {
        const { &[table_of::<approval::Approval>()] }
    }

    fn revert(&self, run: &mut Run, change: &Change) -> Result<()> {
        let is_of_a_file = change.data.get("path").is_some();
        if is_of_a_file {
            Rewrite::revert(run, change)
        } else {
            run.revert::<approval::Approval>(change)
        }
    }

    fn roles(&self) -> Roles {
        Roles {
            importer: Some(&Self),
            diagnostics: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Importer for Skills {
    fn find(&self, cx: &Context, source: &std::path::Path, found: &mut ImportItems) -> Result<()> {
        import::find_importable(cx, source, found)
    }

    fn store(&self, run: &mut Run, data: serde_json::Value) -> Result<()> {
        serde_json::from_value::<Vec<Rewrite>>(data)?
            .into_iter()
            .try_for_each(|file| file.apply(run).map(drop))
    }
}

impl Diagnostics for Skills {
    fn checks(&self, cx: &Context) -> Vec<Check> {
        Shelf::of(cx).faults.into_iter().map(Check::Advice).collect()
    }
}
