//! Delivers the service's notices as desktop notifications, and plays the alarm sound.

use std::io::Write;
use std::sync::Arc;

use guanjia_engine::Config;
use guanjia_engine::chats::{DESKTOP, SendFailure};
use guanjia_engine::config::keys;
use guanjia_engine::services::system::System;
use guanjia_layout::chat::{plain, runs};
use guanjia_messages::{Error, text};
use guanjia_platform::Os;
use guanjia_platform::notification::{self, MacStyle, SOUND_PLAYERS};

use super::sender;
use super::shared::Shared;
use super::worker::Worker;
use crate::chat::Failure;

/// The longest notification text, far more than is displayed. A longer text is saved to a file, and the notification
/// starts with that file's path.
const MAX_BODY_CHARS: usize = 4000;

/// Starts the thread that shows notices on the desktop.
pub(super) fn sender(shared: &Arc<Shared>, config: &Config) -> Worker {
    // macOS can drop a banner without saying so, so one is used only when the owner has said that they appear.
    let style = if config.get(keys::NOTIFY_MAC_BANNERS) {
        MacStyle::Banner
    } else {
        MacStyle::Alert
    };
    sender::spawn(shared, DESKTOP, move |shared, queued, cancel| {
        let mut words = plain(&runs(&queued.outgoing_message));
        if words.chars().nth(MAX_BODY_CHARS).is_some() {
            let file = guanjia_engine::services::sent_files::keep_sent_file(
                &shared.link.home,
                "guanjia.txt",
                words.as_bytes(),
            )?;
            words = format!("{}\n{words}", file.display());
        }
        let command = notification::command(Os::CURRENT, style, &text::shorten(&words, MAX_BODY_CHARS));
        let system = System::new(&shared.variables, cancel);
        let shown = if command.stays_open {
            system.launch(command.program, &command.arguments)
        } else {
            system.run(command.program, &command.arguments).map(drop)
        };
        shown.map_err(|failed| Failure::new(SendFailure::Permanent, failed.error))
    })
}

/// Sounds the alarm with the first player that works.
pub(super) fn ring(shared: &Arc<Shared>) -> Worker {
    let shared = shared.clone();
    Worker::spawn(move |cancel| {
        let system = System::new(&shared.variables, cancel);
        let play = || {
            let file = tempfile::Builder::new()
                .suffix(".wav")
                .tempfile()
                .and_then(|mut file| file.write_all(&beeps()).map(|()| file));
            let file = file.map_err(|error| Error::io(&std::env::temp_dir(), &error))?;
            let mut outcome = Ok(());
            for name in SOUND_PLAYERS.iter().filter(|name| system.find(name).is_some()) {
                outcome = system.run(name, &[file.path()]).map(drop).map_err(Error::from);
                if outcome.is_ok() || cancel.is_cancelled() {
                    return Ok(());
                }
            }
            outcome
        };
        shared.health("alarm", play().err());
    })
}

/// Generates a WAV file of 8-bit samples that repeats four beeps and a pause for twenty seconds.
fn beeps() -> Vec<u8> {
    const RATE: u32 = 8000;
    const SAMPLES: u32 = 20 * RATE;
    let sample = |at: u32| {
        let is_beep = at % RATE < RATE * 6 / 10 && at % (RATE * 15 / 100) < RATE / 10;
        if is_beep {
            [128, 199, 228, 199, 128, 57, 28, 57][at as usize % 8]
        } else {
            128
        }
    };
    let word = u32::to_le_bytes;
    // Two words each pack a pair of 16-bit fields: 0x1_0001 is PCM and one channel, and 0x8_0001 is one byte per frame
    // and eight bits per sample.
    let header = [
        *b"RIFF",
        word(36 + SAMPLES),
        *b"WAVE",
        *b"fmt ",
        word(16),
        word(0x1_0001),
        word(RATE),
        word(RATE),
        word(0x8_0001),
        *b"data",
        word(SAMPLES),
    ];
    header.into_iter().flatten().chain((0..SAMPLES).map(sample)).collect()
}
