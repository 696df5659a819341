//! The [`Registry`]: the list of plugins, through which the engine looks up their tools, routes, records and settings.

use guanjia_messages::{Catalog, Error, MessageFiles, Result, msg, text};
use guanjia_store::database::Schema;

use super::roles::Roles;
use super::{AnyTool, Plugin, RecordTable, Route, Routing, Rules};
use crate::config::Setting;
use crate::protocol::Audience;

/// The plugins of this build.
#[derive(Clone)]
pub struct Registry {
    plugins: Vec<&'static dyn Plugin>,
    schema: Schema,
    muted: Option<&'static str>,
}

impl Registry {
    /// A registry of `plugins`.
    pub fn new(plugins: &[&'static dyn Plugin]) -> Self {
        let tables = plugins.iter().flat_map(|plugin| plugin.records());
        let schema = Schema {
            migrations: plugins
                .iter()
                .map(|plugin| (plugin.name(), plugin.migrations()))
                .collect(),
            progress_tables: tables.flat_map(|table| table.progress()).copied().collect(),
        };
        Self {
            plugins: plugins.to_vec(),
            schema,
            muted: None,
        }
    }

    /// Returns the migrations and progress tables of all the plugins.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The plugins' keys in `config.toml`.
    pub fn settings(&self) -> Vec<Setting> {
        self.plugins().flat_map(|plugin| plugin.settings()).copied().collect()
    }

    /// Returns a copy in which `plugin` is reached by no reading and has no classifier lines. The ruler uses it to measure their effect.
    pub fn muting(&self, plugin: &'static str) -> Self {
        Self {
            muted: Some(plugin),
            ..self.clone()
        }
    }

    /// Every plugin.
    pub fn plugins(&self) -> impl Iterator<Item = &'static dyn Plugin> + '_ {
        self.plugins.iter().copied()
    }

    /// The plugins that `audience` may use.
    pub fn open_to(&self, audience: Audience) -> impl Iterator<Item = &'static dyn Plugin> + '_ {
        self.plugins().filter(move |plugin| plugin.audience() >= audience)
    }

    /// The roles of the plugins that `audience` may use. [`Audience::Owner`] may use them all.
    pub fn roles(&self, audience: Audience) -> impl Iterator<Item = Roles> + '_ {
        self.open_to(audience).map(Plugin::roles)
    }

    /// The plugin called `name`.
    pub fn plugin(&self, name: &str) -> Option<&'static dyn Plugin> {
        self.plugins().find(|plugin| plugin.name() == name)
    }

    /// The tool called `name`, and its plugin.
    pub fn tool(&self, name: &str) -> Option<(&'static dyn Plugin, &'static dyn AnyTool)> {
        self.plugins()
            .find_map(|plugin| Some((plugin, *plugin.tools().iter().find(|tool| tool.name() == name)?)))
    }

    /// Every kind of record, with its plugin.
    pub fn record_tables(&self) -> impl Iterator<Item = (&'static dyn Plugin, &'static dyn RecordTable)> + '_ {
        self.plugins()
            .flat_map(|plugin| plugin.records().iter().map(move |table| (plugin, *table)))
    }

    /// The records of the kind `kind`, and their plugin.
    pub(crate) fn record_table(&self, kind: &str) -> Option<(&'static dyn Plugin, &'static dyn RecordTable)> {
        self.record_tables().find(|(_, table)| table.kind() == kind)
    }

    /// The routing rules of the plugins that `audience` may use.
    pub fn rules(&self, audience: Audience) -> impl Iterator<Item = (&'static dyn Plugin, Rules)> + '_ {
        self.open_to(audience).filter_map(|plugin| match plugin.routing() {
            Routing::Rules(rules) if self.muted == Some(plugin.name()) => Some((
                plugin,
                Rules {
                    classifier: "",
                    ..rules
                },
            )),
            Routing::Rules(rules) => Some((plugin, rules)),
            Routing::None(_) => None,
        })
    }

    /// The routes that `audience` may use.
    pub fn routes(&self, audience: Audience) -> impl Iterator<Item = &'static Route> + '_ {
        self.rules(audience).flat_map(|(_, rules)| rules.routes)
    }

    /// The route called `name`, if a sentence of `audience` can take it.
    pub(crate) fn open_route(&self, audience: Audience, name: &str) -> Option<&'static Route> {
        let heard = self
            .rules(audience)
            .filter(|(plugin, _)| self.muted != Some(plugin.name()));
        heard
            .flat_map(|(_, rules)| rules.routes)
            .find(|route| route.name == name)
    }

    /// The route called `name`, or an error that names the nearest.
    pub fn route(&self, name: &str) -> Result<&'static Route> {
        self.routes(Audience::Owner)
            .find(|route| route.name == name)
            .ok_or_else(|| {
                let nearest =
                    text::nearest(name, self.routes(Audience::Owner).map(|route| route.name)).unwrap_or_default();
                Error::invalid(msg!("route-unknown", name = text::shorten(name, 60), nearest = nearest))
            })
    }

    /// Builds the catalog of the shared messages, the plugins' messages and those of `front_end`.
    pub fn catalog(&self, front_end: impl IntoIterator<Item = MessageFiles>) -> Catalog {
        Catalog::new(self.plugins().map(Plugin::message_files).chain(front_end))
    }
}
