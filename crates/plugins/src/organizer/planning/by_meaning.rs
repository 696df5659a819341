//! Planning with a model. It is shown numbered files and can only say which numbers go in which folder, so it has no
//! way to name a path, rename a file or ask for anything else.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use guanjia_engine::config::keys;
use guanjia_engine::services::models::{StructuredModel, array, object};
use guanjia_messages::{Error, ErrorKind, Msg, Result, msg, text};
use guanjia_models::estimate_tokens;
use guanjia_when::Lang;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Board, peek};
use crate::organizer::name::folded;
use crate::organizer::plan::Sharing;

/// The most files in one model call. A thousand files take 13 calls, or twice that if every answer is rejected once.
const BATCH_FILES: usize = 80;
/// The most files that the model sees when it first chooses the folders.
const SAMPLE_FILES: usize = 200;
const MAX_FOLDERS: usize = 40;
const MAX_EXISTING_SHOWN: usize = 100;
/// The number of unusable answers in a row after which the model is no longer asked.
const MAX_FAILURES: usize = 2;
const TRASH_WORDS: [&str; 9] = [
    "trash", "recycle", "delete", "junk", "garbage", "垃圾", "回收", "删", "丢",
];

/// The owner's instruction for a plan, and what the model may be shown.
pub(in crate::organizer) struct Brief {
    pub(in crate::organizer) sharing: Sharing,
    pub(in crate::organizer) instruction: Option<String>,
    /// When a plan is being revised, the destination that it currently has for each file.
    pub(in crate::organizer) current: Option<HashMap<PathBuf, PathBuf>>,
}

#[derive(Deserialize)]
struct Said {
    folders: Vec<Proposed>,
}

#[derive(Deserialize)]
struct Proposed {
    folder: String,
    #[serde(default)]
    why: String,
    #[serde(default)]
    files: Vec<usize>,
}

/// The index of a file that is still to be placed, and why the model's last answer for it was rejected.
type Waiting = (usize, Option<Msg>);

struct Sorter<'a, 'b> {
    board: &'b mut Board<'a>,
    structured_model: StructuredModel<'a>,
    brief: &'b Brief,
    /// The destination folders that have been accepted so far, each with its reason.
    agreed: BTreeMap<PathBuf, String>,
    excerpts: HashMap<usize, Option<String>>,
    /// The files whose contents turned out to give orders to an AI. They are sorted by kind instead.
    hostile: HashSet<usize>,
}

/// Asks the model where each undecided file goes, except for secret files and the `hostile` ones, which give orders to an
/// AI. If the model fails or a limit is reached part of the way through, the remaining files stay where they are.
pub(super) fn sort<'a>(
    board: &mut Board<'a>,
    structured_model: StructuredModel<'a>,
    brief: &Brief,
    hostile: &HashSet<usize>,
) -> Result<()> {
    let is_shown = |index: &usize| !hostile.contains(index) && !peek::is_secret(&board.survey.files[*index]);
    let mut waiting: VecDeque<Waiting> = board
        .undecided()
        .into_iter()
        .filter(is_shown)
        .map(|index| (index, None))
        .collect();
    let (agreed, excerpts, hostile) = Default::default();
    let total = waiting.len();
    let mut sorter = Sorter {
        board,
        structured_model,
        brief,
        agreed,
        excerpts,
        hostile,
    };
    match sorter.work_through(&mut waiting) {
        Err(error) if error.kind == ErrorKind::Cancelled => Err(error),
        Err(error) if waiting.len() == total => {
            Err(Error::new(error.kind, msg!("tidy-model-failed", why = error.message)))
        }
        Err(error) => {
            board.warn(msg!("warn-unfinished", why = error.message, count = waiting.len()));
            for (index, _) in waiting {
                board.leave(index, msg!("left-not-reached"));
            }
            Ok(())
        }
        Ok(()) => Ok(()),
    }
}

impl Sorter<'_, '_> {
    fn work_through(&mut self, waiting: &mut VecDeque<Waiting>) -> Result<()> {
        let cx = self.board.cx;
        let total = waiting.len();
        let mut failures = 0;
        let most = BATCH_FILES.min(cx.config().get(keys::MODEL_CONTEXT_TOKENS) as usize / 200);
        if total > most && self.brief.current.is_none() {
            cx.progress(msg!("tidy-asking"), 0, total);
            let sample: Vec<Waiting> = waiting
                .iter()
                .step_by(total.div_ceil(most * SAMPLE_FILES / BATCH_FILES))
                .cloned()
                .collect();
            let proposed = self.ask(&sample, total.div_ceil(most) + 1, true)?.unwrap_or_default();
            for proposed in &proposed {
                let _ = self.agree(proposed);
            }
        }
        while !waiting.is_empty() {
            cx.progress(msg!("tidy-asking"), total - waiting.len(), total);
            let batch: Vec<Waiting> = waiting.iter().take(most).cloned().collect();
            let numbers = 1..=batch.len();
            let names_a_file = |all: &Vec<Proposed>| all.iter().flat_map(|one| &one.files).any(|n| numbers.contains(n));
            match self
                .ask(&batch, waiting.len().div_ceil(most), false)?
                .filter(names_a_file)
            {
                Some(proposed) => {
                    failures = 0;
                    waiting.drain(..batch.len());
                    waiting.extend(self.take(batch, &proposed));
                }
                None if failures + 1 < MAX_FAILURES => failures += 1,
                None => return Err(Error::new(ErrorKind::Model, msg!("tidy-model-nonsense"))),
            }
        }
        Ok(())
    }

