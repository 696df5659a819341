//! The tools that list past conversations, read one, and delete one.

use guanjia_engine::data::erasure::conversation;
use guanjia_engine::plugin::Document;
use guanjia_engine::search::recall;
use guanjia_engine::transcript::Listed;
use guanjia_engine::{Context, Effect, Offer, Prepared, ResultSchema, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, msg, text};
use guanjia_store::{ConversationId, TurnId, rfc3339};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::hit::Hit;
use super::search::{during, how_many};

/// How many characters of each message a model is shown.
const READ_CHARS: usize = 1200;
const TURNS_EACH_SIDE: u32 = 3;
const OPENING_CHARS: usize = 40;

pub(super) struct List;

/// List the owner's conversations, the latest first.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct ListArgs {
    period: Option<String>,
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Conversation")]
pub(super) struct ConversationJson {
    id: ConversationId,
    /// The time of the conversation's last message.
    at: String,
    opening: String,
    #[serde(skip)]
    row: Vec<String>,
}

impl Tool for List {
    const NAME: &'static str = "list_conversations";
    const OFFER: Offer = Offer::Never;
    const RESULT: ResultSchema = ResultSchema::of::<Self::Output>();
    type Args = ListArgs;
    type Plan = ListArgs;
    type Output = Vec<ConversationJson>;

    fn prepare(&self, _: &Context, args: ListArgs) -> Result<Prepared<ListArgs>> {
        how_many(args.limit).map(|_| Prepared::read(args))
    }

    fn run(&self, run: &mut Run, ListArgs { period, limit }: ListArgs) -> Result<Vec<ConversationJson>> {
        let shown = |Listed { id, at, opening }| {
            let at = run.zoned(at);
            let row = vec![
                id.to_string(),
                run.say(msg!("past-at", at = &at)),
                text::shorten(&opening, OPENING_CHARS),
            ];
            ConversationJson {
                id,
                at: rfc3339(&at),
                opening,
                row,
            }
        };
        Ok(recall::conversations(run, during(run, period)?, how_many(limit)?)?
            .into_iter()
            .map(shown)
            .collect())
    }

    fn view(&self, cx: &Context, all: &Vec<ConversationJson>) -> View {
        let nothing = all.is_empty().then(|| cx.say(msg!("search-nothing")));
        View::default()
            .table(all.iter().map(|one| one.row.clone()))
            .notes(nothing)
    }
}

fn turns(cx: &Context, id: ConversationId, around: Option<TurnId>, reach: u32) -> Result<Vec<Document>> {
    let unknown = || Error::new(ErrorKind::NotFound, msg!("past-unknown", id = id));
    Some(recall::conversation_around(cx, id, around, reach)?)
        .filter(|all| !all.is_empty())
        .ok_or_else(unknown)
}

pub(super) struct Read;

/// Read the turns around a hit in an earlier conversation.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct ReadArgs {
    /// The hit's conversation
    id: ConversationId,
    /// The hit's id
    around: Option<TurnId>,
}

impl Tool for Read {
    const NAME: &'static str = "read_conversation";
    const OFFER: Offer = Offer::OnRequest;
    type Args = ReadArgs;
    type Plan = ReadArgs;
    type Output = Vec<Hit>;

    fn prepare(&self, _: &Context, args: ReadArgs) -> Result<Prepared<ReadArgs>> {
        Ok(Prepared::read(args))
    }

    fn run(&self, run: &mut Run, ReadArgs { id, around }: ReadArgs) -> Result<Vec<Hit>> {
        let (reach, chars) = if run.is_for_model() || around.is_some() {
            (TURNS_EACH_SIDE, READ_CHARS)
        } else {
            (u32::MAX, usize::MAX)
        };
        turns(run, id, around, reach)?
            .into_iter()
            .map(|document| Hit::new(run, document, &[], chars))
            .collect()
    }

    fn view(&self, _: &Context, hits: &Vec<Hit>) -> View {
        hits.iter()
            .fold(View::default(), |view, hit| view.heading(&hit.heading).text(&hit.text))
    }
}

pub(super) struct Delete;

/// Delete a conversation for good.
#[derive(Deserialize, JsonSchema)]
pub(super) struct DeleteArgs {
    id: ConversationId,
}

impl Tool for Delete {
    const NAME: &'static str = "delete_conversation";
    const OFFER: Offer = Offer::Never;
    type Args = DeleteArgs;
    type Plan = ConversationId;
    type Output = ConversationId;

    fn prepare(&self, cx: &Context, DeleteArgs { id }: DeleteArgs) -> Result<Prepared<ConversationId>> {
        let first = turns(cx, id, None, 0)?.swap_remove(0);
        let preview = cx.say(msg!(
            "past-will-delete",
            id = id,
            at = &cx.zoned(first.at),
            opening = text::shorten(first.text.read(cx), OPENING_CHARS)
        ));
        Ok(Prepared::new(Effect::Confirm { undoable: false }, id, preview))
    }

    fn run(&self, run: &mut Run, id: ConversationId) -> Result<ConversationId> {
        conversation::delete(run, id).map(|()| id)
    }

    fn view(&self, cx: &Context, id: &ConversationId) -> View {
        View::of(cx.say(msg!("past-deleted", id = *id)))
    }
}
