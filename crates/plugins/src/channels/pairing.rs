//! The pairing tools: issuing a one-time code, redeeming it, and listing and removing paired contacts. None of them is
//! offered to a model.

use guanjia_engine::chats::{Address, CHANNELS, Contact, Invitation, Role};
use guanjia_engine::{Context, Effect, Offer, Prepared, Record, Run, Tool};
use guanjia_messages::{Error, MessageId, Msg, Result, View, msg, msg_id, text};
use guanjia_store::{Id, rfc3339};
use jiff::SignedDuration;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const CODE_MINUTES: i64 = 10;
const MAX_NAME_CHARS: usize = 60;

fn role_name(role: Role) -> &'static str {
    match role {
        Role::Owner => "owner",
        Role::Guest => "guest",
        Role::Group => "group",
    }
}

/// Builds the message `id`, with the translated names of a channel and a role as its arguments.
fn about(id: MessageId, channel: &str, role: Role) -> Msg {
    msg!(
        id,
        channel = Msg::derived(format!("channel-{channel}")),
        role = Msg::derived(format!("role-{}", role_name(role)))
    )
}

pub(super) struct Invite;

/// Make a one-time code that pairs whoever sends it.
#[derive(Deserialize, JsonSchema)]
pub(super) struct InviteArgs {
    channel: String,
    role: Option<Role>,
}

#[derive(Serialize)]
pub(super) struct Code {
    channel: String,
    role: Role,
    code: String,
    expires_at: String,
}

impl Tool for Invite {
    const NAME: &'static str = "pair_channel";
    const OFFER: Offer = Offer::Never;
    type Args = InviteArgs;
    type Plan = (String, Role);
    type Output = Code;

    fn prepare(&self, cx: &Context, args: InviteArgs) -> Result<Prepared<Self::Plan>> {
        let channel = args.channel.to_lowercase();
        if !CHANNELS.contains(&channel.as_str()) {
            return Err(Error::invalid(msg!(
                "channel-unknown",
                name = text::shorten(&channel, 60),
                all = CHANNELS.join(", ")
            )));
        } else if cx.config().by_name(&format!("{channel}.token")).is_none() {
            return Err(Error::invalid(msg!("channel-not-set-up", name = channel)));
        }
        Ok(Prepared::showing(
            Effect::Undoable,
            (channel, args.role.unwrap_or_default()),
            View::default(),
        ))
    }

    fn run(&self, run: &mut Run, (channel, role): Self::Plan) -> Result<Code> {
        for old in Invitation::all(run.db())? {
            if old.expires_at <= run.unix_time() || (old.channel == channel && old.role == role) {
                run.remove(&old)?;
            }
        }
        let expires_at = run.unix_time() + SignedDuration::from_mins(CODE_MINUTES);
        let (invitation, code) = Invitation::issue(run.new_id::<Invitation>()?, channel.clone(), role, expires_at)?;
        run.add(&invitation)?;
        Ok(Code {
            channel,
            role,
            code,
            expires_at: rfc3339(&run.zoned(expires_at)),
        })
    }

    /// The first line of this view is stored in the journal, so the code goes on a later line.
    fn view(
        &self,
        cx: &Context,
        Code {
            channel, role, code, ..
        }: &Code,
    ) -> View {
        let how = Msg::derived(format!("pair-how-{}", role_name(*role))).with("minutes", CODE_MINUTES);
        let view = View::of(cx.say(about(msg_id!("pair-code"), channel, *role)))
            .heading(format!("    {code}"))
            .text(cx.say(how));
        view.notes((!cx.service_is_running()).then(|| cx.say(msg!("pair-no-service"))))
    }
}

pub(super) struct Redeem;

/// Pair the sender of a code. The owner agreed to that by giving the code out.
#[derive(Deserialize, JsonSchema)]
pub(super) struct RedeemArgs {
    message: String,
    channel: String,
    chat: String,
    in_group: bool,
    sender: String,
    name: String,
}

impl Tool for Redeem {
    const NAME: &'static str = "redeem_code";
    const OFFER: Offer = Offer::Never;
    type Args = RedeemArgs;
    /// The invitation to use up, and the contact to add. There is no contact if the code was sent to the wrong kind of
    /// chat, where others may have seen it.
    type Plan = (Invitation, Option<Contact>);
    type Output = Option<Contact>;

