//! The decoders, on streams captured from real servers and on the oddities of others.
#![allow(clippy::unwrap_used)]

use guanjia_models::{Backend, Block, Error, Reply, Stop, decode, estimate_tokens};
use serde_json::{Value, json};

fn capture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/models/wire/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn calls(reply: &Reply) -> Value {
    Block::calls_of(&reply.blocks)
        .map(|call| json!([call.name, call.arguments]))
        .collect()
}

fn sse(backend: Backend, events: &[Value]) -> Result<Reply, Error> {
    let body: String = events
        .iter()
        .map(|event| format!(": keep-alive\r\n\r\ndata: {event}\r\n\r\n"))
        .collect();
    decode(backend, [body.as_bytes()])
}

fn chat_calls(fragments: &[Value]) -> Reply {
    let mut chunks: Vec<Value> = fragments
        .iter()
        .map(|call| json!({"choices": [{"delta": {"tool_calls": [call]}}]}))
        .collect();
    chunks.push(json!({"choices": [{"delta": {}, "finish_reason": "stop"}]}));
    sse(Backend::OpenAi, &chunks).unwrap()
}

#[test]
fn every_capture_reads_the_same_whole_and_byte_by_byte() {
    let weather = json!([["get_weather", {"city": "台北"}]]);
    for (backend, file, tool) in [
        (Backend::OpenAi, "llamacpp-openai-chat-text.sse", false),
        (Backend::OpenAi, "llamacpp-openai-chat-text-ascii.sse", false),
        (Backend::OpenAi, "llamacpp-openai-chat-tool.sse", true),
        (Backend::OpenAi, "ollama-openai-chat-text.sse", false),
        (Backend::OpenAi, "ollama-openai-chat-tool.sse", true),
        (Backend::Anthropic, "llamacpp-anthropic-text.sse", false),
        (Backend::Anthropic, "llamacpp-anthropic-text-ascii.sse", false),
        (Backend::Anthropic, "llamacpp-anthropic-tool.sse", true),
        (Backend::Anthropic, "ollama-anthropic-text.sse", false),
        (Backend::Anthropic, "ollama-anthropic-tool.sse", true),
        (Backend::OpenAiResponses, "llamacpp-responses-text.sse", false),
        (Backend::OpenAiResponses, "llamacpp-responses-text-ascii.sse", false),
        (Backend::OpenAiResponses, "llamacpp-responses-tool.sse", true),
        (Backend::OpenAiResponses, "ollama-responses-text.sse", false),
        (Backend::OpenAiResponses, "ollama-responses-tool.sse", true),
        (Backend::Ollama, "ollama-native-text.ndjson", false),
        (Backend::Ollama, "ollama-native-tool.ndjson", true),
    ] {
        let bytes = capture(file);
        let reply = decode(backend, [bytes.as_slice()]).unwrap();
        assert_eq!(decode(backend, bytes.chunks(1)).as_ref(), Ok(&reply), "{file}");
        assert_eq!(calls(&reply), if tool { weather.clone() } else { json!([]) }, "{file}");
        assert_eq!(Block::text_of(&reply.blocks).is_empty(), tool, "{file}");
        assert!(reply.usage.output_tokens > 0, "{file}");
        assert_eq!(
            decode(backend, [&bytes[..bytes.len() / 3]]),
            Err(Error::Broken),
            "{file}"
        );
    }
}

#[test]
fn a_reply_needs_no_opening_event() {
    let reply = decode(Backend::Anthropic, [capture("llamacpp-anthropic-text.sse").as_slice()]).unwrap();
    assert_eq!(Block::text_of(&reply.blocks), "你好，台灣");
}

#[test]
fn cached_tokens_are_part_of_the_prompt_on_both_formats() {
    for (backend, file) in [
        (Backend::Anthropic, "llamacpp-anthropic-tool.sse"),
        (Backend::OpenAi, "llamacpp-openai-chat-tool-truncated.sse"),
    ] {
        let usage = decode(backend, [capture(file).as_slice()]).unwrap().usage;
        assert_eq!((usage.input_tokens, usage.cached_tokens), (307, 306), "{file}");
    }
}

