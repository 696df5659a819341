//! Sockets that are named by a path, so that a private folder keeps other users out.

pub use std::os::unix::net::{UnixListener as LocalListener, UnixStream as LocalStream};
