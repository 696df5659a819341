//! Works out from the settings how to reach a model: a server's address and API key, or a local program to launch. A
//! key is sent only to the server that it was given for.

use std::time::Duration;

use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_models::{Backend, Endpoint, Launch, Program, is_loopback, split_name};
use url::Url;

use super::{Config, Kind, keys};

/// A server and its key, as far as the owner has given them.
#[derive(Default)]
struct Server<'a> {
    base_url: Option<&'a str>,
    key: Option<&'a str>,
}

/// Where a model's replies come from.
pub(crate) enum Source {
    Server(Endpoint),
    Program(Launch),
}

fn backend_of(name: Option<&str>) -> Option<&str> {
    Some(split_name(name?)?.0)
}

/// Returns the source of the model `name`, by default the owner's main model. It is `None` until they have chosen one.
pub(crate) fn agent(config: &Config, name: Option<&str>) -> Result<Option<Source>> {
    let Some(main) = config.get(keys::MODEL_NAME) else {
        return Ok(None);
    };
    let name = name.unwrap_or(main);
    source(config, name, server_for(config, name)).map(Some)
}

pub(crate) fn classifier(config: &Config) -> Result<Option<Source>> {
    let Some(name) = config.get(keys::CLASSIFIER_MODEL).or(config.get(keys::MODEL_NAME)) else {
        return Ok(None);
    };
    let own = Server {
        base_url: config.get(keys::CLASSIFIER_BASE_URL),
        key: config.get(keys::CLASSIFIER_API_KEY),
    };
    let shared = if own.base_url.is_some() {
        Server::default()
    } else {
        server_for(config, name)
    };
    source(
        config,
        name,
        Server {
            base_url: own.base_url.or(shared.base_url),
            key: own.key.or(shared.key),
        },
    )
    .map(Some)
}

/// The main model's server, if `name` is on the same back end.
fn server_for<'a>(config: &'a Config, name: &str) -> Server<'a> {
    let backend = backend_of(Some(name));
    let given = if backend == backend_of(config.get(keys::MODEL_NAME)) {
        Server {
            base_url: config.variable("GUANJIA_BASE_URL"),
            key: config.variable("GUANJIA_API_KEY"),
        }
    } else {
        Server::default()
    };
    let stored_url = config.stored("model.base_url");
    let stored_applies = backend == backend_of(config.stored("model.name").or(config.get(keys::MODEL_NAME)))
        && given.base_url.is_none_or(|url| Some(url) == stored_url);
    let stored = if stored_applies {
        Server {
            base_url: stored_url,
            key: config.stored("model.api_key"),
        }
    } else {
        Server::default()
    };
    Server {
        base_url: given.base_url.or(stored.base_url),
        key: given.key.or(stored.key),
    }
}

fn wrong(key: &str, kind: Kind) -> Error {
    Error::new(
        ErrorKind::Config,
        msg!("setting-bad-value", key = key, expected = kind.expected()),
    )
}

fn source(config: &Config, name: &str, server: Server) -> Result<Source> {
    let Some((program, model)) = Program::split(name) else {
        return endpoint(config, name, server).map(Source::Server);
    };
    launch(config, program, model, server).map(Source::Program)
}

/// Returns how to launch `program` for a coding task. If it is also the owner's model, the same model and server are
/// used.
pub(crate) fn coder(config: &Config, program: Program) -> Result<Launch> {
    let name = config.get(keys::MODEL_NAME).unwrap_or_default();
    match Program::split(name).filter(|(own, _)| *own == program) {
        Some((_, model)) => launch(config, program, model, server_for(config, name)),
        None => launch(config, program, Launch::DEFAULT_MODEL, Server::default()),
    }
}

fn launch(config: &Config, program: Program, model: &str, server: Server) -> Result<Launch> {
    let key = program.setting();
    let path = config
        .by_name(key)
        .map(Into::into)
        .or_else(|| program.find(config.variables()));
    let missing = || {
        Error::new(
            ErrorKind::Config,
            msg!("program-missing", program = program.command(), key = key),
        )
    };
    Ok(Launch {
        program,
        path: path.ok_or_else(missing)?,
        model: model.to_owned(),
        base_url: server
            .base_url
            .map(Url::parse)
            .transpose()
            .map_err(|_| wrong("model.base_url", Kind::Url))?,
        variables: config.variables().clone(),
        timeout: Duration::from_secs(config.get(keys::MODEL_TIMEOUT_SECONDS)),
    })
}

