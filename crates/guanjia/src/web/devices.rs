//! The paired browsers, and the codes that pair one. They are kept in a private file beside the settings, so that no
//! tool can reach them and no restore brings a revoked one back. Only hashes of tokens and codes are stored.

use std::path::PathBuf;

use guanjia_documents::read_text_file;
use guanjia_engine::services::secrets::{name_for as hash, random_name};
use guanjia_messages::{Error, ErrorKind, Result, msg, text};
use guanjia_store::{Home, Id, UnixTime, home};
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::push::Subscription;

pub(crate) const CODE_MINUTES: i64 = 10;
const CODE_CHARS: usize = 10;
/// Crockford's Base32, which has no letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const MAX_CODES: usize = 10;
/// When more are paired, the oldest that gets no notifications is dropped.
const MAX_DEVICES: usize = 50;
const MAX_NAME_CHARS: usize = 60;
/// How long the server stays up to tell an unpaired browser so, which then erases what it has kept.
const FAREWELL: SignedDuration = SignedDuration::from_hours(7 * 24);

/// A stored format.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Devices {
    pub(super) port: Option<u16>,
    pub(crate) paired: Vec<Device>,
    /// The hash of each unused code, with when it was made.
    codes: Vec<(String, UnixTime)>,
    last_id: Id<Device>,
    /// When a browser was last unpaired.
    revoked_at: Option<UnixTime>,
    /// The key that signs pushes, as PKCS#8 in Base64.
    pub(super) push_key: Option<String>,
}

/// A stored format.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Device {
    pub(crate) id: Id<Device>,
    pub(crate) name: String,
    pub(crate) paired_at: UnixTime,
    token_hash: String,
    pub(crate) push: Option<Subscription>,
}

pub(crate) fn file(home: &Home) -> PathBuf {
    home.config.join("devices.json")
}

/// Codes expire by the real clock, whatever the assistant's has been set to.
fn now() -> UnixTime {
    jiff::Timestamp::now().into()
}

fn is_fresh(made_at: UnixTime) -> bool {
    (now() - made_at).abs() <= SignedDuration::from_mins(CODE_MINUTES)
}

/// A code as it is compared: without its dash, and with look-alike letters read as digits.
fn normalized(code: &str) -> String {
    let plain = guanjia_when::text::fold(code).replace(['-', ' '], "");
    plain.replace('o', "0").replace(['i', 'l'], "1")
}

impl Devices {
    pub(crate) fn load(home: &Home) -> Result<Self> {
        let path = file(home);
        let Some(written) = read_text_file(&path)? else {
            return Ok(Self::default());
        };
        serde_json::from_str(&written)
            .map_err(|_| Error::new(ErrorKind::Config, msg!("app-devices-damaged", path = &*path)))
    }

    pub(crate) fn change<T>(home: &Home, change: impl FnOnce(&mut Self) -> T) -> Result<T> {
        let _lock = home::lock_folder(&home.config)?;
        let mut devices = Self::load(home)?;
        devices.codes.retain(|(_, made_at)| is_fresh(*made_at));
        let outcome = change(&mut devices);
        home::replace_file(&file(home), serde_json::to_string(&devices)?)?;
        Ok(outcome)
    }

    /// Whether there is anyone to serve.
    pub(crate) fn are_any_expected(&self) -> bool {
        !self.paired.is_empty()
            || self.codes.iter().any(|(_, made_at)| is_fresh(*made_at))
            || self.revoked_at.is_some_and(|at| now() - at < FAREWELL)
    }

    pub(super) fn with_token(&self, token: &str) -> Option<&Device> {
        let wanted = hash(token);
        self.paired.iter().find(|device| device.token_hash == wanted)
    }

    /// Makes a code that pairs one browser.
    pub(crate) fn invite(home: &Home) -> Result<String> {
        let random = u128::from_str_radix(&random_name()?, 16).unwrap_or_default();
        let mut code: String = (0..CODE_CHARS)
            .map(|at| char::from(ALPHABET[(random >> (5 * at)) as usize % 32]))
            .collect();
        code.insert(CODE_CHARS / 2, '-');
        Self::change(home, |devices| {
            devices.codes.insert(0, (hash(&normalized(&code)), now()));
            devices.codes.truncate(MAX_CODES);
        })?;
        Ok(code)
    }

    /// Uses up `code`, and returns the token of the new device. There is none if the code is not one of ours.
    pub(super) fn pair(home: &Home, code: &str, name: &str) -> Result<Option<String>> {
        let token = random_name()? + &random_name()?;
        let wanted = hash(&normalized(code));
        Self::change(home, |devices| {
            devices.codes.extract_if(.., |(known, _)| *known == wanted).next()?;
            if devices.paired.len() >= MAX_DEVICES {
                let oldest = devices.paired.iter().position(|device| device.push.is_none());
                devices.paired.remove(oldest.unwrap_or_default());
            }
            devices.last_id = Id::new(devices.last_id.number() + 1);
            devices.paired.push(Device {
                id: devices.last_id,
                name: text::visible(&text::shorten(name, MAX_NAME_CHARS)),
                paired_at: now(),
                token_hash: hash(&token),
                push: None,
            });
            Some(token)
        })
    }

    pub(crate) fn revoke(home: &Home, id: Id<Device>) -> Result<Device> {
        let revoked = Self::change(home, |devices| {
            let device = devices.paired.extract_if(.., |device| device.id == id).next()?;
            devices.revoked_at = Some(now());
            Some(device)
        })?;
        revoked.ok_or_else(|| Error::new(ErrorKind::NotFound, msg!("app-no-such-device", id = id)))
    }
}

/// The address that pairs a browser. The code is in the fragment, which is never sent to a server.
pub(crate) fn link(address: &str, code: &str) -> String {
    format!("{}/#pair={code}", address.trim_end_matches('/'))
}
