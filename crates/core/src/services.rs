//! Asking the services that the owner has chosen, and keeping their answers for a while.

use std::time::Duration;

use guanjia_models::{Fetch, Response};
use rusqlite::OptionalExtension;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::store::Json;
use crate::{Context, Error, ErrorKind, Result};

const FETCH_TIMEOUT: Duration = Duration::from_secs(10);
const CACHE_SECONDS: i64 = 30 * 86_400;

impl Context<'_> {
    /// Fetches an address that the program or the config chose. `service` names it in errors.
    pub fn fetch(&self, service: &str, url: &url::Url) -> Result<Response> {
        self.request(service, &Fetch::get(url.clone(), FETCH_TIMEOUT))
    }

    /// Like [`Context::fetch`], for any request.
    pub fn request(&self, service: &str, fetch: &Fetch) -> Result<Response> {
        self.assistant
            .http
            .send(fetch, self.caller.cancel)
            .map_err(|error| Error::network(ErrorKind::Service, service, error))
    }

    /// What was cached under `key`, and its age in seconds.
    pub fn cached<T: DeserializeOwned>(&self, key: &str) -> Option<(T, i64)> {
        let row = self.db().query_row("SELECT body, at FROM cache WHERE key = ?", [key], |row| row.try_into());
        row.optional().ok().flatten().map(|(Json(value), at): (Json<T>, i64)| (value, (self.second() - at).abs()))
    }

    /// Caches `value` for up to a month. A cache that cannot be written is simply not there next time.
    pub fn cache(&self, key: &str, value: &impl Serialize) {
        let _ = self.store().note(|db| {
            db.execute("DELETE FROM cache WHERE at < ?", [self.second() - CACHE_SECONDS])?;
            Ok(db.execute("INSERT OR REPLACE INTO cache VALUES (?, ?, ?)", (key, self.second(), Json(value)))?)
        });
    }
}
