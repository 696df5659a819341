//! Having the system start the service at login, and again if it fails: a systemd user unit or a launchd agent.

use std::path::{Path, PathBuf};

use guanjia_core::config::Variables;
use guanjia_core::system::System;
use guanjia_core::{Cancel, Error, ErrorKind, Home, Result, home, msg, text};

use super::lock;
use crate::cli::Surroundings;

/// What the service is given of the environment that installed it. None of it is secret.
const KEPT: [&str; 9] = [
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

pub(crate) struct Unit {
    pub(crate) file: PathBuf,
    name: String,
    content: String,
    is_launchd: bool,
    home: Home,
    system: System,
}

impl Unit {
    pub(crate) fn of(around: &Surroundings) -> Result<Self> {
        let executable = std::env::current_exe().map_err(|error| Error::io("guanjia".as_ref(), &error))?;
        Self::on(std::env::consts::OS, &around.home.clone()?, &executable, &around.variables)
    }

    fn on(system: &str, home: &Home, executable: &Path, variables: &Variables) -> Result<Self> {
        let owners = Path::new(variables.get("HOME").ok_or_else(|| Error::new(ErrorKind::Config, msg!("no-home")))?);
        let (executable, data) = (executable.to_string_lossy(), home.data.to_string_lossy());
        let own_home = variables.contains_key("GUANJIA_HOME").then_some(("GUANJIA_HOME", &*data));
        let kept = KEPT.iter().filter_map(|name| Some((*name, variables.get(*name)?.as_str())));
        let environment: Vec<(&str, &str)> = own_home.into_iter().chain(kept).collect();
        if let Some(odd) = environment
            .iter()
            .map(|(_, value)| *value)
            .chain([&*executable])
            .find(|value| value.contains(char::is_control))
        {
            return Err(Error::invalid(msg!("service-odd-value", value = text::shorten(odd, 200))));
        }
        // Each home has a unit of its own.
        let digest = ring::digest::digest(&ring::digest::SHA256, data.as_bytes());
        let name = digest
            .as_ref()
            .iter()
            .take(if own_home.is_some() { 4 } else { 0 })
            .fold(String::new(), |hex, byte| format!("{hex}{byte:02x}"));
        let name = if name.is_empty() { "guanjia".to_owned() } else { format!("guanjia-{name}") };
        let (file, content) = match system {
            "macos" => {
                (owners.join(format!("Library/LaunchAgents/{name}.plist")), agent(&name, &executable, &environment))
            }
            _ => {
                let config = variables.get("XDG_CONFIG_HOME").map_or_else(|| owners.join(".config"), PathBuf::from);
                (config.join(format!("systemd/user/{name}.service")), unit(&executable, &environment))
            }
        };
        Ok(Self {
            file,
            name,
            content,
            is_launchd: system == "macos",
            home: home.clone(),
            system: System::new(variables, &Cancel::new()),
        })
    }

    /// Has the system's manager start the unit now and at each login, or forget it.
    fn tell_manager(&self, is_wanted: bool) -> Result<()> {
        let run = |name: &str, arguments: &[&str]| self.system.run(name, arguments).map(drop).map_err(Error::from);
        let (domain, service) =
            (format!("gui/{}", rustix::process::getuid().as_raw()), format!("{}.service", self.name));
        match (self.is_launchd, is_wanted) {
            (true, true) => run("launchctl", &["bootstrap", &domain, &self.file.to_string_lossy()]),
            (true, false) => run("launchctl", &["bootout", &format!("{domain}/{}", self.name)]),
            (false, true) => run("systemctl", &["--user", "daemon-reload"])
                .and_then(|()| run("systemctl", &["--user", "enable", "--now", &service])),
            (false, false) => run("systemctl", &["--user", "disable", "--now", &service]),
        }
    }

    /// Installs it and starts the service afresh. If the system will not have it, nothing is left behind.
    pub(crate) fn install(&self) -> Result<()> {
        let manager = if self.is_launchd { "launchctl" } else { "systemctl" };
        let refused = |why| Error::new(ErrorKind::Service, msg!("service-refused", why = why));
        self.system.find(manager).ok_or_else(|| refused(msg!("system-program-missing", program = manager)))?;
        self.remove()?;
        self.file.parent().map(std::fs::create_dir_all).transpose().map_err(|error| Error::io(&self.file, &error))?;
        home::replace_file(&self.file, &self.content)?;
        if let Err(error) = self.tell_manager(true) {
            return self.remove().and(Err(refused(error.message)));
        }
        Ok(())
    }

    /// Stops the service and removes the unit, and says whether there was one.
    pub(crate) fn remove(&self) -> Result<bool> {
        let was_there = self.file.exists();
        if was_there {
            // It fails for a unit that is not loaded, which is as good.
            let _ = self.tell_manager(false);
            std::fs::remove_file(&self.file).map_err(|error| Error::io(&self.file, &error))?;
        }
        lock::stop(&self.home).map(|_| was_there)
    }
}

fn unit(executable: &str, environment: &[(&str, &str)]) -> String {
    let quoted = |text: &str| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('%', "%%"));
    let environment: String = environment
        .iter()
        .map(|(name, value)| format!("Environment={}\n", quoted(&format!("{name}={value}"))))
        .collect();
    format!(include_str!("systemd.service"), executable = quoted(executable), environment = environment)
}

fn agent(name: &str, executable: &str, environment: &[(&str, &str)]) -> String {
    let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let environment: String = environment
        .iter()
        .map(|(name, value)| format!("<key>{name}</key><string>{}</string>", escaped(value)))
        .collect();
    format!(include_str!("launchd.plist"), name = name, executable = escaped(executable), environment = environment)
}

#[test]
fn a_launchd_agent_is_well_formed_whatever_its_paths_and_holds_no_key() {
    let variables = [("HOME", "/Users/mei"), ("GUANJIA_HOME", "x"), ("GUANJIA_API_KEY", "SECRET")];
    let variables = variables.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    let agent = Unit::on("macos", &Home::at("/R&D <管家>"), "/a b/guanjia".as_ref(), &variables).unwrap();
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let plist = roxmltree::Document::parse_with_options(&agent.content, options).unwrap();
    let strings: Vec<_> =
        plist.descendants().filter(|node| node.has_tag_name("string")).filter_map(|node| node.text()).collect();
    assert_eq!(strings, [&agent.name, "/a b/guanjia", "serve", "/R&D <管家>"]);
    assert_eq!(agent.file, Path::new("/Users/mei/Library/LaunchAgents").join(agent.name + ".plist"));
}
