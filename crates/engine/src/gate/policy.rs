//! The gate's rules: a pure function from a call's effects and its caller to a verdict. They are stricter for an
//! exposed model, which is one that has read outside text (text that neither the owner nor the program wrote).

use std::path::Component;

use guanjia_when::text::fold;

use super::naming::{names_page, names_path, stands_in};
use crate::plugin::Offer;
use crate::protocol::{Effect, Exposure, Outgoing, Party, Speaker};

/// Everything that a verdict depends on.
pub(super) struct Situation<'a> {
    pub(super) party: &'a Party,
    pub(super) by_model: bool,
    /// Whether that model is so small that it changes things by mistake.
    pub(super) is_small_model: bool,
    /// Whose words began this turn.
    pub(super) speaker: Speaker,
    pub(super) exposure: &'a Exposure,
    /// The message that began this turn, unless its speaker is unknown.
    pub(super) message: &'a str,
}

/// The gate's decision on a call. The variants are ordered from the most lenient to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Run,
    AskBecauseExposed,
    AskBecauseSmall,
    Ask,
    /// The call needs approval, and the caller is not someone who can give it.
    RefuseUnanswerable,
    /// A job or a task may not do this.
    RefuseUnattended,
}

impl Situation<'_> {
    /// Whether the owner made the call directly, with no model in between.
    pub(super) fn is_owners_own(&self) -> bool {
        *self.party == Party::Owner && !self.by_model && self.is_speaker_known()
    }

    fn is_speaker_known(&self) -> bool {
        self.speaker != Speaker::Unknown
    }

    /// Whether outside text may have influenced this call. A caller other than the owner always counts as exposed.
    pub(super) fn is_exposed(&self) -> bool {
        *self.party != Party::Owner || !self.is_speaker_known() || (self.by_model && !self.exposure.is_clean())
    }

    /// Returns the strictest verdict that any of `effects` gets. `offer` says whether models are offered the tool.
    pub(super) fn decide(&self, effects: &[Effect], offer: Offer) -> Verdict {
        // A call that declares nothing gets no benefit of the doubt.
        let verdict = effects
            .iter()
            .map(|effect| self.verdict_on(effect))
            .max()
            .unwrap_or(Verdict::Ask);
        // Tools such as undo declare their effects for an owner who calls in person.
        let needs_the_owner = offer == Offer::Never && !effects.iter().all(Effect::only_reads);
        match verdict {
            Verdict::Run if needs_the_owner && !self.is_speaker_known() => Verdict::AskBecauseExposed,
            Verdict::Ask | Verdict::AskBecauseExposed if *self.party != Party::Owner => Verdict::RefuseUnanswerable,
            Verdict::Run if self.is_small_model && effects.iter().any(is_a_change) => Verdict::AskBecauseSmall,
            verdict => verdict,
        }
    }

    /// Returns the verdict on one effect, by the rules that apply to this kind of caller.
    fn verdict_on(&self, effect: &Effect) -> Verdict {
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
            // A receipt shows these, and an undo takes them back.
            Effect::Read | Effect::Undoable | Effect::Write(_) => true,
            // A search goes only to the engine that the owner chose, and a click carries none of the model's words.
            Effect::Send(Outgoing::Search | Outgoing::Click) => true,
            Effect::Act(target) | Effect::Mirror(target) => {
                stands_in(&fold(owners_words), &fold(target), |c| c.is_ascii_alphanumeric())
            }
            Effect::Send(Outgoing::Text(text)) => stands_in(owners_words, text, |c| c.is_ascii_alphanumeric()),
            Effect::Send(Outgoing::Url(url)) => self.exposure.links.contains(url) || names_page(owners_words, url),
            Effect::Command { in_workspace, .. } => *in_workspace,
            Effect::WriteInFolder { .. } => false,
            Effect::Reschedule
            | Effect::Instruct
            | Effect::ReadHidden
            | Effect::Import(_)
            | Effect::Inspect(_)
            | Effect::Confirm { .. } => false,
        };
        if harmless {
            Verdict::Run
        } else {
            Verdict::AskBecauseExposed
        }
    }

    /// The rule for jobs and tasks: they may read, search, follow links, use the addresses and files named in them, and
    /// write in a task's folder.
    fn unattended(&self, effect: &Effect) -> Verdict {
        let allowed = match (effect, self.party) {
            (Effect::Read | Effect::Send(Outgoing::Search), _) => true,
            (Effect::Send(Outgoing::Url(url)), Party::Job(addresses) | Party::Task { addresses, .. }) => {
                addresses.contains(url) || self.exposure.links.contains(url) || names_page(self.message, url)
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

fn is_a_change(effect: &Effect) -> bool {
    !effect.only_reads() && !matches!(effect, Effect::Send(_) | Effect::Import(_))
}

/// The rule for a model that has read no outside text.
fn clean(effect: &Effect) -> Verdict {
    match effect {
        Effect::Command { granted: true, .. } if effect.can_be_granted() => Verdict::Run,
        Effect::WriteInFolder { has_yes, is_hidden } if *has_yes && !is_hidden => Verdict::Run,
        Effect::Confirm { .. }
        | Effect::Command { .. }
        | Effect::WriteInFolder { .. }
        | Effect::ReadHidden
        | Effect::Import(_)
        | Effect::Inspect(_) => Verdict::Ask,
        Effect::Read
        | Effect::Undoable
        | Effect::Write(_)
        | Effect::Reschedule
        | Effect::Act(_)
        | Effect::Mirror(_)
        | Effect::Send(_)
        | Effect::Instruct => Verdict::Run,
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
