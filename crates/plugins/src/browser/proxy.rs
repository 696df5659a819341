//! The SOCKS5 proxy through which the browser makes every connection. It resolves host names itself, and connects only
//! to addresses that the address guard allows. This covers redirects, frames, scripts, sockets, workers and pop-ups
//! without a separate rule for each.

use std::io::{self, Read, Write};
use std::net::{IpAddr, Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use guanjia_engine::services::guard::Guard;
use guanjia_messages::Error;
use url::Host;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const VERSION: u8 = 5;
const CONNECT: u8 = 1;
/// The SOCKS5 address type for a host name. The browser sends every host in this form, even an IP address.
const BY_NAME: u8 = 3;
const NOT_ALLOWED: u8 = 2;

pub(super) struct Proxy {
    pub(super) address: SocketAddr,
    is_closed: Arc<AtomicBool>,
}

impl Proxy {
    /// Starts the proxy on a free local port. `refused` is called with the error for each connection that the guard
    /// rejects. Once `is_closed` is set, nothing more leaves the browser, not even on a connection that is open.
    pub(super) fn start(
        guard: Guard,
        is_closed: Arc<AtomicBool>,
        refused: impl Fn(Error) + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let proxy = Self {
            address: listener.local_addr()?,
            is_closed: is_closed.clone(),
        };
        let rules = Arc::new((guard, refused));
        std::thread::spawn(move || {
            for client in listener
                .incoming()
                .take_while(|_| !is_closed.load(Ordering::SeqCst))
                .flatten()
            {
                let rules = rules.clone();
                let is_closed = is_closed.clone();
                let _ = std::thread::Builder::new().spawn(move || serve(client, &rules.0, &is_closed, &rules.1));
            }
        });
        Ok(proxy)
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.is_closed.store(true, Ordering::SeqCst);
        // Connecting wakes the listening thread, which then sees `is_closed` and ends.
        let _ = TcpStream::connect(self.address);
    }
}

fn take(mut from: &TcpStream, count: u8) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; count.into()];
    from.read_exact(&mut bytes).map(|()| bytes)
}

fn serve(mut client: TcpStream, guard: &Guard, is_closed: &AtomicBool, refused: &impl Fn(Error)) -> io::Result<()> {
    let [VERSION, methods] = take(&client, 2)?[..] else {
        return Ok(());
    };
    take(&client, methods)?;
    client.write_all(&[VERSION, 0])?;
    let [VERSION, CONNECT, _, BY_NAME, length] = take(&client, 5)?[..] else {
        return Ok(());
    };
    let name = String::from_utf8_lossy(&take(&client, length)?).into_owned();
    let port = take(&client, 2)?;
    let host = if let Ok(IpAddr::V6(address)) = name.parse() {
        Ok(Host::Ipv6(address))
    } else {
        Host::parse(&name)
    };
    let addresses = host.ok().and_then(|host| {
        guard
            .resolve(&host, u16::from_be_bytes([port[0], port[1]]))
            .map_err(refused)
            .ok()
    });
    let server = addresses
        .iter()
        .flatten()
        .find_map(|address| TcpStream::connect_timeout(address, CONNECT_TIMEOUT).ok());
    client.write_all(&[
        VERSION,
        if server.is_some() { 0 } else { NOT_ALLOWED },
        0,
        1,
        0,
        0,
        0,
        0,
        0,
        0,
    ])?;
    let Some(server) = server else { return Ok(()) };
    std::thread::scope(|scope| {
        std::thread::Builder::new().spawn_scoped(scope, || forward(&server, &client, is_closed))?;
        forward(&client, &server, is_closed)
    })
}

/// Copies bytes one way until either side ends or the proxy is closed.
fn forward(mut from: &TcpStream, mut to: &TcpStream, is_closed: &AtomicBool) -> io::Result<()> {
    let mut buffer = vec![0; 16 << 10];
    while let Ok(size @ 1..) = from.read(&mut buffer) {
        if is_closed.load(Ordering::SeqCst) || to.write_all(&buffer[..size]).is_err() {
            break;
        }
    }
    to.shutdown(Shutdown::Both)
}

#[test]
fn an_open_connection_carries_nothing_once_the_proxy_is_closed() {
    let connection = || {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        (
            TcpStream::connect(listener.local_addr().unwrap()).unwrap(),
            listener.accept().unwrap().0,
        )
    };
    for (is_closed, expected) in [(false, "POST"), (true, "")] {
        let (mut browser, from) = connection();
        let (to, site) = connection();
        browser.write_all(b"POST").unwrap();
        drop(browser);
        forward(&from, &to, &AtomicBool::new(is_closed)).unwrap();
        assert_eq!(io::read_to_string(site).unwrap(), expected);
    }
}
