//! The tools that click a control, type into a field, choose an option and attach a file. All prepare the same kind of [`Plan`],
//! for which `care` decides whether the owner must be asked.

use base64::prelude::{BASE64_STANDARD, Engine};
use guanjia_engine::services::files::Location;
use guanjia_engine::services::guard::Guard;
use guanjia_engine::{Context, Effect, Offer, Outgoing, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, checked_text, msg, msg_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Step;
use crate::browser::care::{Care, Role, Target, host_of};
use crate::browser::entry;
use crate::browser::page::Page;

const MAX_TEXT_CHARS: usize = 5000;
/// A hidden field's value that is longer than this is taken for a token, and is left out of the owner's preview.
const MAX_HIDDEN_CHARS: usize = 24;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Touch {
    Click,
    /// The text to type, and whether to press Enter after it.
    Fill(String, bool),
    Choose(String),
    Upload(Location),
}

/// A prepared action on a control, with the care that it was judged to need.
#[derive(Serialize, Deserialize)]
pub(in crate::browser) struct Plan {
    touch: Touch,
    target: Target,
    care: Care,
    /// The page's count of failed entries when this was prepared.
    #[serde(default)]
    failed_entries: u32,
}

impl Plan {
    fn prepare(cx: &Context, number: u32, mut touch: Touch) -> Result<Prepared<Self>> {
        let (target, failed_entries) = Page::with(cx, false, |page| {
            // A page that is waiting for a held request does not answer, so it cannot be inspected.
            let is_held = !page.chrome.state().watch.held.is_empty();
            if is_held {
                Err(Error::new(ErrorKind::Conflict, msg!("browser-still-held")))
            } else {
                Ok((page.target(cx, number)?, page.failed_entries))
            }
        })?;
        for place in &target.places {
            cx.read_outside(host_of(&place.url));
        }
        let control = &target.control;
        let refuse = |why| Err(Error::new(ErrorKind::Refused, why));
        let (care, sent) = match (&touch, control.role) {
            _ if control.is_secret => return refuse(msg!("browser-secret")),
            (Touch::Upload(_), Role::File) => (Care::Ask, Outgoing::Click),
            (_, Role::File) => return refuse(msg!("browser-wrong-kind", number = u64::from(number))),
            (Touch::Fill(text, enter), Role::Field) => {
                let care = if *enter {
                    target.care_to_press()
                } else {
                    target.care_to_type()
                };
                (
                    care,
                    if text.is_empty() {
                        Outgoing::Click
                    } else {
                        Outgoing::Text(text.clone())
                    },
                )
            }
            (Touch::Click, Role::Link) => {
                let link = control.leads_to.clone().unwrap_or_default();
                Guard::of(cx.config()).address(&link)?;
                (target.care_to_press(), Outgoing::Url(link))
            }
            (Touch::Click, Role::Field) => (target.care_to_type(), Outgoing::Click),
            (Touch::Choose(_), Role::Select) | (Touch::Click, _) => (target.care_to_press(), Outgoing::Click),
            _ => return refuse(msg!("browser-wrong-kind", number = u64::from(number))),
        };
        let effects = [Effect::Send(sent)]
            .into_iter()
            .chain((care == Care::Ask).then_some(Effect::Confirm { undoable: false }))
            .collect();
        if let Touch::Fill(text, _) = &mut touch {
            *text = entry::in_the_fields_form(cx, &control.input_type, text)?;
        }
        let plan = Self {
            touch,
            target,
            care,
            failed_entries,
        };
        Ok(Prepared {
            preview: plan.preview(cx),
            effects,
            plan,
        })
    }

    /// Describes the action, the control and the site in one line.
    fn summary(&self, cx: &Context) -> String {
        let what = match &self.touch {
            Touch::Click => msg!("browser-click"),
            Touch::Fill(text, enter) => {
                msg!(
                    if *enter {
                        msg_id!("browser-fill-enter")
                    } else {
                        msg_id!("browser-fill")
                    },
                    text = text
                )
            }
            Touch::Choose(option) => msg!("browser-choose", text = option),
            Touch::Upload(file) => msg!("browser-upload", path = &*file.real(cx)),
        };
        let sites: Vec<String> = self.target.places.iter().map(|place| host_of(&place.url)).collect();
        cx.say(
            what.with("label", &self.target.control.label)
                .with("site", sites.join(" › ")),
        )
    }

    fn preview(&self, cx: &Context) -> View {
        let Target { control, places, .. } = &self.target;
        let shown = control.fields.iter().filter(|field| {
            self.care == Care::Ask
                && !field.value.is_empty()
                && (field.role != Role::Hidden || field.value.chars().count() <= MAX_HIDDEN_CHARS)
        });
        let amounts = Some(
            places
                .iter()
                .flat_map(|place| place.amounts.clone())
                .collect::<Vec<_>>()
                .join("  "),
        )
        .filter(|all| self.care == Care::Ask && !all.is_empty());
        let around = (self.care == Care::Ask && !control.around.is_empty())
            .then(|| msg!("browser-around", words = &control.around));
        let more = [
            around,
            control.leads_to.as_ref().map(|url| msg!("browser-goes-to", url = url)),
            amounts.map(|all| msg!("browser-amounts", amounts = all)),
        ];
        View::of(self.summary(cx)).list(
            shown
                .map(|field| format!("{}: {}", field.label, field.value))
                .chain(more.into_iter().flatten().map(|line| cx.say(line))),
        )
    }

    /// Fails if the page is `now` not as it was planned for.
    fn check_against(&self, now: &Target, page: &Page) -> Result<()> {
        let only_enters = matches!(self.touch, Touch::Fill(_, false) | Touch::Upload(_));
        // Something that the owner approved is void if anything has changed but what we entered ourselves. Otherwise
        // only the control must be the same, so that a live price or a neighbour's value does not make it fail.
        let is_strict = self.care == Care::Ask && !only_enters;
        if is_strict && page.failed_entries != self.failed_entries {
            Err(Error::new(ErrorKind::Conflict, msg!("browser-form-incomplete")))
        } else if !now.is_same_control(&self.target) || (is_strict && !now.is_as_approved(&self.target, &page.entered))
        {
            Err(Error::new(ErrorKind::Conflict, msg!("browser-changed")))
        } else {
            Ok(())
        }
    }

    /// Operates the control, and fails unless it then holds what it was given.
    fn operate(&self, cx: &Context, page: &mut Page) -> Result<()> {
        let number = self.target.number;
        let (operation, text) = match &self.touch {
            Touch::Click => ("click", String::new()),
            Touch::Fill(text, _) => ("fill", text.clone()),
            Touch::Choose(option) => ("choose", option.clone()),
            Touch::Upload(file) => {
                let content = file.existing(cx)?;
                let kind = infer::get(&content).map_or("", |kind| kind.mime_type());
                let name = file.path.file_name().unwrap_or_default().to_string_lossy();
                (
                    "upload",
                    json!({"name": name, "type": kind, "data": BASE64_STANDARD.encode(&content)}).to_string(),
                )
            }
        };
        let was_taken = page.operate(cx, number, operation, &text)?;
        let holds_a_value = !matches!(
            self.target.control.role,
            Role::Link | Role::Tab | Role::Button | Role::Submit
        );
        // A page that waits for a held request does not answer.
        let can_be_read = holds_a_value && page.chrome.state().watch.held.is_empty();
        let value = can_be_read.then(|| page.value_of(cx, number)).flatten();
        let is_kept =
            !matches!(self.touch, Touch::Fill(..)) || value.as_ref().is_none_or(|value| entry::is_kept(&text, value));
        if !was_taken || !is_kept {
            page.failed_entries += 1;
            let message = msg!(
                "browser-would-not-take",
                number = u64::from(number),
                value = value.unwrap_or_default()
            );
            return Err(Error::invalid(message));
        }
        page.entered.extend(value.map(|value| (number, value)));
        Ok(())
    }

    fn run(self, run: &mut Run) -> Result<Step> {
        let number = self.target.number;
        Step::take(run, false, |cx, page| {
            let now = page.target(cx, number)?;
            self.check_against(&now, page)?;
            let watched: Vec<&str> = now
                .places
                .iter()
                .map(|place| place.url.as_str())
                .filter(|_| self.care != Care::Ask)
                .collect();
            page.note_secrets(cx, number);
            {
                let mut state = page.chrome.state();
                (state.may_confirm, state.has_declined) = (self.care == Care::Ask, false);
                let stays = now.stays_on_page() || matches!(self.touch, Touch::Fill(_, false));
                if !(self.care == Care::None && stays && state.watch.is_strict()) {
                    state
                        .watch
                        .set(&watched, self.care == Care::None, page.chrome.is_in_window);
                }
            }
            self.operate(cx, page)?;
            for kind in ["keyDown", "keyUp"]
                .into_iter()
                .filter(|_| matches!(self.touch, Touch::Fill(_, true)))
            {
                let enter =
                    json!({"type": kind, "key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13, "text": "\r"});
                page.call(cx, "Input.dispatchKeyEvent", enter)?;
            }
            page.last_touch = self.summary(cx);
            let sight = page.sight(cx, None);
            let was_declined = {
                let mut state = page.chrome.state();
                state.may_confirm = false;
                state.has_declined
            };
            if was_declined {
                page.doubted.insert(number);
            }
            Ok(Step {
                receipt: self.summary(cx),
                sight: sight?,
            })
        })
    }
}

pub(in crate::browser) struct Click;

/// Click a control on the browser's page. The program asks the owner when that is needed.
#[derive(Deserialize, JsonSchema)]
pub(in crate::browser) struct ClickArgs {
    /// The control's number
    n: u32,
}

impl Tool for Click {
    const NAME: &'static str = "browser_click";
    const OFFER: Offer = Offer::OnRequest;
    type Args = ClickArgs;
    type Plan = Plan;
    type Output = Step;

    fn prepare(&self, cx: &Context, args: ClickArgs) -> Result<Prepared<Plan>> {
        Plan::prepare(cx, args.n, Touch::Click)
    }

    fn run(&self, run: &mut Run, plan: Plan) -> Result<Step> {
        plan.run(run)
    }

    fn view(&self, cx: &Context, step: &Step) -> View {
        step.view(cx)
    }
}

pub(in crate::browser) struct Type;

/// Replace the text of a field on the browser's page. Never a password or a card. Call it for all of a form's fields,
/// and click its button, in one reply.
#[derive(Deserialize, JsonSchema)]
pub(in crate::browser) struct TypeArgs {
    /// The field's number
    n: u32,
    /// The owner's exact words need no yes
    text: String,
    /// Press Enter after it
    #[serde(default)]
    enter: bool,
}

impl Tool for Type {
    const NAME: &'static str = "browser_type";
    const OFFER: Offer = Offer::OnRequest;
    type Args = TypeArgs;
    type Plan = Plan;
    type Output = Step;

    fn prepare(&self, cx: &Context, args: TypeArgs) -> Result<Prepared<Plan>> {
        let text = if args.text.is_empty() {
            args.text
        } else {
            checked_text(msg!("field-typed"), &args.text, MAX_TEXT_CHARS)?
        };
        Plan::prepare(cx, args.n, Touch::Fill(text, args.enter))
    }

    fn run(&self, run: &mut Run, plan: Plan) -> Result<Step> {
        plan.run(run)
    }

    fn view(&self, cx: &Context, step: &Step) -> View {
        step.view(cx)
    }
}

pub(in crate::browser) struct Select;

/// Choose an option of a select on the browser's page.
#[derive(Deserialize, JsonSchema)]
pub(in crate::browser) struct SelectArgs {
    /// The select's number
    n: u32,
    option: String,
}

impl Tool for Select {
    const NAME: &'static str = "browser_select";
    const OFFER: Offer = Offer::OnRequest;
    type Args = SelectArgs;
    type Plan = Plan;
    type Output = Step;

    fn prepare(&self, cx: &Context, args: SelectArgs) -> Result<Prepared<Plan>> {
        Plan::prepare(
            cx,
            args.n,
            Touch::Choose(checked_text(msg!("field-typed"), &args.option, MAX_TEXT_CHARS)?),
        )
    }

    fn run(&self, run: &mut Run, plan: Plan) -> Result<Step> {
        plan.run(run)
    }

    fn view(&self, cx: &Context, step: &Step) -> View {
        step.view(cx)
    }
}

pub(in crate::browser) struct Upload;

/// Attach a file from the workspace or an open folder to a file control on the browser's page.
#[derive(Deserialize, JsonSchema)]
pub(in crate::browser) struct UploadArgs {
    /// The control's number
    n: u32,
    path: String,
}

impl Tool for Upload {
    const NAME: &'static str = "browser_upload";
    const OFFER: Offer = Offer::OnRequest;
    type Args = UploadArgs;
    type Plan = Plan;
    type Output = Step;

    fn prepare(&self, cx: &Context, args: UploadArgs) -> Result<Prepared<Plan>> {
        let file = Location::find(cx, &args.path)?;
        file.existing(cx)?;
        Plan::prepare(cx, args.n, Touch::Upload(file))
    }

    fn run(&self, run: &mut Run, plan: Plan) -> Result<Step> {
        plan.run(run)
    }

    fn view(&self, cx: &Context, step: &Step) -> View {
        step.view(cx)
    }
}
