//! The Notion plugin, which searches and reads pages, queries databases, and writes their rows and columns. Every write
//! needs the owner's approval.

mod api;
mod cells;
mod read;
mod rows;
mod settings;
mod write;

use guanjia_engine::config::Setting;
use guanjia_engine::plugin::roles::{BriefSection, Diagnostics, Roles};
use guanjia_engine::{AnyTool, Audience, Check, Context, Plugin, Route, Routing, Step, routing};
use guanjia_messages::{MessageFiles, message_files, msg};

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Notion;

struct Notion;

impl Plugin for Notion {
    fn name(&self) -> &'static str {
        "notion"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[
            &read::Search,
            &read::Page,
            &rows::Query,
            &write::AddRow,
            &write::UpdateRow,
            &write::AddColumn,
        ]
    }

    fn routing(&self) -> Routing {
        routing![
            Route::read("notion.due", "query_notion"),
            Route::read("notion.search", "search_notion")
        ]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn settings(&self) -> &'static [Setting] {
        settings::ALL
    }

    fn is_set_up(&self, cx: &Context) -> bool {
        cx.config().get(settings::TOKEN).is_some()
    }

    fn roles(&self) -> Roles {
        Roles {
            brief_section: Some(&Self),
            diagnostics: Some(&Self),
            ..Roles::default()
        }
    }
}

impl BriefSection for Notion {
    fn brief_step(&self) -> Step {
        let skip = |cx: &Context| {
            cx.config()
                .get(settings::TASKS)
                .is_none()
                .then(|| msg!("notion-no-tasks"))
        };
        Step {
            order: 25,
            name: msg!("notion-heading"),
            required: false,
            retries: 0,
            skip,
            run: rows::for_brief,
        }
    }
}

impl Diagnostics for Notion {
    fn checks(&self, cx: &Context) -> Vec<Check> {
        let tried = self.is_set_up(cx).then(|| api::call(cx, "GET", "users/me", None));
        tried
            .map(|tried| tried.map_or_else(|error| Check::Bad(error.message), |_| Check::Good(msg!("notion-works"))))
            .into_iter()
            .collect()
    }
}
