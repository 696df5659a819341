//! Specialists: Markdown files that give the agent a role, and perhaps another model, for one turn.

use std::path::Path;

use guanjia_documents::read_text_file;
use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_models::Backend;
use guanjia_store::Home;

use crate::protocol::Audience;

const BUILT_IN: [(&str, &str); 2] = [
    ("writer", include_str!("specialists/writer.md")),
    ("translator", include_str!("specialists/translator.md")),
];
const MAX_FILES: usize = 50;
const MAX_WHEN_CHARS: usize = 300;
const MAX_PROMPT_CHARS: usize = 8000;

pub(crate) struct Specialist {
    pub(crate) name: String,
    /// When the classifier should choose this specialist.
    pub(crate) when: String,
    pub(crate) model: Option<String>,
    pub(crate) prompt: String,
}

/// The names of the owner's usable specialists, and what is wrong with the other files.
pub fn specialists(home: &Home) -> (Vec<String>, Vec<Error>) {
    let (found, faults) = load(home, Audience::Owner);
    (found.into_iter().map(|specialist| specialist.name).collect(), faults)
}

/// The built-in specialists and, for the owner, those in `specialists/`, which replace built-in ones of their name.
pub(super) fn load(home: &Home, audience: Audience) -> (Vec<Specialist>, Vec<Error>) {
    let mut found: Vec<Specialist> = BUILT_IN.iter().filter_map(|(name, text)| parse(name, text)).collect();
    let mut faults = Vec::new();
    let files = std::fs::read_dir(home.config.join("specialists"))
        .into_iter()
        .flatten()
        .flatten();
    let is_wanted =
        |path: &std::path::PathBuf| audience == Audience::Owner && path.extension().is_some_and(|end| end == "md");
    let mut paths: Vec<_> = files.map(|file| file.path()).filter(is_wanted).collect();
    paths.sort();
    for (index, path) in paths.iter().enumerate() {
        let too_many = || {
            Error::new(
                ErrorKind::Config,
                msg!("specialist-too-many", path = path.as_path(), limit = MAX_FILES),
            )
        };
        match if index < MAX_FILES { read(path) } else { Err(too_many()) } {
            Ok(own) => {
                found.retain(|other| other.name != own.name);
                found.push(own);
            }
            Err(fault) => faults.push(fault),
        }
    }
    (found, faults)
}

fn read(path: &Path) -> Result<Specialist> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    parse(&name, &read_text_file(path)?.unwrap_or_default()).ok_or_else(|| {
        let message = msg!(
            "specialist-broken",
            path = path,
            when = MAX_WHEN_CHARS,
            prompt = MAX_PROMPT_CHARS
        );
        Error::new(ErrorKind::Config, message)
    })
}

fn parse(name: &str, text: &str) -> Option<Specialist> {
    let mut lines = text.trim_start().lines();
    lines.next().filter(|line| line.trim() == "---")?;
    let head: Vec<_> = lines
        .by_ref()
        .take_while(|line| line.trim() != "---")
        .filter_map(|line| line.split_once([':', '：']))
        .collect();
    let field = |key: &str| {
        let (_, value) = head.iter().find(|(name, _)| name.trim().eq_ignore_ascii_case(key))?;
        Some(value.trim().trim_matches(['"', '\'']).to_owned()).filter(|value| !value.is_empty())
    };
    let when = field("when").or_else(|| field("description"))?;
    let model = field("model");
    let prompt = lines.collect::<Vec<_>>().join("\n").trim().to_owned();
    let sound = (1..=MAX_PROMPT_CHARS).contains(&prompt.chars().count())
        && when.chars().count() <= MAX_WHEN_CHARS
        && model.as_deref().is_none_or(|model| Backend::split(model).is_some());
    sound.then(|| Specialist {
        name: name.to_owned(),
        when,
        model,
        prompt,
    })
}
