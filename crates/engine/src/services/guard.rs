//! Keeps the web addresses that a model chooses from reaching this computer or a private network. The guard checks the
//! IP addresses that a name resolves to, and the connection is made to those same addresses, so that DNS cannot give a
//! different answer in between.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::time::Duration;

use guanjia_messages::{Error, ErrorKind, Result, checked_text, msg, text};
use guanjia_models::{Fetch, Response};
use url::{Host, Url};

use super::http;
use crate::config::{Config, keys};
use crate::plugin::Context;

const MAX_URL_CHARS: usize = 4000;
const MAX_REDIRECTS: usize = 10;
const PAGE_TIMEOUT: Duration = Duration::from_secs(30);

/// Lets through public addresses, and the owner's exceptions.
#[derive(Clone, Debug, PartialEq)]
pub struct Guard {
    /// The entries of `web.allow`, each a host or `host:port`.
    exceptions: Vec<String>,
}

/// Whether anyone on the internet could reach `address`.
fn is_public(address: IpAddr) -> bool {
    let embedded = |high: u16, low: u16| is_public(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into());
    match address {
        IpAddr::V4(v4) => {
            let is_reserved = matches!(
                v4.octets(),
                [0 | 224.., ..] | [100, 64..128, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]
            );
            !(is_reserved || v4.is_private() || v4.is_loopback() || v4.is_link_local() || v4.is_documentation())
        }
        IpAddr::V6(v6) => match v6.segments() {
            // Mapped, NAT64 and 6to4 addresses lead to the IPv4 one inside them.
            [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                embedded(high, low)
            }
            [0x2001, 0..0x200 | 0xdb8, ..] => false,
            [first, ..] => (0x2000..0x3fff).contains(&first),
        },
    }
}

fn blocked(what: &str) -> Error {
    Error::new(
        ErrorKind::Refused,
        msg!("address-blocked", host = text::shorten(what, 100)),
    )
}

impl Guard {
    /// Creates a guard with the exceptions in `web.allow`.
    pub fn of(config: &Config) -> Self {
        let listed = config.get(keys::WEB_ALLOW).into_iter().flat_map(|all| all.split(','));
        Self {
            exceptions: listed.map(|one| one.trim().to_lowercase()).collect(),
        }
    }

    fn excepts(&self, host: &Host, port: u16) -> bool {
        self.exceptions
            .iter()
            .any(|one| *one == host.to_string() || *one == format!("{host}:{port}"))
    }

    /// Parses `text` as an http or https address, and rejects one that is plainly private. No DNS lookup is made.
    pub fn address(&self, text: &str) -> Result<Url> {
        let text = checked_text(msg!("field-url"), text, MAX_URL_CHARS)?;
        let has_scheme = text.contains("://")
            || text
                .split_once(':')
                .is_some_and(|(before, rest)| !before.contains('.') && !rest.starts_with(|c: char| c.is_ascii_digit()));
        let url = Url::parse(&if has_scheme {
            text.clone()
        } else {
            format!("https://{text}")
        })
        .ok();
        let url = url.filter(|url| {
            matches!(url.scheme(), "http" | "https") && url.username().is_empty() && url.password().is_none()
        });
        let url = url.ok_or_else(|| Error::invalid(msg!("address-bad", text = text::shorten(&text, 100))))?;
        let (host, port) = parts(&url)?;
        self.judge(&host, port, &literal(&host, port).into_iter().collect::<Vec<_>>())
            .map(|()| url)
    }

    fn judge(&self, host: &Host, port: u16, addresses: &[SocketAddr]) -> Result<()> {
        let is_local_name = matches!(host, Host::Domain(name) if {
            let name = name.trim_end_matches('.');
            !name.contains('.') || [".localhost", ".local", ".internal", ".home.arpa"].iter().any(|end| name.ends_with(end))
        });
        let is_open = !is_local_name && addresses.iter().all(|address| is_public(address.ip()));
        if is_open || self.excepts(host, port) {
            Ok(())
        } else {
            Err(blocked(&format!("{host}:{port}")))
        }
    }

