//! Finds the apps and projects that the `open` tool may open: the apps that are listed in `apps.txt` or in the
//! settings, and the projects in one configured folder.

use std::path::{Path, PathBuf};

use guanjia_engine::Context;
use guanjia_messages::{Error, ErrorKind, Result, msg, text};
use guanjia_when::text::fold;
use serde::{Deserialize, Serialize};

use super::machine::Machine;
use super::settings;

/// The built-in apps. Each line has an app's name on a Mac, its desktop file ids on Linux, and its aliases.
const BUILT_IN: &str = include_str!("apps.txt");

const EDITORS: [&str; 3] = ["Visual Studio Code", "Zed", "Sublime Text"];

#[derive(Serialize, Deserialize)]
pub(super) struct App {
    pub(super) name: String,
    desktop_ids: Vec<String>,
}

fn key(name: &str) -> String {
    fold(name).replace(' ', "")
}

impl App {
    /// The app that is called `name`, in `[desktop.apps]` or else in the built-in list.
    pub(super) fn named(cx: &Context, name: &str) -> Option<Self> {
        let wanted = key(name);
        let own = cx.config().get(settings::APPS);
        let own = own
            .iter()
            .find(|(name, aliases)| aliases.iter().chain([name]).any(|alias| key(alias) == wanted));
        own.map(|(name, _)| Self {
            name: name.clone(),
            desktop_ids: vec![name.clone()],
        })
        .or_else(|| {
            BUILT_IN.lines().find_map(|line| {
                let [name, ids, aliases] = line.split('|').map(str::trim).collect::<Vec<_>>().try_into().ok()?;
                let app = Self {
                    name: name.to_owned(),
                    desktop_ids: ids.split_whitespace().map(str::to_owned).collect(),
                };
                aliases
                    .split(',')
                    .chain([name])
                    .any(|alias| !alias.is_empty() && key(alias) == wanted)
                    .then_some(app)
            })
        })
    }

    /// Whether this app is one of the known editors that a project can be opened in.
    pub(super) fn is_editor(&self) -> bool {
        EDITORS.contains(&self.name.as_str())
    }

    pub(super) fn open(&self, machine: &Machine, folder: Option<&Path>) -> Result<()> {
        let (program, app) = if machine.is_mac {
            ("open", ["-a".into(), PathBuf::from(&self.name)])
        } else {
            ("gio", ["launch".into(), self.desktop_file(machine)?])
        };
        Ok(machine.system.launch(
            program,
            &app.iter().map(PathBuf::as_path).chain(folder).collect::<Vec<_>>(),
        )?)
    }

    fn desktop_file(&self, machine: &Machine) -> Result<PathBuf> {
        let variable = |name| machine.system.variable(name);
        let own = variable("XDG_DATA_HOME")
            .map(PathBuf::from)
            .or(variable("HOME").map(|home| Path::new(home).join(".local/share")));
        let shared = std::env::split_paths(variable("XDG_DATA_DIRS").unwrap_or("/usr/local/share:/usr/share"));
        let folders: Vec<PathBuf> = own
            .into_iter()
            .chain(shared)
            .filter(|folder| folder.is_absolute())
            .collect();
        let mut files = self.desktop_ids.iter().flat_map(|id| {
            folders
                .iter()
                .map(move |folder| folder.join(format!("applications/{id}.desktop")))
        });
        files
            .find(|file| file.is_file())
            .ok_or_else(|| Error::new(ErrorKind::NotFound, msg!("app-not-installed", name = &self.name)))
    }
}

/// Returns the folder directly within `desktop.projects` that `name` refers to. Errors never reveal other folders'
/// names.
pub(super) fn project(cx: &Context, name: &str) -> Result<PathBuf> {
    let root = cx
        .config()
        .get(settings::PROJECTS)
        .ok_or_else(|| Error::new(ErrorKind::Config, msg!("projects-not-set")))?;
    // A model may use only a name from the owner's message. Otherwise it could discover the projects by guessing.
    if cx.is_for_model() && !fold(cx.message()).contains(&fold(name)) {
        return Err(Error::new(ErrorKind::Refused, msg!("project-not-said")));
    }
    let entries = std::fs::read_dir(root)
        .map_err(|error| Error::io(root.as_ref(), &error))?
        .flatten();
    let folders = entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        .filter_map(|entry| entry.file_name().into_string().ok());
    match text::named_by(
        name,
        folders.filter(|name| !name.starts_with('.')).collect(),
        String::as_str,
    )
    .as_slice()
    {
        [only] => Ok(Path::new(root).join(only)),
        others => Err(Error::new(
            ErrorKind::NotFound,
            msg!("project-unclear", name = name, count = others.len()),
        )),
    }
}
