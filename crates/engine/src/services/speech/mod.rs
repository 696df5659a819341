//! Speech to text, by a server with OpenAI's transcription endpoint.

use std::io::Write;
use std::time::Duration;

use guanjia_documents::{Sound, in_traditional, recording_kind, without_stray_spaces};
use guanjia_messages::{Error, ErrorKind, Result, msg, text};
use guanjia_models::{Fetch, Form};
use guanjia_store::home::MAX_WORKSPACE_FILE_BYTES;
use guanjia_when::Lang;
use guanjia_when::text::{fold, is_han};
use serde_json::Value;

use super::system::System;
use super::{http, oauth};
use crate::config::keys;
use crate::plugin::Context;

/// The longest recording.
const MAX_MINUTES: u16 = 10;
/// Speech is far louder than this, and a quiet room is not.
const QUIETEST_SPEECH: f32 = 0.004;
const FFMPEG: &str = "ffmpeg";
const SERVICE: &str = "speech.base_url";

/// Whether the owner has chosen a server.
pub fn is_set_up(cx: &Context) -> bool {
    cx.config().get(keys::SPEECH_BASE_URL).is_some()
}

/// Whether recordings other than WAV can be converted, which most servers on the owner's own computer need.
pub fn can_convert(cx: &Context) -> bool {
    System::of(cx).find(FFMPEG).is_some()
}

/// What is said in `recording`, or `None` if nothing is.
pub fn transcribe(cx: &Context, recording: &[u8]) -> Result<Option<String>> {
    if recording.len() > MAX_WORKSPACE_FILE_BYTES {
        return Err(Error::invalid(msg!(
            "speech-too-large",
            limit = MAX_WORKSPACE_FILE_BYTES >> 20
        )));
    }
    let kind = recording_kind(recording).ok_or_else(|| Error::invalid(msg!("speech-unreadable")))?;
    if !is_set_up(cx) {
        return Err(Error::new(ErrorKind::Config, msg!("speech-not-set-up")));
    }
    let converted = can_convert(cx).then(|| as_wav(cx, recording, kind)).transpose()?;
    let (file, kind) = converted
        .as_ref()
        .map_or((recording, kind), |wav| (wav.as_slice(), "wav"));
    match Sound::of(file) {
        Some(sound) if sound.seconds > f32::from(MAX_MINUTES) * 60.0 => {
            return Err(Error::invalid(msg!("speech-too-long", limit = MAX_MINUTES)));
        }
        Some(sound) if sound.loudness < QUIETEST_SPEECH => return Ok(None),
        _ => {}
    }
    let heard = ask(cx, file, kind).map_err(|error| match error.kind {
        ErrorKind::Invalid if kind != "wav" => {
            Error::new(ErrorKind::Config, msg!("speech-needs-ffmpeg", why = error.message))
        }
        _ => error,
    })?;
    Ok(tidied(&heard))
}

/// Fails unless the server takes a recording.
pub fn try_the_server(cx: &Context) -> Result<()> {
    ask(cx, &guanjia_documents::silence(), "wav").map(drop)
}

/// `recording` as the WAV that every server reads. Of a longer one it has just over [`MAX_MINUTES`].
fn as_wav(cx: &Context, recording: &[u8], kind: &str) -> Result<Vec<u8>> {
    let failed = |error| Error::io(&std::env::temp_dir(), &error);
    let mut input = tempfile::NamedTempFile::new().map_err(failed)?;
    let output = tempfile::NamedTempFile::new().map_err(failed)?;
    input.write_all(recording).map_err(failed)?;
    let [from, to] = [&input, &output].map(|file| format!("file:{}", file.path().display()));
    let seconds = (MAX_MINUTES * 60 + 1).to_string();
    // With its format named, a file cannot pass itself off as a playlist of other files.
    let reading = [
        "-nostdin",
        "-v",
        "error",
        "-protocol_whitelist",
        "file",
        "-f",
        kind,
        "-i",
        &from,
    ];
    let writing = [
        "-t",
        &seconds,
        "-vn",
        "-ac",
        "1",
        "-ar",
        "16000",
        "-bitexact",
        "-f",
        "wav",
        "-y",
        &to,
    ];
    let converted = System::of(cx).run(FFMPEG, &[&reading[..], &writing[..]].concat());
    converted.map_err(|failed| Error::invalid(msg!("speech-unreadable")).caused_by(failed.error))?;
    std::fs::read(output.path()).map_err(failed)
}

