//! Notices, documents and photos: finding their dated items, and proposing them as rows that the owner can untick or
//! correct. All of their text is outside text, and is never taken as a request.
//!
//! | Module | Job |
//! |---|---|
//! | `reading` | From bytes to rows, by whichever way suits them |
//! | `by_model`, `photo` | One call to a model, whose rows are checked against the source; and Tesseract |
//! | `row` | A proposed item, and whether it is in the agenda already |
//! | `tools`, `revise` | Proposing the rows, adding one, and changing them first |

mod by_model;
mod photo;
mod reading;
mod revise;
mod row;
mod tools;
mod withdrawn;

use guanjia_engine::plugin::roles::{Diagnostics, Recognizer, Reviser, Roles, Scanner};
use guanjia_engine::services::speech;
use guanjia_engine::{AnyTool, Audience, Call, Check, Command, Context, Plugin, Route, Routing, Tool, routing};
use guanjia_messages::{MessageFiles, Result, message_files, msg};
use guanjia_understand::notice;
use serde_json::json;

const NAME: &str = "notices";

/// The plugin that finds dates in what others send.
pub const PLUGIN: &dyn Plugin = &Notices;

struct Notices;

impl Plugin for Notices {
    fn name(&self) -> &'static str {
        NAME
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[&tools::Scan, &tools::Propose, &tools::AddRow, &revise::Revise]
    }

    fn routing(&self) -> Routing {
        routing![Route::write("scan", "scan").of_outside_text()]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn commands(&self) -> &'static [Command] {
        &[Command {
            path: &["scan"],
            tool: "scan",
            positional: &["file"],
        }]
    }

    fn roles(&self) -> Roles {
        Roles {
            recognizer: Some(&Self),
            reviser: Some(&Self),
            scanner: Some(&Self),
            diagnostics: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Recognizer for Notices {
    fn recognize(&self, cx: &Context, message: &str) -> Result<Option<Call>> {
        let is_a_notice = notice::is_pasted(message) && !notice::read(message, cx.time_reader().now()).is_empty();
        Ok(is_a_notice.then(|| Call::new(tools::Scan::NAME, json!({"text": message}))))
    }
}

impl Reviser for Notices {
    fn revise(&self, cx: &Context, proposed: &[Call], answer: &str) -> Option<Call> {
        proposed.first().filter(|call| call.tool == tools::AddRow::NAME)?;
        revise::call_for(&row::Draft::load(cx).ok()?.rows, answer)
    }
}

impl Scanner for Notices {
    fn scan(&self, cx: &Context, content: &[u8]) -> Result<Call> {
        reading::read(cx, content, cx.time_reader().now())?.save(cx)?;
        Ok(Call::new(tools::Propose::NAME, json!({})))
    }
}

impl Diagnostics for Notices {
    fn checks(&self, cx: &Context) -> Vec<Check> {
        let tried = speech::is_set_up(cx).then(|| match speech::try_the_server(cx) {
            Ok(()) if speech::can_convert(cx) => Check::Good(msg!("speech-works")),
            Ok(()) => Check::Advice(msg!("speech-works-without-ffmpeg")),
            Err(error) => Check::Bad(error.message),
        });
        Vec::from_iter(tried)
    }
}
