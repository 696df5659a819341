//! The weather plugin. Forecasts for Taiwan come from its Central Weather Administration if the owner has set a key.
//! All other forecasts come from Open-Meteo.

mod cwa;
mod forecast;
mod open_meteo;
mod report;
pub mod settings;
mod source;

use guanjia_engine::config::Setting;
use guanjia_engine::plugin::roles::{BriefSection, Diagnostics, Roles};
use guanjia_engine::{AnyTool, Audience, Check, Command, Context, Plugin, Route, Routing, Step, routing};
use guanjia_messages::{MessageFiles, message_files, msg};

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Weather;

struct Weather;

impl Plugin for Weather {
    fn name(&self) -> &'static str {
        "weather"
    }

    fn audience(&self) -> Audience {
        Audience::Anyone
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[&report::GetWeather]
    }

    fn routing(&self) -> Routing {
        routing![Route::read("weather", "get_weather")]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn commands(&self) -> &'static [Command] {
        &[Command {
            path: &["weather"],
            tool: "get_weather",
            positional: &["place"],
        }]
    }

    fn settings(&self) -> &'static [Setting] {
        settings::ALL
    }

    fn roles(&self) -> Roles {
        Roles {
            serves_mcp: true,
            brief_section: Some(&Self),
            diagnostics: Some(&Self),
            ..Roles::default()
        }
    }
}

impl BriefSection for Weather {
    fn brief_step(&self) -> Step {
        Step {
            order: 10,
            name: msg!("weather-heading"),
            required: false,
            retries: 1,
            skip: |cx| source::usual_place(cx).is_none().then(|| msg!("weather-no-place")),
            run: report::for_brief,
        }
    }
}

impl Diagnostics for Weather {
    fn checks(&self, cx: &Context) -> Vec<Check> {
        let Some(place) = source::usual_place(cx) else {
            return vec![Check::Advice(msg!("weather-no-place"))];
        };
        vec![match source::fetch(cx, &place) {
            Ok(forecast) => Check::Good(msg!("weather-works", place = place, source = forecast.source.credit())),
            Err(error) => Check::Bad(error.message),
        }]
    }
}
