//! The `send_file` tool, which gives the owner a file: as an attachment in a chat app, and otherwise as a path.

use guanjia_engine::services::files::Location;
use guanjia_engine::services::sent_files;
use guanjia_engine::{Context, FrontEnd, Offer, Prepared, Run, Tool};
use guanjia_messages::{Result, View};
use schemars::JsonSchema;
use serde::Deserialize;

pub(super) struct Send;

/// Give the owner a file: in a chat app as an attachment, and elsewhere as its real path.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    path: String,
}

impl Tool for Send {
    const NAME: &'static str = "send_file";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Location;
    type Output = &'static str;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Location>> {
        super::read::prepared(cx, Location::find(cx, &args.path)?, |file| file)
    }

    fn run(&self, run: &mut Run, file: Location) -> Result<&'static str> {
        let content = file.existing(run)?;
        run.tell(match run.front_end() {
            FrontEnd::ChatApp => sent_files::attach(
                run,
                &file.path.file_name().unwrap_or_default().to_string_lossy(),
                &content,
            )?,
            _ => View::of(file.real(run).to_string_lossy()),
        });
        Ok("It goes to the owner with your reply.")
    }

    fn view(&self, _: &Context, _: &&'static str) -> View {
        View::default()
    }
}
