//! The desktop plugin, which opens apps and addresses, controls music and volume, takes screenshots and photos, and
//! adds to Apple's Reminders and Calendar.
//!
//! Every program and script is fixed in the code. Text from the owner or a model is only ever passed as an argument.

mod apple;
mod apps;
mod capture;
mod check;
mod machine;
mod music;
mod open;
mod settings;
mod volume;

use guanjia_engine::config::Setting;
use guanjia_engine::plugin::roles::{MirrorTarget, Roles, Worker};
use guanjia_engine::{AnyTool, Audience, Context, Mirror, Plugin, Route, Routing, routing};
use guanjia_messages::{MessageFiles, Result, message_files};

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Desktop;

struct Desktop;

impl Plugin for Desktop {
    fn name(&self) -> &'static str {
        "desktop"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[
            &open::Open,
            &music::Music,
            &volume::Volume,
            &capture::Capture,
            &open::OpenUrl,
            &open::OpenFile,
            &open::Search,
            &apple::Add,
            &check::Check,
        ]
    }

    fn routing(&self) -> Routing {
        routing![
            Route::write("volume", "set_volume"),
            Route::write("music", "play_music"),
            Route::write("open", "open").refined(open::names_something),
            Route::write("search.web", "search_in_browser"),
            Route::write("capture", "capture"),
            Route::write("apple.add", "add_to_apple"),
        ]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn settings(&self) -> &'static [Setting] {
        settings::ALL
    }

    fn roles(&self) -> Roles {
        Roles {
            worker: Some(&Self),
            mirror: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Worker for Desktop {
    fn work(&self, cx: &Context) -> Result<()> {
        // The background service runs the desktop checks here when `doctor --desktop` has requested them.
        check::run_if_requested(cx);
        Ok(())
    }
}

impl MirrorTarget for Desktop {
    fn mirror(&self, cx: &Context) -> Option<Mirror> {
        cx.config().get(settings::COPY_TO_APPLE).then_some(apple::copy)
    }
}
