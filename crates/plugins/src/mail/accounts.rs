//! Connecting, listing and removing mail accounts. Only the owner can.

use guanjia_engine::plugin::lookup;
use guanjia_engine::services::secrets;
use guanjia_engine::{Context, Effect, Offer, Prepared, Record, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, checked_text, msg};
use guanjia_store::Id;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::folders::INBOX;
use super::imap::Session;
use super::mailbox::{Mailbox, SECRET_PREFIX, Server};

const MAX_ADDRESS_CHARS: usize = 254;
const MAX_MAILBOXES: usize = 20;

#[derive(Serialize)]
pub(super) struct Listed {
    id: Id<Mailbox>,
    address: String,
    server: String,
}

impl Listed {
    fn of(mailbox: Mailbox) -> Self {
        Self {
            id: mailbox.id,
            address: mailbox.address,
            server: mailbox.server.host,
        }
    }
}

pub(super) struct Add;

/// Connect Gmail, iCloud or any IMAP server, with an app password.
#[derive(Deserialize, JsonSchema)]
pub(super) struct AddArgs {
    address: String,
    server: Option<String>,
    user: Option<String>,
}

impl Tool for Add {
    const NAME: &'static str = "add_mailbox";
    const OFFER: Offer = Offer::Never;
    type Args = AddArgs;
    type Plan = Mailbox;
    type Output = Listed;

    fn prepare(&self, cx: &Context, args: AddArgs) -> Result<Prepared<Mailbox>> {
        let checked = |text: &str| checked_text(msg!("field-address"), text, MAX_ADDRESS_CHARS);
        let address = checked(&args.address)?;
        if !address.contains('@') || address.contains(|c: char| c.is_whitespace() || c.is_control()) {
            return Err(Error::invalid(msg!("mail-bad-address")));
        } else if Mailbox::all(cx)?.len() >= MAX_MAILBOXES {
            return Err(Error::invalid(msg!("mail-too-many", limit = MAX_MAILBOXES)));
        }
        let mailbox = Mailbox {
            id: Id::default(),
            server: Server::of(&address, args.server.as_deref().map(checked).transpose()?.as_deref())?,
            user: args
                .user
                .as_deref()
                .map(checked)
                .transpose()?
                .unwrap_or(address.clone()),
            secret: format!("{SECRET_PREFIX}{:016x}", fastrand::u64(..)),
            address,
        };
        Ok(Prepared::showing(Effect::Undoable, mailbox, View::default()))
    }

    fn run(&self, run: &mut Run, mut mailbox: Mailbox) -> Result<Listed> {
        let provider = match mailbox.server.host.as_str() {
            "imap.gmail.com" => "gmail",
            "imap.mail.me.com" => "icloud",
            _ => "other",
        };
        let mut password = secrets::ask(
            run,
            msg!("mail-password", address = &mailbox.address, provider = provider),
        )?;
        // Google shows an app password in groups of four.
        if provider == "gmail" {
            password.retain(|c| !c.is_whitespace());
        }
        let mut session = Session::open_with(run, &mailbox, &password);
        // iCloud may want the name without its domain.
        if provider == "icloud" && session.as_ref().is_err_and(|error| error.kind == ErrorKind::Config) {
            mailbox.user = mailbox.user.split('@').next().unwrap_or_default().to_owned();
            session = Session::open_with(run, &mailbox, &password);
        }
        session?.examine(INBOX)?;
        secrets::save(run, &mailbox.secret, &password)?;
        match Mailbox::all(run)?
            .iter()
            .find(|known| known.address.eq_ignore_ascii_case(&mailbox.address))
        {
            Some(known) => {
                mailbox.id = known.id;
                run.replace(known, &mailbox)?;
            }
            None => {
                mailbox.id = run.new_id::<Mailbox>()?;
                run.add(&mailbox)?;
            }
        }
        Ok(Listed::of(mailbox))
    }

    fn view(&self, cx: &Context, added: &Listed) -> View {
        View::of(cx.say(msg!("mail-added", address = &added.address, host = &added.server)))
            .notes([cx.say(msg!("mail-how"))])
    }
}

pub(super) struct List;

/// List the connected mail accounts.
#[derive(Deserialize, JsonSchema)]
pub(super) struct NoArgs {}

impl Tool for List {
    const NAME: &'static str = "list_mailboxes";
    const OFFER: Offer = Offer::Never;
    type Args = NoArgs;
    type Plan = ();
    type Output = Vec<Listed>;

    fn prepare(&self, _: &Context, _: NoArgs) -> Result<Prepared<()>> {
        Ok(Prepared::read(()))
    }

    fn run(&self, run: &mut Run, (): ()) -> Result<Vec<Listed>> {
        Ok(Mailbox::all(run)?.into_iter().map(Listed::of).collect())
    }

    fn view(&self, cx: &Context, all: &Vec<Listed>) -> View {
        let none = all.is_empty().then(|| cx.explain(&Error::invalid(msg!("mail-none"))));
        View::default()
            .list(
                all.iter()
                    .map(|one| format!("#{} {} ({})", one.id, one.address, one.server)),
            )
            .notes(none)
    }
}

pub(super) struct Remove;

/// Disconnect a mail account, and erase its password. Its mail is untouched.
#[derive(Deserialize, JsonSchema)]
pub(super) struct RemoveArgs {
    address: String,
}

impl Tool for Remove {
    const NAME: &'static str = "remove_mailbox";
    const OFFER: Offer = Offer::Never;
    type Args = RemoveArgs;
    type Plan = Mailbox;
    type Output = Listed;

    fn prepare(&self, cx: &Context, args: RemoveArgs) -> Result<Prepared<Mailbox>> {
        let mailbox = lookup::find(cx, &args.address, || Mailbox::all(cx)).map_err(|error| match error.kind {
            ErrorKind::NotFound => Error::new(ErrorKind::NotFound, msg!("mail-no-account")),
            _ => error,
        })?;
        let preview = mailbox.description();
        Ok(Prepared::new(Effect::Undoable, mailbox, preview))
    }

    fn run(&self, run: &mut Run, mailbox: Mailbox) -> Result<Listed> {
        run.remove(&mailbox)?;
        let secret = mailbox.secret.clone();
        run.after_commit(move |cx| secrets::erase(cx, &secret).map(|()| None))?;
        Ok(Listed::of(mailbox))
    }

    fn view(&self, cx: &Context, removed: &Listed) -> View {
        View::of(cx.say(msg!("mail-removed", address = &removed.address)))
    }
}
