//! Standing grants, and the tools that manage them. A grant is a command prefix: commands that start with it may run in
//! the sandbox without asking the owner, as long as they use no network and can be undone.

use guanjia_engine::plugin::lookup::{self, Named};
use guanjia_engine::plugin::record::WritePermit;
use guanjia_engine::{Authority, Context, Effect, Offer, Prepared, Record, Run, Tool};
use guanjia_messages::{Error, Result, View, checked_text, msg};
use guanjia_store::{Id, UnixTime};
use rusqlite::{Connection, OptionalExtension, Row};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MAX_PREFIX_CHARS: usize = 200;
/// Programs whose job is to run other code, so that granting one grants everything. The list is a courtesy, not the
/// protection: a granted command still runs only in the sandbox.
const RUNS_ANYTHING: &str = "sh ash bash dash zsh ksh csh tcsh fish busybox python pypy perl ruby node nodejs deno bun php lua \
    tclsh pwsh Rscript java awk gawk mawk sed env xargs find exec eval command builtin source . sudo su doas nice nohup \
    time timeout watch stdbuf make npx";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Grant {
    id: Id<Self>,
    prefix: String,
    created_at: UnixTime,
}

fn from_row(row: &Row) -> rusqlite::Result<Grant> {
    let (id, prefix, created_at) = row.try_into()?;
    Ok(Grant { id, prefix, created_at })
}

impl Record for Grant {
    const KIND: &'static str = "grants";
    const TABLE: &'static str = "grants";
    const AUTHORITY: Authority = Authority::Permission;

    fn id(&self) -> Id<Self> {
        self.id
    }

    fn load(db: &Connection, id: Id<Self>) -> Result<Option<Self>> {
        Ok(db
            .query_row("SELECT id, prefix, created_at FROM grants WHERE id = ?", [id], from_row)
            .optional()?)
    }

    fn save(&self, cx: &Context, _: WritePermit) -> Result<()> {
        Ok(cx
            .db()
            .execute(
                "REPLACE INTO grants VALUES (?, ?, ?)",
                (self.id, &self.prefix, self.created_at),
            )
            .map(drop)?)
    }

    fn delete(db: &Connection, id: Id<Self>, _: WritePermit) -> Result<()> {
        Ok(db.execute("DELETE FROM grants WHERE id = ?", [id]).map(drop)?)
    }

    fn description(&self) -> String {
        self.prefix.clone()
    }
}

impl Named for Grant {
    fn name(&self) -> &str {
        &self.prefix
    }

    fn is_outside_text(&self) -> bool {
        false
    }
}

fn all(cx: &Context) -> Result<Vec<Grant>> {
    Ok(cx
        .db()
        .prepare("SELECT id, prefix, created_at FROM grants ORDER BY id")?
        .query_map([], from_row)?
        .collect::<Result<_, _>>()?)
}

/// The words of `line`, if the shell would take it as one program and its arguments and nothing more.
fn simple_words(line: &str) -> Option<Vec<String>> {
    let is_plain = !line.contains(|c: char| c.is_control() || ";&|<>()$`\\#{}".contains(c));
    shlex::split(line).filter(|words| is_plain && words.first().is_some_and(|program| !program.contains('=')))
}

/// Whether a grant covers the command `line`.
pub(super) fn is_granted(cx: &Context, line: &str) -> Result<bool> {
    let Some(words) = simple_words(line) else {
        return Ok(false);
    };
    Ok(all(cx)?
        .iter()
        .filter_map(|grant| simple_words(&grant.prefix))
        .any(|prefix| words.starts_with(&prefix)))
}

pub(super) struct List;

/// List the standing grants.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ListArgs {}

impl Tool for List {
    const NAME: &'static str = "list_grants";
    const OFFER: Offer = Offer::Never;
    type Args = ListArgs;
    type Plan = ();
    type Output = Vec<Grant>;

    fn prepare(&self, _: &Context, _: ListArgs) -> Result<Prepared<()>> {
        Ok(Prepared::read(()))
    }

    fn run(&self, run: &mut Run, (): ()) -> Result<Vec<Grant>> {
        all(run)
    }

    fn view(&self, cx: &Context, grants: &Vec<Grant>) -> View {
        let rows = grants
            .iter()
            .map(|grant| vec![format!("#{}", grant.id), format!("{} …", grant.prefix)]);
        let nothing = grants.is_empty().then(|| cx.say(msg!("nothing-here")));
        View::default()
            .heading(cx.say(msg!("grants-heading")))
            .table(rows)
            .notes(nothing)
    }
}

pub(super) struct Add;

/// Let commands that start with these words run without a question.
#[derive(Deserialize, JsonSchema)]
pub(super) struct AddArgs {
    prefix: String,
}

impl Tool for Add {
    const NAME: &'static str = "add_grant";
    const OFFER: Offer = Offer::Never;
    type Args = AddArgs;
    type Plan = String;
    type Output = Grant;

    fn prepare(&self, cx: &Context, args: AddArgs) -> Result<Prepared<String>> {
        let prefix = checked_text(msg!("field-command"), &args.prefix, MAX_PREFIX_CHARS)?;
        let program = simple_words(&prefix).and_then(|words| words.into_iter().next());
        // A program named by a path could be one that the model has just written.
        let program = program
            .filter(|program| !program.contains(['/', '*', '?', '[']))
            .ok_or_else(|| Error::invalid(msg!("grant-not-simple")))?;
        let unversioned = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        if RUNS_ANYTHING
            .split_whitespace()
            .any(|name| name == unversioned || name == program)
        {
            return Err(Error::invalid(msg!("grant-runs-anything", program = program)));
        }
        let preview = cx.say(msg!("grant-added", prefix = &prefix));
        Ok(Prepared::new(Effect::Confirm { undoable: true }, prefix, preview))
    }

    fn run(&self, run: &mut Run, prefix: String) -> Result<Grant> {
        let grant = Grant {
            id: run.new_id::<Grant>()?,
            prefix,
            created_at: run.unix_time(),
        };
        run.add(&grant).map(|()| grant)
    }

    fn view(&self, cx: &Context, grant: &Grant) -> View {
        View::of(cx.say(msg!("grant-added", prefix = &grant.prefix)))
    }
}

pub(super) struct Revoke;

/// Take a grant back.
#[derive(Deserialize, JsonSchema)]
pub(super) struct RevokeArgs {
    id: String,
}

impl Tool for Revoke {
    const NAME: &'static str = "revoke_grant";
    const OFFER: Offer = Offer::Never;
    type Args = RevokeArgs;
    type Plan = Grant;
    type Output = Grant;

    fn prepare(&self, cx: &Context, args: RevokeArgs) -> Result<Prepared<Grant>> {
        let grant: Grant = lookup::find(cx, &args.id, || all(cx))?;
        let preview = cx.say(msg!("grant-revoked", prefix = &grant.prefix));
        Ok(Prepared::new(Effect::Undoable, grant, preview))
    }

    fn target(&self, grant: &Grant) -> Option<i64> {
        Some(grant.id.number())
    }

    fn run(&self, run: &mut Run, grant: Grant) -> Result<Grant> {
        run.remove(&grant).map(|()| grant)
    }

    fn view(&self, cx: &Context, grant: &Grant) -> View {
        View::of(cx.say(msg!("grant-revoked", prefix = &grant.prefix)))
    }
}
