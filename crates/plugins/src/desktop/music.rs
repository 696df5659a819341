//! The `play_music` tool, which plays a song or controls whatever is playing. A song that is not found on this computer
//! is searched for in the owner's browser.

use std::path::PathBuf;

use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Msg, Result, View, checked_text, msg};
use guanjia_when::text::fold;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::machine::Machine;
use super::open::Target;
use super::settings;

const MAX_SONG_CHARS: usize = 200;
const MAX_FILES: usize = 100_000;
const ENDINGS: [&str; 7] = ["mp3", "m4a", "flac", "ogg", "opus", "wav", "aac"];

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Action {
    #[default]
    Play,
    Pause,
    Next,
    Previous,
}

impl Action {
    /// Returns the verb that both `playerctl` and `control-music.applescript` use for this action.
    fn name(self) -> &'static str {
        match self {
            Self::Play => "play",
            Self::Pause => "pause",
            Self::Next => "next",
            Self::Previous => "previous",
        }
    }
}

pub(super) fn control(machine: &Machine, verb: &'static str) -> Result<()> {
    if machine.is_mac {
        machine
            .tell("Music", include_str!("scripts/control-music.applescript"), &[verb])
            .map(drop)
    } else {
        Ok(machine.system.run("playerctl", &[verb]).map(drop)?)
    }
}

/// The first file in the music folder whose path has every one of `words`.
fn file_of(cx: &Context, words: &str) -> Option<PathBuf> {
    let root = cx.owners_path(cx.config().get(settings::MUSIC).unwrap_or("~/Music"));
    let words = fold(words);
    let files = walkdir::WalkDir::new(&root)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .take(MAX_FILES);
    files
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
        .find(|path| {
            let name = fold(&path.strip_prefix(&root).unwrap_or(path).to_string_lossy());
            name.rsplit('.').next().is_some_and(|ending| ENDINGS.contains(&ending))
                && words.split_whitespace().all(|word| name.contains(word))
        })
}

pub(super) struct Music;

/// Play a song or an artist on the computer, or control what is playing.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Args {
    song: Option<String>,
    action: Option<Action>,
}

#[derive(Serialize)]
pub(super) struct Done {
    done: String,
}

impl Tool for Music {
    const NAME: &'static str = "play_music";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Args;
    type Output = Done;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Args>> {
        let song = args
            .song
            .map(|song| checked_text(msg!("field-title"), &song, MAX_SONG_CHARS))
            .transpose()?;
        let target = song.clone().unwrap_or_else(|| cx.say(msg!("music-word")));
        let preview = cx.say(msg!("music-will", what = &target));
        Ok(Prepared::new(Effect::Act(target), Args { song, ..args }, preview))
    }

    fn run(&self, run: &mut Run, args: Args) -> Result<Done> {
        let machine = Machine::of(run);
        let verb = args.action.unwrap_or_default().name();
        let Some(song) = args.song else {
            return control(&machine, verb).map(|()| Done {
                done: run.say(Msg::derived(format!("music-{verb}"))),
            });
        };
        // Split the artist from the title, as in 周杰倫的晴天 or "Yesterday by the Beatles".
        let words = song.replace('的', " ").replace(" by ", " ");
        let playing = if machine.is_mac {
            Some(machine.tell("Music", include_str!("scripts/play-song.applescript"), &[&words])?)
                .filter(|name| !name.is_empty())
        } else {
            file_of(run, &words)
                .map(|file| {
                    machine
                        .open(&file)
                        .map(|()| file.file_stem().unwrap_or_default().display().to_string())
                })
                .transpose()?
        };
        let done = match playing {
            Some(name) => {
                run.read_outside(run.say(msg!("music-word")));
                msg!("music-playing", name = name)
            }
            None => Target::search(run, "desktop.music_url", &song)
                .open(run)
                .map(|_| msg!("music-searched", song = song))?,
        };
        Ok(Done { done: run.say(done) })
    }

    fn view(&self, _: &Context, output: &Done) -> View {
        View::of(&output.done)
    }
}
