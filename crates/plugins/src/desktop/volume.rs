//! The `set_volume` tool, which sets the speakers' volume with AppleScript on a Mac, and `wpctl` or `pactl` on Linux.

use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::machine::Machine;

const STEP: u8 = 10;
const WPCTL_SINK: &str = "@DEFAULT_AUDIO_SINK@";
const PACTL_SINK: &str = "@DEFAULT_SINK@";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Change {
    Up,
    Down,
    Mute,
    Unmute,
}

/// The volume in percent.
pub(super) fn level(machine: &Machine) -> Result<u8> {
    let percent = if machine.is_mac {
        machine
            .tell("", include_str!("scripts/get-volume.applescript"), &[])?
            .parse()
            .ok()
    } else if machine.system.find("wpctl").is_some() {
        let said = machine.system.run("wpctl", &["get-volume", WPCTL_SINK])?;
        said.split_whitespace()
            .find_map(|word| word.replace(',', ".").parse::<f64>().ok())
            .map(|share| (share * 100.0).round() as u8)
    } else {
        // The output of `pactl` is translated, so take its first percentage, which is the first channel's volume.
        let said = machine.system.run("pactl", &["get-sink-volume", PACTL_SINK])?;
        said.split_whitespace()
            .find_map(|word| word.strip_suffix('%')?.parse().ok())
    };
    percent.ok_or_else(|| Error::new(ErrorKind::Service, msg!("volume-unknown")))
}

fn set(machine: &Machine, level: u8, is_muted: bool) -> Result<()> {
    let percent = format!("{level}%");
    let mute = if is_muted { "1" } else { "0" };
    if machine.is_mac {
        return machine
            .tell(
                "",
                include_str!("scripts/set-volume.applescript"),
                &[&level.to_string(), mute],
            )
            .map(drop);
    }
    let (program, sink, verbs) = match machine.system.find("wpctl") {
        Some(_) => ("wpctl", WPCTL_SINK, ["set-volume", "set-mute"]),
        None => ("pactl", PACTL_SINK, ["set-sink-volume", "set-sink-mute"]),
    };
    verbs
        .into_iter()
        .zip([percent.as_str(), mute])
        .try_for_each(|(verb, value)| Ok(machine.system.run(program, &[verb, sink, value]).map(drop)?))
}

pub(super) struct Volume;

/// Set the computer's volume, or change it. Give one of the two.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Args {
    /// 0 to 100
    level: Option<i64>,
    change: Option<Change>,
}

#[derive(Serialize)]
pub(super) struct Now {
    level: u8,
    muted: bool,
}

impl Tool for Volume {
    const NAME: &'static str = "set_volume";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Args;
    type Output = Now;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Args>> {
        let target = match (args.level, args.change) {
            (Some(level @ 0..=100), _) => level.to_string(),
            (None, Some(_)) => cx.say(msg!("volume-word")),
            _ => return Err(Error::invalid(msg!("volume-range"))),
        };
        Ok(Prepared::new(
            Effect::Act(target),
            args,
            cx.say(msg!("volume-will-change")),
        ))
    }

    fn run(&self, run: &mut Run, args: Args) -> Result<Now> {
        let machine = Machine::of(run);
        let level = match (args.level, args.change) {
            (Some(level), _) => level as u8,
            (None, Some(Change::Up)) => level(&machine)?.saturating_add(STEP).min(100),
            (None, Some(Change::Down)) => level(&machine)?.saturating_sub(STEP),
            (None, _) => level(&machine)?,
        };
        let muted = args.change == Some(Change::Mute);
        set(&machine, level, muted).map(|()| Now { level, muted })
    }

    fn view(&self, cx: &Context, now: &Now) -> View {
        View::of(cx.say(if now.muted {
            msg!("volume-muted")
        } else {
            msg!("volume-set", level = u64::from(now.level))
        }))
    }
}
