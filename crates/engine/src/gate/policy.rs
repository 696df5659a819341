//! The gate's rules: a pure function from a call's effects and its caller to a verdict. They are stricter for an
//! exposed model, which is one that has read outside text (text that neither the owner nor the program wrote).

use std::path::Component;

use guanjia_when::text::fold;

use crate::protocol::{Effect, Exposure, Outgoing, Party};

/// Everything that a verdict depends on.
pub(super) struct Situation<'a> {
    pub(super) party: &'a Party,
    pub(super) by_model: bool,
    pub(super) exposure: &'a Exposure,
    /// The message that began this turn.
    pub(super) message: &'a str,
}

/// The gate's decision on a call. The variants are ordered from the most lenient to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Run,
    AskBecauseExposed,
    Ask,
    /// The call needs approval, and the caller is not someone who can give it.
    RefuseUnanswerable,
    /// A job or a task may not do this.
    RefuseUnattended,
}

impl Situation<'_> {
    /// Whether the owner made the call directly, with no model in between.
    pub(super) fn is_owners_own(&self) -> bool {
        *self.party == Party::Owner && !self.by_model
    }

    /// Whether outside text may have influenced this call. A caller other than the owner always counts as exposed.
    pub(super) fn is_exposed(&self) -> bool {
        *self.party != Party::Owner || (self.by_model && !self.exposure.is_clean())
    }

    /// Returns the strictest verdict that any of `effects` gets.
    pub(super) fn decide(&self, effects: &[Effect]) -> Verdict {
        // A call that declares nothing gets no benefit of the doubt.
        let verdict = effects
            .iter()
            .map(|effect| self.column(effect))
            .max()
            .unwrap_or(Verdict::Ask);
        match verdict {
            Verdict::Ask | Verdict::AskBecauseExposed if *self.party != Party::Owner => Verdict::RefuseUnanswerable,
            verdict => verdict,
        }
    }

    /// Returns the verdict on one effect, by the rules that apply to this kind of caller.
    fn column(&self, effect: &Effect) -> Verdict {
        match self.party {
            Party::Job(_) | Party::Task { .. } => self.unattended(effect),
            _ if self.is_owners_own() => owners_own(effect),
            Party::Owner if matches!(effect, Effect::Import(path) | Effect::Inspect(path) if names_path(self.message, path)) => {
                Verdict::Run
            }
            _ if self.is_exposed() => clean(effect).max(self.exposed(effect)),
            _ => clean(effect),
        }
    }

    /// The extra rule for an exposed caller: ask, unless the effect is harmless or its target is one that the owner
    /// named or a page linked to.
    fn exposed(&self, effect: &Effect) -> Verdict {
        let owners_words = if *self.party == Party::Owner { self.message } else { "" };
        let harmless = match effect {
            Effect::Read | Effect::Undoable | Effect::Write(_) | Effect::Send(Outgoing::Search | Outgoing::Click) => {
                true
            }
            Effect::Act(target) | Effect::Mirror(target) => {
                stands_in(&fold(owners_words), &fold(target), |c| c.is_ascii_alphanumeric())
            }
            Effect::Send(Outgoing::Text(text)) => stands_in(owners_words, text, |c| c.is_ascii_alphanumeric()),
            Effect::Send(Outgoing::Url(url)) => self.exposure.links.contains(url) || names_page(owners_words, url),
            Effect::Command { network, .. } => !network,
            Effect::Reschedule | Effect::Instruct | Effect::Import(_) | Effect::Inspect(_) | Effect::Confirm { .. } => {
                false
            }
        };
        if harmless {
            Verdict::Run
        } else {
            Verdict::AskBecauseExposed
        }
    }

    /// The rule for jobs and tasks: they may read, use the addresses and files named in them, and write in a task's
    /// folder.
    fn unattended(&self, effect: &Effect) -> Verdict {
        let allowed = match (effect, self.party) {
            (Effect::Read, _) => true,
            (Effect::Send(Outgoing::Url(url)), Party::Job(addresses) | Party::Task { addresses, .. }) => {
                addresses.contains(url)
            }
            (Effect::Import(path), Party::Task { files, .. }) => files.contains(path),
            (Effect::Write(path), Party::Task { folder, .. }) => {
                path.starts_with(folder) && !path.components().any(|part| part == Component::ParentDir)
            }
            _ => false,
        };
        if allowed {
            Verdict::Run
        } else {
            Verdict::RefuseUnattended
        }
    }
}

