use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use guanjia_engine::*;
use guanjia_models::{Block, Cancel, Message, Model, Reply, Request, ToolCall, Usage};
use guanjia_store::{Clock, Home};
use guanjia_when::Lang;
use jiff::tz::TimeZone;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::lab::{Lab, SCHEMA};

/// Replies from a script, then "ok" for ever. Like a real server, it rejects a call that has no result.
#[derive(Default)]
pub struct Script {
    replies: Mutex<VecDeque<Result<Reply, guanjia_models::Error>>>,
    requests: Mutex<Vec<Request>>,
}

impl Model for Script {
    fn name(&self) -> &str {
        "test:script"
    }

    fn reply(
        &self,
        request: &Request,
        _: &Cancel,
        on_text: &mut dyn FnMut(&str),
    ) -> Result<Reply, guanjia_models::Error> {
        for (index, message) in request.messages.iter().enumerate() {
            let Message::Assistant(blocks) = message else { continue };
            let asked: Vec<_> = Block::calls_of(blocks).map(|call| &call.id).collect();
            let answered = match request.messages.get(index + 1) {
                Some(Message::Results(results)) => results.iter().map(|result| &result.id).collect(),
                _ => Vec::new(),
            };
            assert_eq!(asked, answered, "{:#?}", request.messages);
        }
        self.requests.lock().unwrap().push(request.clone());
        let reply = self
            .replies
            .lock()
            .unwrap()
            .pop_front()
            .unwrap_or_else(|| Ok(says("ok")))?;
        on_text(&Block::text_of(&reply.blocks));
        Ok(reply)
    }
}

pub fn says(text: &str) -> Reply {
    let usage = Usage {
        input_tokens: 100,
        cached_tokens: 0,
        output_tokens: 10,
    };
    Reply {
        blocks: vec![Block::Text(text.to_owned())],
        usage,
        ..Reply::default()
    }
}

pub fn calls(calls: &[Call]) -> Reply {
    let block = |(index, call): (usize, &Call)| {
        let arguments = Some(Value::Object(call.arguments.clone()));
        Block::Call(ToolCall {
            id: format!("c{index}"),
            name: call.tool.clone(),
            arguments,
            echo: None,
        })
    };
    Reply {
        blocks: calls.iter().enumerate().map(block).collect(),
        ..says("")
    }
}

pub fn probe(effects: &[Effect], text: &str) -> Call {
    Call::new(
        "probe",
        json!({"effects": serde_json::to_string(effects).unwrap(), "text": text}),
    )
}

pub fn bare(tool: &str) -> Call {
    Call::new(tool, json!({}))
}

pub const CONFIRM: Effect = Effect::Confirm { undoable: false };

/// The sentences that reach the lab's routes with no model.
const PHRASES: &str = r#"
[phrases]
page = ["show the page"]
marks = ["show the marks"]
mark = ['mark {text}{effects=["undoable"]}']
"#;

pub struct World {
    pub folder: TempDir,
    pub script: Arc<Script>,
    pub assistant: Assistant,
}

pub fn parts(folder: &TempDir, now: &str, plugin: &'static Lab) -> Dependencies {
    let home = Home::at(folder.path());
    let registry = Registry::new(&[plugin]);
    Dependencies {
        config: Config::load(&home, &registry.settings(), &Default::default()).unwrap(),
        clock: Clock::new(TimeZone::UTC, Some(now.parse().unwrap())),
        catalog: Rc::new(registry.catalog(None)),
        locale: Lang::En,
        executable: "guanjia".into(),
        home,
        registry,
    }
}

impl World {
    pub fn new() -> Self {
        Self::with_config("classifier.enabled = false")
    }

    pub fn with_config(config: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let script = Arc::new(Script::default());
        std::fs::write(folder.path().join("config.toml"), format!("{config}\n{PHRASES}")).unwrap();
        let assistant = Assistant::open(parts(&folder, "2026-12-23T02:00:00Z", &Lab(&[SCHEMA]))).unwrap();
        Self {
            assistant: assistant.with_model(script.clone()),
            folder,
            script,
        }
    }

    /// The same home, opened by another process at another time.
    pub fn later(&self, now: &str) -> Assistant {
        Assistant::open(parts(&self.folder, now, &Lab(&[SCHEMA])))
            .unwrap()
            .with_model(self.script.clone())
    }

    pub fn talk(&self) -> Conversation<'_> {
        self.participant(Party::Owner, FrontEnd::Terminal)
    }

    pub fn participant(&self, party: Party, front_end: FrontEnd) -> Conversation<'_> {
        Conversation::start(&self.assistant, Participant { party, front_end }).unwrap()
    }

    pub fn will(&self, replies: impl IntoIterator<Item = Reply>) {
        self.script.replies.lock().unwrap().extend(replies.into_iter().map(Ok));
    }

    pub fn will_fail(&self, error: guanjia_models::Error) {
        self.script.replies.lock().unwrap().push_back(Err(error));
    }

    pub fn requests(&self) -> Vec<Request> {
        self.script.requests.lock().unwrap().clone()
    }

    /// Everything in the last request, as text.
    pub fn last_request(&self) -> String {
        format!("{:?}", self.requests().last().unwrap())
    }

    /// What has really been stored.
    pub fn marks(&self) -> Vec<String> {
        let mut query = self
            .assistant
            .store()
            .db()
            .prepare("SELECT text FROM marks ORDER BY id")
            .unwrap();
        query
            .query_map([], |row| row.get(0))
            .unwrap()
            .map(Result::unwrap)
            .collect()
    }

    pub fn expose(&self, conversation: &Conversation) {
        self.will([calls(&[bare("page")]), says("read it")]);
        assert_eq!(say(conversation, "have a look").status, Status::Ok);
    }
}

pub struct Heard {
    pub status: Status,
    pub events: Vec<Value>,
}

impl Heard {
    pub fn all(&self, kind: &str) -> Vec<&Value> {
        self.events.iter().filter(|event| event["type"] == kind).collect()
    }

    pub fn text(&self, kind: &str, field: &str) -> String {
        self.all(kind)
            .iter()
            .map(|event| {
                event[field]
                    .as_str()
                    .map_or_else(|| event[field].to_string(), str::to_owned)
            })
            .collect()
    }
}

pub fn send(conversation: &Conversation, input: Input) -> Heard {
    let mut events = Vec::new();
    let status = conversation.send(input, &Cancel::new(), &mut |event| events.push(json!(event)));
    assert_eq!(events.last().unwrap()["type"], "done");
    Heard { status, events }
}

pub fn say(conversation: &Conversation, text: &str) -> Heard {
    send(conversation, Input::Say(text.to_owned()))
}