    /// The addresses to connect to for `host`, provided that every one of them is allowed.
    pub fn resolve(&self, host: &Host, port: u16) -> Result<Vec<SocketAddr>> {
        self.judge(host, port, &[])?;
        let unknown = |cause: String| {
            Error::new(
                ErrorKind::Service,
                msg!("address-unknown", host = host.to_string(), cause = cause),
            )
        };
        let addresses: Vec<SocketAddr> = match literal(host, port) {
            Some(address) => vec![address],
            None => (host.to_string(), port)
                .to_socket_addrs()
                .map_err(|error| unknown(error.to_string()))?
                .collect(),
        };
        if addresses.is_empty() {
            return Err(unknown(String::new()));
        }
        self.judge(host, port, &addresses).map(|()| addresses)
    }

    /// [`Guard::resolve`] for the host of `url`.
    pub fn resolve_url(&self, url: &Url) -> Result<Vec<SocketAddr>> {
        parts(url).and_then(|(host, port)| self.resolve(&host, port))
    }
}

fn parts(url: &Url) -> Result<(Host, u16)> {
    url.host()
        .map(|host| host.to_owned())
        .zip(url.port_or_known_default())
        .ok_or_else(|| blocked(url.scheme()))
}

fn literal(host: &Host, port: u16) -> Option<SocketAddr> {
    match *host {
        Host::Ipv4(address) => Some((address, port).into()),
        Host::Ipv6(address) => Some((address, port).into()),
        Host::Domain(_) => None,
    }
}

/// Fetches an address that a model chose, checking every redirect too. Returns the final address and the response.
pub fn fetch(cx: &Context, mut url: Url) -> Result<(Url, Response)> {
    let guard = Guard::of(cx.config());
    for _ in 0..=MAX_REDIRECTS {
        let fetch = Fetch {
            only_at: guard.resolve_url(&url)?,
            ..Fetch::get(url.clone(), PAGE_TIMEOUT)
        };
        let response = http::send(cx, url.host_str().unwrap_or_default(), &fetch)?;
        let next = response
            .header("location")
            .filter(|_| (300..400).contains(&response.status));
        let Some(next) = next.and_then(|next| url.join(next).ok()) else {
            return Ok((url, response));
        };
        url = guard.address(next.as_str())?;
    }
    Err(Error::new(
        ErrorKind::Service,
        msg!("address-loops", limit = MAX_REDIRECTS),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_public_http_addresses_pass_however_they_are_spelt() {
        let guard = Guard {
            exceptions: vec!["127.0.0.1:8080".to_owned(), "nas.local".to_owned()],
        };
        let refused = "http://127.0.0.1 http://127.0.0.1:8081 http://2130706433 http://0x7f.1 http://0 http://10.1.2.3 http://172.31.0.1 \
            http://192.168.1.1 http://169.254.169.254 http://100.100.100.200 http://198.18.0.1 http://224.0.0.1 http://255.255.255.255 \
            http://[::1] http://[::] http://[fe80::1] http://[fd00::1] http://[::ffff:10.0.0.1] http://[64:ff9b::7f00:1] \
            http://[2002:c0a8:101::] http://[2001::1] localhost:3000 http://LOCALHOST. http://a.localhost http://router \
            http://metadata.google.internal file:///etc/passwd javascript:alert(1) chrome://settings view-source:https://a.tw \
            ftp://a.tw data:text/html,x https://me:pw@a.tw https://a.tw@10.0.0.1";
        let allowed = "https://www.cwa.gov.tw example.com/a:b example.com:8443 http://8.8.8.8 http://172.32.0.1 http://[2606:4700::1111] \
            http://[::ffff:8.8.8.8] http://127.0.0.1:8080/x http://NAS.local:5000 https://台灣.tw";
        assert_eq!(refused.split_whitespace().find(|url| guard.address(url).is_ok()), None);
        assert_eq!(allowed.split_whitespace().find(|url| guard.address(url).is_err()), None);
    }

    #[test]
    fn a_name_is_refused_if_any_of_its_addresses_is_private() {
        let guard = Guard {
            exceptions: vec!["127.0.0.1:80".to_owned()],
        };
        let host = Host::Domain("a.tw".to_owned());
        let passes = |all: &[[u8; 4]]| {
            guard
                .judge(&host, 80, &all.iter().map(|one| (*one, 80).into()).collect::<Vec<_>>())
                .is_ok()
        };
        assert!(passes(&[[8, 8, 8, 8]]) && !passes(&[[8, 8, 8, 8], [10, 0, 0, 1]]) && !passes(&[[127, 0, 0, 1]]));
    }
}
