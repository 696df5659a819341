//! The tools that open an address, a web search, an app, a project or a file on the owner's screen.

use std::path::PathBuf;

use guanjia_engine::services::files::Location;
use guanjia_engine::services::guard::Guard;
use guanjia_engine::{Arguments, Context, Effect, Offer, Outgoing, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, checked_text, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::apps::{App, project};
use super::machine::Machine;
use super::settings;

const MAX_NAME_CHARS: usize = 500;
/// The top-level domains that mark a name without a scheme as a web address rather than a file.
const DOMAINS: [&str; 10] = ["com", "org", "net", "edu", "gov", "tw", "io", "dev", "jp", "tv"];
/// The kinds of file that open in a viewer, and run no script or macro there.
const DOCUMENTS: [&str; 15] = [
    "png", "jpg", "jpeg", "gif", "webp", "pdf", "txt", "md", "csv", "xlsx", "docx", "pptx", "mp3", "wav", "mp4",
];

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Target {
    File(PathBuf),
    Url(String),
    /// The words to search for, and the address of that search on the site that the owner configured.
    Search(String, String),
    App(App),
    Project(App, PathBuf),
}

#[derive(Serialize)]
pub(super) struct Opened {
    opened: String,
}

impl Target {
    fn url(cx: &Context, said: &str) -> Result<Prepared<Self>> {
        let mut prepared = Self::Url(Guard::of(cx.config()).address(said)?.into()).prepared(cx, said);
        prepared.effects.push(Effect::Send(Outgoing::Url(said.to_owned())));
        Ok(prepared)
    }

    pub(super) fn search(cx: &Context, site: &str, words: &str) -> Self {
        let query: String = url::form_urlencoded::byte_serialize(words.as_bytes()).collect();
        Self::Search(
            words.to_owned(),
            format!("{}{query}", cx.config().by_name(site).unwrap_or_default()),
        )
    }

    fn prepared(self, cx: &Context, said: &str) -> Prepared<Self> {
        let preview = cx.say(msg!("desktop-will-open", what = self.describe(cx)));
        Prepared::new(Effect::Act(said.to_owned()), self, preview)
    }

    fn describe(&self, cx: &Context) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Url(url) => url.clone(),
            Self::Search(words, _) => cx.say(msg!("desktop-a-search", words = words)),
            Self::App(app) => app.name.clone(),
            Self::Project(app, folder) => format!("{} · {}", folder.display(), app.name),
        }
    }

    pub(super) fn open(&self, cx: &Context) -> Result<Opened> {
        let machine = Machine::of(cx);
        match self {
            // Only the guard's refusal stops this. A name that cannot be resolved here leads nowhere private, and the
            // browser may still reach it through a proxy.
            Self::Url(url) => match Guard::of(cx.config()).resolve_url(&Guard::of(cx.config()).address(url)?) {
                Err(error) if error.kind == ErrorKind::Refused => Err(error),
                _ => machine.open(url),
            },
            Self::Search(_, url) => machine.open(url),
            Self::File(path) => machine.open(path),
            Self::App(app) => app.open(&machine, None),
            Self::Project(app, folder) => app.open(&machine, Some(folder)),
        }
        .map(|()| Opened {
            opened: self.describe(cx),
        })
    }
}

fn receipt(cx: &Context, Opened { opened }: &Opened) -> View {
    View::of(cx.say(msg!("desktop-opened", what = opened)))
}

fn is_address(name: &str) -> bool {
    let host = name.split('/').next().unwrap_or_default();
    let is_one_word = name.bytes().all(|byte| byte.is_ascii_graphic());
    is_one_word
        && (name.contains("://")
            || host
                .rsplit_once('.')
                .is_some_and(|(_, ending)| DOMAINS.contains(&ending)))
}

/// Accepts a sentence only if it names a listed app or an address, because 打開 ("open") is also said of lights,
/// lists and doors.
pub(super) fn names_something(cx: &Context, arguments: Arguments) -> Option<Arguments> {
    let given = |name: &str| arguments.get(name).and_then(|value| value.as_str());
    given("name")
        .is_none_or(|name| App::named(cx, name).is_some() || (is_address(name) && given("project").is_none()))
        .then_some(arguments)
}

pub(super) struct Open;

/// Open an app or a web address on the owner's screen, or one of their projects in an editor.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// The app or address. With a project, only if the owner names an editor
    name: Option<String>,
    /// Exactly as the owner said it
    project: Option<String>,
}

