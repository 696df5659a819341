//! The web app's server, which runs inside the background service. The page itself is in `web/` at the top of the
//! repository, and is embedded by the build script.
//!
//! It is one more front end: `api` turns requests into a conversation's inputs and streams the events back. `access`
//! checks every request, `devices` keeps who is paired, and `push` encrypts notices for their browsers.

mod access;
mod api;
mod assets;
pub(crate) mod devices;
pub(crate) mod push;
mod reply;
pub(crate) mod schema;
mod settings;
mod talk;

use std::collections::HashMap;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use guanjia_engine::Assistant;
use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_models::Cancel;
use guanjia_store::{ConversationId, Home};

pub(crate) use assets::is_built;
use devices::Devices;

const USUAL_PORT: u16 = 8642;
const WORKERS: usize = 2;
/// Room for an attachment of 16 MiB in Base64.
const MAX_MESSAGE_BYTES: usize = 23 << 20;
const MAX_REQUEST_BYTES: usize = 64 << 10;

/// Opens an assistant with the current settings, for the calling thread.
pub(crate) type OpenAssistant = Box<dyn Fn() -> Result<Assistant> + Send + Sync>;

/// What the handlers share.
struct App {
    home: Home,
    open_assistant: OpenAssistant,
    /// The origins from which the page may be loaded.
    origins: Vec<url::Origin>,
    throttle: Mutex<access::Throttle>,
    /// The turn that is running in each conversation.
    turns: Mutex<HashMap<ConversationId, Cancel>>,
    /// A permit for each request that is being worked on.
    workers: Arc<tokio::sync::Semaphore>,
    /// Set when the server stops, which ends its streams and turns.
    stopping: Cancel,
}

/// Listens on loopback: on `wanted` if that is not 0, and otherwise on the last port used, the usual one or any that is
/// free. A browser keeps its pairing only as long as the port stays the same.
pub(crate) fn listen(home: &Home, wanted: u16) -> Result<(TcpListener, u16)> {
    let bind = |port: u16| {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        listener.local_addr().map(|address| (listener, address.port()))
    };
    let last = Devices::load(home)?.port;
    let bound = match wanted {
        0 => bind(last.unwrap_or(USUAL_PORT)).or_else(|_| bind(0)),
        port => bind(port),
    };
    let failed = |error: std::io::Error| msg!("app-port", port = wanted, cause = error.to_string());
    let (listener, port) = bound.map_err(|error| Error::new(ErrorKind::Config, failed(error)))?;
    if last != Some(port) {
        Devices::change(home, |devices| devices.port = Some(port))?;
    }
    Ok((listener, port))
}

/// Serves the app until `cancel`. `public` is the address under which a tunnel brings it to other devices.
pub(crate) fn serve(
    listener: TcpListener,
    home: Home,
    public: Option<&str>,
    open_assistant: OpenAssistant,
    cancel: &Cancel,
) -> std::io::Result<()> {
    let port = listener.local_addr()?.port();
    let own = ["127.0.0.1", "localhost"].map(|host| format!("http://{host}:{port}"));
    let addresses = own.iter().map(String::as_str).chain(public);
    let app = Arc::new(App {
        origins: addresses
            .filter_map(|address| Some(url::Url::parse(address).ok()?.origin()))
            .collect(),
        throttle: Mutex::default(),
        turns: Mutex::default(),
        workers: Arc::new(tokio::sync::Semaphore::new(WORKERS)),
        stopping: cancel.clone(),
        home,
        open_assistant,
    });
    let api = Router::new()
        .route("/events", get(api::events))
        .route("/state", post(api::state))
        .route("/read", post(api::read))
        .route("/days", post(api::days))
        .route(
            "/send",
            post(talk::send).layer(DefaultBodyLimit::max(MAX_MESSAGE_BYTES)),
        )
        .route("/stop", post(talk::stop))
        .route("/preview", post(talk::preview))
        .route("/past", post(talk::past))
        .route("/settings", post(settings::get))
        .route("/settings/set", post(settings::set))
        .route("/devices/invite", post(settings::invite))
        .route("/devices/revoke", post(settings::revoke))
        .route("/devices/push", post(settings::subscribe))
        .fallback(reply::not_found)
        .layer(axum::middleware::from_fn_with_state(
            app.clone(),
            access::require_device,
        ));
    let routes = Router::new()
        .nest("/api", api)
        .route("/pair", post(access::pair))
        .fallback(get(assets::serve))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .layer(axum::middleware::from_fn_with_state(app.clone(), access::check_origin))
        .with_state(app);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let server = axum::serve(tokio::net::TcpListener::from_std(listener)?, routes);
        cancel.run_until_cancelled(server.into_future()).await.unwrap_or(Ok(()))
    })
}
