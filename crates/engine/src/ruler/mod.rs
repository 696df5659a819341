//! The ruler, which measures routing. It runs routing cases (sentences with their expected routes) against the readings
//! and the classifier, and compares the results of two runs.

mod case;

use std::collections::BTreeMap;

use case::Earlier;
use guanjia_messages::Result;
use guanjia_models::{Block, Cancel, Message};
use guanjia_store::Clock;
use serde::{Deserialize, Serialize};

use crate::conversation::Conversation;
use crate::plugin::{Assistant, Dependencies};
use crate::protocol::{FrontEnd, Input, Participant, Party, RoutingPath, Status};
use crate::routing::Explanation;
use crate::services::drafts;

pub use case::{Case, capture, cases};

/// How often a case that flipped is run again.
const REPEATS: usize = 3;

/// How one case went. A saved run is a JSON array of these.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Score {
    /// The case.
    pub case: Case,
    /// The route that it got.
    pub got: Option<String>,
    /// Whether that, with its arguments, is what the case wants.
    pub passed: bool,
}

/// A case that went differently in two runs.
#[derive(Clone, Debug, Serialize)]
pub struct Flip {
    /// How it went in the later run.
    #[serde(flatten)]
    pub score: Score,
    /// `regression` or `improvement` if every repeat agrees with the later run, else `noise`.
    pub verdict: &'static str,
}

/// Runs cases, each in an empty database of its own.
pub struct Ruler<'a> {
    /// The build and settings under test.
    pub dependencies: Dependencies,
    /// The cancellation token for the classifier's calls. With `None`, only phrases and readings are tested.
    pub online: Option<&'a Cancel>,
}

impl Ruler<'_> {
    /// Runs every case.
    pub fn run(&self, cases: &[Case]) -> Result<Vec<Score>> {
        cases.iter().map(|case| self.score(case)).collect()
    }

    /// The cases that passed in one run and failed in the other, each repeated on this build.
    pub fn compare(&self, before: &[Score], after: &[Score]) -> Result<Vec<Flip>> {
        let flipped = |score: &&Score| {
            before
                .iter()
                .any(|old| old.case == score.case && old.passed != score.passed)
        };
        let judge = |score: &Score| {
            let repeats = (0..REPEATS)
                .map(|_| self.score(&score.case))
                .collect::<Result<Vec<_>>>()?;
            let verdict = match (repeats.iter().all(|again| again.passed == score.passed), score.passed) {
                (false, _) => "noise",
                (true, false) => "regression",
                (true, true) => "improvement",
            };
            Ok(Flip {
                score: score.clone(),
                verdict,
            })
        };
        after.iter().filter(flipped).map(judge).collect()
    }

    /// For each plugin with rules, how many of its passing cases fail without them. Zero means they are untested.
    pub fn ablate(&self, cases: &[Case]) -> Result<BTreeMap<&'static str, usize>> {
        let passing: Vec<Case> = self
            .run(cases)?
            .into_iter()
            .filter(|score| score.passed)
            .map(|score| score.case)
            .collect();
        let broken_without = |name: &'static str| {
            let muted = Ruler {
                dependencies: Dependencies {
                    registry: self.dependencies.registry.muting(name),
                    ..self.dependencies.clone()
                },
                ..*self
            };
            let own: Vec<Case> = passing.iter().filter(|case| case.plugin == name).cloned().collect();
            Ok((name, muted.run(&own)?.iter().filter(|score| !score.passed).count()))
        };
        self.dependencies
            .registry
            .rules(crate::protocol::Audience::Owner)
            .map(|(plugin, _)| broken_without(plugin.name()))
            .collect()
    }

    fn score(&self, case: &Case) -> Result<Score> {
        let clock = Clock::stopped(&case.now()?);
        let assistant = Assistant::in_memory(Dependencies {
            clock,
            ..self.dependencies.clone()
        })?;
        let conversation = Conversation::start(
            &assistant,
            Participant {
                party: Party::Owner,
                front_end: FrontEnd::Terminal,
            },
        )?;
        for earlier in &case.after {
            if !replay(&conversation, earlier)? {
                return Ok(Score {
                    case: case.clone(),
                    got: None,
                    passed: false,
                });
            }
        }
        if let Some(focus) = &case.focus {
            focus.save(&conversation.context(&Cancel::new()))?;
        }
        for (name, draft) in &case.drafts {
            drafts::save(&conversation.context(&Cancel::new()), name, Some(draft))?;
        }
        let explained = conversation.explain(&case.say, self.online)?;
        Ok(Score {
            case: case.clone(),
            got: explained.route.map(str::to_owned),
            passed: passes(case, &explained),
        })
    }
}

/// Replays a message that precedes a case, and returns whether that worked. The agent is never run, so a message that
/// would need it fails the case.
fn replay(conversation: &Conversation, earlier: &Earlier) -> Result<bool> {
    let cancel = Cancel::new();
    match earlier {
        Earlier::Said(text) => Ok(conversation.explain(text, None)?.path != RoutingPath::None
            && conversation.send(Input::Say(text.clone()), &cancel, &mut |_| {}) != Status::Failed),
        Earlier::Recorded { say, reply } => {
            let turn =
                conversation
                    .transcript
                    .begin_turn(&conversation.context(&cancel), say, RoutingPath::Agent, None)?;
            conversation
                .transcript
                .append(turn, &[Message::Assistant(vec![Block::Text(reply.clone())])])?;
            Ok(true)
        }
    }
}

fn passes(case: &Case, got: &Explanation) -> bool {
    let same_route = got.route == case.route.as_deref();
    if case.must_not {
        return !same_route;
    }
    match got.path {
        // When no classifier is asked, a case meant for it passes as long as no reading took the sentence.
        RoutingPath::None if case.classifier => true,
        // A plugin's case that expects a reading fails if a model had to find the route. The owner's cases check only
        // the route.
        RoutingPath::Classifier | RoutingPath::Agent => {
            same_route && (case.classifier || case.route.is_none() || case.plugin.is_empty())
        }
        _ => {
            same_route
                && case
                    .args
                    .iter()
                    .all(|(name, wanted)| got.args.get(name).unwrap_or(&serde_json::Value::Null) == wanted)
        }
    }
}
