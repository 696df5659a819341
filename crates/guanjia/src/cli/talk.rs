//! Runs conversations on the plain command line: a single request, or a line-by-line chat. The full-screen interface is
//! in `tui`.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use guanjia_engine::config::keys;
use guanjia_engine::routing::Explanation;
use guanjia_engine::{Assistant, Call, Conversation, Event, FrontEnd, Input, Participant, Party, RoutingPath, Status};
use guanjia_messages::{Error, ErrorKind, Result, View, msg, text};
use guanjia_when::Lang;

use super::interrupt::{self, cancellable};
use super::{Output, input};
use crate::editor;
use crate::environment::Environment;
use crate::exit::{Exit, GOODBYES};

const TICK: Duration = Duration::from_secs(1);

/// Starts the owner's conversation for a single command.
pub(super) fn one_shot(assistant: &Assistant) -> Result<Conversation<'_>> {
    Conversation::start(
        assistant,
        Participant {
            party: Party::Owner,
            front_end: FrontEnd::OneShot,
        },
    )
}

/// How `sentence` would be routed without a model.
pub(super) fn explain(assistant: &Assistant, sentence: &str) -> Option<Explanation> {
    one_shot(assistant)
        .and_then(|conversation| conversation.explain(sentence, None))
        .ok()
}

/// Whether the engine would accept the subcommand's `call` with these arguments.
pub(super) fn is_sound(assistant: &Assistant, call: &Call) -> bool {
    one_shot(assistant).is_ok_and(|conversation| conversation.accepts(call))
}

fn open(environment: &Environment) -> Result<Assistant> {
    Ok(with_editor(environment, environment.open()?))
}

fn with_editor(environment: &Environment, assistant: Assistant) -> Assistant {
    let variables = environment.variables.clone();
    assistant.with_editor(Box::new(move |text| {
        // Ctrl-C in the editor reaches this program too, which must outlast it.
        interrupt::listen();
        editor::edit(&variables, text)
    }))
}

/// Handles one request. If the assistant asks a question, it is put to the terminal, or dropped when there is none. If
/// the database turns out to be damaged before anything is done, it is recovered and the request is retried.
pub(super) fn once(environment: &Environment, out: &mut Output, first: Input) -> Result<Exit> {
    let assistant = open(environment)?.with_secret_reader(Box::new(input::secret_after));
    out.can_retry = true;
    let outcome = attempt(environment, &assistant, out, first.clone());
    if !std::mem::take(&mut out.can_retry) || !assistant.store().is_replaced() {
        assistant.store().keep_log_on_close();
        return outcome;
    }
    outcome.err().inspect(|report| out.warn(report));
    drop(assistant);
    let assistant = with_editor(environment, environment.open_after_recovery()?);
    attempt(
        environment,
        &assistant.with_secret_reader(Box::new(input::secret_after)),
        out,
        first,
    )
}

fn attempt(environment: &Environment, assistant: &Assistant, out: &mut Output, first: Input) -> Result<Exit> {
    if let Some(cause) = assistant.store().unwritable_cause() {
        out.warn(&Error::new(
            cause.kind,
            msg!("store-unsaved", why = cause.message.clone()),
        ));
    }
    // A subcommand's JSON output is a single value for a script, so the owner's reminders are not delivered into it.
    let bare_json = out.json && matches!(first, Input::Call(_));
    let front_end = if bare_json { FrontEnd::Script } else { FrontEnd::OneShot };
    let conversation = Conversation::start(
        assistant,
        Participant {
            party: Party::Owner,
            front_end,
        },
    )?;
    environment.opening.apply_to(&conversation)?;
    let first = if let Input::Say(sentence) = first {
        with_piped(assistant, &conversation, out, sentence)?
    } else {
        first
    };
    see_through(&conversation, out, first, bare_json)
}

/// Continues the latest conversation: sends `words` as one sentence, or opens a chat if there are none.
pub(super) fn resume(environment: &Environment, out: &mut Output, words: &[String]) -> Result<Exit> {
    let assistant = open(environment)?;
    let conversation = Conversation::resume_latest(&assistant)?;
    environment.opening.apply_to(&conversation)?;
    match words.strip_prefix(&["--".to_owned()]).unwrap_or(words) {
        [] => converse(environment, out, &conversation),
        [only] if only == "chat" => converse(environment, out, &conversation),
        sentence => {
            let first = with_piped(&assistant, &conversation, out, sentence.join(" "))?;
            see_through(&conversation, out, first, false)
        }
    }
}

/// Attaches piped input to `sentence`. The pipe is read only if the sentence will go to a model, so that a shell loop
/// over locally handled sentences does not lose its input.
fn with_piped(assistant: &Assistant, conversation: &Conversation, out: &mut Output, sentence: String) -> Result<Input> {
    let needs_model = || {
        conversation
            .explain(&sentence, None)
            .is_ok_and(|way| way.path == RoutingPath::None)
    };
    if assistant.config.get(keys::MODEL_NAME).is_none() || !guanjia_platform::stdin::is_piped() || !needs_model() {
        return Ok(Input::Say(sentence));
    }
    Ok(match input::piped(out)? {
        content if content.trim_ascii().is_empty() => Input::Say(sentence),
        content => Input::Attached(sentence, content),
    })
}

