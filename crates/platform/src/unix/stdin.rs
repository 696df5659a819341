//! Telling whether anything is being piped in.

use std::io;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::FileType;

/// Whether standard input is a pipe or a file, rather than a terminal or nothing.
pub fn is_piped() -> bool {
    let file_type = rustix::fs::fstat(io::stdin()).map(|status| FileType::from_raw_mode(status.st_mode));
    matches!(file_type, Ok(FileType::Fifo | FileType::RegularFile | FileType::Socket))
}

/// Waits up to `seconds` for standard input to have something to read or to end, and returns whether it did.
pub fn is_ready_within(seconds: i64) -> bool {
    let stdin = io::stdin();
    let timeout = Timespec {
        tv_sec: seconds,
        tv_nsec: 0,
    };
    poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&timeout)) != Ok(0)
}
