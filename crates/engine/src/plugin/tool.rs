//! A tool is declared once; phrases, subcommands and models all call it through the gate.

use guanjia_messages::{Result, View};
use guanjia_models::ToolSpec;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Context, Run, arguments};
use crate::protocol::{Arguments, Effect};

/// One thing that the program can do.
pub trait Tool: Sync {
    /// Its name, for good.
    const NAME: &'static str;
    /// How models learn of it.
    const OFFER: Offer;

    /// Its arguments. Their doc comments are the descriptions that a model reads.
    type Args: DeserializeOwned + JsonSchema;
    /// The resolved arguments, stored while the owner is being asked.
    type Plan: Serialize + DeserializeOwned;
    /// Its result, as models and `--json` see it.
    type Output: Serialize;

    /// Resolves the arguments and says what the call would do. It changes nothing and uses no network.
    fn prepare(&self, cx: &Context, args: Self::Args) -> Result<Prepared<Self::Plan>>;

    /// Does what was prepared, and fails if its target has changed since.
    fn run(&self, run: &mut Run, plan: Self::Plan) -> Result<Self::Output>;

    /// The result for the owner. For a change this is the receipt, and its first line goes in the journal.
    fn view(&self, cx: &Context, output: &Self::Output) -> View;
}

/// How models learn of a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offer {
    /// Its schema is in every request. Keep these few.
    UpFront,
    /// Its name is in the prompt, and its schema is sent when asked for.
    OnRequest,
    /// Only the owner can call it.
    Never,
}

/// What a call would do.
pub struct Prepared<P> {
    /// What [`Tool::run`] will be given.
    pub plan: P,
    /// Its effects, of which the strictest counts.
    pub effects: Vec<Effect>,
    /// What the owner is shown if asked.
    pub preview: View,
}

impl<P> Prepared<P> {
    /// A call that changes nothing.
    pub fn read(plan: P) -> Self {
        Self { plan, effects: vec![Effect::Read], preview: View::default() }
    }

    /// A call with an effect.
    pub fn new(effect: Effect, plan: P, preview: String) -> Self {
        Self::showing(effect, plan, View::of(preview))
    }

    /// A call with an effect, and more than a paragraph to show for it.
    pub fn showing(effect: Effect, plan: P, preview: View) -> Self {
        Self { plan, effects: vec![effect], preview }
    }
}

/// A [`Tool`] with its types hidden behind JSON. Every tool is one.
pub trait AnyTool: Sync {
    /// [`Tool::NAME`].
    fn name(&self) -> &'static str;
    /// [`Tool::OFFER`].
    fn offer(&self) -> Offer;
    /// Its name, description and schema.
    fn spec(&self) -> ToolSpec;
    /// [`Tool::prepare`], after checking the arguments.
    fn prepare_json(&self, cx: &Context, arguments: &Arguments) -> Result<Prepared<Value>>;
    /// [`Tool::run`] and [`Tool::view`]. Only the gate can make the [`Run`] that this needs.
    fn run_json(&self, run: &mut Run, plan: Value) -> Result<(Value, View)>;
}

impl<T: Tool> AnyTool for T {
    fn name(&self) -> &'static str {
        T::NAME
    }

    fn offer(&self) -> Offer {
        T::OFFER
    }

    fn spec(&self) -> ToolSpec {
        arguments::spec::<T::Args>(T::NAME, false)
    }

    fn prepare_json(&self, cx: &Context, given: &Arguments) -> Result<Prepared<Value>> {
        let Prepared { plan, effects, preview } = self.prepare(cx, arguments::decode(T::NAME, given)?)?;
        Ok(Prepared { plan: serde_json::to_value(plan)?, effects, preview })
    }

    fn run_json(&self, run: &mut Run, plan: Value) -> Result<(Value, View)> {
        let output = self.run(run, serde_json::from_value(plan)?)?;
        Ok((serde_json::to_value(&output)?, self.view(run, &output)))
    }
}
