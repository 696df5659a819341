//! The conformance cases that a real server can be held to. Its model is tiny, cannot be scripted and samples at
//! random, so it is led by examples and given several tries.

use std::time::Duration;

use guanjia_documents::Media;
use guanjia_models::{
    Backend, Block, Cancel, Endpoint, Error, Message, Model, Reply, Request, Stop, ToolCall, ToolResult, ToolSpec,
    connect,
};
use serde_json::{Value, json};

use crate::support::{Machine, PICTURE, provided};

const TRIES: usize = 30;

struct Real {
    backend: Backend,
    url: String,
}

impl Real {
    fn ask(&self, request: &Request, cancel: &Cancel, on_text: &mut dyn FnMut(&str)) -> Result<Reply, Error> {
        let endpoint = Endpoint {
            output_tokens: 8192,
            backend: self.backend,
            model: "smollm2".to_owned(),
            base_url: format!("{}/v1", self.url).parse().unwrap(),
            key: None,
            timeout: Duration::from_secs(600),
            context_tokens: 2048,
            anthropic_version: "2023-06-01".to_owned(),
        };
        connect(endpoint, Default::default()).reply(request, cancel, on_text)
    }

    /// The first finished reply that `is_good`. One that rambles is cut short.
    #[track_caller]
    fn eventually(&self, request: &Request, is_good: impl Fn(&Reply) -> bool) -> Reply {
        let mut others = Vec::new();
        while others.len() < TRIES {
            let cancel = Cancel::new();
            let mut length = 0;
            let mut listen = |text: &str| {
                length += text.len();
                (length > 400).then(|| cancel.cancel());
            };
            match self.ask(request, &cancel, &mut listen) {
                Ok(reply) if reply.stop == Stop::Finished && is_good(&reply) => return reply,
                other => others.push(other),
            }
        }
        panic!("no good reply among {others:?}");
    }
}

fn saying(words: &str) -> Request {
    Request {
        system: "Be brief.".to_owned(),
        messages: vec![Message::User(words.to_owned())],
        ..Request::default()
    }
}

fn has_words(reply: &Reply) -> bool {
    !Block::text_of(&reply.blocks).is_empty()
}

fn streamed_turn(real: Real) {
    let mut machine = Machine::new();
    machine
        .set("GUANJIA_MODEL", &format!("{}:smollm2", real.backend.name()))
        .set("GUANJIA_BASE_URL", &format!("{}/v1", real.url));
    machine.write(
        "config.toml",
        "classifier.enabled = false\nagent.max_steps = 3\n[model]\ntimeout_seconds = 600\ncontext_tokens = 2560",
    );
    machine.ok(&format!(
        "config set model.openai_api {}",
        if real.backend == Backend::OpenAi {
            "chat"
        } else {
            "responses"
        }
    ));
    let runs =
        std::iter::repeat_with(|| machine.run("--json What is the capital of France? Answer in one short sentence."));
    let ran = runs
        .take(TRIES)
        .find(|ran| ran.code == 0 && ran.events("text").len() > 1)
        .expect("a turn that ends in streamed text");
    assert!(ran.events("usage")[0]["output_tokens"].as_u64().unwrap() > 0, "{ran:?}");
}