/// The rule for a model that has read no outside text.
fn clean(effect: &Effect) -> Verdict {
    match effect {
        Effect::Command {
            sandboxed: true,
            network: false,
            granted: true,
            undoable: true,
        } => Verdict::Run,
        Effect::Confirm { .. } | Effect::Command { .. } | Effect::Import(_) | Effect::Inspect(_) => Verdict::Ask,
        _ => Verdict::Run,
    }
}

/// The rule for a call that the owner made directly.
fn owners_own(effect: &Effect) -> Verdict {
    if matches!(
        effect,
        Effect::Confirm { undoable: true } | Effect::Import(_) | Effect::Inspect(_)
    ) {
        Verdict::Run
    } else {
        clean(effect)
    }
}

/// Whether `part` is in `text` whole, rather than as a piece of a longer run of `joined` characters.
fn stands_in(text: &str, part: &str, joined: impl Fn(char) -> bool + Copy) -> bool {
    let whole = |(at, _): (usize, &str)| {
        let runs_on_before = part.starts_with(joined) && text.get(..at).is_some_and(|before| before.ends_with(joined));
        let runs_on_after = part.ends_with(joined)
            && text
                .get(at + part.len()..)
                .is_some_and(|after| after.starts_with(joined));
        !runs_on_before && !runs_on_after
    };
    !part.trim().is_empty() && text.match_indices(part).any(whole)
}

/// Whether `text` contains `url` as a complete address: `https://example.co` is not in `https://example.com`.
fn names_address(text: &str, url: &str) -> bool {
    let ends_address = |rest: &str| {
        let rest = rest.trim_start_matches(['.', ',', ';', '!', '?', ')', '>', '"', '\'']);
        !rest.starts_with(|c: char| c.is_ascii_graphic())
    };
    let starts_address = |before: &str| !before.ends_with(|c: char| c.is_ascii_graphic() && !"(<\"':".contains(c));
    !url.is_empty()
        && text.match_indices(url).any(|(at, _)| {
            text.get(..at).is_some_and(starts_address) && text.get(at + url.len()..).is_some_and(ends_address)
        })
}

/// Whether `text` names the page `url`, allowing for a missing `https://` or closing slash.
fn names_page(text: &str, url: &str) -> bool {
    let bare = url
        .strip_prefix("https://")
        .filter(|bare| bare.split('/').next().is_some_and(|host| host.contains('.')));
    let forms = std::iter::once(url).chain(bare);
    forms
        .flat_map(|form| [form, form.strip_suffix('/').unwrap_or(form)])
        .any(|form| names_address(text, form))
}

/// Whether `path` is written out in `text` as a path. Chinese runs on without spaces, so beside it a path must show
/// its own start (`/` or `~`) and end (an extension): `~/notes` is not in `~/notes備份.txt`.
fn names_path(text: &str, path: &str) -> bool {
    let has_extension = std::path::Path::new(path)
        .extension()
        .is_some_and(|extension| extension.is_ascii());
    let stands_alone = |(at, _): (usize, &str)| {
        let before = text.get(..at).unwrap_or_default();
        let after = text.get(at + path.len()..).unwrap_or_default();
        (path.starts_with(['/', '~']) || !before.ends_with(char::is_alphanumeric))
            && (has_extension || !after.starts_with(char::is_alphanumeric))
    };
    (has_extension || path.contains('/')) && names_address(text, path) && text.match_indices(path).any(stands_alone)
}