impl Tool for Open {
    const NAME: &'static str = "open";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Target;
    type Output = Opened;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Target>> {
        let editor = args.project.as_ref().and(cx.config().get(settings::EDITOR));
        let name = args
            .name
            .as_deref()
            .or(editor)
            .ok_or_else(|| Error::invalid(msg!("argument-missing", name = "name")))?;
        if is_address(name) && args.project.is_none() {
            return Target::url(cx, name);
        }
        let app = App::named(cx, &checked_text(msg!("field-id"), name, MAX_NAME_CHARS)?);
        let app = app.ok_or_else(|| Error::new(ErrorKind::Refused, msg!("app-not-listed", name = name)))?;
        let Some(said) = args.project else {
            return Ok(Target::App(app).prepared(cx, name));
        };
        let is_editor =
            app.is_editor() || App::named(cx, editor.unwrap_or_default()).is_some_and(|own| own.name == app.name);
        if !is_editor {
            return Err(Error::invalid(msg!("app-not-an-editor", name = app.name)));
        }
        Ok(Target::Project(
            app,
            project(cx, &checked_text(msg!("field-id"), &said, MAX_NAME_CHARS)?)?,
        )
        .prepared(cx, &said))
    }

    fn run(&self, run: &mut Run, target: Target) -> Result<Opened> {
        target.open(run)
    }

    fn view(&self, cx: &Context, opened: &Opened) -> View {
        receipt(cx, opened)
    }
}

pub(super) struct OpenUrl;

/// Open a page in the owner's own browser. You do not see it.
#[derive(Deserialize, JsonSchema)]
pub(super) struct UrlArgs {
    url: String,
}

impl Tool for OpenUrl {
    const NAME: &'static str = "open_url";
    const OFFER: Offer = Offer::OnRequest;
    type Args = UrlArgs;
    type Plan = Target;
    type Output = Opened;

    fn prepare(&self, cx: &Context, args: UrlArgs) -> Result<Prepared<Target>> {
        Target::url(cx, &args.url)
    }

    fn run(&self, run: &mut Run, target: Target) -> Result<Opened> {
        target.open(run)
    }

    fn view(&self, cx: &Context, opened: &Opened) -> View {
        receipt(cx, opened)
    }
}

pub(super) struct Search;

/// Show a web search in the owner's own browser. You do not see the results.
#[derive(Deserialize, JsonSchema)]
pub(super) struct SearchArgs {
    query: String,
}

impl Tool for Search {
    const NAME: &'static str = "search_in_browser";
    const OFFER: Offer = Offer::OnRequest;
    type Args = SearchArgs;
    type Plan = Target;
    type Output = Opened;

    fn prepare(&self, cx: &Context, args: SearchArgs) -> Result<Prepared<Target>> {
        let query = checked_text(msg!("field-query"), &args.query, MAX_NAME_CHARS)?;
        Ok(Target::search(cx, "desktop.search_url", &query).prepared(cx, &query))
    }

    fn run(&self, run: &mut Run, target: Target) -> Result<Opened> {
        target.open(run)
    }

    fn view(&self, cx: &Context, opened: &Opened) -> View {
        receipt(cx, opened)
    }
}

pub(super) struct OpenFile;

/// Open a picture, PDF or document on the owner's screen.
#[derive(Deserialize, JsonSchema)]
pub(super) struct FileArgs {
    path: String,
}

impl Tool for OpenFile {
    const NAME: &'static str = "open_file";
    const OFFER: Offer = Offer::OnRequest;
    type Args = FileArgs;
    type Plan = Target;
    type Output = Opened;

    fn prepare(&self, cx: &Context, args: FileArgs) -> Result<Prepared<Target>> {
        let file = Location::find(cx, &args.path)?;
        let content = file.existing(cx)?;
        let extension = file
            .path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        // A desktop goes by a file's content too, and would give a page or a script to a program that runs it.
        let is_active = content.trim_ascii_start().starts_with(b"<") || content.starts_with(b"#!");
        if is_active || !DOCUMENTS.contains(&extension.as_str()) {
            let message = msg!(
                "file-not-a-document",
                path = file.as_seen(),
                kinds = DOCUMENTS.join(", ")
            );
            return Err(Error::new(ErrorKind::Refused, message));
        }
        let name = file.path.file_name().unwrap_or_default().to_string_lossy();
        Ok(Target::File(file.real(cx)).prepared(cx, &name))
    }

    fn run(&self, run: &mut Run, target: Target) -> Result<Opened> {
        target.open(run)
    }

    fn view(&self, cx: &Context, opened: &Opened) -> View {
        receipt(cx, opened)
    }
}
