//! The systems that guanjia is built for.

/// An operating system. Code that only chooses a program or a text takes one, so that tests can ask for either.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Os {
    /// Linux, with a freedesktop.org desktop and systemd.
    Linux,
    /// Apple's macOS.
    MacOs,
}

impl Os {
    /// The system that this program was built for.
    pub const CURRENT: Self = if cfg!(target_os = "macos") {
        Self::MacOs
    } else {
        Self::Linux
    };
}
