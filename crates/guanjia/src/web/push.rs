//! Web Push: a notice is encrypted for one browser (RFC 8291), signed (RFC 8292) and posted to that browser's push service.

use std::time::Duration;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use guanjia_engine::services::{http, oauth};
use guanjia_messages::{Error, ErrorKind, Result, msg, text};
use guanjia_models::{Cancel, Fetch, Http};
use guanjia_store::Home;
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ES256, EcdsaKeyPair, KeyPair};
use ring::{aead, agreement, hmac};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::devices::Devices;

/// A push holds 4 KB, and a character takes up to four bytes.
const MAX_CHARS: usize = 900;
const RECORD_BYTES: u32 = 4096;
/// How long the push service keeps a notice for a phone that is off.
const KEPT_SECONDS: i64 = 12 * 3600;
const TIMEOUT: Duration = Duration::from_secs(20);
/// Who sends, as push services want to be told. Apple refuses an address at localhost.
const SENDER: &str = "mailto:guanjia@example.com";

/// What a browser gives to be pushed to. A stored format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Subscription {
    endpoint: String,
    keys: Keys,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Keys {
    p256dh: String,
    auth: String,
}

fn unusable() -> Error {
    Error::invalid(msg!("app-push-unusable"))
}

/// The key that signs pushes. It is made on first use.
fn signing_key(home: &Home) -> Result<EcdsaKeyPair> {
    let random = SystemRandom::new();
    let stored = match Devices::load(home)?.push_key {
        Some(stored) => stored,
        None => {
            let new = BASE64.encode(EcdsaKeyPair::generate_pkcs8(&ES256, &random).map_err(|_| unusable())?);
            Devices::change(home, |devices| devices.push_key.get_or_insert(new).clone())?
        }
    };
    let bytes = BASE64.decode(stored).map_err(|_| unusable())?;
    EcdsaKeyPair::from_pkcs8(&ES256, &bytes, &random).map_err(|_| unusable())
}

/// The key that a browser subscribes with.
pub(super) fn public_key(home: &Home) -> Result<String> {
    Ok(BASE64.encode(signing_key(home)?.public_key()))
}

/// HKDF with SHA-256, for keys of at most 32 bytes.
fn derive(salt: &[u8], secret: &[u8], info: &[u8]) -> hmac::Tag {
    let sign = |key: &[u8], data: &[u8]| hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, key), data);
    sign(sign(salt, secret).as_ref(), &[info, &[1]].concat())
}

impl Subscription {
    pub(super) fn check(&self) -> Result<()> {
        oauth::secure_url(&self.endpoint)?;
        self.encrypt(b"").map(drop).ok_or_else(unusable)
    }

    fn encrypt(&self, message: &[u8]) -> Option<Vec<u8>> {
        let random = SystemRandom::new();
        let (theirs, auth) = (
            BASE64.decode(&self.keys.p256dh).ok()?,
            BASE64.decode(&self.keys.auth).ok()?,
        );
        let private = agreement::EphemeralPrivateKey::generate(&agreement::ECDH_P256, &random).ok()?;
        let ours = private.compute_public_key().ok()?;
        let info = [b"WebPush: info\0", theirs.as_slice(), ours.as_ref()].concat();
        let peer = agreement::UnparsedPublicKey::new(&agreement::ECDH_P256, &theirs);
        let secret = agreement::agree_ephemeral(private, &peer, |shared| derive(&auth, shared, &info)).ok()?;

        let salt: [u8; 16] = ring::rand::generate(&random).ok()?.expose();
        let key = derive(&salt, secret.as_ref(), b"Content-Encoding: aes128gcm\0");
        let nonce = derive(&salt, secret.as_ref(), b"Content-Encoding: nonce\0");
        let key = aead::LessSafeKey::new(aead::UnboundKey::new(&aead::AES_128_GCM, key.as_ref().get(..16)?).ok()?);
        let nonce = aead::Nonce::try_assume_unique_for_key(nonce.as_ref().get(..12)?).ok()?;
        // The 2 marks the last record.
        let mut record = [message, &[2]].concat();
        key.seal_in_place_append_tag(nonce, aead::Aad::empty(), &mut record)
            .ok()?;
        Some(
            [
                &salt[..],
                &RECORD_BYTES.to_be_bytes(),
                &[ours.as_ref().len() as u8],
                ours.as_ref(),
                &record,
            ]
            .concat(),
        )
    }

    fn request(&self, key: &EcdsaKeyPair, words: &str) -> Result<Fetch> {
        let url = oauth::secure_url(&self.endpoint)?;
        let expires = jiff::Timestamp::now().as_second() + KEPT_SECONDS;
        let claims = json!({"aud": url.origin().ascii_serialization(), "exp": expires, "sub": SENDER});
        let signed = format!(
            "{}.{}",
            BASE64.encode(r#"{"typ":"JWT","alg":"ES256"}"#),
            BASE64.encode(claims.to_string())
        );
        let signature = key
            .sign(&SystemRandom::new(), signed.as_bytes())
            .map_err(|_| unusable())?;
        let authorization = format!(
            "vapid t={signed}.{}, k={}",
            BASE64.encode(signature),
            BASE64.encode(key.public_key())
        );
        Ok(Fetch {
            method: "POST",
            headers: vec![
                ("authorization", authorization),
                ("content-encoding", "aes128gcm".to_owned()),
                ("ttl", KEPT_SECONDS.to_string()),
                ("urgency", "high".to_owned()),
            ],
            body: self.encrypt(words.as_bytes()).ok_or_else(unusable)?,
            ..Fetch::get(url, TIMEOUT)
        })
    }
}

/// Pushes `words` to every device that has subscribed. It fails unless at least one push service took it.
pub(crate) fn send(home: &Home, client: &Http, words: &str, cancel: &Cancel) -> Result<()> {
    let words: String = text::shorten(words, MAX_CHARS).chars().take(MAX_CHARS + 1).collect();
    let key = signing_key(home)?;
    let mut outcome = Err(Error::new(ErrorKind::Config, msg!("app-push-nobody")));
    for subscription in Devices::load(home)?.paired.into_iter().filter_map(|device| device.push) {
        let sent = client.send(&subscription.request(&key, &words)?, cancel);
        match sent.map(|response| response.status) {
            Ok(200..300) => outcome = Ok(()),
            // The browser has dropped the subscription.
            Ok(404 | 410) => Devices::change(home, |devices| {
                for device in &mut devices.paired {
                    device.push.take_if(|own| *own == subscription);
                }
            })?,
            Ok(status) => {
                outcome = outcome.or(Err(Error::new(
                    ErrorKind::Service,
                    msg!("app-push-refused", status = status),
                )))
            }
            Err(error) => outcome = outcome.or(Err(http::to_error(ErrorKind::Service, "Web Push", error))),
        }
    }
    outcome
}
