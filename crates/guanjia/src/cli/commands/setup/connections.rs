//! The questions of setup about web search, calendars and MCP servers.

use guanjia_engine::config::keys;
use guanjia_engine::{Call, Input};
use guanjia_messages::{Result, msg};
use serde_json::json;

use super::Guide;
use crate::cli::{input, talk};

impl Guide<'_> {
    pub(super) fn connections(&mut self) -> Result<()> {
        if let Some(address) = self.ask(msg!("setup-calendar"), input::line)? {
            self.run(Call::new("add_calendar", json!({"source": address})));
        }
        self.reload()?;
        // Only a model can use the other two.
        if self.config.get(keys::MODEL_NAME).is_some() {
            self.search()?;
            self.mcp_server()?;
        }
        Ok(())
    }

    fn search(&mut self) -> Result<()> {
        let options = [msg!("setup-search-brave"), msg!("setup-search-searxng")];
        let (key, question, read): (_, _, fn() -> _) = match self.pick(msg!("setup-search"), &options)? {
            Some(0) => ("search.brave_key", msg!("setup-search-key"), input::secret),
            Some(_) => ("search.searxng_url", msg!("setup-search-url"), input::line),
            None => return Ok(()),
        };
        match self.ask_for(key, question, read)? {
            Some(value) => self.config.write(&self.home, key, Some(&value)),
            None => Ok(()),
        }
    }

    fn mcp_server(&mut self) -> Result<()> {
        let Some(line) = self.ask(msg!("setup-mcp"), input::line)? else {
            return Ok(());
        };
        let words = shlex::split(&line).unwrap_or_default();
        let (name, target) = words.split_first().unwrap_or((&line, &[]));
        self.run(Call::new("add_mcp_server", json!({"name": name, "target": target})));
        Ok(())
    }

    /// Makes `call` as a subcommand would. A failure is shown, and setup goes on.
    fn run(&mut self, call: Call) {
        if let Err(error) = talk::once(self.environment, self.out, Input::Call(call)) {
            self.out.warn(&error);
        }
    }
}