fn calls_and_their_results(real: Real) {
    let parameters = json!({"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]});
    let tools = vec![ToolSpec {
        name: "get_weather".to_owned(),
        description: "The weather in a city.".to_owned(),
        parameters,
    }];
    let question = |[one, other]: [&str; 2]| Message::User(format!("What is the weather in {one} and {other}?"));
    let answered = |blocks: Vec<Block>| {
        let result = |call: &ToolCall| ToolResult {
            id: call.id.clone(),
            name: call.name.clone(),
            content: "sunny".to_owned(),
            is_error: false,
        };
        let results = Message::Results(Block::calls_of(&blocks).map(result).collect());
        [Message::Assistant(blocks), results]
    };
    let mut request = Request {
        tools,
        messages: Vec::new(),
        ..saying("")
    };
    for cities in [["Paris", "Rome"], ["Oslo", "Lima"], ["Cairo", "Berlin"]] {
        let call = |city: &str| {
            let arguments = Some(json!({"city": city}));
            Block::Call(ToolCall {
                id: format!("call_{city}"),
                name: "get_weather".to_owned(),
                arguments,
                echo: None,
            })
        };
        request.messages.push(question(cities));
        request.messages.extend(answered(cities.map(call).into()));
        request
            .messages
            .push(Message::Assistant(vec![Block::Text("It is sunny in both.".to_owned())]));
    }
    request.messages.push(question(["Taipei", "Tokyo"]));
    let cities = |reply: &Reply| {
        Block::calls_of(&reply.blocks)
            .map(|call| call.arguments_or_empty()["city"].take())
            .collect::<Vec<_>>()
    };
    let reply = real.eventually(&request, |reply| cities(reply) == ["Taipei", "Tokyo"]);
    request.messages.extend(answered(reply.blocks));
    real.eventually(&request, |reply| Block::text_of(&reply.blocks).contains("sunny"));
}

fn structured_output(real: Real) {
    let answer = json!({"answer": {"type": "string", "enum": ["yes", "no"]}});
    let schema = json!({"type": "object", "properties": answer, "required": ["answer"], "additionalProperties": false});
    let mut request = Request {
        schema: Some(schema),
        ..saying("Is fire hot?")
    };
    // llama.cpp enforces a schema only on chat completions. Elsewhere the request must at least be taken.
    if matches!(real.backend, Backend::Anthropic | Backend::OpenAiResponses) {
        request
            .messages
            .push(Message::Assistant(vec![Block::Text(r#"{"answer": "yes"}"#.to_owned())]));
        request.messages.push(Message::User("Is ice hot?".to_owned()));
    }
    real.eventually(&request, |reply| {
        serde_json::from_str::<Value>(&Block::text_of(&reply.blocks)).is_ok_and(|value| value["answer"].is_string())
    });
}

fn cancel(real: Real) {
    let request = saying("Tell a long story about a cat.");
    let cancel = Cancel::new();
    let mut outcomes = std::iter::repeat_with(|| real.ask(&request, &cancel, &mut |_| cancel.cancel())).take(TRIES);
    assert!(outcomes.any(|outcome| outcome == Err(Error::Cancelled)));
    real.eventually(&saying("Say hello."), has_words);
}

fn overflow_is_an_error_and_not_silent(real: Real) {
    let mut request = saying(&"many words ".repeat(6000));
    request.messages.extend([
        Message::Assistant(vec![Block::Text("Yes.".to_owned())]),
        Message::User("Hello.".to_owned()),
    ]);
    let error = real.ask(&request, &Cancel::new(), &mut |_| {}).unwrap_err();
    assert!(error.is_overflow(), "{error:?}");
}

fn a_picture_that_it_cannot_take_does_not_fail_the_turn(real: Real) {
    let mut request = saying("What is this?");
    request.messages.push(Message::Shown {
        text: "A file.".to_owned(),
        media: Media::new("image/png", PICTURE),
    });
    let usage = real.eventually(&request, has_words).usage;
    request.messages[1] = Message::Shown {
        text: "A file.".to_owned(),
        media: None,
    };
    assert!(
        usage.input_tokens > real.eventually(&request, has_words).usage.input_tokens + 15,
        "it got no note"
    );
}

macro_rules! hold_to {
    ($($server:ident: $backend:ident at $url:literal,)*) => {$(
        mod $server {
            hold_to!($backend $url streamed_turn calls_and_their_results structured_output cancel);
            hold_to!($backend $url overflow_is_an_error_and_not_silent a_picture_that_it_cannot_take_does_not_fail_the_turn);
        }
    )*};
    ($backend:ident $url:literal $($case:ident)*) => {$(
        #[test]
        #[ignore = "needs a real model server"]
        fn $case() {
            super::$case(super::Real { backend: super::Backend::$backend, url: super::provided($url) });
        }
    )*};
}

hold_to! {
    llama_chat_completions: OpenAi at "TEST_LLAMA_URL",
    llama_responses: OpenAiResponses at "TEST_LLAMA_URL",
    llama_anthropic: Anthropic at "TEST_LLAMA_URL",
    offline_ollama: Ollama at "TEST_OLLAMA_URL",
}
