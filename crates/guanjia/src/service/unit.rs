//! Installing the service with the system's service manager, and removing it.

use std::path::Path;

use guanjia_engine::services::system::System;
use guanjia_messages::{Error, ErrorKind, Result, msg, text};
use guanjia_models::Cancel;
use guanjia_platform::Os;
use guanjia_platform::autostart::{Autostart, ServiceSpec};
use guanjia_store::{Home, home};

use super::lock;
use crate::environment::Environment;

/// The environment variables that are copied into the unit when it is installed.
const PASSED_VARIABLES: [&str; 19] = [
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "HTTPS_PROXY",
    "HTTP_PROXY",
    "NO_PROXY",
    "https_proxy",
    "http_proxy",
    "no_proxy",
    "SSL_CERT_FILE",
    "NODE_EXTRA_CA_CERTS",
    "PATH",
    "TZ",
    "LANG",
    "LC_ALL",
    "GUANJIA_LANG",
    "GUANJIA_MODEL",
    "GUANJIA_BASE_URL",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
];

/// One home's entry in the system's service manager, whether or not it is installed.
pub(crate) struct Unit {
    autostart: Autostart,
    home: Home,
    system: System,
}

impl Unit {
    pub(crate) fn of(environment: &Environment) -> Result<Self> {
        let home = environment.home.clone()?;
        let variables = &environment.variables;
        let user_home = variables
            .get("HOME")
            .ok_or_else(|| Error::new(ErrorKind::Config, msg!("no-home")))?;
        let executable = std::env::current_exe().map_err(|error| Error::io("guanjia".as_ref(), &error))?;
        let executable = executable.to_string_lossy();
        let data_folder = home.data.to_string_lossy();

        let mut name = "guanjia".to_owned();
        let mut passed = Vec::new();
        if variables.contains_key("GUANJIA_HOME") {
            // Each home has a unit of its own.
            name = format!("guanjia-{}", short_hash(&data_folder));
            passed.push(("GUANJIA_HOME", &*data_folder));
        }
        for variable in PASSED_VARIABLES {
            // A proxy's address can hold a password, which must not be written into the unit.
            let is_secret = |value: &str| variable.to_lowercase().ends_with("proxy") && value.contains('@');
            if let Some(value) = variables.get(variable).filter(|value| !is_secret(value)) {
                passed.push((variable, value));
            }
        }
        for value in passed.iter().map(|(_, value)| *value).chain([&*executable]) {
            if value.contains(char::is_control) {
                return Err(Error::invalid(msg!(
                    "service-odd-value",
                    value = text::shorten(value, 200)
                )));
            }
        }
        let service = ServiceSpec {
            name: &name,
            executable: &executable,
            environment: &passed,
            user_home: Path::new(user_home),
            config_home: variables.get("XDG_CONFIG_HOME").map(Path::new),
        };
        let autostart = Autostart::new(Os::CURRENT, &service);
        Ok(Self {
            autostart,
            home,
            system: System::new(variables, &Cancel::new()),
        })
    }

    /// The path of the unit's definition, which exists once it is installed.
    pub(crate) fn file(&self) -> &Path {
        &self.autostart.file
    }

    /// Installs the unit and restarts the service. If the service manager refuses, the unit is removed again.
    pub(crate) fn install(&self) -> Result<()> {
        let manager = self.autostart.manager;
        let refused = |why| Error::new(ErrorKind::Service, msg!("service-refused", why = why));
        if self.system.find(manager).is_none() {
            return Err(refused(msg!("system-program-missing", program = manager)));
        }
        self.remove()?;
        if let Some(folder) = self.file().parent() {
            std::fs::create_dir_all(folder).map_err(|error| Error::io(self.file(), &error))?;
        }
        home::replace_file(self.file(), &self.autostart.content)?;
        for arguments in &self.autostart.enable {
            if let Err(failed) = self.system.run(manager, arguments) {
                self.remove()?;
                return Err(refused(failed.error.message));
            }
        }
        Ok(())
    }

    /// Stops the service and removes the unit. Returns whether there was a unit.
    pub(crate) fn remove(&self) -> Result<bool> {
        let was_installed = self.file().exists();
        if was_installed {
            // This fails if the unit is not loaded, in which case there is nothing to disable.
            let _ = self.system.run(self.autostart.manager, &self.autostart.disable);
            std::fs::remove_file(self.file()).map_err(|error| Error::io(self.file(), &error))?;
        }
        lock::stop(&self.home)?;
        Ok(was_installed)
    }
}

/// The first eight hexadecimal digits of the SHA-256 of `text`.
fn short_hash(text: &str) -> String {
    let digest = ring::digest::digest(&ring::digest::SHA256, text.as_bytes());
    digest
        .as_ref()
        .iter()
        .take(4)
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
