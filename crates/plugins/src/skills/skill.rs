//! Reads skills from the skills folder. Other assistants' files do not follow the format strictly, so any file whose
//! front matter has a description is accepted.

use std::path::{Path, PathBuf};

use guanjia_engine::Context;
use guanjia_messages::{Error, ErrorKind, Msg, Result, msg, text};
use guanjia_when::text::fold;
use serde::Serialize;

pub(super) const FOLDER: &str = "skills";
pub(super) const FILE: &str = "SKILL.md";
pub(super) const MAX_BYTES: u64 = 256 << 10;
const MAX_SKILLS: usize = 500;
/// Some assistants keep skills in folders by category.
const MAX_DEPTH: usize = 4;
const MAX_NAME_CHARS: usize = 100;

#[derive(Serialize)]
pub(super) struct Skill {
    pub(super) name: String,
    pub(super) description: String,
    pub(super) approved: bool,
    #[serde(skip)]
    pub(super) body: String,
    /// The path of the skill's file within the skills folder.
    #[serde(skip)]
    pub(super) path: PathBuf,
}

/// The skills that were found in a folder.
#[derive(Default)]
pub(super) struct Shelf {
    pub(super) skills: Vec<Skill>,
    /// The reason why each unusable skill file was skipped.
    pub(super) faults: Vec<Msg>,
}

pub(super) fn folder(cx: &Context) -> PathBuf {
    cx.home().config.join(FOLDER)
}

pub(super) fn is_hidden(entry: &walkdir::DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// The text of a regular file that is not too large.
pub(super) fn text_of(path: &Path) -> Option<String> {
    std::fs::metadata(path)
        .ok()
        .filter(|about| about.is_file() && about.len() <= MAX_BYTES)?;
    guanjia_documents::plain(&std::fs::read(path).ok()?).map(|file| file.text)
}

/// Returns the value of the top-level `key` in the front matter `lines`. They are not parsed as YAML, since many files
/// have an unquoted colon that a YAML parser would reject.
fn field(lines: &[&str], key: &str) -> Option<String> {
    let at = lines.iter().position(|line| {
        line.strip_prefix(key)
            .is_some_and(|rest| rest.trim_start().starts_with(':'))
    })?;
    let first = Some(lines[at].split_once(':')?.1.trim())
        .filter(|value| !value.trim_end_matches(['-', '+']).eq(">") && !value.starts_with('|'));
    let more = lines[at + 1..]
        .iter()
        .take_while(|line| line.is_empty() || line.starts_with([' ', '\t']));
    let value = first
        .into_iter()
        .chain(more.copied())
        .flat_map(str::split_whitespace)
        .collect::<Vec<_>>()
        .join(" ");
    let single = value
        .strip_prefix('\'')
        .and_then(|value| value.strip_suffix('\''))
        .map(|value| value.replace("''", "'"));
    Some(serde_json::from_str(&value).ok().or(single).unwrap_or(value)).filter(|value: &String| !value.is_empty())
}

impl Skill {
    /// Reads `text`, which the file at `path` within the skills folder holds.
    pub(super) fn parse(text: &str, path: &Path) -> Option<Self> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let lines: Vec<&str> = text.trim_start().lines().collect();
        let end = 1 + lines
            .get(1..)?
            .iter()
            .position(|line| line.trim() == "---")
            .filter(|_| lines[0].trim() == "---")?;
        let name = field(&lines[1..end], "name")
            .or_else(|| Some(path.parent()?.file_name()?.to_string_lossy().into_owned()))?;
        Some(Self {
            name: text::clip(&name, MAX_NAME_CHARS),
            description: field(&lines[1..end], "description")?,
            body: lines[end + 1..].join("\n").trim().to_owned(),
            approved: false,
            path: path.to_owned(),
        })
    }

    /// Returns the name, description and body as one text, which is what the owner approves. Other files are not
    /// included.
    pub(super) fn whole(&self) -> String {
        format!("{}: {}\n\n{}", self.name, self.description, self.body)
    }

    /// Records that the skill is being shown. Unless it is approved, the conversation has then read outside text.
    pub(super) fn note_shown(&self, cx: &Context) {
        if !self.approved {
            cx.read_outside(cx.say(msg!("skill-as-source", name = &self.name)));
        }
    }
}

impl Shelf {
    pub(super) fn of(cx: &Context) -> Self {
        let mut shelf = Self::at(&folder(cx));
        for skill in &mut shelf.skills {
            skill.approved = super::approval::covers(cx, skill);
        }
        shelf
    }

    pub(super) fn at(root: &Path) -> Self {
        let mut shelf = Self::default();
        let entries = walkdir::WalkDir::new(root)
            .follow_links(true)
            .min_depth(1)
            .max_depth(MAX_DEPTH)
            .sort_by_file_name();
        let entries = entries.into_iter().filter_entry(|entry| !is_hidden(entry)).flatten();
        let mut files = entries.filter(|entry| entry.depth() > 1 && entry.file_name() == FILE);
        for file in files.by_ref().take(MAX_SKILLS) {
            match text_of(file.path()).and_then(|text| Skill::parse(&text, file.path().strip_prefix(root).ok()?)) {
                Some(skill) if shelf.skills.iter().all(|other| other.name != skill.name) => shelf.skills.push(skill),
                Some(skill) => shelf
                    .faults
                    .push(msg!("skill-twice", path = file.path(), name = skill.name)),
                None => shelf
                    .faults
                    .push(msg!("skill-broken", path = file.path(), limit = MAX_BYTES >> 10)),
            }
        }
        shelf.faults.extend(
            files
                .next()
                .map(|file| msg!("skills-too-many", path = file.path(), limit = MAX_SKILLS)),
        );
        shelf
    }

    pub(super) fn take(self, name: &str) -> Result<Skill> {
        let found = self
            .skills
            .into_iter()
            .find(|skill| fold(&skill.name) == fold(name.trim()));
        found.ok_or_else(|| {
            Error::new(
                ErrorKind::NotFound,
                msg!("skill-unknown", name = text::shorten(name, 60)),
            )
        })
    }
}
