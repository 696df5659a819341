//! The command-line entry point. It decides whether the arguments are a sentence for the assistant or a subcommand, and
//! runs that. With no arguments it opens the terminal interface or a plain chat.

mod commands;
mod grammar;
mod help;
mod input;
mod interrupt;
mod output;
mod talk;
mod verbose;

use std::ffi::OsString;
use std::io::Write;

use guanjia_engine::Input;
use guanjia_engine::config::Variables;
use guanjia_engine::services::subprocess::WORK_COMMAND;
use guanjia_messages::{Error, Result, msg};
use guanjia_platform::sandbox;
use guanjia_store::database;
use output::Output;

use crate::environment::{Environment, Opening};
use crate::exit::Exit;
use crate::web::schema;
use crate::{subcommands, tui};

/// The most configuration errors shown before a command runs. `doctor` lists them all.
const MOST_FAULTS_SHOWN: usize = 3;

pub fn run(arguments: impl Iterator<Item = OsString>, variables: impl Iterator<Item = (OsString, OsString)>) -> Exit {
    guanjia_platform::signals::survive_file_size_limit();
    let arguments: Vec<OsString> = arguments.collect();
    if let Some(went_well) = as_helper(&arguments) {
        return if went_well { Exit::Done } else { Exit::Failed };
    }
    let mut words: Vec<String> = arguments
        .iter()
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let flags_end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    let json = words.extract_if(..flags_end, |word| word == "--json").count() > 0;
    let flags_end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    if words.extract_if(..flags_end, |word| word == "--verbose").count() > 0 {
        verbose::enable();
    }
    let opening = Opening::take_from(&mut words);
    let resumes = words.first().is_some_and(|word| word == "--continue");
    let first = words.first().map_or("", String::as_str);
    // The terminal interface draws over standard error.
    let is_scripted = json || ["", "--continue"].contains(&first) || words == ["mcp"];
    let environment = Environment {
        is_scripted,
        opening,
        ..Environment::gather(variables, &words)
    };
    let mut out = Output::new(&environment, json);
    if !["doctor", "completions", "serve"].contains(&first) {
        for fault in environment.config_faults().iter().take(MOST_FAULTS_SHOWN) {
            out.warn(fault);
        }
    }
    let outcome = if arguments.iter().any(|word| word.to_str().is_none()) {
        Err(Error::invalid(msg!("not-utf8")))
    } else if words == ["--continue"] && !json && tui::is_possible(&environment) {
        tui::open(&environment, true)
    } else if resumes {
        talk::resume(&environment, &mut out, words.get(1..).unwrap_or_default())
    } else {
        dispatch(&environment, &mut out, &words)
    };
    let exit = outcome.unwrap_or_else(|error| out.fail(&error));
    if out.has_failed() { Exit::Failed } else { exit }
}

/// Runs as one of the program's own helper processes if `arguments` ask for that, and returns whether it succeeded.
/// Returns `None` for an ordinary command line.
fn as_helper(arguments: &[OsString]) -> Option<bool> {
    let (first, rest) = arguments.split_first()?;
    match (first.to_str()?, rest) {
        (guanjia_models::RELAY_COMMAND, [socket]) => Some(guanjia_models::relay(socket.as_ref()).is_ok()),
        (guanjia_documents::READER_COMMAND, [limit]) => {
            Some(guanjia_documents::serve(limit.to_str()?.parse().ok()?).is_ok())
        }
        (database::BACKUP_COMMAND, [data, day]) => {
            Some(database::back_up_apart(data.as_ref(), day.to_str()?.parse().ok()?).is_ok())
        }
        (sandbox::CONFINE_COMMAND, words) => {
            let confined = sandbox::confine_and_run(words);
            Some(
                confined
                    .inspect_err(|error| eprintln!("The sandbox could not be set up: {error}"))
                    .is_ok(),
            )
        }
        (schema::COMMAND, []) => Some(writeln!(std::io::stdout(), "{:#}", schema::schema()).is_ok()),
        (WORK_COMMAND, [plugin, id]) => Some(work(plugin.to_str()?, id.to_str()?.parse().ok()?).is_ok()),
        _ => None,
    }
}

