//! A [`Sentence`] as a whole: its features for the ranking, its wording for the owner's lessons, and its marks for `route`.

use std::cmp::Reverse;

use super::{Cue, Keyword, Sentence, Span, TimeMark, overlaps};
use crate::features::feature;

impl Sentence {
    /// The tokens, with one for each time and all numbers alike. Beside a word for the weather or the clock, so are all
    /// known places.
    fn masked(&self) -> Vec<&str> {
        let places = match self.has_any(&[Cue::Weather, Cue::Clock]) {
            true => self.known_places(),
            false => &[],
        };
        let mut masked = Vec::new();
        for token in &self.tokens {
            let time = self.times.iter().find(|time| overlaps(&time.core, &token.span));
            let place = places.iter().find(|place| overlaps(&place.span, &token.span));
            match (time, place) {
                (Some(time), _) if token.span.start <= time.core.start => masked.push(time.class()),
                (None, Some(place)) if token.span.start == place.span.start => masked.push("<place>"),
                (None, None) if !self.is_quoted(token.span.start) => masked.push(token.masked()),
                _ => {}
            }
        }
        masked
    }

    /// The classes of its times and cue words, in order, with `<word>` for each stretch of other words.
    fn outline(&self) -> Vec<&'static str> {
        let mut outline = vec!["<start>"];
        for token in &self.tokens {
            let time = self.times.iter().find(|time| overlaps(&time.core, &token.span));
            let cues = self
                .cues
                .iter()
                .filter(|(cue, span)| *cue < Cue::AboutWeather && overlaps(span, &token.span));
            let longest = cues.max_by_key(|(cue, span)| (span.len(), Reverse(*cue)));
            let class = time.map(TimeMark::class).or(longest.map(|(cue, _)| cue.name()));
            outline.push(class.unwrap_or("<word>"));
        }
        outline.push("<end>");
        outline.dedup();
        outline
    }

    /// Its words as they were written, with … for each time, number and quotation.
    pub(crate) fn wording(&self) -> String {
        let mut words = Vec::new();
        for token in &self.tokens {
            let is_masked = token.masked() == "0"
                || self.is_quoted(token.span.start)
                || self.times.iter().any(|time| overlaps(&time.core, &token.span));
            let word = if is_masked {
                "…".to_owned()
            } else {
                self.text(&token.span).to_lowercase()
            };
            if !is_masked || words.last() != Some(&word) {
                words.push(word);
            }
        }
        words.join(if self.is_chinese { "" } else { " " })
    }

    /// The features that every reading of it shares: its runs of tokens, its classes of cue, and its length.
    pub(crate) fn features(&self) -> Vec<u32> {
        let mut words = vec!["<start>"];
        words.extend(self.masked());
        words.push("<end>");
        let mut features = vec![feature(&["length", &(words.len() / 3).min(10).to_string()])];
        for length in 1..=3 {
            features.extend(words.windows(length).map(feature));
        }
        // The start and the end of a long word stand for its other forms, and for slips in the rest of it.
        for word in words
            .iter()
            .filter(|word| word.len() > 3 && word.bytes().all(|byte| byte.is_ascii_alphabetic()))
        {
            features.extend(word.get(..4).map(|start| feature(&["word start", start])));
            features.extend(word.get(word.len() - 2..).map(|end| feature(&["word end", end])));
        }
        let mut classes: Vec<Cue> = self.cues.iter().map(|(cue, _)| *cue).collect();
        classes.retain(|cue| *cue < Cue::And);
        classes.sort();
        classes.dedup();
        features.extend(classes.iter().map(|cue| feature(&["cue", cue.name()])));
        let outline = self.outline();
        for length in 2..=3 {
            features.extend(outline.windows(length).map(|run| feature(&["outline", &run.join(" ")])));
        }
        let shapes: Vec<&str> = self.times.iter().map(TimeMark::class).collect();
        features.push(feature(&["times", &shapes.concat()]));
        features.extend(
            classes
                .iter()
                .map(|cue| feature(&[cue.name(), shapes.first().unwrap_or(&"")])),
        );
        for time in &self.times {
            let within = self.tokens.iter().filter(|token| overlaps(&token.span, &time.core));
            features.extend(within.map(|token| feature(&["in time", token.masked()])));
        }
        features.sort_unstable();
        features.dedup();
        features
    }

    /// Each time and each cue that says something, as its class and its words. A command's `keywords` stand for the cues.
    pub(crate) fn describe_marks(&self, keywords: &[(Keyword, Span)]) -> Vec<(String, String)> {
        let times = self
            .times
            .iter()
            .map(|time| (time.core.clone(), format!("{:?}", time.shape)));
        let telling = self.cues.iter().filter(|(cue, _)| *cue < Cue::Joiner);
        let telling = telling.filter(|(cue, _)| *cue != Cue::AboutMail || self.has(Cue::Mail));
        let cues = telling.filter(|(cue, span)| keywords.is_empty() && self.spans(*cue).contains(span));
        let mut marks: Vec<(Span, String)> = times
            .chain(cues.map(|(cue, span)| (span.clone(), cue.name().to_owned())))
            .chain(
                keywords
                    .iter()
                    .map(|(keyword, span)| (span.clone(), keyword.name().to_owned())),
            )
            .collect();
        marks.sort_by_key(|(span, _)| span.start);
        marks
            .into_iter()
            .map(|(span, class)| (class, self.text(&span)))
            .collect()
    }
}
