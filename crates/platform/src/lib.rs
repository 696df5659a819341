//! Everything that differs from one operating system to another.
//!
//! No other crate uses the system's own interfaces; `scripts/check-layout` holds that. To support another system, add
//! a folder beside `unix/` that has the same modules, and a case to [`Os`].
//!
//! | Module | Job |
//! |---|---|
//! | [`files`], [`folder`] | Private files, file identities, free space, and renaming that never overwrites |
//! | [`process`], [`signals`] | Process groups, detached children, resource limits and signals |
//! | [`stdin`], [`socket`] | Piped input and local sockets |
//! | [`sandbox`] | Confining a command to its folders |
//! | [`notification`], [`autostart`] | Desktop notifications, and starting the service at login |
//!
//! Failures are plain [`std::io::Error`]s. The caller puts them into the owner's language.
//!
//! ```no_run
//! guanjia_platform::files::create_private_folder("/tmp/example".as_ref())?;
//! # Ok::<(), std::io::Error>(())
//! ```

pub mod autostart;
pub mod notification;
mod os;
pub mod sandbox;
#[cfg(unix)]
mod unix;

pub use os::Os;
#[cfg(unix)]
pub use unix::{files, folder, process, signals, socket, stdin};