/// Sends `first`, then answers follow-up questions from the terminal until the request is finished.
fn see_through(conversation: &Conversation, out: &mut Output, first: Input, bare_json: bool) -> Result<Exit> {
    if let Input::Say(sentence) = &first {
        conversation.follow_language_of(sentence);
    }
    // Subcommands are English words, so only Chinese among their arguments says anything.
    if let Input::Call(call) = &first
        && call
            .arguments
            .values()
            .filter_map(|value| text::language_of(value.as_str()?))
            .any(|lang| lang == Lang::ZhTw)
    {
        conversation.speak(Lang::ZhTw);
    }
    if !bare_json {
        deliver(conversation, out)?;
    }
    let mut status = send(conversation, out, first, bare_json);
    while matches!(status, Status::Asking | Status::Incomplete) {
        let answer = io::stdin().is_terminal().then(|| {
            out.prompt("> ");
            input::line()?
                .ok()
                .filter(|answer| status == Status::Asking || !answer.is_empty())
        });
        status = match answer.flatten() {
            Some(answer) => send(conversation, out, Input::Say(answer), bare_json),
            None if status == Status::Asking => send(conversation, out, Input::Leave, bare_json),
            None => break,
        };
    }
    Ok(status.into())
}

/// Runs a chat in which each line of standard input is one message. Reminders appear as they come due.
pub(super) fn chat(environment: &Environment, out: &mut Output) -> Result<Exit> {
    let assistant = open(environment)?;
    let conversation = Conversation::start(
        &assistant,
        Participant {
            party: Party::Owner,
            front_end: FrontEnd::Terminal,
        },
    )?;
    environment.opening.apply_to(&conversation)?;
    converse(environment, out, &conversation)
}

fn converse(environment: &Environment, out: &mut Output, conversation: &Conversation) -> Result<Exit> {
    let in_person = io::stdin().is_terminal() && !out.json;
    if in_person {
        out.view(&View::default().notes([environment.say(msg!("chat-welcome"))]));
    }
    // A line is read only when it is wanted, so that an editor has the keyboard to itself.
    let (sender, lines) = mpsc::channel();
    let (wanted, requests) = mpsc::channel();
    std::thread::spawn(move || {
        requests
            .iter()
            .map_while(|()| input::line())
            .try_for_each(|line| sender.send(line))
    });
    let _ = wanted.send(());
    let mut status = Status::Ok;
    let mut needs_prompt = true;
    loop {
        needs_prompt |= deliver(conversation, out)?;
        if std::mem::take(&mut needs_prompt) && in_person {
            out.prompt("> ");
        }
        match lines.recv_timeout(TICK) {
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => break,
            Ok(Ok(line)) if GOODBYES.contains(&line.as_str()) => break,
            Ok(Ok(line)) if line.is_empty() && status != Status::Asking => {}
            Ok(Ok(line)) if line == "/compact" => status = send(conversation, out, Input::Compact, false),
            Ok(Ok(line)) => status = send(conversation, out, Input::Say(line), false),
            Ok(Err(error)) => {
                out.fail(&error);
                status = send(conversation, out, Input::Unreadable, false);
            }
        }
        needs_prompt = true;
        let _ = wanted.send(());
    }
    Ok(if status == Status::Asking {
        send(conversation, out, Input::Leave, false).into()
    } else {
        Exit::Done
    })
}

fn send(conversation: &Conversation, out: &mut Output, input: Input, bare_json: bool) -> Status {
    // With `bare_json`, the only value printed is the result of the last tool call.
    let mut last = None;
    let mut emit = |event: Event| {
        out.can_retry &= !matches!(event, Event::Receipt { .. } | Event::Usage { .. } | Event::Text { .. });
        match event {
            Event::ToolCall { .. } if bare_json => last = None,
            Event::ToolResult {
                is_error: false,
                result,
                ..
            } if bare_json => last = Some(result),
            Event::Progress { .. } => drop(out.event(&event)),
            Event::Error {
                kind: ErrorKind::Damaged,
                ..
            } if out.can_retry => {
                last = None;
                out.plain(&event);
            }
            Event::Error { .. } | Event::Ask { .. } => {
                last = None;
                out.event(&event);
            }
            _ => drop(bare_json || out.event(&event)),
        }
    };
    let status = cancellable(|cancel| conversation.send(input, cancel, &mut emit));
    last.map(|result| out.value(&result));
    out.lang = conversation.lang();
    status
}

/// Shows the notices that have come due, and returns whether there were any. Only a damaged store is an error; one that
/// is busy or full gives a warning and is tried again later.
pub(super) fn deliver(conversation: &Conversation, out: &mut Output) -> Result<bool> {
    let mut any = false;
    let delivered = conversation.deliver(&mut |view| {
        any = true;
        out.event(&Event::answer(view.clone()))
    });
    match delivered {
        Err(error) if error.kind == ErrorKind::Damaged => Err(error),
        Err(error) => {
            out.warn_once(&error);
            Ok(any)
        }
        Ok(()) => Ok(any),
    }
}
