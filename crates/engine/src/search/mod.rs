//! One search over the owner's conversations and the plugins' records.
//!
//! Texts that contain the query come first, the latest first. Then come those that share its keywords, with rarer
//! keywords counting for more. Each step reads a bounded number of rows, so a search does not slow down over the years.

mod index;
pub mod profile;
pub mod recall;
mod terms;

use std::collections::HashMap;

use guanjia_messages::{Result, checked_text, msg};
use guanjia_store::UnixTime;
use guanjia_when::text::fold;
use rusqlite::OptionalExtension;

use crate::plugin::{Context, Document, Outside, TimeRange};
use crate::protocol::Audience;

pub(crate) use index::{RECORDS_KEY as RECORDS_INDEXED_KEY, update as update_index};
pub(crate) use terms::distinctive as distinctive_terms;

/// The kind of document that holds a message from the owner.
pub const SAID: &str = "said";
/// The kind of document that holds the assistant's reply in one turn.
pub const REPLIED: &str = "replied";

const MAX_QUERY_CHARS: usize = 300;
const MAX_TERMS: usize = 24;
/// For each term, only this many of the latest documents that have it are scored.
const ROWS_A_TERM: usize = 500;
/// A document is a hit only if it has at least this share of the total weight of the query's terms.
const LEAST_SHARE: f64 = 0.25;

/// What to look for.
pub struct Query<'a> {
    /// Words, or a whole question.
    pub words: &'a str,
    /// Only documents of this kind.
    pub kind: Option<&'a str>,
    /// Only documents from this time range.
    pub within: Option<TimeRange>,
    /// The most hits to return.
    pub limit: usize,
}

impl Query<'_> {
    /// Returns the folded strings to highlight in a hit: the query's keywords, and the whole query.
    pub fn marks(&self) -> Vec<String> {
        terms::distinctive(self.words)
            .into_iter()
            .chain([fold(self.words.trim())])
            .collect()
    }
}

/// The best hits for `query`; none for anyone but the owner.
pub fn find(cx: &Context, query: &Query) -> Result<Vec<Document>> {
    let words = fold(&checked_text(msg!("field-query"), query.words, MAX_QUERY_CHARS)?);
    if cx.audience() != Audience::Owner {
        return Ok(Vec::new());
    }
    index::update(cx)?;
    let mut hits = Vec::new();
    let mut seen = Vec::new();
    // Leave out the message that asked for this search.
    let is_wanted = |document: &Document| document.text.unrecorded() != cx.message();
    each_with(
        cx,
        query,
        &terms::certain(&words).into_iter().collect::<Vec<_>>(),
        |id| {
            if let Some(document) =
                document_numbered(cx, id)?.filter(|one| is_wanted(one) && fold(one.text.unrecorded()).contains(&words))
            {
                hits.push(document);
                seen.push(id);
            }
            Ok(hits.len() < query.limit)
        },
    )?;
    if hits.len() < query.limit {
        for id in related(cx, query, &words)?
            .into_iter()
            .filter(|id| !seen.contains(id))
            .take(query.limit + 1)
        {
            hits.extend(document_numbered(cx, id)?.filter(is_wanted));
        }
    }
    hits.truncate(query.limit);
    Ok(hits)
}

/// Returns the ids of the documents that share enough of the keywords of `words`, the best first.
fn related(cx: &Context, query: &Query, words: &str) -> Result<Vec<i64>> {
    let mut scores = HashMap::<i64, f64>::new();
    let mut whole = 0.0;
    for term in terms::distinctive(words).into_iter().take(MAX_TERMS) {
        let mut ids = Vec::new();
        each_with(cx, query, &[term], |id| {
            ids.push(id);
            Ok(ids.len() < ROWS_A_TERM)
        })?;
        // A term that nothing has is most often a pair of characters from two different words.
        let weight = (1.0 + ROWS_A_TERM as f64 / if ids.is_empty() { ROWS_A_TERM / 10 } else { ids.len() } as f64).ln();
        for id in ids {
            *scores.entry(id).or_default() += weight;
        }
        whole += weight;
    }
    let mut ranked: Vec<(i64, f64)> = scores
        .into_iter()
        .filter(|(_, score)| *score >= whole * LEAST_SHARE)
        .collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
    Ok(ranked.into_iter().map(|(id, _)| id).collect())
}

/// Calls `take` with the id of each document that has all of `terms`, the latest first, until it returns false.
fn each_with(cx: &Context, query: &Query, terms: &[String], mut take: impl FnMut(i64) -> Result<bool>) -> Result<()> {
    const FITS: &str = "kind = coalesce(?1, kind) AND at >= ?2 AND at < ?3";
    let within = query.within.clone().unwrap_or(UnixTime::MIN..UnixTime::MAX);
    let sql = match (terms.is_empty(), query.kind.is_some() || query.within.is_some()) {
        (true, _) => format!("SELECT id FROM documents WHERE {FITS} AND ?4 = '' ORDER BY id DESC"),
        (false, true) => format!(
            "SELECT id FROM document_terms(?4) t CROSS JOIN documents ON id = t.rowid WHERE {FITS} ORDER BY t.rowid DESC"
        ),
        (false, false) => "SELECT rowid FROM document_terms(?4) ORDER BY rowid DESC".to_owned(),
    };
    // A term is only letters and digits, so none can end its quotes.
    let all = terms
        .iter()
        .take(MAX_TERMS)
        .map(|term| format!("\"{term}\""))
        .collect::<Vec<_>>()
        .join(" ");
    let mut statement = cx.db().prepare_cached(&sql)?;
    for id in statement.query_map((query.kind, within.start, within.end, all), |row| row.get(0))? {
        if !take(id?)? {
            break;
        }
    }
    Ok(())
}

fn document_numbered(cx: &Context, id: i64) -> Result<Option<Document>> {
    let mut query = cx
        .db()
        .prepare_cached("SELECT kind, source, at, text, outside FROM documents WHERE id = ?")?;
    let found = query.query_row([id], |row| row.try_into()).optional()?;
    Ok(found.map(|(kind, source, at, text, outside)| Document {
        kind,
        source,
        at,
        text: Outside::new(text, outside),
    }))
}
