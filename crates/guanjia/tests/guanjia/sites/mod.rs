//! A shop, a forum and a video site on one loopback server, and a second server that must never be reached.

use std::net::{TcpListener, UdpSocket};
use std::sync::{Arc, Mutex};

use axum::body::Body;
use axum::http::{Method, Response, Uri};

use crate::support::Machine;

pub struct Sites {
    pub url: String,
    /// Each request, as its method, address and body.
    asked: Arc<Mutex<Vec<String>>>,
    pub forbidden_url: String,
    forbidden: (TcpListener, UdpSocket),
}

fn page(path: &str, query: &str, own: u16, forbidden: &str) -> Response<Body> {
    let reply = |status: u16, header: (&str, &str), body: Body| {
        Response::builder()
            .status(status)
            .header(header.0, header.1)
            .body(body)
            .unwrap()
    };
    let html = match path {
        "/away" => return reply(302, ("location", forbidden), Body::empty()),
        "/moved" => return reply(302, ("location", "/article"), Body::empty()),
        "/loop" => return reply(302, ("location", "/loop"), Body::empty()),
        "/bill" => {
            return reply(
                200,
                (
                    "content-disposition",
                    "attachment; filename*=UTF-8''..%2F%E5%B8%B3%E5%96%AE.csv",
                ),
                "a,b".into(),
            );
        }
        "/worker.js" => {
            return reply(
                200,
                ("content-type", "text/javascript"),
                format!("fetch('{forbidden}/worker')").into(),
            );
        }
        "/search" if query.contains("format=json") => {
            format!(r#"{{"results": [{{"title": "颱風", "url": "http://127.0.0.1:{own}/article", "content": "…"}}]}}"#)
        }
        "/brave" => {
            r#"{"web": {"results": [{"title": "T", "url": "https://a.tw/", "description": "<strong>BRAVE</strong>"}]}}"#
                .to_owned()
        }
        "/article" => {
            let text =
                "<p>颱風明天登陸，各地請嚴防豪雨，並注意土石流，山區民眾應提早撤離。<a href=/videos>更多</a></p>"
                    .repeat(200);
            let html = format!(
                "<title>颱風</title><nav>MENU</nav><script>SCRIPT</script><article>{text}<p>最後一段，以上是今天的新聞。</p></article>"
            );
            return reply(
                200,
                ("content-type", "text/html"),
                encoding_rs::BIG5.encode(&html).0.into_owned().into(),
            );
        }
        "/frames" => (0..40)
            .map(|number| format!("<iframe height=9 srcdoc='<p>FRAME{number}'></iframe>"))
            .collect(),
        "/links" => (0..5000)
            .map(|number| format!("<p><a href=/watch?v={number}>第 {number} 部影片</a>"))
            .collect(),
        _ => {
            let all = include_str!("pages.html");
            let found = all
                .split("<!-- ")
                .find_map(|page| page.strip_prefix(path)?.strip_prefix(" -->"))
                .unwrap_or("<p>收到了");
            found
                .replace("FORBIDDEN_PORT", forbidden.rsplit(':').next().unwrap())
                .replace("FORBIDDEN", forbidden)
                .replace("OWN_PORT", &own.to_string())
        }
    };
    reply(200, ("content-type", "text/html; charset=utf-8"), html.into())
}

impl Sites {
    /// Starts them, and puts the first on `machine`'s list of exceptions under two names.
    pub fn start(machine: &Machine) -> Self {
        let [listener, closed] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let own = listener.local_addr().unwrap().port();
        let address = closed.local_addr().unwrap();
        let udp = UdpSocket::bind(address).unwrap();
        let forbidden_url = format!("http://{address}");
        [
            listener.set_nonblocking(true),
            closed.set_nonblocking(true),
            udp.set_nonblocking(true),
        ]
        .into_iter()
        .for_each(Result::unwrap);
        machine.ok(&format!("config set web.allow 127.0.0.1:{own},localhost:{own}"));
        let asked = Arc::<Mutex<Vec<String>>>::default();
        let forbidden = forbidden_url.clone();
        let sites = Self {
            url: format!("http://127.0.0.1:{own}"),
            asked: asked.clone(),
            forbidden_url,
            forbidden: (closed, udp),
        };
        let handler = async move |method: Method, uri: Uri, body: String| {
            asked.lock().unwrap().push(format!("{method} {uri} {body}"));
            page(uri.path(), uri.query().unwrap_or_default(), own, &forbidden)
        };
        crate::server::serve(listener, axum::Router::new().fallback(handler));
        sites
    }

    pub fn asked(&self, start: &str) -> Vec<String> {
        self.asked
            .lock()
            .unwrap()
            .iter()
            .filter(|line| line.starts_with(start))
            .cloned()
            .collect()
    }

    pub fn forbidden_was_reached(&self) -> bool {
        self.forbidden.0.accept().is_ok() || self.forbidden.1.recv(&mut [0; 64]).is_ok()
    }
}
