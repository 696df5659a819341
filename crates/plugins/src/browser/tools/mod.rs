//! The browser's tools. Each ends by reading the page, so a model needs only one call for each step.

pub(super) mod act;
pub(super) mod login;
pub(super) mod look;
pub(super) mod release;

use guanjia_engine::conversation::real_paths;
use guanjia_engine::{Call, Context, Run};
use guanjia_messages::{Result, View, msg};
use serde::Serialize;
use serde_json::json;

use super::page::{Page, Sight};

/// The output of every browser tool: a receipt (the line that tells the owner what was done) and the resulting page.
#[derive(Serialize)]
pub(super) struct Step {
    #[serde(skip)]
    receipt: String,
    #[serde(flatten)]
    sight: Sight,
}

impl Step {
    /// Runs `work` on the open page. If the page then has a held request, proposes `browser_send_held`, so that the
    /// owner is asked about it next.
    fn take(run: &mut Run, may_start: bool, work: impl FnOnce(&Context, &mut Page) -> Result<Self>) -> Result<Self> {
        let cx = run.context();
        let step = Page::with(cx, may_start, |page| work(cx, page))?;
        if step.sight.is_held {
            run.propose(vec![Call::new("browser_send_held", json!({}))]);
        }
        Ok(step)
    }

    fn view(&self, cx: &Context) -> View {
        let saved = |path: &String| cx.say(msg!("browser-saved", path = real_paths(path, &cx.home().workspace())));
        View::of(&self.receipt).notes(self.sight.saved.iter().map(saved))
    }
}
