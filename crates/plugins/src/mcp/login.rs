//! Signing in to a remote MCP server: finds its authorization server, registers this program there, and leaves the
//! rest to the engine's OAuth service.

use std::time::Duration;

use guanjia_engine::Context;
use guanjia_engine::services::oauth::{self, Client, Redirect, secure_url};
use guanjia_engine::services::{http, secrets};
use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_models::Fetch;
use serde_json::{Value, json};
use url::Url;

const TIMEOUT: Duration = Duration::from_secs(20);

/// The name of the secret that holds the login for the server at `url`. A token never follows a name to another address.
pub(super) fn secret_name(url: &str) -> String {
    format!("mcp-login-{}", secrets::name_for(url))
}

fn post(url: Url, body: &Value) -> Fetch {
    Fetch {
        method: "POST",
        headers: vec![
            ("content-type", "application/json".to_owned()),
            ("accept", "application/json, text/event-stream".to_owned()),
        ],
        body: body.to_string().into_bytes(),
        ..Fetch::get(url, TIMEOUT)
    }
}

/// The `WWW-Authenticate` header with which the server turns a stranger away, or `None` if it needs no login.
pub(super) fn challenge(cx: &Context, name: &str, url: &Url) -> Result<Option<String>> {
    let ping = json!({"jsonrpc": "2.0", "id": 0, "method": "ping"});
    let response = http::send(cx, name, &post(url.clone(), &ping))?;
    Ok((response.status == 401).then(|| response.header("www-authenticate").unwrap_or_default().to_owned()))
}

/// Has the owner sign in to the server `name` at `address`, which answered with `challenge`.
pub(super) fn sign_in(cx: &Context, name: &str, address: &str, challenge: &str) -> Result<()> {
    let url = secure_url(address)?;
    let unsupported = || Error::new(ErrorKind::Service, msg!("mcp-no-oauth", name = name));
    let quoted = |key: &str| {
        Some(
            challenge
                .split_once(&format!("{key}=\""))?
                .1
                .split_once('"')?
                .0
                .to_owned(),
        )
    };
    let mut places = Vec::from_iter(quoted("resource_metadata"));
    places.extend(well_known(&url, "oauth-protected-resource"));
    let resource = first_document(cx, name, &url, &places).unwrap_or_default();
    // Before there was such a document, a server was its own authorization server.
    let issuer = match resource["authorization_servers"][0].as_str() {
        Some(issuer) => secure_url(issuer)?,
        None => url.join("/").map_err(|_| unsupported())?,
    };
    let mut places = [
        well_known(&issuer, "oauth-authorization-server"),
        well_known(&issuer, "openid-configuration"),
    ]
    .concat();
    places.push(format!(
        "{}/.well-known/openid-configuration",
        issuer.as_str().trim_end_matches('/')
    ));
    let server = first_document(cx, name, &url, &places).ok_or_else(unsupported)?;
    let endpoint = |key: &str| reachable(&url, server[key].as_str()?);
    let (Some(authorize), Some(token), Some(register)) = (
        endpoint("authorization_endpoint"),
        endpoint("token_endpoint"),
        endpoint("registration_endpoint"),
    ) else {
        return Err(unsupported());
    };

    let redirect = Redirect::open()?;
    let application = json!({
        "client_name": "guanjia", "application_type": "native", "redirect_uris": [redirect.uri],
        "grant_types": ["authorization_code", "refresh_token"], "response_types": ["code"], "token_endpoint_auth_method": "none",
    });
    let registered = http::send(cx, name, &post(register, &application))?;
    let registered: Value = serde_json::from_slice(&registered.body).unwrap_or_default();
    let given = |key: &str| Some((key.to_owned(), registered[key].as_str()?.to_owned()));
    let mut identity = vec![
        given("client_id").ok_or_else(unsupported)?,
        ("resource".to_owned(), address.to_owned()),
    ];
    identity.extend(given("client_secret"));
    let supported = resource["scopes_supported"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    let scope = quoted("scope").unwrap_or_else(|| supported.collect::<Vec<_>>().join(" "));
    let client = Client {
        service: name.to_owned(),
        authorize_url: authorize.into(),
        token_url: token.into(),
        identity,
        wishes: Vec::from_iter((!scope.is_empty()).then(|| ("scope".to_owned(), scope))),
    };
    oauth::sign_in(cx, &secret_name(address), client, &redirect)
}

/// `address`, if the MCP server at `url` may send us there. A remote one may not point at this computer.
fn reachable(url: &Url, address: &str) -> Option<Url> {
    secure_url(address)
        .ok()
        .filter(|other| guanjia_models::is_loopback(url) || !guanjia_models::is_loopback(other))
}

/// The two addresses at which the document `name` about `url` can be: with its path, and without.
fn well_known(url: &Url, name: &str) -> Vec<String> {
    let start = format!("{}/.well-known/{name}", url.origin().ascii_serialization());
    vec![format!("{start}{}", url.path().trim_end_matches('/')), start]
}

fn first_document(cx: &Context, name: &str, url: &Url, places: &[String]) -> Option<Value> {
    places.iter().find_map(|place| {
        let response = http::send(cx, name, &Fetch::get(reachable(url, place)?, TIMEOUT)).ok()?;
        serde_json::from_slice(&response.body)
            .ok()
            .filter(|_| response.status == 200)
    })
}
