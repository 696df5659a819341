//! Finds files with identical content and adds warnings about them to the plan. Duplicates are never deleted.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};
use std::io::Read;

use guanjia_messages::{msg, msg_id};

use super::Board;
use crate::organizer::name::spelled;
use crate::organizer::survey::{Found, Survey};

const PIECE_BYTES: u64 = 64 << 10;
/// Whole files are compared, smallest first, until this much has been read.
const MAX_READ_BYTES: u64 = 2 << 30;
const MAX_NAMED: usize = 10;

pub(super) fn report(board: &mut Board) {
    let survey = &board.survey;
    let mut room = MAX_READ_BYTES;
    let mut warnings = Vec::new();
    let same_size = alike(survey.files.iter(), |file| Some(file.size()).filter(|size| *size > 0));
    let same_start = same_size
        .into_iter()
        .flat_map(|files| alike(files, |file| digest(survey, file, PIECE_BYTES)));
    for files in same_start.take_while(|_| !board.cx.is_cancelled()) {
        let size = files[0].size();
        let (id, groups) = match room.checked_sub(size.saturating_mul(files.len() as u64)) {
            _ if size <= PIECE_BYTES => (msg_id!("warn-identical"), vec![files]),
            Some(left) => {
                room = left;
                (
                    msg_id!("warn-identical"),
                    alike(files, |file| digest(survey, file, size)),
                )
            }
            None => (msg_id!("warn-maybe-identical"), vec![files]),
        };
        warnings.extend(groups.iter().map(|files| {
            let names = files.iter().take(MAX_NAMED).map(|file| spelled(&file.0));
            let names: Vec<String> = names.chain((files.len() > MAX_NAMED).then(|| "…".to_owned())).collect();
            msg!(id, count = files.len(), names = names.join(", "))
        }));
    }
    for warning in warnings {
        board.warn(warning);
    }
}

/// Groups `files` by `key`, and returns the groups of two or more in order of key.
fn alike<'a>(files: impl IntoIterator<Item = &'a Found>, key: impl Fn(&Found) -> Option<u64>) -> Vec<Vec<&'a Found>> {
    let mut groups = BTreeMap::<u64, Vec<&Found>>::new();
    for (key, file) in files.into_iter().filter_map(|file| Some((key(file)?, file))) {
        groups.entry(key).or_default().push(file);
    }
    groups.into_values().filter(|files| files.len() > 1).collect()
}

fn digest(survey: &Survey, file: &Found, limit: u64) -> Option<u64> {
    let mut source = survey.open(file)?.take(limit);
    let mut hasher = DefaultHasher::new();
    let mut piece = Vec::with_capacity(file.size().min(PIECE_BYTES) as usize);
    while source.by_ref().take(PIECE_BYTES).read_to_end(&mut piece).ok()? > 0 {
        hasher.write(&piece);
        piece.clear();
    }
    Some(hasher.finish())
}
