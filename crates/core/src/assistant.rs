//! The long-lived parts that every conversation shares.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use guanjia_models::{Cancel, Http, Model};
use guanjia_when::Lang;

use crate::endpoints::Source;
use crate::store::{self, Store};
use crate::{
    Catalog, Check, Clock, Config, Context, ErrorKind, Home, Kept, Msg, Registry, Result, endpoints, recovery,
};

/// Everything that the assistant is given. It reads nothing else about its surroundings.
#[derive(Clone)]
pub struct Parts {
    /// Where its files are.
    pub home: Home,
    /// The time.
    pub clock: Clock,
    /// The settings.
    pub config: Config,
    /// The plugins.
    pub registry: Registry,
    /// The messages.
    pub catalog: Rc<Catalog>,
    /// The language when neither the settings nor the sentence give one.
    pub locale: Lang,
    /// The running program's own file.
    pub executable: PathBuf,
}

/// A front end's way to show the owner a text and get one back.
pub type Asker = Box<dyn Fn(&str) -> Result<String>>;

/// The assistant of one home.
pub struct Assistant {
    parts: Parts,
    pub(crate) store: Store,
    pub(crate) http: Arc<Http>,
    stand_in: Option<Arc<dyn Model>>,
    pub(crate) kept: Kept,
    pub(crate) editor: Option<Asker>,
    pub(crate) secret_reader: Option<Asker>,
    recovery_report: Option<Msg>,
}

impl std::ops::Deref for Assistant {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.parts
    }
}

impl Assistant {
    /// Opens the home's database, and first recovers it if it is damaged.
    pub fn open(parts: Parts) -> Result<Self> {
        let inode = store::inode_of(&parts.home.database());
        let mut recovery_report = None;
        let store = match Store::open(&parts.home, &parts.registry, &parts.clock) {
            Err(error) if error.kind == ErrorKind::Damaged => {
                recovery_report = recovery::recover(&parts, inode)?;
                Store::open(&parts.home, &parts.registry, &parts.clock)?
            }
            other => other?,
        };
        Ok(Self { recovery_report, ..Self::over(parts, store) })
    }

    /// What was saved and lost, if opening it took a recovery.
    pub fn recovery_report(&self) -> Option<&Msg> {
        self.recovery_report.as_ref()
    }

    /// Gives up everything but the database.
    pub fn into_store(self) -> Store {
        self.store
    }

    /// An assistant with an empty database that is never written to disk.
    pub fn in_memory(parts: Parts) -> Result<Self> {
        let store = Store::in_memory(&parts.registry, &parts.clock)?;
        Ok(Self::over(parts, store))
    }

    /// An assistant on a database that is already open.
    pub fn over(parts: Parts, store: Store) -> Self {
        Self {
            parts,
            store,
            http: Arc::default(),
            kept: Kept::default(),
            stand_in: None,
            editor: None,
            secret_reader: None,
            recovery_report: None,
        }
    }

    /// Shares what plugins keep running with the other assistants of this process.
    pub fn sharing(self, kept: Kept) -> Self {
        Self { kept, ..self }
    }

    /// Uses `model` in place of any that the settings name.
    pub fn with_model(self, model: Arc<dyn Model>) -> Self {
        Self { stand_in: Some(model), ..self }
    }

    /// For a front end that can open the owner's editor.
    pub fn with_editor(self, editor: Asker) -> Self {
        Self { editor: Some(editor), ..self }
    }

    /// For a front end that can read a password after a prompt.
    pub fn with_secret_reader(self, reader: Asker) -> Self {
        Self { secret_reader: Some(reader), ..self }
    }

    /// Goes on with other settings, and another clock or zone.
    pub fn renew(&mut self, config: Config, clock: Clock) {
        (self.parts.config, self.store.clock, self.parts.clock) = (config, clock.clone(), clock);
    }

    /// The database.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// The owner's model, if they have chosen one.
    pub fn model(&self) -> Result<Option<Arc<dyn Model>>> {
        self.model_named(None)
    }

    /// The model called `name`, or else the owner's.
    pub(crate) fn model_named(&self, name: Option<&str>) -> Result<Option<Arc<dyn Model>>> {
        self.connect(|| endpoints::agent(&self.config, name))
    }

    /// The classifier's model, unless it is turned off.
    pub fn classifier_model(&self) -> Result<Option<Arc<dyn Model>>> {
        // Without a classifier, the agent still gets the message.
        if self.config.is_on("classifier.enabled") && self.config.require("classifier").is_ok() {
            self.connect(|| endpoints::classifier(&self.config))
        } else {
            Ok(None)
        }
    }

    fn connect(&self, source: impl FnOnce() -> Result<Option<Source>>) -> Result<Option<Arc<dyn Model>>> {
        if self.stand_in.is_some() {
            return Ok(self.stand_in.clone());
        }
        for section in ["model", "agent", "compaction", "prices"] {
            self.config.require(section)?;
        }
        Ok(source()?.map(|source| match source {
            Source::Server(endpoint) => {
                Arc::new(guanjia_models::connect(endpoint, self.http.clone())) as Arc<dyn Model>
            }
            Source::Program(launch) => Arc::new(guanjia_models::launch(launch, self.executable.clone())),
        }))
    }

    /// What the plugins have to report to `guanjia doctor`.
    pub fn plugin_checks(&self, lang: Lang, cancel: &Cancel) -> Vec<Check> {
        let all = |cx: &Context| Ok(self.registry.plugins().flat_map(|plugin| plugin.checks(cx)).collect());
        self.in_background(lang, cancel, all).unwrap_or_else(|error| vec![Check::Bad(error.message)])
    }
}
