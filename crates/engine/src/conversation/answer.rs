//! Pauses a turn to ask the owner for approval, and then resumes or cancels it according to their next input. The
//! question itself is rendered and stored by `gate::question`.

use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_models::{Block, Message};
use guanjia_store::QuestionId;
use jiff::SignedDuration;

use super::TurnRunner;
use super::turn_runner::Turn;
use crate::gate::PreparedCall;
use crate::gate::question::{self, Answer, Question};
use crate::plugin::FollowUp;
use crate::protocol::{Call, Event, Exposure, FrontEnd, Status};
use crate::transcript::notes::VOIDED;

/// How long a question stays open in a chat app.
const OPEN_IN_A_CHAT_APP: SignedDuration = SignedDuration::from_hours(1);

impl TurnRunner<'_> {
    /// Stores the turn together with the calls that need approval, and emits the question.
    pub(crate) fn ask(&mut self, prepared_calls: Vec<PreparedCall>) -> Result<Status> {
        let cx = self.context();
        let transcript = &self.conversation.transcript;
        let view = question::draw(
            &cx,
            &prepared_calls,
            &transcript.exposure()?,
            self.turn.turn_log.speaker,
            self.turn.turn_prompt.is_some(),
        );
        let calls = prepared_calls
            .iter()
            .map(|prepared_call| prepared_call.call.clone())
            .collect();
        let waiting = Turn {
            lang: Some(cx.lang()),
            ..self.turn.clone()
        };
        let lasts = (transcript.participant.front_end == FrontEnd::ChatApp).then_some(OPEN_IN_A_CHAT_APP);
        let id = Question {
            prepared_calls,
            waiting,
        }
        .store(&cx, transcript.id()?, lasts)?;
        (self.emit)(Event::Ask {
            id: Some(id),
            text: view.plain(),
            view,
            calls,
            choices: Vec::new(),
        });
        Ok(Status::Asking)
    }

    /// The call to make if `message` changes what the open question proposes.
    pub(super) fn revision_in(&self, message: &str) -> Result<Option<Call>> {
        let cx = self.context();
        let Some(conversation) = self.conversation.transcript.stored_id() else {
            return Ok(None);
        };
        let proposed = Question::<Turn>::calls(&cx, conversation).unwrap_or_default();
        let mut revisers = cx.registry().roles(cx.audience()).filter_map(|roles| roles.reviser);
        Ok(revisers.find_map(|reviser| reviser.revise(&cx, &proposed, message)))
    }

    /// Applies a key or button to the question that it belongs to.
    pub(super) fn press(&mut self, id: QuestionId, answer: Answer) -> Result<Status> {
        self.settle(Some(id), answer)?
            .ok_or_else(|| Error::new(ErrorKind::NotFound, msg!("question-closed")))
    }

    /// Applies `answer` to the open question. Returns `None` if there was no question or the input was no answer to it,
    /// in which case the input still has to be handled.
    pub(super) fn settle(&mut self, id: Option<QuestionId>, answer: Answer) -> Result<Option<Status>> {
        let Some((
            Question {
                prepared_calls,
                waiting,
            },
            lapsed,
        )) = self.claim(id)?
        else {
            return Ok(None);
        };
        if answer == Answer::Revised {
            return self.void(&waiting).map(|()| None);
        }
        let grants = answer == Answer::YesForThisConversation;
        if answer == Answer::Other || (grants && !prepared_calls.iter().any(|call| call.can_be_granted)) {
            self.void(&waiting)?;
            self.tell(msg!("question-voided"));
            return Ok(None);
        }
        if lapsed {
            self.void(&waiting)?;
            return Err(Error::new(ErrorKind::Refused, msg!("question-lapsed")));
        }
        self.turn = waiting;
        if grants {
            self.conversation.allow_commands()?;
        }
        let mut allowed = Vec::new();
        let mut refused = Vec::new();
        for (index, prepared_call) in prepared_calls.into_iter().enumerate() {
            let is_allowed =
                answer == Answer::Yes || grants || matches!(&answer, Answer::Only(some) if some.contains(&index));
            if is_allowed {
                allowed.push(prepared_call)
            } else {
                refused.push(prepared_call)
            }
        }
        if allowed.is_empty() {
            self.tell(msg!("question-declined"));
        }
        match self.turn.turn_prompt {
            Some(_) => self.resume(&allowed, refused),
            None if allowed.is_empty() => self.void(&self.turn).map(|()| Status::Ok),
            None => self.run_own_approved(&allowed),
        }
        .map(Some)
    }

    /// Drops the open question, if there is one, because nobody is there to answer it.
    pub(super) fn abandon(&mut self) -> Result<Status> {
        let Some((question, _)) = self.claim(None)? else {
            return Ok(Status::Ok);
        };
        self.void(&question.waiting)?;
        Err(Error::new(ErrorKind::Unanswered, msg!("question-unanswered")))
    }

    fn claim(&self, id: Option<QuestionId>) -> Result<Option<(Question<Turn>, bool)>> {
        let Some(conversation) = self.conversation.transcript.stored_id() else {
            return Ok(None);
        };
        let claimed = Question::<Turn>::claim(&self.context(), conversation, id)?;
        // "y" and "ok" say nothing about the language that the owner wants.
        if let Some(lang) = claimed.as_ref().and_then(|(question, _)| question.waiting.lang) {
            self.conversation.lang.set(lang);
        }
        Ok(claimed)
    }

    /// Runs approved calls in a turn that has no agent.
    fn run_own_approved(&mut self, prepared_calls: &[PreparedCall]) -> Result<Status> {
        let mut shown = Vec::new();
        let mut next = Vec::new();
        for prepared_call in prepared_calls {
            let id = self.introduce(&prepared_call.call, shown.len());
            let mut outcome = self.gate(false, &Exposure::default()).run_approved(prepared_call);
            if let FollowUp::Calls(calls) = outcome.take_follow_up() {
                next.extend(calls);
            }
            shown.push(self.show(id, &prepared_call.call, outcome));
        }
        let kept = self.keep(&shown);
        match self.conclude(shown, kept)? {
            Status::Ok if !next.is_empty() => self.run_locally(&next, None),
            status => Ok(status),
        }
    }

    /// Notes in the history that the calls of the `waiting` turn were not run.
    fn void(&self, waiting: &Turn) -> Result<()> {
        let note = Message::Assistant(vec![Block::Text(VOIDED.to_owned())]);
        waiting
            .id
            .map_or(Ok(()), |turn| self.conversation.transcript.append(turn, &[note]))
    }
}
