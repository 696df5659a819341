//! Records which skills the owner has read and approved. A skill that was copied in, imported or edited since then
//! counts as outside text, which is text that neither the owner nor the program wrote.

use guanjia_engine::plugin::record::WritePermit;
use guanjia_engine::{Authority, Context, Effect, Offer, Prepared, Record, Run, Tool};
use guanjia_messages::{Result, View, msg};
use guanjia_store::Id;
use rusqlite::{Connection, OptionalExtension};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::skill::{Shelf, Skill};

/// The exact text of a skill that the owner approved. Any edit to the skill stops it from matching.
#[derive(Serialize, Deserialize, PartialEq)]
pub(super) struct Approval {
    id: Id<Self>,
    text: String,
}

impl Record for Approval {
    const KIND: &'static str = "approval";
    const TABLE: &'static str = "skill_approvals";
    const AUTHORITY: Authority = Authority::Permission;

    fn id(&self) -> Id<Self> {
        self.id
    }

    fn load(db: &Connection, id: Id<Self>) -> Result<Option<Self>> {
        let text = db
            .query_row("SELECT text FROM skill_approvals WHERE id = ?", [id], |row| row.get(0))
            .optional()?;
        Ok(text.map(|text| Self { id, text }))
    }

    fn save(&self, cx: &Context, _: WritePermit) -> Result<()> {
        Ok(cx
            .db()
            .execute("REPLACE INTO skill_approvals VALUES (?, ?)", (self.id, &self.text))
            .map(drop)?)
    }

    fn delete(db: &Connection, id: Id<Self>, _: WritePermit) -> Result<()> {
        Ok(db.execute("DELETE FROM skill_approvals WHERE id = ?", [id]).map(drop)?)
    }

    fn description(&self) -> String {
        self.text.clone()
    }
}

/// Records the owner's approval of `text`, which comes from [`Skill::whole`].
pub(super) fn grant(run: &mut Run, text: String) -> Result<()> {
    let id = run.new_id::<Approval>()?;
    run.add(&Approval { id, text })
}

/// Whether the owner has approved `skill` exactly as it stands.
pub(super) fn covers(cx: &Context, skill: &Skill) -> bool {
    let query = cx.db().prepare_cached("SELECT 1 FROM skill_approvals WHERE text = ?");
    query
        .and_then(|mut query| query.exists([skill.whole()]))
        .unwrap_or(false)
}

pub(super) struct Approve;

/// Show a skill in full, and trust it on a yes.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    name: String,
}

#[derive(Serialize)]
pub(super) struct Approved {
    name: String,
}

impl Tool for Approve {
    const NAME: &'static str = "approve_skill";
    const OFFER: Offer = Offer::Never;
    type Args = Args;
    type Plan = (String, String);
    type Output = Approved;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Self::Plan>> {
        let skill = Shelf::of(cx).take(&args.name)?;
        let whole = skill.whole();
        let name = skill.name;
        let preview = View::of(cx.say(msg!("skill-will-approve", name = &name))).text(&whole);
        // An approval can be undone, but `undoable: false` makes even the owner's own request show the text first.
        Ok(Prepared::showing(
            Effect::Confirm { undoable: false },
            (name, whole),
            preview,
        ))
    }

    fn run(&self, run: &mut Run, (name, whole): Self::Plan) -> Result<Approved> {
        grant(run, whole).map(|()| Approved { name })
    }

    fn view(&self, cx: &Context, approved: &Approved) -> View {
        View::of(cx.say(msg!("skill-approved", name = &approved.name)))
    }
}
