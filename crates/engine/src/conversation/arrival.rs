//! What arrives other than as typed words: the owner's voice, and files and messages that come from others.

use guanjia_documents::recording_kind;
use guanjia_messages::{Error, ErrorKind, Result, View, msg};

use super::TurnRunner;
use crate::gate::question::Answer;
use crate::protocol::{Arguments, Audience, Event, Exposure, FrontEnd, RoutingPath, Speaker, Status};
use crate::services::{saved_files, speech};

impl TurnRunner<'_> {
    /// Handles the words in `recording` as if they had been typed, except that they approve nothing.
    pub(super) fn listen(&mut self, recording: &[u8], speaker: Speaker) -> Result<Status> {
        let words = self.transcribe(recording, "listen")?;
        if Answer::of(&words).is_approval() {
            return Err(Error::new(ErrorKind::Refused, msg!("speech-never-approves")));
        }
        self.turn.turn_log.speaker = speaker;
        if speaker == Speaker::Unknown {
            // The words are about to enter the history, where any later model call reads them.
            let mut outside = Exposure::default();
            outside.add_source(self.context().say(msg!("arrival-voice-note")));
            self.conversation.transcript.expose(outside)?;
        }
        self.hear(words, None)
    }

    /// Shows and returns the words in `recording`. If that fails, the recording is saved, and the owner is told to give it
    /// to `retry_command`.
    fn transcribe(&mut self, recording: &[u8], retry_command: &str) -> Result<String> {
        let cx = self.context();
        let words = match speech::transcribe(&cx, recording) {
            Ok(words) => words.ok_or_else(|| Error::invalid(msg!("speech-silent")))?,
            Err(error) => {
                // A file that was named on the command line is still on disk, so it needs no copy.
                if error.kind != ErrorKind::Cancelled && cx.front_end() != FrontEnd::OneShot {
                    self.keep_for_another_try(recording, retry_command);
                }
                return Err(error);
            }
        };
        self.conversation.follow_language_of(&words);
        (self.emit)(Event::answer(View::of(format!("🎤 {words}"))));
        Ok(words)
    }

    fn keep_for_another_try(&mut self, content: &[u8], command: &str) {
        let cx = self.context();
        let extension = recording_kind(content).or(infer::get(content).map(|kind| kind.extension()));
        if let Ok(saved) = saved_files::save(&cx, &format!("input.{}", extension.unwrap_or("bin")), content) {
            let path = cx.home().workspace().join(saved.trim_start_matches('/'));
            self.tell(msg!("arrival-kept", command = command, path = path.as_path()));
        }
    }

    /// Handles a file or a forwarded message. With no `caption` for a model to follow, its dated items are proposed if it
    /// has any.
    pub(super) fn take_in(&mut self, caption: String, mut content: Vec<u8>) -> Result<Status> {
        if recording_kind(&content).is_some() && speech::is_set_up(&self.context()) {
            content = self.transcribe(&content, "scan")?.into_bytes();
        }
        let has_model = self.conversation.assistant.model()?.is_some();
        if caption.trim().is_empty() || !has_model {
            let cx = self.context();
            let scanner = cx.registry().roles(cx.audience()).find_map(|roles| roles.scanner);
            let scanned = scanner
                .filter(|_| cx.audience() == Audience::Owner)
                .map(|scanner| scanner.scan(&cx, &content));
            self.count(&cx.into_call_log().spent);
            match scanned {
                Some(Ok(call)) => {
                    self.announce(RoutingPath::Phrase, Some("scan"), Arguments::new());
                    self.turn.text = self.context().say(msg!("arrival-notice"));
                    return self.run_locally(&[call], Some((RoutingPath::Phrase, Some("scan"))));
                }
                Some(Err(error)) if !has_model || error.kind == ErrorKind::Cancelled => {
                    if !matches!(error.kind, ErrorKind::NotFound | ErrorKind::Cancelled) {
                        self.keep_for_another_try(&content, "scan");
                    }
                    return Err(error);
                }
                _ => {}
            }
        }
        let caption = if caption.trim().is_empty() {
            self.context().say(msg!("arrival-file"))
        } else {
            caption
        };
        self.hear(caption, Some(&content))
    }
}
