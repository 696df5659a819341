//! The service's rotating log of what started, failed and recovered. It never contains a message's text or a secret.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;

use guanjia_store::{Home, home, rfc3339};

const MAX_BYTES: u64 = 1 << 20;
const OLD_FILES: u32 = 3;

pub(super) struct Log(PathBuf);

impl Log {
    pub(super) fn new(home: &Home) -> Self {
        Self(home.service_log())
    }

    /// Appends a line to the log and to standard error. Write errors are ignored, so that they do not stop the service.
    pub(super) fn write(&self, now: &jiff::ZonedDateTime, words: &str) {
        let line = format!("{} {words}\n", rfc3339(now));
        let _ = io::stderr().write_all(line.as_bytes());
        let _ = self.0.parent().map(home::private_folder);
        if fs::metadata(&self.0).is_ok_and(|file| file.len() >= MAX_BYTES) {
            let old = |number: u32| {
                if number == 0 {
                    self.0.clone()
                } else {
                    self.0.with_added_extension(number.to_string())
                }
            };
            for number in (0..OLD_FILES).rev() {
                let _ = fs::rename(old(number), old(number + 1));
            }
        }
        let _ = OpenOptions::new()
            .create(true)
            .append(true)
            .open(&self.0)
            .and_then(|mut file| file.write_all(line.as_bytes()));
    }
}
