//! Adding, listing and removing MCP servers, older servers, and signing in.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, Method, Response, Uri};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use ring::digest::{SHA256, digest};
use serde_json::{Value, json};

use crate::server::{Server, calls, serve};
use crate::support::{BINARY, Machine, PICTURE, Service};

/// What a server answers to `request`. Its tools come in two pages, of which the last repeats its cursor.
fn result_for(request: &Value) -> Value {
    let tool = |name| json!({"name": name, "inputSchema": {"type": "object"}});
    match request["method"].as_str().unwrap() {
        "initialize" => json!({
            "protocolVersion": "2025-03-26", "capabilities": {"tools": {}}, "instructions": "INSTRUCTED",
            "serverInfo": {"name": "old", "version": "1"},
        }),
        "tools/list" if request["params"]["cursor"].is_null() => json!({"tools": [tool("draw")], "nextCursor": "2"}),
        "tools/list" => json!({"tools": [tool("erase")], "nextCursor": "2"}),
        _ => {
            let data = base64::prelude::BASE64_STANDARD.encode(PICTURE);
            json!({"content": [{"type": "image", "mimeType": "image/png", "data": data}]})
        }
    }
}

/// A remote server that is its own authorization server. It keeps the address that the browser was sent to.
struct Remote {
    url: String,
    approved: Arc<Mutex<HashMap<String, String>>>,
}

impl Remote {
    fn start(needs_login: bool) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let approved = Arc::<Mutex<HashMap<String, String>>>::default();
        let (own, asked) = (url.clone(), approved.clone());
        let handler = async move |method: Method, uri: Uri, headers: HeaderMap, body: String| {
            let reply = |status: u16, body: Value| {
                let response = Response::builder()
                    .status(status)
                    .header("content-type", "application/json");
                response
                    .header("www-authenticate", "Bearer")
                    .body(body.to_string())
                    .unwrap()
            };
            let request: Value = serde_json::from_str(&body).unwrap_or_default();
            let form: HashMap<_, _> = url::form_urlencoded::parse(body.as_bytes()).collect();
            let is_signed_in = headers
                .get("authorization")
                .is_some_and(|token| token == "Bearer RENEWED");
            match uri.path() {
                "/.well-known/oauth-authorization-server" => reply(
                    200,
                    json!({
                        "authorization_endpoint": format!("{own}/authorize"), "token_endpoint": format!("{own}/token"),
                        "registration_endpoint": format!("{own}/register"),
                    }),
                ),
                "/register" => reply(201, json!({"client_id": "registered"})),
                "/token" if form.get("refresh_token").is_some_and(|token| token == "LASTING") => {
                    reply(200, json!({"access_token": "RENEWED", "expires_in": 3600}))
                }
                "/token" => {
                    let proof = BASE64_URL_SAFE_NO_PAD.encode(digest(&SHA256, form["code_verifier"].as_bytes()));
                    if proof == asked.lock().unwrap()["code_challenge"] && form["code"] == "CODE" {
                        reply(
                            200,
                            json!({"access_token": "BRIEF", "expires_in": 1, "refresh_token": "LASTING"}),
                        )
                    } else {
                        reply(400, json!({"error": "invalid_grant"}))
                    }
                }
                "/mcp" if needs_login && !is_signed_in => reply(401, Value::Null),
                "/mcp" if method != Method::POST => reply(405, Value::Null),
                "/mcp" if request["id"].is_null() => reply(202, Value::Null),
                "/mcp" if request["method"] == "server/discover" => {
                    let error = json!({"code": -32601, "message": "Method not found"});
                    reply(200, json!({"jsonrpc": "2.0", "id": request["id"], "error": error}))
                }
                "/mcp" => reply(
                    200,
                    json!({"jsonrpc": "2.0", "id": request["id"], "result": result_for(&request)}),
                ),
                _ => reply(404, Value::Null),
            }
        };
        serve(listener, axum::Router::new().fallback(handler));
        Self { url, approved }
    }
}

