//! A plan under construction. Every move must pass the checks in [`Board::place`], whether a rule, a model or the owner
//! proposed it.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use guanjia_engine::Context;
use guanjia_messages::{Msg, msg, text};

use crate::organizer::name::{MAX_FOLDER_CHARS, Name, clash_key, is_legal_folder};
use crate::organizer::plan::{Group, Plan};
use crate::organizer::survey::{Stamp, Survey};

/// How deep a new folder may be.
const MAX_DEPTH: usize = 4;
const MAX_WHY_CHARS: usize = 80;

/// The entries that a folder has or will have, by [`clash_key`]. The value is a subfolder's real name, or `None` for
/// any other kind of entry.
type Listing = HashMap<Vec<u8>, Option<OsString>>;

#[derive(Clone)]
enum Fate {
    Open,
    Moves,
    Stays(String),
}

/// A plan under construction: the surveyed files, and what has been decided for each.
pub(in crate::organizer) struct Board<'a> {
    pub(super) cx: &'a Context<'a>,
    pub(in crate::organizer) survey: Survey,
    fates: Vec<Fate>,
    /// The indexes of the files to move, by destination folder and reason.
    groups: BTreeMap<(PathBuf, String), Vec<usize>>,
    listings: HashMap<PathBuf, Listing>,
    resolved: HashMap<PathBuf, Result<PathBuf, Msg>>,
    warnings: Vec<String>,
}

impl<'a> Board<'a> {
    pub(in crate::organizer) fn new(cx: &'a Context<'a>, survey: Survey) -> Self {
        let (groups, listings, resolved, warnings) = Default::default();
        Self {
            cx,
            fates: vec![Fate::Open; survey.files.len()],
            survey,
            groups,
            listings,
            resolved,
            warnings,
        }
    }

    /// Returns the indexes of the open files, which are those that nothing has been decided for.
    pub(in crate::organizer) fn undecided(&self) -> Vec<usize> {
        (0..self.fates.len())
            .filter(|index| matches!(self.fates[*index], Fate::Open))
            .collect()
    }

    pub(in crate::organizer) fn leave(&mut self, index: usize, why: Msg) {
        if let Some(fate @ Fate::Open) = self.fates.get_mut(index) {
            *fate = Fate::Stays(self.cx.say(why));
        }
    }

    pub(in crate::organizer) fn warn(&mut self, warning: Msg) {
        self.warnings.push(self.cx.say(warning));
    }

    /// Plans to move the file at `index` into `folder`, keeping its name. Returns the reason if that is not allowed.
    pub(in crate::organizer) fn place(&mut self, index: usize, folder: &Path, why: &str) -> Result<(), Msg> {
        match self.fates.get(index) {
            None => return Err(msg!("bad-source")),
            Some(Fate::Open) => {}
            Some(_) => return Err(msg!("bad-twice")),
        }
        let folder = self.folder(folder)?;
        let file = &self.survey.files[index];
        if file.0.parent() == Some(&folder) {
            self.leave(index, msg!("left-in-place"));
            return Ok(());
        }
        let key = clash_key(file.name());
        let listing = self.listing(&folder)?;
        if listing.contains_key(&key) {
            return Err(msg!("bad-taken", folder = &*folder));
        }
        listing.insert(key, None);
        self.fates[index] = Fate::Moves;
        self.groups
            .entry((folder, text::visible(&text::shorten(why.trim(), MAX_WHY_CHARS))))
            .or_default()
            .push(index);
        Ok(())
    }

    /// Calls [`Board::place`] for the file at `path`. If `stamp` is given and no longer matches, the file stays
    /// instead.
    pub(in crate::organizer) fn place_path(
        &mut self,
        path: &Path,
        stamp: Option<Stamp>,
        folder: &Path,
        why: &str,
    ) -> Result<(), Msg> {
        let index = self.survey.position(path).ok_or_else(|| msg!("bad-source"))?;
        if stamp.is_some_and(|stamp| stamp != self.survey.files[index].1) {
            self.leave(index, msg!("left-changed"));
            return Ok(());
        }
        self.place(index, folder, why)
    }

