//! Having the system start the service at login, and again if it fails: a systemd user unit or a launchd agent.
//!
//! This module only says which file to write and which commands to run. The caller does both.

use std::path::{Path, PathBuf};

use crate::{Os, process};

/// What the system is to start.
pub struct ServiceSpec<'a> {
    /// The name that the system's service manager knows it by.
    pub name: &'a str,
    /// The program, which is run with the argument `serve`.
    pub executable: &'a str,
    /// Its variables. No value may hold a control character.
    pub environment: &'a [(&'a str, &'a str)],
    /// The user's home folder.
    pub user_home: &'a Path,
    /// `XDG_CONFIG_HOME`, if it is set.
    pub config_home: Option<&'a Path>,
}

/// How to install a service on one system.
pub struct Autostart {
    /// Where its definition goes.
    pub file: PathBuf,
    /// What that file holds.
    pub content: String,
    /// The program that manages services.
    pub manager: &'static str,
    /// The arguments of each run of the manager that it takes to start the service, now and at each login.
    pub enable: Vec<Vec<String>>,
    /// The arguments with which the manager stops the service and forgets it.
    pub disable: Vec<String>,
}

impl Autostart {
    /// How to install `service` on `os`.
    pub fn new(os: Os, service: &ServiceSpec) -> Self {
        match os {
            Os::Linux => Self::systemd(service),
            Os::MacOs => Self::launchd(service),
        }
    }

    fn systemd(service: &ServiceSpec) -> Self {
        let quote = |text: &str| {
            format!(
                "\"{}\"",
                text.replace('\\', "\\\\").replace('"', "\\\"").replace('%', "%%")
            )
        };
        let mut environment = String::new();
        for (name, value) in service.environment {
            environment += &format!("Environment={}\n", quote(&format!("{name}={value}")));
        }
        let unit = format!("{}.service", service.name);
        let config_home = service
            .config_home
            .map_or_else(|| service.user_home.join(".config"), Path::to_owned);
        Self {
            file: config_home.join("systemd/user").join(&unit),
            content: format!(
                include_str!("systemd.service"),
                executable = quote(service.executable),
                environment = environment
            ),
            manager: "systemctl",
            enable: vec![
                owned(&["--user", "daemon-reload"]),
                owned(&["--user", "enable", "--now", &unit]),
            ],
            disable: owned(&["--user", "disable", "--now", &unit]),
        }
    }

    fn launchd(service: &ServiceSpec) -> Self {
        let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let mut environment = String::new();
        for (name, value) in service.environment {
            environment += &format!("<key>{name}</key><string>{}</string>", escape(value));
        }
        let file = service
            .user_home
            .join(format!("Library/LaunchAgents/{}.plist", service.name));
        let domain = format!("gui/{}", process::user_id());
        Self {
            content: format!(
                include_str!("launchd.plist"),
                name = service.name,
                executable = escape(service.executable),
                environment = environment
            ),
            manager: "launchctl",
            enable: vec![owned(&["bootstrap", &domain, &file.to_string_lossy()])],
            disable: owned(&["bootout", &format!("{domain}/{}", service.name)]),
            file,
        }
    }
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| (*word).to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_launchd_agent_is_well_formed_whatever_its_paths() {
        let service = ServiceSpec {
            name: "guanjia",
            executable: "/a b/guanjia",
            environment: &[("GUANJIA_HOME", "/R&D <管家>")],
            user_home: "/Users/mei".as_ref(),
            config_home: None,
        };
        let agent = Autostart::new(Os::MacOs, &service);
        let options = roxmltree::ParsingOptions {
            allow_dtd: true,
            ..Default::default()
        };
        let plist = roxmltree::Document::parse_with_options(&agent.content, options).unwrap();
        let strings = plist
            .descendants()
            .filter(|node| node.has_tag_name("string"))
            .filter_map(|node| node.text());
        assert_eq!(
            strings.collect::<Vec<_>>(),
            ["guanjia", "/a b/guanjia", "serve", "/R&D <管家>"]
        );
        assert_eq!(agent.file, Path::new("/Users/mei/Library/LaunchAgents/guanjia.plist"));
    }
}
