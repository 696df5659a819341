//! The browser's tools. Each ends by reading the page, so a model needs one call for each step.

pub(super) mod act;
pub(super) mod look;
pub(super) mod release;

use guanjia_engine::Context;
use guanjia_engine::conversation::real_paths;
use guanjia_messages::{View, msg};
use serde::Serialize;

use super::page::Sight;

/// A step that was taken, and the page after it.
#[derive(Serialize)]
pub(super) struct Step {
    #[serde(skip)]
    receipt: String,
    #[serde(flatten)]
    sight: Sight,
}

impl Step {
    fn view(&self, cx: &Context) -> View {
        let saved = |path: &String| cx.say(msg!("browser-saved", path = real_paths(path, &cx.home().workspace())));
        View::of(&self.receipt).notes(self.sight.saved.iter().map(saved))
    }
}
