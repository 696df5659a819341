//! Voice notes: against a scripted transcription server, and as synthesised speech against real whisper.cpp.

use std::process::Command;

use serde_json::json;

use crate::phone::{OWNER, Phone};
use crate::platforms::{Act, App};
use crate::server::{Answer, Server};
use crate::support::{Machine, provided};

const REMINDER: &str = "明天早上八点提醒我倒垃圾。";

/// `samples` as a WAV file with one channel of 8 kHz.
fn wav(samples: impl Iterator<Item = i16>) -> Vec<u8> {
    let data: Vec<u8> = samples.flat_map(i16::to_le_bytes).collect();
    let size = |extra: usize| u32::try_from(data.len() + extra).unwrap().to_le_bytes();
    let format = b"WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data";
    [b"RIFF", &size(36)[..], format, &size(0), &data].concat()
}

/// A second of something that is not silence.
pub fn tone() -> Vec<u8> {
    wav([8000, -8000].into_iter().cycle().take(8000))
}

pub fn said(words: &str) -> Answer {
    Answer::Body(json!({"text": words}).to_string())
}

fn listening() -> (Machine, Server) {
    let (machine, server) = (Machine::new(), Server::start());
    machine.ok(&format!("config set speech.base_url {}/v1", server.url));
    machine.write("voice.wav", tone());
    (machine, server)
}

fn listen(machine: &Machine, name: &str) -> String {
    format!("listen {}", machine.file(name).display())
}

pub fn phone(app: App) -> (Phone, Server) {
    let server = Server::start();
    let phone = Phone::with(app, |machine| {
        drop(machine.ok(&format!("config set speech.base_url {}/v1", server.url)))
    });
    (phone, server)
}

#[test]
fn a_spoken_reminder_is_shown_in_traditional_script_and_set_with_no_model() {
    let (machine, server) = listening();
    server.will([said(REMINDER)]);
    let shown = machine.ok(&listen(&machine, "voice.wav"));
    assert!(
        shown.contains("🎤 明天早上八點提醒我倒垃圾") && shown.contains("已設定提醒 #1 倒垃圾"),
        "{shown}"
    );
    assert_eq!(server.asked()[0].uri, "/v1/audio/transcriptions");
}

#[test]
fn silence_and_inventions_do_nothing() {
    let (machine, server) = listening();
    machine.write("quiet.wav", wav(std::iter::repeat_n(3, 8000)));
    machine.fails(&listen(&machine, "quiet.wav"), "No speech was heard");
    assert!(server.asked().is_empty());
    server.will([said("字幕由Amara.org社区提供")]);
    machine.fails(&listen(&machine, "voice.wav"), "No speech was heard");
    assert_eq!(machine.count("SELECT count(*) FROM actions WHERE actor = 'owner'"), 0);
}

#[test]
fn each_kind_of_bad_input_is_named() {
    let (machine, server) = listening();
    machine.write("text.ogg", "not a recording");
    machine.fails(&listen(&machine, "text.ogg"), "damaged");
    machine.write("long.wav", wav([8000, -8000].into_iter().cycle().take(8000 * 601)));
    machine.fails(&listen(&machine, "long.wav"), "over 10 minutes");
    server.will([Answer::Body(json!({"error": "failed to read audio"}).to_string())]);
    machine.fails(&listen(&machine, "voice.wav"), "failed to read audio");
    machine.ok("config set speech.api_key sk-speech-0123456789");
    server.will([Answer::Status(
        401,
        r#"{"error": {"message": "sk-speech-0123456789 is wrong"}}"#,
    )]);
    let refused = machine.run(&listen(&machine, "voice.wav"));
    refused.failed(1, "speech.api_key");
    assert!(!refused.err.contains("sk-speech"));
    machine.ok("config set speech.base_url http://127.0.0.1:9/v1");
    machine.fails(&listen(&machine, "voice.wav"), "speech.base_url");
    machine.ok("config unset speech.base_url");
    machine.fails(&listen(&machine, "voice.wav"), "guanjia setup speech");
}

#[test]
fn a_voice_note_on_every_app_sets_a_reminder_and_never_approves() {
    for app in [App::Telegram, App::Discord, App::Line] {
        let (phone, server) = phone(app);
        server.will([said(REMINDER), said("好。")]);
        phone.platform.act(OWNER, Act::Speak(&tone()));
        phone.platform.hear(1, "已設定提醒");
        phone.talk(
            OWNER,
            "各位家長好：親師座談會訂於1/20(三)下午2:00舉行，請準時出席。",
            "要執行嗎",
        );
        phone.platform.act(OWNER, Act::Speak(&tone()));
        phone.platform.hear(1, "用說的");
        assert_eq!(phone.machine.count("SELECT count(*) FROM items"), 1, "{app:?}");
    }
}

#[test]
fn a_forwarded_recording_is_a_notice_and_not_a_request() {
    for app in [App::Telegram, App::Discord] {
        let (phone, server) = phone(app);
        server.will([said(REMINDER)]);
        phone.platform.act(OWNER, Act::ForwardVoice(&tone()));
        phone.platform.hear(1, "要執行嗎");
        assert_eq!(phone.machine.count("SELECT count(*) FROM items"), 0, "{app:?}");
    }
}

#[test]
fn a_voice_note_that_could_not_be_transcribed_is_kept_for_another_try() {
    let (phone, server) = phone(App::Telegram);
    server.will([Answer::Body("{}".into()), said(REMINDER)]);
    phone.platform.act(OWNER, Act::Speak(&tone()));
    let told: String = phone
        .platform
        .hear(1, "HTTP 200")
        .into_iter()
        .map(|sent| sent.text)
        .collect();
    let path = told.split("guanjia listen ").nth(1).unwrap().lines().next().unwrap();
    phone.machine.says(&format!("listen {path}"), "倒垃圾");
}

/// `words`, spoken by eSpeak NG and encoded as a phone would, into the file `name`.
fn synthesised(words: &str, codec: &str, name: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let run = |program: &str, arguments: &[&str]| {
        let status = Command::new(program).args(arguments).current_dir(&folder).status();
        assert!(status.expect("install it, as .ci/run does").success());
    };
    run("espeak-ng", &["-v", "en-us", "-s", "140", "-w", "speech.wav", words]);
    run("ffmpeg", &["-v", "error", "-i", "speech.wav", "-c:a", codec, name]);
    std::fs::read(folder.path().join(name)).unwrap()
}

#[test]
#[ignore = "needs whisper.cpp, ffmpeg and eSpeak NG"]
fn english_speech_as_opus_and_as_m4a_goes_through_whisper_to_a_stored_reminder() {
    for (app, codec, name) in [(App::Telegram, "libopus", "voice.ogg"), (App::Line, "aac", "voice.m4a")] {
        let phone = Phone::with(app, |machine| {
            machine.borrow(&["ffmpeg"]);
            machine.ok(&format!("config set speech.base_url {}", provided("TEST_WHISPER_URL")));
            machine.ok("config set speech.language en");
        });
        let recording = synthesised("Remind me to call the doctor tomorrow at 3 PM.", codec, name);
        phone.platform.act(OWNER, Act::Speak(&recording));
        phone.platform.hear(1, "✓");
        let reminder = &phone.machine.json("reminder list")[0];
        assert_eq!(reminder["at"], "2026-12-24T15:00:00+08:00");
        assert_eq!(reminder["title"], "call the doctor");
        assert!(phone.model.asked().is_empty());

        phone.platform.act(OWNER, Act::Speak(&recording[..60]));
        phone.platform.hear(1, "damaged");
    }
}