    fn prepare(&self, cx: &Context, args: RedeemArgs) -> Result<Prepared<Self::Plan>> {
        let invitation = Invitation::answered_by(cx.db(), &args.channel, &args.message, cx.unix_time())?;
        let invitation = invitation.ok_or_else(|| Error::invalid(msg!("pair-used")))?;
        let address = Address::new(&args.channel, args.chat);
        let name = text::shorten(&args.name, MAX_NAME_CHARS);
        let contact = Contact {
            id: Id::default(),
            role: invitation.role,
            address,
            sender: args.sender,
            name,
        };
        let is_in_place = args.in_group == (invitation.role == Role::Group);
        Ok(Prepared::showing(
            Effect::Undoable,
            (invitation, is_in_place.then_some(contact)),
            View::default(),
        ))
    }

    fn run(&self, run: &mut Run, (invitation, contact): Self::Plan) -> Result<Option<Contact>> {
        run.remove(&invitation)?;
        let Some(contact) = contact else { return Ok(None) };
        for old in Contact::all(run.db())? {
            let is_former_owner =
                [old.role, contact.role] == [Role::Owner; 2] && old.address.channel == invitation.channel;
            if is_former_owner || old.address == contact.address {
                run.remove(&old)?;
            }
        }
        let contact = Contact {
            id: run.new_id::<Contact>()?,
            ..contact
        };
        run.add(&contact).map(|()| Some(contact))
    }

    fn view(&self, cx: &Context, paired: &Option<Contact>) -> View {
        let Some(contact) = paired else {
            return View::of(cx.say(msg!("pair-misplaced")));
        };
        View::of(cx.say(about(msg_id!("paired"), &contact.address.channel, contact.role).with("id", contact.id)))
            .text(cx.say(msg!("paired-next")))
    }
}

pub(super) struct List;

/// List who is paired.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ListArgs {}

impl Tool for List {
    const NAME: &'static str = "list_contacts";
    const OFFER: Offer = Offer::Never;
    type Args = ListArgs;
    type Plan = ();
    type Output = Vec<Contact>;

    fn prepare(&self, _: &Context, _: ListArgs) -> Result<Prepared<()>> {
        Ok(Prepared::read(()))
    }

    fn run(&self, run: &mut Run, (): ()) -> Result<Vec<Contact>> {
        Contact::all(run.db())
    }

    fn view(&self, cx: &Context, contacts: &Vec<Contact>) -> View {
        let line = |one: &Contact| {
            format!(
                "#{} {} · {}",
                one.id,
                cx.say(about(msg_id!("contact"), &one.address.channel, one.role)),
                one.name
            )
        };
        let view = View::default()
            .heading(cx.say(msg!("contacts-heading")))
            .list(contacts.iter().map(line));
        view.notes(contacts.is_empty().then(|| cx.say(msg!("contacts-none"))))
    }
}

pub(super) struct Unpair;

/// Stop listening to a contact.
#[derive(Deserialize, JsonSchema)]
pub(super) struct UnpairArgs {
    id: Id<Contact>,
}

impl Tool for Unpair {
    const NAME: &'static str = "unpair_contact";
    const OFFER: Offer = Offer::Never;
    type Args = UnpairArgs;
    type Plan = Contact;
    type Output = Contact;

    fn prepare(&self, cx: &Context, args: UnpairArgs) -> Result<Prepared<Contact>> {
        let unknown = || {
            Error::invalid(msg!(
                "record-unknown",
                kind = msg!("kind-contact"),
                id = args.id,
                command = "channel"
            ))
        };
        Ok(Prepared::showing(
            Effect::Undoable,
            Contact::load(cx.db(), args.id)?.ok_or_else(unknown)?,
            View::default(),
        ))
    }

    fn target(&self, contact: &Contact) -> Option<i64> {
        Some(contact.id.number())
    }

    fn run(&self, run: &mut Run, contact: Contact) -> Result<Contact> {
        run.remove(&contact).map(|()| contact)
    }

    fn view(&self, cx: &Context, contact: &Contact) -> View {
        View::of(cx.say(about(msg_id!("unpaired"), &contact.address.channel, contact.role).with("id", contact.id)))
    }
}
