//! The `daily_brief` tool. It runs each plugin's step to get a section, moves urgent lines to the top, and asks the
//! model for an opening if there is a model.

use guanjia_engine::search::profile;
use guanjia_engine::services::models;
use guanjia_engine::{Context, Line, Offer, Prepared, ResultSchema, Run, Section, Step, Tool};
use guanjia_messages::{ErrorKind, Result, View, msg, text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

const MAX_OPENING_CHARS: usize = 500;

pub(super) struct DailyBrief;

/// Today at a glance: time, weather, todos and reminders.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// Leave out the model's opening, as a screen that is redrawn often must.
    #[serde(default)]
    #[schemars(extend("hidden" = true))]
    plain: bool,
}

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Briefing {
    /// The opening that the model wrote. The rest of the brief is written by the program.
    opening: Option<String>,
    sections: Vec<Section>,
    notes: Vec<String>,
}

impl Tool for DailyBrief {
    const NAME: &'static str = "daily_brief";
    const OFFER: Offer = Offer::OnRequest;
    const RESULT: ResultSchema = ResultSchema::of::<Self::Output>();
    type Args = Args;
    type Plan = bool;
    type Output = Briefing;

    fn prepare(&self, _: &Context, args: Args) -> Result<Prepared<bool>> {
        Ok(Prepared::read(args.plain))
    }

    fn run(&self, run: &mut Run, is_plain: bool) -> Result<Briefing> {
        let mut steps: Vec<Step> = run
            .registry()
            .open_to(run.audience())
            .filter(|plugin| plugin.is_set_up(run))
            .filter_map(|plugin| plugin.roles().brief_section)
            .map(|section| section.brief_step())
            .collect();
        steps.sort_by_key(|step| step.order);
        let mut briefing = Briefing::default();
        for step in &steps {
            briefing.take(run, step)?;
        }
        briefing.flag_pressing(run);
        // An agent that asked for the brief will word it itself.
        if !run.is_for_model() && !is_plain {
            briefing.open(run)?;
        }
        Ok(briefing)
    }

    fn view(&self, cx: &Context, briefing: &Briefing) -> View {
        let greeting = || cx.say(msg!("brief-greeting", part = part_of_day(cx.now().hour())));
        let opening = View::of(briefing.opening.clone().unwrap_or_else(greeting));
        briefing
            .sections
            .iter()
            .fold(opening, |view, section| view.then(section.view(cx)))
            .notes(briefing.notes.clone())
    }
}

fn part_of_day(hour: i8) -> &'static str {
    match hour {
        4..12 => "morning",
        12..18 => "afternoon",
        _ => "evening",
    }
}

impl Briefing {
    /// Runs `step` and adds its section. A step that is skipped, or is optional and fails, leaves a note instead.
    fn take(&mut self, cx: &Context, step: &Step) -> Result<()> {
        if let Some(reason) = (step.skip)(cx) {
            self.notes.push(cx.say(reason));
            return Ok(());
        }
        let mut outcome = (step.run)(cx);
        for _ in 0..step.retries {
            if outcome.as_ref().is_err_and(|error| error.kind == ErrorKind::Service) {
                outcome = (step.run)(cx);
            }
        }
        match outcome {
            Ok(section) if section.lines.is_empty() && !step.required => {}
            Ok(section) => self.sections.push(section),
            Err(error) if step.required || matches!(error.kind, ErrorKind::Cancelled | ErrorKind::Damaged) => {
                return Err(error);
            }
            Err(error) => {
                self.notes
                    .push(cx.say(msg!("brief-step-failed", step = step.name.clone(), why = error.message)))
            }
        }
        Ok(())
    }

    /// Moves what is overdue or due today to a section of its own at the top.
    fn flag_pressing(&mut self, cx: &Context) {
        let mut lines: Vec<Line> = Vec::new();
        self.sections.retain_mut(|section| {
            let before = lines.len();
            lines.extend(section.lines.extract_if(.., |line| line.urgent));
            !section.lines.is_empty() || lines.len() == before
        });
        if !lines.is_empty() {
            self.sections.insert(
                0,
                Section {
                    title: cx.say(msg!("brief-pressing")),
                    lines,
                },
            );
        }
    }

    /// Asks the model for an opening, and keeps it only if it passes `text::is_sound`.
    fn open(&mut self, cx: &Context) -> Result<()> {
        let sections: Vec<_> = self.sections.iter().collect();
        let material =
            json!({"language": cx.lang(), "about_the_owner": profile::for_this_message(cx)?, "brief": sections})
                .to_string();
        match models::complete(cx, include_str!("prompt.md"), material.clone()) {
            None => {}
            Some(Ok(words)) if text::is_sound(words.trim(), MAX_OPENING_CHARS, &material) => {
                self.opening = Some(words.trim().to_owned())
            }
            Some(Ok(_)) => self.notes.push(cx.say(msg!("brief-opening-unsound"))),
            Some(Err(error)) if error.kind == ErrorKind::Cancelled => return Err(error),
            Some(Err(error)) => self
                .notes
                .push(cx.say(msg!("brief-opening-failed", why = error.message))),
        }
        Ok(())
    }
}