fn endpoint(config: &Config, name: &str, server: Server) -> Result<Endpoint> {
    let (backend, model) = Backend::split(name).ok_or_else(|| wrong("model", Kind::Model))?;
    let base_url =
        Url::parse(server.base_url.unwrap_or(backend.default_url())).map_err(|_| wrong("model.base_url", Kind::Url))?;
    let is_makers = Url::parse(backend.default_url()).is_ok_and(|default| default.origin() == base_url.origin());
    let makers_key = config
        .variable(backend.key_variable())
        .filter(|_| is_makers || is_loopback(&base_url));
    let key = server.key.or(makers_key);
    if key.is_none() && is_makers && backend != Backend::Ollama {
        return Err(Error::new(
            ErrorKind::Config,
            msg!("model-no-key", name = name, variable = backend.key_variable()),
        ));
    }
    if key.is_some_and(|key| !Kind::Secret.accepts(key)) {
        return Err(wrong(backend.key_variable(), Kind::Secret));
    }
    let responses = config
        .get(keys::MODEL_OPENAI_API)
        .is_some_and(|api| api == "responses" || (api == "auto" && server.base_url.is_none()));
    Ok(Endpoint {
        backend: if backend == Backend::OpenAi && responses {
            Backend::OpenAiResponses
        } else {
            backend
        },
        context_tokens: config.get(keys::MODEL_CONTEXT_TOKENS),
        output_tokens: config.get(keys::MODEL_OUTPUT_TOKENS),
        model: model.to_owned(),
        base_url,
        key: key.map(str::to_owned),
        timeout: Duration::from_secs(config.get(keys::MODEL_TIMEOUT_SECONDS)),
        anthropic_version: config.get(keys::MODEL_ANTHROPIC_VERSION).unwrap_or_default().to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use guanjia_store::Home;

    fn check(file: &str, variables: &[(&str, &str)], expected: Option<(&str, Option<&str>)>) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("config.toml"), file).unwrap();
        let variables = variables
            .iter()
            .map(|(name, value)| (name.to_string(), value.to_string()))
            .collect();
        let config = Config::load(&Home::at(folder.path()), &[], &variables).unwrap();
        let found = if let Ok(Some(Source::Server(endpoint))) = agent(&config, None) {
            Some(endpoint)
        } else {
            None
        };
        let found = found
            .as_ref()
            .map(|endpoint| (endpoint.base_url.host_str().unwrap(), endpoint.key.as_deref()));
        assert_eq!(found, expected, "{file} {variables:?}");
    }

    #[test]
    fn a_key_goes_only_to_its_own_server() {
        let stored = "[model]\nname = 'openai:a'\nbase_url = 'https://one.example/v1'\napi_key = 'stored'";
        let makers = ("OPENAI_API_KEY", "makers");
        let other = ("GUANJIA_BASE_URL", "https://two.example/v1");
        check("", &[makers], None);
        check("", &[("GUANJIA_MODEL", "openai:a")], None);
        check(
            "",
            &[("GUANJIA_MODEL", "openai:a"), makers],
            Some(("api.openai.com", Some("makers"))),
        );
        check(
            "",
            &[("GUANJIA_MODEL", "openai:a"), makers, other],
            Some(("two.example", None)),
        );
        check(stored, &[makers], Some(("one.example", Some("stored"))));
        check(
            stored,
            &[("GUANJIA_MODEL", "openai:b")],
            Some(("one.example", Some("stored"))),
        );
        check(stored, &[other], Some(("two.example", None)));
        check(
            stored,
            &[other, ("GUANJIA_API_KEY", "given")],
            Some(("two.example", Some("given"))),
        );
        check(stored, &[("GUANJIA_MODEL", "ollama:c")], Some(("127.0.0.1", None)));
    }
}
