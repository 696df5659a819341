//! Learning, listing and removing wordings. No model is offered these tools.

use guanjia_engine::plugin::lookup;
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Result, View, msg};
use guanjia_store::Id;
use schemars::JsonSchema;
use serde::Deserialize;

use super::wording::Wording;

pub(super) struct Learn;

/// Take a wording in one meaning from now on.
#[derive(Deserialize, JsonSchema)]
pub(super) struct LearnArgs {
    /// The sentence, with its times and numbers masked
    wording: String,
    /// The intent that it stands for
    meaning: String,
}

impl Tool for Learn {
    const NAME: &'static str = "learn_wording";
    const OFFER: Offer = Offer::Never;
    type Args = LearnArgs;
    type Plan = Wording;
    type Output = Wording;

    fn prepare(&self, cx: &Context, LearnArgs { wording, meaning }: LearnArgs) -> Result<Prepared<Wording>> {
        let preview = cx.say(msg!("wording-will-learn", wording = &wording));
        Ok(Prepared::new(
            Effect::Instruct,
            Wording {
                id: Id::default(),
                wording,
                meaning,
            },
            preview,
        ))
    }

    fn run(&self, run: &mut Run, new: Wording) -> Result<Wording> {
        for old in Wording::select(run.db(), "WHERE wording = ?", [&new.wording])? {
            run.remove(&old)?;
        }
        let new = Wording {
            id: run.new_id::<Wording>()?,
            ..new
        };
        run.add(&new).map(|()| new)
    }

    fn view(&self, cx: &Context, _: &Wording) -> View {
        View::of(cx.say(msg!("wording-learnt")))
    }
}

pub(super) struct List;

/// List the learnt wordings.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ListArgs {}

impl Tool for List {
    const NAME: &'static str = "list_wordings";
    const OFFER: Offer = Offer::Never;
    type Args = ListArgs;
    type Plan = ();
    type Output = Vec<Wording>;

    fn prepare(&self, _: &Context, _: ListArgs) -> Result<Prepared<()>> {
        Ok(Prepared::read(()))
    }

    fn run(&self, run: &mut Run, (): ()) -> Result<Vec<Wording>> {
        Wording::select(run.db(), "", [])
    }

    fn view(&self, cx: &Context, wordings: &Vec<Wording>) -> View {
        let row = |one: &Wording| {
            vec![
                format!("#{}", one.id),
                one.wording.clone(),
                cx.say(msg!("wording-meaning", meaning = &one.meaning)),
            ]
        };
        View::default()
            .heading(cx.say(msg!("wording-heading")))
            .table(wordings.iter().map(row))
            .notes(wordings.is_empty().then(|| cx.say(msg!("nothing-here"))))
    }
}

pub(super) struct Remove;

/// Remove a learnt wording.
#[derive(Deserialize, JsonSchema)]
pub(super) struct RemoveArgs {
    /// Its id, or words from it
    id: String,
}

impl Tool for Remove {
    const NAME: &'static str = "remove_wording";
    const OFFER: Offer = Offer::Never;
    type Args = RemoveArgs;
    type Plan = Wording;
    type Output = Wording;

    fn prepare(&self, cx: &Context, args: RemoveArgs) -> Result<Prepared<Wording>> {
        let found: Wording = lookup::find(cx, &args.id, || Wording::select(cx.db(), "", []))?;
        let preview = cx.say(msg!("wording-will-remove", wording = &found.wording));
        Ok(Prepared::new(Effect::Instruct, found, preview))
    }

    fn run(&self, run: &mut Run, wording: Wording) -> Result<Wording> {
        run.remove(&wording).map(|()| wording)
    }

    fn view(&self, cx: &Context, removed: &Wording) -> View {
        View::of(cx.say(msg!("wording-removed", wording = &removed.wording)))
    }
}
