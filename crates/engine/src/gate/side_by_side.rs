//! Runs calls that only read or fetch on several threads at once. They are judged and journalled one by one, as usual.

use guanjia_messages::{Result, View};
use guanjia_store::Store;
use serde_json::Value;

use super::policy::Verdict;
use super::{Gate, Outcome, PreparedCall, available, contained};
use crate::plugin::context::{CallLog, Caller};
use crate::plugin::{Context, Run};
use crate::protocol::Call;

const MOST_THREADS: usize = 6;

/// What a tool gave on another thread, and what it read and spent there.
type Fetched = (Result<(Value, View)>, CallLog);

impl Gate<'_> {
    /// Runs `calls` at the same time, if there are several, none depends on another, and the gate lets each run.
    /// Otherwise it does nothing.
    pub(crate) fn submit_side_by_side(&mut self, calls: &[Call]) -> Option<Vec<Outcome>> {
        let cx = Context::new(self.assistant, self.caller);
        let is_independent = |call: &Call| available(&cx, &call.tool).is_ok_and(|(_, tool)| tool.is_independent());
        if calls.len() < 2 || !calls.iter().all(is_independent) {
            return None;
        }
        let mut cleared = Vec::new();
        for call in calls {
            match self.judge(&Context::new(self.assistant, self.caller), call) {
                Ok((prepared_call, Verdict::Run)) => cleared.push(prepared_call),
                _ => return None,
            }
        }
        let mut outcomes = Vec::new();
        for batch in cleared.chunks(MOST_THREADS) {
            for (prepared_call, fetched) in batch.iter().zip(self.fetch(batch)) {
                let cx = Context::new(self.assistant, self.caller);
                // A call that got no thread runs here.
                let (ran, call_log) = fetched.unzip();
                *cx.call_log.borrow_mut() = call_log.unwrap_or_default();
                cx.call_log.borrow_mut().outside.absorb(prepared_call.outside.clone());
                let result = self.run(&cx, prepared_call, true, ran);
                outcomes.push(Outcome {
                    result,
                    call_log: cx.into_call_log(),
                });
            }
        }
        Some(outcomes)
    }

    /// Runs each tool on a thread with an assistant of its own, where it cannot write.
    fn fetch(&self, batch: &[PreparedCall]) -> Vec<Option<Fetched>> {
        let Caller {
            party,
            by_model,
            front_end,
            message,
            scope,
            lang,
            cancel,
            ..
        } = self.caller;
        let start = |prepared_call: &PreparedCall, store: Store| {
            let assistant = self.assistant.for_another_thread(store);
            let PreparedCall { call, plan, .. } = prepared_call.clone();
            move || -> Option<Fetched> {
                let assistant = assistant();
                let caller = Caller {
                    party,
                    by_model,
                    front_end,
                    message,
                    scope,
                    ..Caller::in_background(lang, cancel)
                };
                let cx = Context::new(&assistant, caller);
                let (plugin, tool) = available(&cx, &call.tool).ok()?;
                let mut run = Run::new(&cx, plugin.name(), tool.name(), None, false, true);
                let ran = contained(tool, || tool.run_json(&mut run, plan));
                drop(run);
                Some((ran, cx.into_call_log()))
            }
        };
        std::thread::scope(|threads| {
            let mut running = Vec::new();
            for prepared_call in batch {
                let store = self
                    .assistant
                    .store
                    .another(self.assistant.registry.schema(), &self.assistant.clock);
                running.push(store.ok().map(|store| threads.spawn(start(prepared_call, store))));
            }
            running.into_iter().map(|thread| thread?.join().ok()?).collect()
        })
    }
}
