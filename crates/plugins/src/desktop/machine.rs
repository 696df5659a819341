//! Runs programs and AppleScript on this computer's desktop, for the other modules of the plugin. The computer is taken
//! to be a Mac if it has `osascript`, and Linux otherwise.

use std::ffi::OsStr;

use guanjia_engine::Context;
use guanjia_engine::services::system::System;
use guanjia_messages::{Error, ErrorKind, Result, msg};

pub(super) struct Machine {
    pub(super) system: System,
    pub(super) is_mac: bool,
}

impl Machine {
    pub(super) fn of(cx: &Context) -> Self {
        let system = System::of(cx).on_display();
        Self {
            is_mac: system.find("osascript").is_some(),
            system,
        }
    }

    /// Opens an http address, or an absolute path, in its usual app.
    pub(super) fn open(&self, target: impl AsRef<OsStr>) -> Result<()> {
        Ok(self
            .system
            .launch(if self.is_mac { "open" } else { "xdg-open" }, &[target])?)
    }

    /// Runs a constant AppleScript that talks to `app`, and returns its output. `data` starts at item 2 of the script's
    /// arguments, after a fixed word, so that no value can be mistaken for a flag.
    pub(super) fn tell(&self, app: &str, script: &'static str, data: &[&str]) -> Result<String> {
        if !self.is_mac {
            return Err(Error::new(ErrorKind::Service, msg!("desktop-not-a-mac")));
        }
        let arguments = [&["-e", script, "--", "guanjia"], data].concat();
        let mut said = self.system.run("osascript", &arguments);
        // Error -600 often means that the app is closed. AppleScript's own `launch` does not fix it, so use `open`.
        if said.as_ref().is_err_and(|failed| failed.said.contains("(-600)")) {
            self.system.run("open", &["-g", "-j", "-a", app])?;
            said = self.system.run("osascript", &arguments);
        }
        said.map(|said| said.trim().to_owned()).map_err(|failed| {
            // The error's text depends on the system's language, so only its number is matched.
            let advice = match ["(-1743)", "(-1712)", "(-1728)"].map(|number| failed.said.contains(number)) {
                [true, ..] => msg!("mac-not-allowed", app = app),
                [_, true, _] => msg!("mac-timed-out", app = app),
                [.., true] => msg!("mac-no-such", app = app),
                _ => return failed.error,
            };
            Error::new(ErrorKind::Service, advice)
        })
    }
}
