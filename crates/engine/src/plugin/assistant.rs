//! The [`Assistant`], which holds the long-lived things that every conversation shares: the database, the settings, the
//! plugins and the HTTP client. A front end builds one from [`Dependencies`].

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use guanjia_messages::{Catalog, Error, ErrorKind, Msg, Result, View, msg, text};
use guanjia_models::{Cancel, Http, Model};
use guanjia_store::{Clock, Home, Store};
use guanjia_when::Lang;

use super::context::Caller;
use super::{Check, Context, Registry, SharedState};
use crate::config::endpoints::{self, Source};
use crate::config::{Config, keys};
use crate::protocol::Audience;

/// Everything that an [`Assistant`] is built from. It reads nothing else from its environment.
#[derive(Clone)]
pub struct Dependencies {
    /// Where its files are.
    pub home: Home,
    /// The source of the current time and time zone.
    pub clock: Clock,
    /// The settings.
    pub config: Config,
    /// The plugins.
    pub registry: Registry,
    /// The translated messages.
    pub catalog: Rc<Catalog>,
    /// The language when neither the settings nor the sentence give one.
    pub locale: Lang,
    /// The running program's own file.
    pub executable: PathBuf,
}

/// A callback that shows the owner a text and returns what they enter. Front ends supply it.
pub type PromptFn = Box<dyn Fn(&str) -> Result<String>>;

/// The long-lived state of the program for one home folder, which all of its conversations share.
pub struct Assistant {
    dependencies: Dependencies,
    pub(crate) store: Store,
    pub(crate) http: Arc<Http>,
    /// A model to use in place of any that the settings name.
    stand_in: Option<Arc<dyn Model>>,
    pub(crate) shared_state: SharedState,
    pub(crate) editor: Option<PromptFn>,
    pub(crate) secret_reader: Option<PromptFn>,
    pub(crate) recovery_report: Option<Msg>,
}

impl std::ops::Deref for Assistant {
    type Target = Dependencies;

    fn deref(&self) -> &Dependencies {
        &self.dependencies
    }
}

impl Assistant {
    /// Returns the report of what was saved and lost, if the database had to be recovered when it was opened.
    pub fn recovery_report(&self) -> Option<&Msg> {
        self.recovery_report.as_ref()
    }

    /// Consumes the assistant and returns its database.
    pub fn into_store(self) -> Store {
        self.store
    }

    /// An assistant with an empty database that is never written to disk.
    pub fn in_memory(dependencies: Dependencies) -> Result<Self> {
        let store = Store::in_memory(dependencies.registry.schema(), &dependencies.clock)?;
        Ok(Self::over(dependencies, store))
    }

    /// An assistant on a database that is already open.
    pub fn over(dependencies: Dependencies, store: Store) -> Self {
        Self {
            dependencies,
            store,
            http: Arc::default(),
            shared_state: SharedState::default(),
            stand_in: None,
            editor: None,
            secret_reader: None,
            recovery_report: None,
        }
    }

    /// Returns a function that builds an assistant like this one on another thread, over `store`.
    pub(crate) fn for_another_thread(&self, store: Store) -> impl FnOnce() -> Self + Send + use<> {
        let Dependencies {
            home,
            clock,
            config,
            registry,
            locale,
            executable,
            catalog: _,
        } = self.dependencies.clone();
        let http = self.http.clone();
        let stand_in = self.stand_in.clone();
        move || {
            let dependencies = Dependencies {
                catalog: Rc::new(registry.catalog(None)),
                home,
                clock,
                config,
                registry,
                locale,
                executable,
            };
            Self {
                http,
                stand_in,
                ..Self::over(dependencies, store)
            }
        }
    }

    /// Makes this assistant use `shared_state`, so that the assistants of one process share what plugins keep running.
    pub fn sharing(self, shared_state: SharedState) -> Self {
        Self { shared_state, ..self }
    }

    /// Uses `model` in place of any that the settings name.
    pub fn with_model(self, model: Arc<dyn Model>) -> Self {
        Self {
            stand_in: Some(model),
            ..self
        }
    }