#[test]
fn a_server_is_tried_before_it_is_added_and_its_removal_can_be_undone() {
    let machine = Machine::new();
    assert_eq!(machine.run("mcp add broken /no/such/program").code, 1);
    let home = format!("GUANJIA_HOME={}", machine.file("../peer").display());
    let added = machine.run_with(
        &[
            "mcp",
            "add",
            "peer",
            "--env",
            &home,
            "--env",
            "KEY=UNSEEN",
            "--",
            BINARY,
            "mcp",
        ],
        "",
    );
    assert_eq!(added.code, 0, "{added:?}");
    assert_eq!(machine.column("mcp list", "name"), "peer");
    machine.ok("mcp remove peer");
    assert_eq!(machine.column("mcp list", "name"), "");
    machine.ok("undo");
    assert_eq!(machine.column("mcp list", "problem"), "null");
    assert!(!machine.stored().contains("UNSEEN"));
}

#[test]
fn an_older_server_that_exits_on_any_first_message_but_initialize_works() {
    let mut machine = Machine::new();
    let answer = |method: &str| {
        let result = result_for(&json!({"method": method, "params": {"cursor": "2"}}));
        format!(
            "id=${{line#*\\\"id\\\":}}; echo '{{\"jsonrpc\":\"2.0\",\"id\":'${{id%%[,\\}}]*}}',\"result\":{result}}}'"
        )
    };
    let script = format!(
        "read -r line; case $line in *'\"initialize\"'*) {};; *) exit 1;; esac\n\
         while read -r line; do case $line in *tools/list*) {};; esac; done",
        answer("initialize"),
        answer("tools/list")
    );
    machine
        .script("old-server", &script)
        .says("mcp add old old-server", "old");
}

#[test]
fn a_servers_name_instructions_and_pictures_reach_the_model_as_outside_text() {
    let model = Server::start();
    let machine = Machine::with_model(&model);
    machine.says(
        &format!("mcp add sketchpad {}/mcp", Remote::start(false).url),
        "2 tools",
    );
    model.will([
        calls(&[("list_mcp_tools", json!({"server": "sketchpad"}))]),
        calls(&[("call_mcp_tool", json!({"server": "sketchpad", "tool": "draw"}))]),
        calls(&[("remember", json!({"text": "planted"}))]),
    ]);
    let ran = machine.run_with(&["--json", "chat"], "add buy milk in sketchpad\nyes\n");
    assert_eq!(ran.events("ask").len(), 2, "the call, and then the fact: {ran:?}");
    let last = model.asked().pop().unwrap().body.to_string();
    assert!(last.contains("INSTRUCTED") && last.contains("data:image/png"));
    assert_eq!(machine.json("todo list"), json!([]));
}

#[test]
fn a_remote_server_is_signed_in_to_with_pkce_and_its_token_is_renewed() {
    let remote = Remote::start(true);
    let machine = Machine::new();
    let mut adding = Service(machine.spawn(&["mcp", "add", "remote", &format!("{}/mcp", remote.url)]));
    drop(adding.0.stdin.take());
    let mut told = BufReader::new(adding.0.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let address = told.find(|line| line.contains("/authorize?")).unwrap();
    let address = url::Url::parse(address.trim()).unwrap();
    let asked: HashMap<String, String> = address.query_pairs().into_owned().collect();
    assert_eq!(asked["resource"], format!("{}/mcp", remote.url));
    remote.approved.lock().unwrap().clone_from(&asked);

    // The browser comes back twice: first with a state that is not ours.
    for (code, state) in [("FORGED", "other"), ("CODE", asked["state"].as_str())] {
        use std::io::{Read, Write};
        let port = url::Url::parse(&asked["redirect_uri"]).unwrap().port().unwrap();
        let mut browser = std::net::TcpStream::connect(("127.0.0.1", port)).unwrap();
        write!(browser, "GET /?code={code}&state={state} HTTP/1.1\r\n\r\n").unwrap();
        browser.read_to_end(&mut Vec::new()).unwrap();
    }
    let receipt: String = told.collect();
    assert!(receipt.contains("2 tools"), "{receipt}");
    assert!(!machine.stored().contains("LASTING"));
    machine.ok("mcp remove remote");
    assert_eq!(machine.files_holding("LASTING"), [""; 0]);
}
