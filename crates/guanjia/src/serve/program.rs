//! Running one of the system's own programs: found on the PATH, with no shell, no secrets and a limit on its time.

use std::ffi::OsStr;
use std::io::{Read, Seek};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use guanjia_core::config::{Variables, without_secrets};
use guanjia_core::{Cancel, Error, ErrorKind, Result, msg, text};

const POLL: Duration = Duration::from_millis(5);
const PATIENCE: Duration = Duration::from_secs(30);

pub(super) fn find(name: &str, variables: &Variables) -> Option<PathBuf> {
    let folders = std::env::split_paths(variables.get("PATH")?).filter(|folder| folder.is_absolute());
    folders.map(|folder| folder.join(name)).find(|path| path.is_file())
}

pub(super) fn run(name: &str, arguments: &[impl AsRef<OsStr>], variables: &Variables, cancel: &Cancel) -> Result<()> {
    let failed = |said: &str| {
        Error::new(
            ErrorKind::Service,
            msg!("system-program-failed", program = name, said = text::shorten(said.trim(), 300)),
        )
    };
    let path = find(name, variables)
        .ok_or_else(|| Error::new(ErrorKind::Service, msg!("system-program-missing", program = name)))?;
    let run = || -> std::io::Result<Option<String>> {
        let (mut errors, mut said, started) = (tempfile::tempfile()?, String::new(), Instant::now());
        let mut command = Command::new(&path);
        command.args(arguments).env_clear().envs(without_secrets(variables));
        let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(errors.try_clone()?).spawn()?;
        while child.try_wait()?.is_none() {
            if cancel.is_cancelled() || started.elapsed() > PATIENCE {
                child.kill()?;
            }
            std::thread::sleep(POLL);
        }
        let status = child.wait()?;
        errors.rewind()?;
        let _ = errors.read_to_string(&mut said);
        Ok((!status.success()).then(|| format!("{said} ({status})")))
    };
    run().unwrap_or_else(|error| Some(error.to_string())).map_or(Ok(()), |said| Err(failed(&said)))
}
