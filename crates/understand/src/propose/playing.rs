//! The computer's volume and its music.

use serde_json::{Value, json};

use super::Proposer;
use crate::marks::{Cue, Span};
use crate::reading::{Intent, Reading, Support};
use crate::titles::{self, Title};

const VOLUME_CHANGES: [(Cue, &str); 4] = [
    (Cue::Louder, "up"),
    (Cue::Quieter, "down"),
    (Cue::Mute, "mute"),
    (Cue::Unmute, "unmute"),
];

const MUSIC_ACTIONS: [(Cue, &str); 4] = [
    (Cue::Resume, "play"),
    (Cue::Pause, "pause"),
    (Cue::NextTrack, "next"),
    (Cue::PreviousTrack, "previous"),
];

impl Proposer<'_> {
    pub(super) fn playing(&self, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let mut own = Vec::new();
        if sentence.has(Cue::Sound) {
            self.controls(&VOLUME_CHANGES, &mut own, |change| {
                Reading::of(Intent::Volume, "volume", json!({"change": change}))
            });
            self.levels(&mut own);
        }
        if sentence.has_any(&[Cue::Play, Cue::Music, Cue::Playback]) && !sentence.has(Cue::OtherAudio) {
            self.controls(&MUSIC_ACTIONS, &mut own, |action| {
                Reading::of(Intent::Playback, "music", json!({"action": action}))
            });
            // The "play" of "play the next song" resumes nothing.
            let skips = |reading: &Reading| matches!(reading.steps[0].text("action"), Some("next" | "previous"));
            if own.iter().any(skips) && sentence.spans(Cue::Resume) == sentence.spans(Cue::Play) {
                own.retain(|reading| reading.steps[0].text("action") != Some("play"));
            }
            let controls = own.len();
            self.songs(&mut own);
            // "Play" with a name after it does not resume whatever was playing.
            if own.len() > controls && sentence.unexplained_words(&[]) > 1 && !sentence.has(Cue::Playback) {
                own.retain(|reading| reading.steps[0].text("action") != Some("play"));
            }
        }
        if let Some(song) = self.song_named_outright() {
            own = vec![song];
        }
        // These happen at once, so none of them is what was asked for at another time.
        let is_for_later = sentence
            .times
            .iter()
            // In 小聲一點, 一點 is "a little", and a bare figure is a level.
            .filter(|time| time.words != "一點" && sentence.text(&time.core).parse::<u16>().is_err())
            .any(|time| ["<hour>", "<offset>", "<length>", "<repeat>"].contains(&time.class()))
            && self.times.iter().any(|time| time.first > self.dialogue.now);
        for mut reading in own {
            // An alarm is not the computer's volume, and "the volume" is no song.
            let is_of_something_else = match reading.intent {
                Intent::PlaySong => sentence.has(Cue::Sound) && (sentence.is_chinese || sentence.has_word(&["volume"])),
                _ => sentence.has(Cue::Alarm),
            };
            reading.is_a_guess |= is_for_later || is_of_something_else;
            readings.push(reading);
        }
    }

    /// A reading for each of `controls` whose cue the sentence has, other than inside a longer word of another.
    fn controls(&self, controls: &[(Cue, &str)], readings: &mut Vec<Reading>, read: impl Fn(Value) -> Reading) {
        let sentence = self.sentence;
        let all: Vec<Span> = controls.iter().flat_map(|(cue, _)| sentence.spans(*cue)).collect();
        let is_inside_another = |span: &Span| {
            all.iter()
                .any(|other| other != span && other.start <= span.start && span.end <= other.end)
        };
        for (cue, name) in controls {
            let mut words = sentence.spans(*cue);
            words.retain(|span| !is_inside_another(span));
            let Some(last) = words.last() else { continue };
            let mut reading = read((*name).into());
            for span in &words {
                reading.note(name, &sentence.folded_text(span));
            }
            reading.note_count("control length", last.len() / if sentence.is_chinese { 1 } else { 3 });
            reading.note_if("last control", all.iter().all(|other| other.end <= last.end));
            reading.note_count("unexplained words", sentence.unexplained_words(&[]));
            readings.push(reading);
        }
    }

    /// Setting the volume to each percentage that the sentence may give.
    fn levels(&self, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let mut free_from = 0;
        for (position, token) in sentence.tokens.iter().enumerate() {
            let Some((end, level)) = self
                .level_at(token.span.start)
                .filter(|_| token.span.start >= free_from)
            else {
                continue;
            };
            free_from = end;
            let before = sentence.tokens[..position].last().map_or("", |token| token.masked());
            let after = sentence.tokens.iter().find(|token| token.span.start >= end);
            let mut reading = Reading::of(Intent::Volume, "volume", json!({"level": level}));
            reading.note("before the level", before);
            reading.note("after the level", after.map_or("", |token| token.masked()));
            reading.note_count("unexplained words", sentence.unexplained_words(&[]));
            // "Up by 10" and 加兩格 give a step, which is no level.
            reading.is_a_guess = ["by", "up", "down", "加", "减", "高", "低", "大", "小"].contains(&before);
            readings.push(reading);
        }
    }

    /// The percentage that starts at `start`, and where it ends.
    fn level_at(&self, start: usize) -> Option<(usize, u16)> {
        let sentence = self.sentence;
        for (cue, level) in [(Cue::FullVolume, 100), (Cue::HalfVolume, 50)] {
            if let Some(end) = sentence.cue_from(cue, start, sentence.len()) {
                return Some((end, level));
            }
        }
        let rest = sentence.folded_text(&(start..sentence.len()));
        let (length, digits) = guanjia_when::numerals::leading(&rest)?;
        let written = rest.get(..length)?;
        // These are parts of 一點 and 百分之, and "one" is a pointer.
        let level = digits
            .parse()
            .ok()
            .filter(|_| !["一", "百", "one", "a"].contains(&written))?;
        // The tool says what is wrong with a level over 100.
        Some((start + written.chars().count(), level))
    }

    /// "Play the song Yesterday" and "play Hello by Adele", whose titles stand as they are, whatever their words.
    fn song_named_outright(&self) -> Option<Reading> {
        let sentence = self.sentence;
        let text = sentence.folded_text(&(0..sentence.len()));
        let rest = text.strip_prefix("play ")?;
        let lead = ["the song ", "the track ", "song ", "track "]
            .into_iter()
            .find(|lead| rest.starts_with(lead));
        let start = "play ".len() + lead.map_or(0, str::len);
        let is_vague = [Cue::AnyOf, Cue::Music]
            .into_iter()
            .any(|cue| sentence.cue_from(cue, start, sentence.len()).is_some());
        let names_one = (lead.is_some() || rest.contains(" by ")) && !is_vague;
        if !names_one || sentence.clauses().len() > 1 || sentence.has(Cue::OtherAudio) {
            return None;
        }
        let end = sentence
            .tokens
            .iter()
            .rfind(|token| token.text.starts_with(char::is_alphanumeric) && token.text != "please")?
            .span
            .end;
        let song = (start < end).then(|| sentence.text(&(start..end)))?;
        let mut reading = Reading::of(Intent::PlaySong, "music", json!({"song": song}));
        reading.note("named outright", lead.unwrap_or_default());
        reading.support = Support::Asked;
        Some(reading)
    }

    /// Playing what some words name.
    fn songs(&self, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let Some(verb) = sentence.spans(Cue::Play).into_iter().next() else {
            return;
        };
        let kept = sentence.spans(Cue::Keep);
        let mut used = sentence.spans(Cue::Music);
        used.retain(|word| {
            !kept
                .iter()
                .any(|other| other.start < word.start && other.end == word.end)
        });
        used.push(verb.clone());
        used.extend(
            sentence
                .cue_from(Cue::AnyOf, verb.end, sentence.len())
                .map(|end| verb.end..end),
        );
        let not_names = sentence.spans_of(&[Cue::Playback, Cue::Pointer, Cue::Question]);
        // 歌 and 來 can also be part of the name.
        let mut longer = used.clone();
        longer.retain(|word| word.len() > 1 || word.start <= verb.end);
        used.extend(
            sentence
                .spans(Cue::AfterSong)
                .into_iter()
                .filter(|word| word.start > verb.end),
        );
        let mut names = Title::all(sentence, &titles::pieces(sentence, &used));
        for title in Title::all(sentence, &titles::pieces(sentence, &longer)) {
            if names.iter().all(|other| other.text != title.text) {
                names.push(title);
            }
        }
        for title in names {
            let [piece] = &title.taken[..] else { continue };
            if !not_names.contains(&piece.span) && sentence.times.iter().all(|time| time.span != piece.span) {
                let mut reading = Reading::of(Intent::PlaySong, "music", json!({"song": title.text}));
                title.note_on(&mut reading, sentence, Some(&verb));
                reading.note("verb", &sentence.folded_text(&verb));
                readings.push(reading);
            }
        }
    }
}
