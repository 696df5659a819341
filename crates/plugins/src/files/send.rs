//! The `send_file` tool, which gives the owner a workspace file: as an attachment in a chat app, and otherwise as a
//! path.

use std::path::PathBuf;

use guanjia_engine::services::sent_files;
use guanjia_engine::{Context, FrontEnd, Offer, Prepared, Run, Tool};
use guanjia_messages::{Result, View};
use schemars::JsonSchema;
use serde::Deserialize;

use super::workspace::{Workspace, inside};

pub(super) struct Send;

/// Give the owner a workspace file: in a chat app as an attachment, and elsewhere as its real path.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    path: String,
}

impl Tool for Send {
    const NAME: &'static str = "send_file";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = PathBuf;
    type Output = &'static str;

    fn prepare(&self, _: &Context, args: Args) -> Result<Prepared<PathBuf>> {
        inside(&args.path).map(Prepared::read)
    }

    fn run(&self, run: &mut Run, path: PathBuf) -> Result<&'static str> {
        let workspace = Workspace::of(run);
        let content = workspace.existing(&path)?;
        run.tell(match run.front_end() {
            FrontEnd::ChatApp => {
                sent_files::attach(run, &path.file_name().unwrap_or_default().to_string_lossy(), &content)?
            }
            _ => View::of(workspace.real(&path).to_string_lossy()),
        });
        Ok("It goes to the owner with your reply.")
    }

    fn view(&self, _: &Context, _: &&'static str) -> View {
        View::default()
    }
}