    /// Sets the callback that opens a text in the owner's editor.
    pub fn with_editor(self, editor: PromptFn) -> Self {
        Self {
            editor: Some(editor),
            ..self
        }
    }

    /// Sets the callback that shows a prompt and reads a password.
    pub fn with_secret_reader(self, reader: PromptFn) -> Self {
        Self {
            secret_reader: Some(reader),
            ..self
        }
    }

    /// Replaces the settings and the clock, such as after the config file or the time zone has changed.
    pub fn renew(&mut self, config: Config, clock: Clock) {
        (self.dependencies.config, self.store.clock, self.dependencies.clock) = (config, clock.clone(), clock);
    }

    /// The database.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// The owner's model, if they have chosen one.
    pub fn model(&self) -> Result<Option<Arc<dyn Model>>> {
        self.model_named(None)
    }

    /// Returns the model called `name`, or the owner's main model if `name` is `None`.
    pub(crate) fn model_named(&self, name: Option<&str>) -> Result<Option<Arc<dyn Model>>> {
        self.connect(|| endpoints::agent(&self.config, name))
    }

    /// The classifier's model, unless it is turned off.
    pub fn classifier_model(&self) -> Result<Option<Arc<dyn Model>>> {
        // Without a classifier, the agent still gets the message.
        if self.config.get(keys::CLASSIFIER_ENABLED) && self.config.require("classifier").is_ok() {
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
        let all = |cx: &Context| {
            Ok(cx
                .registry()
                .roles(Audience::Owner)
                .filter_map(|roles| roles.diagnostics)
                .flat_map(|plugin| plugin.checks(cx))
                .collect())
        };
        self.in_background(lang, cancel, all)
            .unwrap_or_else(|error| vec![Check::Bad(error.message)])
    }

    /// What the plugins have to report to `guanjia service status`.
    pub fn plugin_status(&self, lang: Lang) -> Result<View> {
        self.in_background(lang, &Cancel::new(), |cx| {
            let mut view = View::default();
            for source in cx
                .registry()
                .roles(Audience::Owner)
                .filter_map(|roles| roles.status_source)
            {
                view = view.then(source.status(cx)?);
            }
            Ok(view)
        })
    }

    /// The names of the models on the server of the owner's model, if it lists them promptly.
    pub fn models_on_the_server(&self, cancel: &Cancel) -> Option<Vec<String>> {
        let Source::Server(mut endpoint) = endpoints::agent(&self.config, None).ok()?? else {
            return None;
        };
        endpoint.timeout = std::time::Duration::from_secs(5);
        guanjia_models::list_models(&endpoint, &self.http, cancel)
    }

    /// Returns the language that is fixed in the settings, else the one that the owner last wrote in, else the
    /// locale's.
    pub fn owners_lang(&self) -> Lang {
        let last_written = || {
            let sql = "SELECT text FROM (SELECT * FROM turns ORDER BY id DESC LIMIT 500) turn
                JOIN conversations c ON c.id = conversation WHERE seat ->> 'party' = 'owner' ORDER BY turn.id DESC";
            let mut query = self.store.db().prepare_cached(sql).ok()?;
            query
                .query_map([], |row| row.get::<_, String>(0))
                .ok()?
                .flatten()
                .find_map(|said| text::language_of(&said))
        };
        self.config.language().or_else(last_written).unwrap_or(self.locale)
    }

    /// Runs `work`, such as a plugin's hook, with a [`Context`] that belongs to no conversation. A panic in `work` is
    /// caught and returned as an error.
    pub fn in_background<T>(&self, lang: Lang, cancel: &Cancel, work: impl FnOnce(&Context) -> Result<T>) -> Result<T> {
        let caller = Caller::in_background(lang, cancel);
        let outcome = catch_unwind(AssertUnwindSafe(|| work(&Context::new(self, caller))));
        self.store
            .end(outcome.unwrap_or_else(|_| Err(Error::new(ErrorKind::Service, msg!("background-crashed")))))
    }
}