    /// Applies the model's answer for `batch`, and returns the files that it should be asked about a second time.
    fn take(&mut self, batch: Vec<Waiting>, proposed: &[Proposed]) -> Vec<Waiting> {
        let mut again = Vec::new();
        for (number, (index, earlier)) in (1..).zip(batch) {
            let homes: Vec<&Proposed> = proposed.iter().filter(|one| one.files.contains(&number)).collect();
            let placed = match homes.as_slice() {
                _ if self.hostile.contains(&index) => Ok(()),
                [] => Err(msg!("bad-omitted")),
                [only] if only.folder.trim().is_empty() => {
                    self.board.leave(index, msg!("left-by-model"));
                    Ok(())
                }
                [only] => self
                    .agree(only)
                    .and_then(|folder| self.board.place(index, &folder, &self.agreed[&folder])),
                _ => Err(msg!("bad-twice")),
            };
            match placed {
                Ok(()) => {}
                Err(why) if earlier.is_some() => self.board.leave(index, why),
                Err(why) => again.push((index, Some(why))),
            }
        }
        again
    }

    /// Checks the folder that the model proposed, adds it to the agreed folders and returns its path.
    fn agree(&mut self, proposed: &Proposed) -> Result<PathBuf, Msg> {
        let is_trash = |words: &str| TRASH_WORDS.iter().any(|word| folded(words).contains(word));
        let is_current = self
            .brief
            .current
            .iter()
            .flatten()
            .any(|(_, folder)| folder == Path::new(&proposed.folder));
        if is_trash(&proposed.folder) && !is_current && !self.brief.instruction.as_deref().is_some_and(is_trash) {
            return Err(msg!("bad-trash"));
        }
        let folder = self.board.folder(proposed.folder.trim().as_ref())?;
        if !self.agreed.contains_key(&folder) && self.agreed.len() >= MAX_FOLDERS && !is_current {
            return Err(msg!("bad-too-many", limit = MAX_FOLDERS));
        }
        self.agreed
            .entry(folder.clone())
            .or_insert_with(|| text::shorten(&proposed.why, 80));
        Ok(folder)
    }

    /// Makes one model call about `batch`, using only a share of the turn's tokens so that `calls_left` calls fit. With
    /// `only_folders`, the model chooses folders without assigning files to them.
    fn ask(&mut self, batch: &[Waiting], calls_left: usize, only_folders: bool) -> Result<Option<Vec<Proposed>>> {
        let cx = self.board.cx;
        let room = (self.structured_model.tokens_left() * 2 / 3 / calls_left as u64)
            .min(cx.config().get(keys::MODEL_CONTEXT_TOKENS) / 2);
        let agreed: Value = self
            .agreed
            .iter()
            .map(|(folder, why)| json!({"folder": folder.to_string_lossy(), "why": why}))
            .collect();
        let material = json!({
            "language": if cx.lang() == Lang::ZhTw { "Traditional Chinese (Taiwan)" } else { "English" },
            "owner_says": self.brief.instruction,
            "existing_folders": self.board.survey.folders.iter().take(MAX_EXISTING_SHOWN).collect::<Vec<_>>(),
            "agreed_folders": agreed,
            "files": self.describe(batch, room),
        });
        let mut fields = json!({"folder": {"type": "string"}, "why": {"type": "string"}});
        if !only_folders {
            fields["files"] = array(json!({"type": "integer"}));
        }
        let task = if only_folders {
            include_str!("choose-folders.md")
        } else {
            include_str!("place-files.md")
        };
        let said = self.structured_model.ask::<Said>(
            &[include_str!("sorting.md"), task].concat(),
            &material,
            object(json!({"folders": array(object(fields))})),
        )?;
        Ok(said.map(|said| said.folders))
    }

    /// Describes the files for the model. Their excerpts share the part of `room`, in tokens, that the names leave.
    fn describe(&mut self, batch: &[Waiting], room: u64) -> Vec<Value> {
        let cx = self.board.cx;
        let mut files = Vec::new();
        let mut texts = Vec::new();
        for (number, (index, rejected)) in (1..).zip(batch) {
            texts.push(self.excerpt(*index));
            let file = &self.board.survey.files[*index];
            let mut about =
                json!({"n": number, "name": file.0.to_string_lossy(), "changed": cx.zoned(file.modified()).date()});
            if let Some(current) = &self.brief.current {
                about["now_planned_for"] = json!(
                    current
                        .get(&*file.0)
                        .map(|folder| folder.to_string_lossy())
                        .unwrap_or_default()
                );
            }
            if let Some(why) = rejected {
                about["last_answer_rejected"] = cx.say(why.clone()).into();
            }
            files.push(about);
        }
        let spare = room.saturating_sub(estimate_tokens(&json!(files).to_string()));
        let share = spare / texts.iter().flatten().count().max(1) as u64;
        for (about, text) in files
            .iter_mut()
            .zip(texts)
            .filter_map(|(about, text)| Some((about, text?)))
        {
            let chars = text.chars().count() as u64 * share / estimate_tokens(&text).max(1);
            about["starts_with"] = text.chars().take(chars as usize).collect::<String>().into();
        }
        files
    }

    fn excerpt(&mut self, index: usize) -> Option<String> {
        let cx = self.board.cx;
        let file = &self.board.survey.files[index];
        if self.brief.sharing != Sharing::Contents || !peek::would_be_read(file) || cx.is_cancelled() {
            return None;
        } else if let Some(known) = self.excerpts.get(&index) {
            return known.clone();
        }
        let mut text = peek::excerpt(cx, &self.board.survey, file);
        if text.take_if(|text| peek::is_hostile(text)).is_some() {
            self.hostile.insert(index);
            peek::warn_of(self.board, index);
        }
        let text = text
            .filter(|text| !peek::holds_a_secret(text))
            .map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
        self.excerpts.entry(index).or_insert(text).clone()
    }
}