#[test]
fn half_written_arguments_are_not_kept() {
    let reply = decode(
        Backend::OpenAi,
        [capture("llamacpp-openai-chat-tool-truncated.sse").as_slice()],
    )
    .unwrap();
    assert_eq!(
        (reply.stop, calls(&reply)),
        (Stop::CutOff, json!([["get_weather", null]]))
    );
    let prose = chat_calls(&[json!({"id": "a", "function": {"name": "f", "arguments": "Taipei"}})]);
    assert_eq!(calls(&prose), json!([["f", null]]));
}

#[test]
fn parallel_calls_stay_apart_however_they_are_numbered() {
    let part = |index: Value, id: &str, name: &str, arguments: Value| json!({"index": index, "id": id, "function": {"name": name, "arguments": arguments}});
    let one = json!("{\"n\":1}");
    let two = json!("{\"n\":2}");
    for fragments in [
        vec![
            part(json!(0), "a", "f", one.clone()),
            part(json!(0), "b", "f", two.clone()),
        ],
        vec![
            part(json!(null), "a", "f", one.clone()),
            part(json!(null), "b", "f", two.clone()),
        ],
        vec![
            part(json!(null), "", "f", one.clone()),
            part(json!(null), "", "f", two.clone()),
        ],
        vec![
            part(json!(0), "a", "f", json!({"n": 1})),
            part(json!(1), "a", "f", json!({"n": 2})),
        ],
        vec![
            part(json!(0), "a", "f", json!("{\"n\"")),
            part(json!(1), "b", "f", two.clone()),
            part(json!(0), "", "", json!(":1}")),
        ],
    ] {
        let reply = chat_calls(&fragments);
        assert_eq!(
            calls(&reply),
            json!([["f", {"n": 1}], ["f", {"n": 2}]]),
            "{fragments:?}"
        );
        let ids: Vec<_> = Block::calls_of(&reply.blocks).map(|call| &call.id).collect();
        assert!(!ids[0].is_empty() && ids[0] != ids[1], "{fragments:?}");
    }
}

#[test]
fn thinking_is_kept_with_its_signature_and_stop_reasons_are_read() {
    for (reason, stop) in [
        ("end_turn", Stop::Finished),
        ("max_tokens", Stop::CutOff),
        ("refusal", Stop::Refused),
        ("schema_enforcement_failed", Stop::Refused),
        ("pause_turn", Stop::Paused),
    ] {
        let events = [
            json!({"type": "content_block_start", "index": 0, "content_block": {"type": "thinking", "thinking": ""}}),
            json!({"type": "content_block_delta", "index": 0, "delta": {"type": "signature_delta", "signature": "s"}}),
            json!({"type": "ping"}),
            json!({"type": "message_delta", "delta": {"stop_reason": reason}}),
            json!({"type": "message_stop"}),
        ];
        let reply = sse(Backend::Anthropic, &events).unwrap();
        assert_eq!(
            reply.blocks,
            [Block::Thinking(
                json!({"type": "thinking", "thinking": "", "signature": "s"})
            )]
        );
        assert_eq!(reply.stop, stop);
    }
}

#[test]
fn an_error_after_a_good_status_fails_the_reply() {
    let overloaded = json!({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}});
    assert_eq!(
        sse(Backend::Anthropic, &[overloaded]),
        Err(Error::Reported("Overloaded".into()))
    );
    for failed in [
        json!({"type": "response.failed", "response": {"error": {"message": "no"}}}),
        json!({"type": "error", "message": "no"}),
    ] {
        assert_eq!(
            sse(Backend::OpenAiResponses, &[failed]),
            Err(Error::Reported("no".into()))
        );
    }
    assert_eq!(decode(Backend::OpenAi, [b"<html>\n".as_slice()]), Err(Error::Malformed));
}

#[test]
fn chinese_is_not_undercounted() {
    assert_eq!((estimate_tokens("明天提醒我"), estimate_tokens("remind me ok")), (5, 3));
}
