//! Questions about the owner's mail: the latest, the unread, or that from someone or about something.

use serde_json::json;

use super::Proposer;
use crate::marks::{Cue, overlaps};
use crate::reading::{Intent, Reading};
use crate::titles::{self, Title};

impl Proposer<'_> {
    pub(super) fn questions_about_mail(&self, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        // The 信 of 信用卡 is no mail.
        let kept = sentence.spans(Cue::Keep);
        let mut used = sentence.spans(Cue::Mail);
        used.retain(|word| !kept.iter().any(|other| overlaps(other, word)));
        let Some(cue) = used.first().cloned() else {
            return;
        };
        used.extend(sentence.spans_of(&[Cue::Unread, Cue::AboutMail]));
        used.extend(sentence.times.iter().map(|time| time.span.clone()));
        let pieces = titles::pieces(sentence, &used);

        let mut latest = Reading::of(Intent::Mail, "mail.list", json!({"unread": sentence.has(Cue::Unread)}));
        Title::of(sentence, &[], pieces.clone()).note_on(&mut latest, sentence, Some(&cue));
        readings.push(latest);

        for title in Title::all(sentence, &pieces) {
            if title.taken.len() == 1 {
                let mut search = Reading::of(Intent::Mail, "mail.list", json!({"words": title.text}));
                title.note_on(&mut search, sentence, Some(&cue));
                search.gist += &title.text;
                readings.push(search);
            }
        }
    }
}