/// Runs a plugin's long task in this helper process. The environment variables arrive as JSON on standard input.
fn work(plugin: &str, id: i64) -> Result<()> {
    let variables: Variables = serde_json::from_reader(std::io::stdin())?;
    let environment = Environment::gather(
        variables.into_iter().map(|(name, value)| (name.into(), value.into())),
        &[],
    );
    interrupt::cancellable(|cancel| environment.open()?.carry_out(plugin, id, cancel))
}

fn dispatch(environment: &Environment, out: &mut Output, words: &[String]) -> Result<Exit> {
    let say = |out: &mut Output, words: &[String]| talk::once(environment, out, Input::Say(words.join(" ")));
    let Some((first, rest)) = words.split_first() else {
        return if !out.json && tui::is_possible(environment) {
            tui::open(environment, false)
        } else {
            talk::chat(environment, out)
        };
    };
    if first == "--" {
        return say(out, rest);
    }
    if !is_flag(first) && !grammar::is_command(&environment.registry, first) {
        return say(out, words);
    }
    let parsed = grammar::parse(environment, words);
    if reads_as_sentence(environment, words, &parsed) {
        return say(out, words);
    }
    match parsed {
        Ok(matches) => commands::run(environment, out, &matches),
        Err(error) => Ok(grammar::explain(environment, out, &error)),
    }
}

/// Whether `word` is an option. A letter must follow the dashes, so that `-5+3` is read as arithmetic.
fn is_flag(word: &str) -> bool {
    word.starts_with('-')
        && word
            .trim_start_matches('-')
            .starts_with(|c: char| c.is_ascii_alphabetic())
}

/// Whether `words` only happen to start like a subcommand, as in `when is Easter` or `help me write a poem`.
fn reads_as_sentence(
    environment: &Environment,
    words: &[String],
    parsed: &Result<clap::ArgMatches, clap::Error>,
) -> bool {
    let [first, rest @ ..] = words else { return false };
    if words.iter().any(|word| word == "--" || is_flag(word)) {
        return false;
    }
    let sentence = words.join(" ");
    let is_understood = || {
        let way = environment
            .peek()
            .ok()
            .and_then(|assistant| talk::explain(&assistant, &sentence));
        way.is_some_and(|way| match way.route {
            _ if way.is_exact => true,
            None => false,
            // The subcommand takes any name for a place, and a sentence only those that it recognises.
            Some(route) if route == first => way.has_no_other_words && (parsed.is_ok() || rest.len() > 1),
            // Any word or two can be read as a todo, so a short line such as `next song` must be all cue words.
            Some(_) => rest.len() > 1 || (way.has_no_other_words && !grammar::names_subcommand(environment, words)),
        })
    };
    let is_words = rest.iter().all(|word| word.chars().all(char::is_alphabetic));
    // `review last week` is the subcommand, and `review my essay` is not.
    let is_prose = |matches| {
        let is_sound = |call| {
            environment
                .peek()
                .is_ok_and(|assistant| talk::is_sound(&assistant, &call))
        };
        is_words
            && (rest.len() > 3
                || (rest.len() > 1 && !subcommands::call_of(&environment.registry, matches).is_some_and(is_sound)))
    };
    let is_about_days = |matches| {
        let call = subcommands::call_of(&environment.registry, matches);
        call.is_some_and(|call| {
            ["when", "period"]
                .iter()
                .any(|name| call.arguments.get(*name).is_some())
        })
    };
    match (first.as_str(), parsed) {
        // A mistyped `config set` can hold a key, which must reach neither a model nor the history.
        ("config", _) => false,
        ("help", _) => rest
            .first()
            .is_none_or(|topic| !grammar::is_command(&environment.registry, topic)),
        _ if rest.is_empty() => false,
        // A path is always a subcommand's argument, never part of a sentence.
        (_, Ok(_)) if rest[0].starts_with(['/', '~']) || std::path::Path::new(&rest[0]).is_dir() && rest.len() == 1 => {
            false
        }
        ("when", Ok(_)) => rest.len() > 1 && !commands::is_time(environment, &rest.join(" ")),
        // `agenda tomorrow` is also a sentence, but a script that runs it expects the subcommand's JSON.
        (_, Ok(matches)) if is_about_days(matches) && commands::is_time(environment, &rest.join(" ")) => false,
        (_, Ok(matches)) => {
            grammar::takes_free_text(&environment.registry, matches) && (is_prose(matches) || is_understood())
        }
        (_, Err(_)) => (rest.len() > 1 && !grammar::names_subcommand(environment, words)) || is_understood(),
    }
}
