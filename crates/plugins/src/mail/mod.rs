//! Mail over IMAP: listing, searching and reading it, and writing a reply into Drafts. Nothing is sent, nothing is marked
//! as read, and nothing that a message refers to is loaded. All of it is outside text.
//!
//! | Module | Job |
//! |---|---|
//! | `mailbox`, `accounts` | A connected account, and the tools that add and remove one |
//! | `imap`, `folders` | The session with its server, and the names of its folders |
//! | `message`, `masking` | From a message's bytes to text, and hiding its codes and links from models |
//! | `list`, `read`, `draft` | The tools |

mod accounts;
mod draft;
mod folders;
mod imap;
mod list;
mod mailbox;
mod masking;
mod message;
mod read;

use guanjia_engine::plugin::roles::{BriefSection, Diagnostics, Housekeeper, Roles};
use guanjia_engine::services::secrets;
use guanjia_engine::{
    AnyTool, Audience, Check, Command, Context, Plugin, RecordTable, Route, Routing, Run, Step, routing, table_of,
};
use guanjia_messages::{MessageFiles, Result, message_files, msg};
use guanjia_store::journal::Change;
use mailbox::Mailbox;
use serde::Deserialize;

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Mail;

struct Mail;

impl Plugin for Mail {
    fn name(&self) -> &'static str {
        "mail"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[
            &list::List,
            &read::Read,
            &read::Scan,
            &draft::DraftReply,
            &accounts::Add,
            &accounts::List,
            &accounts::Remove,
        ]
    }

    fn routing(&self) -> Routing {
        routing![
            Route::read("mail.list", "list_mail"),
            Route::read("mail.read", "read_mail")
        ]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn is_set_up(&self, cx: &Context) -> bool {
        Mailbox::all(cx).is_ok_and(|all| !all.is_empty())
    }

    fn commands(&self) -> &'static [Command] {
        &[
            Command {
                path: &["mail", "list"],
                tool: "list_mail",
                positional: &[],
            },
            Command {
                path: &["mail", "search"],
                tool: "list_mail",
                positional: &["words"],
            },
            Command {
                path: &["mail", "read"],
                tool: "read_mail",
                positional: &["id"],
            },
            Command {
                path: &["mail", "scan"],
                tool: "scan_mail",
                positional: &["id"],
            },
            Command {
                path: &["mail", "draft"],
                tool: "draft_reply",
                positional: &["id", "text"],
            },
            Command {
                path: &["mail", "add"],
                tool: "add_mailbox",
                positional: &["address"],
            },
            Command {
                path: &["mail", "accounts"],
                tool: "list_mailboxes",
                positional: &[],
            },
            Command {
                path: &["mail", "remove"],
                tool: "remove_mailbox",
                positional: &["address"],
            },
        ]
    }

    fn migrations(&self) -> &'static [&'static str] {
        &[include_str!("001.sql")]
    }

    fn records(&self) -> &'static [&'static dyn RecordTable] {
        const { &[table_of::<Mailbox>()] }
    }

    fn revert(&self, run: &mut Run, change: &Change) -> Result<()> {
        match draft::Draft::deserialize(&change.data) {
            Ok(draft) => draft.revert(run),
            Err(_) => {
                mailbox::check_password_is_kept(run, &change.data["before"])?;
                run.revert::<Mailbox>(change)
            }
        }
    }

    fn roles(&self) -> Roles {
        Roles {
            brief_section: Some(&Self),
            diagnostics: Some(&Self),
            housekeeper: Some(&Self),
            ..Roles::default()
        }
    }
}

impl BriefSection for Mail {
    fn brief_step(&self) -> Step {
        Step {
            required: false,
            ..Step::required(28, msg!("mail-heading"), list::for_brief)
        }
    }
}

impl Diagnostics for Mail {
    fn checks(&self, cx: &Context) -> Vec<Check> {
        let check = |mailbox: &Mailbox| match imap::Session::open(cx, mailbox) {
            Ok(_) => Check::Good(msg!("mail-works", address = &mailbox.address)),
            Err(error) => Check::Bad(error.message),
        };
        Mailbox::all(cx).unwrap_or_default().iter().map(check).collect()
    }
}

impl Housekeeper for Mail {
    fn drop_expired(&self, cx: &Context) -> Result<()> {
        let all = Mailbox::all(cx)?;
        let in_use: Vec<&str> = all.iter().map(|mailbox| mailbox.secret.as_str()).collect();
        secrets::erase_unused(cx, mailbox::SECRET_PREFIX, &in_use)
    }
}
