//! The `capture` tool, which takes a screenshot or a photo with the camera. It always asks the owner first.

use guanjia_engine::services::saved_files;
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Msg, Result, View, msg};
use guanjia_store::Home;
use guanjia_store::scratch::ScratchFolder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::machine::Machine;

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Screenshot,
    Photo,
}

impl Kind {
    fn name(self) -> &'static str {
        if let Self::Photo = self { "photo" } else { "screenshot" }
    }

    /// Returns the commands that can take this kind of picture, in order of preference. The output file is appended to
    /// each.
    fn takers(self, is_mac: bool) -> &'static [&'static str] {
        match (self, is_mac) {
            (Self::Screenshot, true) => &["screencapture -x -t jpg"],
            (Self::Screenshot, false) => &["grim -t jpeg", "spectacle -b -n -o", "gnome-screenshot -f", "scrot"],
            // A camera's first frames are dark, so these commands wait for a second.
            (Self::Photo, true) => &[
                "imagesnap -w 1",
                "ffmpeg -v error -f avfoundation -framerate 30 -i 0 -ss 1 -frames:v 1",
            ],
            (Self::Photo, false) => &["ffmpeg -v error -f v4l2 -i /dev/video0 -ss 1 -frames:v 1"],
        }
    }

    /// Takes a JPEG picture with the first program that is installed and works.
    pub(super) fn take(self, machine: &Machine, home: &Home) -> Result<Vec<u8>> {
        let folder = ScratchFolder::new(home)?;
        let file = folder.path().join("picture.jpg");
        let takers = self
            .takers(machine.is_mac)
            .iter()
            .filter_map(|line| line.split_once(' ').or(Some((line, ""))));
        let mut why = msg!(
            "system-program-missing",
            program = takers.clone().map(|(name, _)| name).collect::<Vec<_>>().join(" / ")
        );
        for (name, flags) in takers.filter(|(name, _)| machine.system.find(name).is_some()) {
            let ran = machine.system.run(
                name,
                &flags
                    .split_whitespace()
                    .map(AsRef::as_ref)
                    .chain([file.as_path()])
                    .collect::<Vec<_>>(),
            );
            why = match (ran, std::fs::read(&file)) {
                (Ok(_), Ok(picture)) => return Ok(picture),
                _ if machine.is_mac => Msg::derived(format!("mac-no-{}", self.name())),
                (Err(failed), _) => failed.error.message,
                (_, Err(error)) => Error::io(&file, &error).message,
            };
        }
        Err(Error::new(ErrorKind::Service, why))
    }
}

pub(super) struct Capture;

/// Take a screenshot of the owner's screen, or a photo with the computer's camera, and look at it.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    kind: Kind,
}

#[derive(Serialize)]
pub(super) struct Taken {
    path: String,
}

impl Tool for Capture {
    const NAME: &'static str = "capture";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Kind;
    type Output = Taken;

    fn prepare(&self, cx: &Context, Args { kind }: Args) -> Result<Prepared<Kind>> {
        let preview = View::of(cx.say(Msg::derived(format!("capture-will-{}", kind.name()))))
            .notes(cx.is_for_model().then(|| cx.say(msg!("capture-seen"))));
        Ok(Prepared {
            plan: kind,
            effects: vec![Effect::Act(kind.name().to_owned()), Effect::Confirm { undoable: false }],
            preview,
        })
    }

    fn run(&self, run: &mut Run, kind: Kind) -> Result<Taken> {
        let picture = kind.take(&Machine::of(run), run.home())?;
        run.read_outside(run.say(msg!("capture-as-source")));
        saved_files::save_picture(run, &format!("{}.jpg", kind.name()), &picture).map(|path| Taken { path })
    }

    fn view(&self, cx: &Context, taken: &Taken) -> View {
        View::of(cx.say(msg!(
            "capture-saved",
            path = guanjia_engine::conversation::real_paths(&taken.path, &cx.home().workspace())
        )))
    }
}
