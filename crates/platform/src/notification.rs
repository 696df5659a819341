//! The command that shows a message on the desktop. The message is always an argument, never part of a script.

use crate::Os;

const BANNER_SCRIPT: &str = "display notification (item 3 of argv) with title (item 2 of argv) sound name \"Glass\"";
const ALERT_SCRIPT: &str = "display alert (item 2 of argv) message (item 3 of argv)";

/// The programs that can play a WAV file, in the order that they are tried.
pub const SOUND_PLAYERS: [&str; 4] = ["afplay", "pw-play", "paplay", "aplay"];

/// How a message is shown on macOS.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MacStyle {
    /// A notification. Unless Script Editor is allowed to notify, macOS drops it and still reports success.
    Banner,
    /// A small window, which needs no permission and stays until it is closed.
    Alert,
}

/// A program to run, and its arguments.
#[derive(Debug, PartialEq)]
pub struct NotifyCommand {
    /// Its name on the `PATH`.
    pub program: &'static str,
    /// Its arguments.
    pub arguments: Vec<String>,
    /// Whether it keeps running until the owner closes the message, so that it must not be waited for.
    pub stays_open: bool,
}

/// The command that shows `text` on `os`.
pub fn command(os: Os, mac_style: MacStyle, text: &str) -> NotifyCommand {
    match os {
        Os::MacOs => {
            let script = match mac_style {
                MacStyle::Banner => BANNER_SCRIPT,
                MacStyle::Alert => ALERT_SCRIPT,
            };
            // The first argument is a filler, so that none of the others can pass for a flag.
            let arguments = [
                "-e",
                "on run argv",
                "-e",
                script,
                "-e",
                "end run",
                "--",
                "guanjia",
                "guanjia",
                text,
            ];
            NotifyCommand {
                program: "osascript",
                arguments: arguments.map(str::to_owned).into(),
                stays_open: mac_style == MacStyle::Alert,
            }
        }
        Os::Linux => {
            // notify-send reads backslashes in the body, and the desktop reads tags.
            let body = text
                .replace('\\', "\\\\")
                .replace('&', "&amp;")
                .replace('<', "&lt;")
                .replace('>', "&gt;");
            let arguments = ["--app-name=guanjia", "--urgency=critical", "--", "guanjia", &body];
            NotifyCommand {
                program: "notify-send",
                arguments: arguments.map(str::to_owned).into(),
                stays_open: false,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: &str = "-e \" & do shell script \"x\" <b>\\n";

    #[test]
    fn the_owners_words_are_only_ever_an_argument() {
        for style in [MacStyle::Banner, MacStyle::Alert] {
            assert_eq!(
                command(Os::MacOs, style, HOSTILE).arguments[6..],
                ["--", "guanjia", "guanjia", HOSTILE]
            );
        }
        let on_linux = command(Os::Linux, MacStyle::Alert, HOSTILE);
        assert_eq!(
            on_linux.arguments[4],
            "-e \" &amp; do shell script \"x\" &lt;b&gt;\\\\n"
        );
    }

    #[test]
    fn an_alert_is_a_window_that_is_not_waited_for() {
        let alert = command(Os::MacOs, MacStyle::Alert, "pills");
        assert!(alert.stays_open && alert.arguments[3].starts_with("display alert"));
    }
}