/// Sends the recording `file`. A server that cannot read it gives an error of the kind `Invalid`.
fn ask(cx: &Context, file: &[u8], kind: &str) -> Result<String> {
    let config = cx.config();
    config.require("speech")?;
    let base = config
        .get(keys::SPEECH_BASE_URL)
        .unwrap_or_default()
        .trim_end_matches('/');
    let address = format!("{base}/audio/transcriptions");
    let key = config.get(keys::SPEECH_API_KEY);
    let url = match key {
        Some(_) => oauth::secure_url(&address)?,
        None => address
            .parse()
            .map_err(|_| Error::new(ErrorKind::Config, msg!("speech-not-set-up")))?,
    };
    let model = config.get(keys::SPEECH_MODEL).unwrap_or_default();
    let language = config
        .get(keys::SPEECH_LANGUAGE)
        .or(config.language().map(|lang| if lang == Lang::En { "en" } else { "zh" }));
    let is_openais = url.host_str() == Some("api.openai.com");
    let form = Form::default().text("model", model);
    // whisper.cpp takes English unless it is told to find out, and OpenAI's own server finds out unless it is told.
    let form = match language.filter(|language| *language != "auto") {
        Some(language) if is_openais && model.starts_with("gpt-transcribe") => form.text("languages[]", language),
        Some(language) => form.text("language", language),
        None if guanjia_models::is_loopback(&url) => form.text("language", "auto"),
        None => form,
    };
    let (content_type, body) = form.file("file", &format!("recording.{kind}"), file).finish();
    let mut headers = vec![("content-type", content_type)];
    headers.extend(key.map(|key| ("authorization", format!("Bearer {key}"))));
    let fetch = Fetch {
        method: "POST",
        headers,
        body,
        ..Fetch::get(url, Duration::from_secs(config.get(keys::SPEECH_TIMEOUT_SECONDS)))
    };
    let response = http::send(cx, SERVICE, &fetch)?;
    let reply: Value = serde_json::from_slice(&response.body).unwrap_or_default();
    if let (200, Some(heard), Value::Null) = (response.status, reply["text"].as_str(), &reply["error"]) {
        return Ok(heard.to_owned());
    }
    let said = reply["error"]
        .as_str()
        .or(reply["error"]["message"].as_str())
        .unwrap_or_default();
    // A server that refuses a key may quote it.
    let said = if matches!(response.status, 401 | 403) {
        String::new()
    } else {
        text::shorten(said, 200)
    };
    let kind = if matches!(response.status, 200 | 400 | 415) && !said.is_empty() {
        ErrorKind::Invalid
    } else {
        ErrorKind::Service
    };
    Err(Error::new(
        kind,
        msg!("speech-failed", status = response.status, said = said),
    ))
}

/// `heard` as it would have been typed, without the sounds and inventions in it. `None` if nothing is left.
fn tidied(heard: &str) -> Option<String> {
    let mut depth = 0_usize;
    let mut spoken = String::new();
    // Sounds are written in brackets: [BLANK_AUDIO], (music).
    for c in heard.chars() {
        depth += usize::from("[(（【".contains(c));
        spoken.extend((depth == 0 && !"♪*".contains(c)).then_some(c));
        depth = depth.saturating_sub(usize::from("])）】".contains(c)));
    }
    let inventions: Vec<String> = include_str!("inventions.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| fold(line).replace(' ', ""))
        .collect();
    let is_invented = |sentence: &&str| {
        inventions
            .iter()
            .any(|invention| fold(sentence).replace(' ', "").contains(invention))
    };
    let sentences = spoken
        .split_inclusive(['\n', '。', '！', '？', '!', '?'])
        .flat_map(|part| part.split_inclusive(". "));
    let kept: String = sentences.filter(|sentence| !is_invented(sentence)).collect();
    let mut line = without_stray_spaces(&kept.split_whitespace().collect::<Vec<_>>().join(" "));
    if line.contains(is_han) {
        line = in_traditional(&line).replace(',', "，").replace('?', "？");
    }
    let line = line.trim_end_matches(['。', '.']);
    // "You" is what Whisper hears in a breath.
    (line.contains(char::is_alphanumeric) && fold(line) != "you").then(|| line.to_owned())
}

#[cfg(test)]
mod tests {
    use super::tidied;

    #[test]
    fn a_transcript_is_made_like_typed_text_and_inventions_are_dropped() {
        for (heard, typed) in [
            (
                " Remind me to call mum\n at 3 p.m. [MUSIC]\n",
                Some("Remind me to call mum at 3 p.m"),
            ),
            (
                "明天早上 8 点,提醒我倒垃圾。谢谢观看",
                Some("明天早上8點，提醒我倒垃圾"),
            ),
            (" [BLANK_AUDIO]\n", None),
            ("字幕由Amara.org社区提供", None),
            ("请不吝点赞 订阅 转发 打赏支持明镜与点点栏目", None),
            (" Thanks for watching!", None),
            (" you", None),
        ] {
            assert_eq!(tidied(heard).as_deref(), typed);
        }
    }
}