    /// Checks the destination `wanted` and returns its real spelling. A known folder whose name differs only in case or
    /// Unicode form is used instead of a new one.
    pub(super) fn folder(&mut self, wanted: &Path) -> Result<PathBuf, Msg> {
        if !self.resolved.contains_key(wanted) {
            let resolved = self.resolve(wanted);
            self.resolved.insert(wanted.to_owned(), resolved);
        }
        self.resolved[wanted].clone()
    }

    fn resolve(&mut self, wanted: &Path) -> Result<PathBuf, Msg> {
        let shown = text::shorten(&wanted.to_string_lossy(), 100);
        if wanted.as_os_str().is_empty() || !wanted.components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(msg!("bad-outside", folder = shown));
        }
        let mut folder = PathBuf::new();
        for (depth, name) in wanted.iter().enumerate() {
            let listing = self.listing(&folder)?;
            let key = clash_key(name);
            if !listing.contains_key(&key) && (depth >= MAX_DEPTH || !is_legal_folder(name)) {
                return Err(msg!(
                    "bad-name",
                    folder = shown,
                    limit = MAX_FOLDER_CHARS,
                    depth = MAX_DEPTH
                ));
            }
            match listing.entry(key).or_insert_with(|| Some(name.to_owned())) {
                Some(name) => folder.push(name),
                None => return Err(msg!("bad-closed", folder = shown)),
            }
            if self.survey.why_closed(&folder).is_some() {
                return Err(msg!("bad-closed", folder = shown));
            }
        }
        Ok(folder)
    }

    fn listing(&mut self, folder: &Path) -> Result<&mut Listing, Msg> {
        if !self.listings.contains_key(folder) {
            let mut listing = Listing::new();
            match std::fs::read_dir(self.survey.root.join(folder)) {
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
                Err(_) => return Err(msg!("bad-closed", folder = folder)),
                Ok(entries) => entries.flatten().for_each(|entry| {
                    let name = entry
                        .file_type()
                        .is_ok_and(|kind| kind.is_dir())
                        .then(|| entry.file_name());
                    let known = listing.entry(clash_key(&entry.file_name())).or_default();
                    *known = name.max(known.take());
                }),
            }
            self.listings.insert(folder.to_owned(), listing);
        }
        self.listings
            .get_mut(folder)
            .ok_or_else(|| msg!("bad-closed", folder = folder))
    }

    /// Returns the finished plan. Any file that is still open stays where it is, and is listed as not in the plan.
    pub(in crate::organizer) fn finish(self) -> Plan {
        let Self {
            cx,
            survey,
            fates,
            groups,
            warnings,
            ..
        } = self;
        let mut left = BTreeMap::<String, Vec<Name>>::new();
        let unplanned = cx.say(msg!("left-unplanned"));
        for (name, why) in survey.left {
            left.entry(cx.say(msg!(why))).or_default().push(name);
        }
        for (file, fate) in survey.files.iter().zip(fates) {
            match fate {
                Fate::Moves => {}
                Fate::Open => left.entry(unplanned.clone()).or_default().push(file.0.clone()),
                Fate::Stays(why) => left.entry(why).or_default().push(file.0.clone()),
            }
        }
        let group = |((folder, why), mut files): ((PathBuf, String), Vec<usize>)| {
            files.sort_unstable();
            Group {
                folder: Name(folder),
                why,
                files: files.into_iter().map(|index| survey.files[index].clone()).collect(),
            }
        };
        let groups = groups.into_iter().map(group).collect();
        let left = left.into_iter().collect();
        Plan {
            root: Name(survey.root),
            is_recursive: survey.is_recursive,
            groups,
            left,
            warnings,
            ..Plan::default()
        }
    }
}
