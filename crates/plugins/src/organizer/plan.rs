//! The plan for tidying a folder: which files go where and why, which stay, and any warnings. `planning` makes it, and
//! it is kept as the conversation's draft until `moving` carries it out.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;

use guanjia_engine::services::drafts;
use guanjia_engine::{Call, Context, Run};
use guanjia_messages::{Error, ErrorKind, Result, msg};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::NAME;
use super::name::Name;
use super::survey::Found;

/// How much a model may be shown of the files.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Sharing {
    #[default]
    Nothing,
    Names,
    Contents,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Plan {
    pub(super) root: Name,
    pub(super) is_recursive: bool,
    pub(super) sharing: Sharing,
    /// The name of the model for which `sharing` was decided. The permission does not extend to another model.
    pub(super) model: String,
    pub(super) groups: Vec<Group>,
    /// The entries that stay where they are, grouped by the reason.
    pub(super) left: Vec<(String, Vec<Name>)>,
    pub(super) warnings: Vec<String>,
}

/// Files that go to one folder for one reason. A stored format.
#[derive(Hash, Serialize, Deserialize)]
pub(super) struct Group {
    pub(super) folder: Name,
    pub(super) why: String,
    pub(super) files: Vec<Found>,
}

impl Group {
    pub(super) fn destination(&self, file: &Found) -> PathBuf {
        self.folder.join(file.name())
    }
}

pub(super) fn moves(groups: &[Group]) -> impl Iterator<Item = (&Group, &Found)> {
    groups
        .iter()
        .flat_map(|group| group.files.iter().map(move |file| (group, file)))
}

impl Plan {
    /// Loads this conversation's latest plan. Fails if there is none, or if `fingerprint` is given and does not match.
    pub(super) fn draft(cx: &Context, fingerprint: Option<&str>) -> Result<Self> {
        let plan =
            drafts::load::<Self>(cx, NAME).filter(|plan| fingerprint.is_none_or(|wanted| plan.fingerprint() == wanted));
        plan.ok_or_else(|| Error::new(ErrorKind::NotFound, msg!("tidy-no-draft")))
    }

    /// Loads the plan with `fingerprint`, in whichever conversation it was drafted.
    pub(super) fn with_fingerprint(cx: &Context, fingerprint: &str) -> Result<Self> {
        let plan = drafts::all::<Self>(cx, NAME)?
            .into_iter()
            .find(|plan| plan.fingerprint() == fingerprint);
        plan.ok_or_else(|| Error::new(ErrorKind::NotFound, msg!("tidy-no-draft")))
    }

    /// Saves the plan as the draft, and queues a call of `tool` with `arguments` and the plan's fingerprint.
    pub(super) fn pass_to(&self, run: &mut Run, tool: &str, mut arguments: serde_json::Value) -> Result<()> {
        arguments["plan"] = json!(self.fingerprint());
        drafts::save(run, NAME, Some(self))?;
        run.follow_with(Call::new(tool, arguments));
        Ok(())
    }

    /// Returns a hash of the folder and the moves, which ties the owner's approval to exactly this plan.
    fn fingerprint(&self) -> String {
        format!(
            "{:016x}",
            BuildHasherDefault::<DefaultHasher>::default().hash_one((&self.root, &self.groups))
        )
    }

    pub(super) fn count(&self) -> usize {
        self.groups.iter().map(|group| group.files.len()).sum()
    }
}
