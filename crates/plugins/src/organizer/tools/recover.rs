//! The `recover_tidying` tool, which finishes or rolls back a tidying that was interrupted.

use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, msg, msg_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::organizer::moving::{self, Interrupted};

pub(in crate::organizer) struct Recover;

/// Finish an interrupted tidying, or put everything back.
#[derive(Deserialize, JsonSchema)]
pub(in crate::organizer) struct Args {
    roll_back: Option<bool>,
}

#[derive(Serialize)]
pub(in crate::organizer) struct Resumed {
    folder: String,
    rolled_back: bool,
}

impl Tool for Recover {
    const NAME: &'static str = "recover_tidying";
    const OFFER: Offer = Offer::Never;
    type Args = Args;
    type Plan = (Interrupted, bool);
    type Output = Resumed;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Self::Plan>> {
        let tidying = moving::interrupted(cx)?
            .or(moving::incomplete_undo(cx)?)
            .ok_or_else(|| Error::new(ErrorKind::NotFound, msg!("tidy-none-interrupted")))?;
        Ok(Prepared::showing(
            Effect::Undoable,
            (tidying, args.roll_back == Some(true)),
            View::default(),
        ))
    }

    fn run(&self, run: &mut Run, (tidying, rolled_back): Self::Plan) -> Result<Resumed> {
        if rolled_back {
            tidying.roll_back(run)
        } else {
            tidying.finish(run)
        }?;
        Ok(Resumed {
            folder: tidying.root.display().to_string(),
            rolled_back,
        })
    }

    fn view(&self, cx: &Context, resumed: &Resumed) -> View {
        View::of(cx.say(msg!(
            if resumed.rolled_back {
                msg_id!("tidy-rolled-back")
            } else {
                msg_id!("tidy-resumed")
            },
            root = &resumed.folder
        )))
    }
}
