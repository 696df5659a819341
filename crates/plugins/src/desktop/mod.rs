//! The owner's desktop: opening things, sound, pictures, and Apple's Reminders and Calendar.
//!
//! Every program and script is fixed here. What the owner or a model says is only ever an argument.

mod apple;
mod apps;
mod capture;
mod check;
mod machine;
mod music;
mod open;
mod volume;

use guanjia_engine::config::{Kind, Setting};
use guanjia_engine::plugin::roles::{MirrorTarget, Roles, Worker};
use guanjia_engine::{AnyTool, Audience, Context, Mirror, Plugin, Route, Routing, routing};
use guanjia_messages::{Result, Wording, wording};

const SETTINGS: &[Setting] = &[
    Setting::new("desktop.search_url", Kind::Url, "https://www.google.com/search?q=").only_for(&["search_in_browser"]),
    Setting::new("desktop.music_url", Kind::Url, "https://www.youtube.com/results?search_query=")
        .only_for(&["play_music"]),
    Setting::new("desktop.music", Kind::Path, "").only_for(&["play_music"]),
    Setting::new("desktop.projects", Kind::Path, "").only_for(&["open"]),
    Setting::new("desktop.editor", Kind::Text, "VS Code").powerful().only_for(&["open"]),
    Setting::new("desktop.apps", Kind::Lists, "").powerful().only_for(&["open"]),
    Setting::new("desktop.copy_to_apple", Kind::Switch, "false").powerful().only_for(&[]),
    Setting::new("desktop.apple_calendar", Kind::Text, "").powerful().only_for(&["add_to_apple"]),
];

pub(crate) const PLUGIN: &dyn Plugin = &Desktop;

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

    fn wording(&self) -> Wording {
        wording!()
    }

    fn settings(&self) -> &'static [Setting] {
        SETTINGS
    }

    fn roles(&self) -> Roles {
        Roles { worker: Some(&Self), mirror: Some(&Self), ..Roles::default() }
    }
}

impl Worker for Desktop {
    fn work(&self, cx: &Context) -> Result<()> {
        check::for_whoever_asks(cx);
        Ok(())
    }
}

impl MirrorTarget for Desktop {
    fn mirror(&self, cx: &Context) -> Option<Mirror> {
        cx.config().is_on("desktop.copy_to_apple").then_some(apple::copy)
    }
}
