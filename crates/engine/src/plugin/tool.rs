//! The [`Tool`] trait. A tool is declared once, and sentences, subcommands and models all call it through the gate
//! ([`crate::gate`]), which decides between its `prepare` and `run` steps whether it may go ahead.

use guanjia_messages::{Result, View};
use guanjia_models::ToolSpec;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Context, Run, arguments};
use crate::protocol::{Arguments, Effect};

/// One thing that the program can do.
pub trait Tool: Sync {
    /// The name that models and MCP clients call. It is stored in the journal, so it never changes.
    const NAME: &'static str;
    /// How the tool is offered to models.
    const OFFER: Offer;
    /// Whether it only reads or fetches and keeps nothing between calls, so that several calls can run at once. Its
    /// `run` then has no conversation and cannot write.
    const IS_INDEPENDENT: bool = false;
    /// The shape of its result, if the web app reads that.
    const RESULT: ResultSchema = ResultSchema(None);

    /// Its arguments. Their doc comments are the descriptions that a model reads.
    type Args: DeserializeOwned + JsonSchema;
    /// The resolved arguments, stored while the owner is being asked.
    type Plan: Serialize + DeserializeOwned;
    /// Its result, as models and `--json` see it.
    type Output: Serialize;

    /// Resolves the arguments and says what the call would do. It changes nothing and uses no network.
    fn prepare(&self, cx: &Context, args: Self::Args) -> Result<Prepared<Self::Plan>>;

    /// The id of the record that `plan` is about. Once the owner has refused a call, the model cannot ask again in that
    /// turn for the same tool on the same record, even if the record has changed meanwhile.
    fn target(&self, _plan: &Self::Plan) -> Option<i64> {
        None
    }

    /// Does what was prepared, and fails if its target has changed since.
    fn run(&self, run: &mut Run, plan: Self::Plan) -> Result<Self::Output>;

    /// The result for the owner. For a change this is the receipt, and its first line goes in the journal.
    fn view(&self, cx: &Context, output: &Self::Output) -> View;
}

/// Describes a tool's result, so that the web app's types can be generated from it.
#[derive(Clone, Copy)]
pub struct ResultSchema(pub Option<fn(&mut SchemaGenerator) -> Schema>);

impl ResultSchema {
    /// That of a result which is written as a `T`.
    pub const fn of<T: JsonSchema>() -> Self {
        // Only a test asks for it, so a release is built without the code.
        Self(if cfg!(debug_assertions) {
            Some(SchemaGenerator::subschema_for::<T>)
        } else {
            None
        })
    }
}

/// How models learn of a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offer {
    /// Its schema is in every request. Keep these few.
    UpFront,
    /// Its name is in the prompt, and its schema is sent when asked for.
    OnRequest,
    /// It is hidden from models, jobs and MCP clients. Only a person can call it.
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
        Self {
            plan,
            effects: vec![Effect::Read],
            preview: View::default(),
        }
    }

    /// A call with an effect.
    pub fn new(effect: Effect, plan: P, preview: String) -> Self {
        Self::showing(effect, plan, View::of(preview))
    }

    /// A call with an effect, whose preview is a whole [`View`].
    pub fn showing(effect: Effect, plan: P, preview: View) -> Self {
        Self {
            plan,
            effects: vec![effect],
            preview,
        }
    }
}

/// A [`Prepared`] call of any tool, with all that the gate and the router need to know of it.
pub struct PreparedJson {
    /// The tool's plan. It is stored and compared, and only the tool reads it.
    pub(crate) plan: Value,
    pub(crate) effects: Vec<Effect>,
    pub(crate) preview: View,
    /// See [`Tool::target`].
    pub(crate) target: Option<i64>,
    /// The arguments, overlaid with the plan's text and number fields. `guanjia route` shows these.
    pub(crate) resolved: Arguments,
}

/// A [`Tool`] with its types hidden behind JSON. Every tool is one.
pub trait AnyTool: Sync {
    /// [`Tool::NAME`].
    fn name(&self) -> &'static str;
    /// [`Tool::OFFER`].
    fn offer(&self) -> Offer;
    /// [`Tool::IS_INDEPENDENT`].
    fn is_independent(&self) -> bool;
    /// [`Tool::RESULT`].
    fn result_schema(&self) -> ResultSchema;
    /// Its name, description and schema.
    fn spec(&self) -> ToolSpec;
    /// [`Tool::prepare`], after checking the arguments.
    fn prepare_json(&self, cx: &Context, arguments: &Arguments) -> Result<PreparedJson>;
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

    fn result_schema(&self) -> ResultSchema {
        T::RESULT
    }

    fn is_independent(&self) -> bool {
        T::IS_INDEPENDENT
    }

    fn spec(&self) -> ToolSpec {
        arguments::spec::<T::Args>(T::NAME, false)
    }

    fn prepare_json(&self, cx: &Context, given: &Arguments) -> Result<PreparedJson> {
        let Prepared { plan, effects, preview } = self.prepare(cx, arguments::decode(T::NAME, given)?)?;
        let target = self.target(&plan);
        let plan = serde_json::to_value(plan)?;
        let resolved = resolved(given, &plan);
        Ok(PreparedJson {
            plan,
            effects,
            preview,
            target,
            resolved,
        })
    }

    fn run_json(&self, run: &mut Run, plan: Value) -> Result<(Value, View)> {
        let output = self.run(run, serde_json::from_value(plan)?)?;
        Ok((serde_json::to_value(&output)?, self.view(run, &output)))
    }
}

/// The `given` arguments, with the plain values of `plan` in place of theirs.
fn resolved(given: &Arguments, plan: &Value) -> Arguments {
    let mut resolved = given.clone();
    for (name, value) in plan.as_object().into_iter().flatten() {
        if value.is_string() || value.is_number() {
            resolved.insert(name.clone(), value.clone());
        }
    }
    resolved
}
