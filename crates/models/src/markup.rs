//! Markup that open models write into their text when the server fails to take it out: thinking between `<think>` tags,
//! and tool calls written as JSON or XML. Neither is for the owner to read.

use serde_json::{Map, Value};

use crate::wire::new_call_id;
use crate::{Block, Request, ToolCall};

const THINKING: [(&str, &str); 3] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
];
/// What a call starts with anywhere in the text.
const CALL_TAGS: [&str; 6] = [
    "<tool_call>",
    "<|tool_call|>",
    "[TOOL_CALLS]",
    "<function=",
    "<function_calls>",
    "<invoke name=",
];
/// What a reply starts with if it may be nothing but a call.
const BARE_CALL_STARTS: [&str; 4] = ["{", "[{", "```json", "```tool"];

/// Passes a reply's text on as it streams, but holds back what may turn out to be markup.
pub(crate) struct TextFilter {
    may_call: bool,
    /// All the text so far, less any thinking that has ended.
    text: String,
    /// How many bytes of `text` have been passed on.
    passed: usize,
}

impl TextFilter {
    pub(crate) fn new(request: &Request) -> Self {
        Self {
            may_call: !request.tools.is_empty(),
            text: String::new(),
            passed: 0,
        }
    }

    /// Whether any text has been passed on.
    pub(crate) fn has_spoken(&self) -> bool {
        self.passed > 0
    }

    pub(crate) fn push(&mut self, piece: &str, on_text: &mut dyn FnMut(&str)) {
        self.text.push_str(piece);
        if self.passed == 0 {
            let Some(after) = after_thinking(&self.text) else {
                return;
            };
            self.text = after.to_owned();
            let may_start = |start: &str| start.starts_with(&self.text) || self.text.starts_with(start);
            if THINKING.iter().any(|(open, _)| may_start(open))
                || (self.may_call && BARE_CALL_STARTS.into_iter().any(may_start))
            {
                return;
            }
        }
        let unsent = self.text.get(self.passed..).unwrap_or_default();
        let end = if self.may_call { start_of_call(unsent) } else { None };
        let plain = unsent.get(..end.unwrap_or(unsent.len())).unwrap_or_default();
        if !plain.is_empty() {
            on_text(plain);
            self.passed += plain.len();
        }
    }

    /// Takes the markup out of the finished reply's `blocks`, adds the calls that it held, and passes on the text that
    /// was held back for nothing.
    pub(crate) fn finish(self, request: &Request, blocks: &mut Vec<Block>, on_text: &mut dyn FnMut(&str)) {
        let whole = Block::text_of(blocks);
        let answer = after_thinking(&whole).unwrap_or_default();
        let written = if self.may_call { calls_in(answer, request) } else { None };
        let (words, calls) = written.unwrap_or((answer, Vec::new()));
        if let Some(rest) = words.get(self.passed..).filter(|rest| !rest.trim().is_empty()) {
            on_text(rest);
        }
        if words.len() == whole.trim_start().len() {
            return;
        }
        // A server that has read the calls itself may leave their text in as well.
        let has_calls = Block::calls_of(blocks).next().is_some();
        blocks.retain(|block| !matches!(block, Block::Text(_)));
        if !words.trim().is_empty() {
            let first_call = blocks.iter().position(|block| matches!(block, Block::Call(_)));
            blocks.insert(first_call.unwrap_or(blocks.len()), Block::Text(words.to_owned()));
        }
        if !has_calls {
            blocks.extend(calls.into_iter().map(Block::Call));
        }
    }
}

/// `text` without the thinking that it starts with, or `None` if that thinking has not ended.
fn after_thinking(text: &str) -> Option<&str> {
    let text = text.trim_start();
    match THINKING.iter().find(|(open, _)| text.starts_with(open)) {
        Some((_, close)) => Some(text.split_once(close)?.1.trim_start()),
        None => Some(text),
    }
}

/// Where the first tag of a call starts, or could start if more text came.
fn start_of_call(text: &str) -> Option<usize> {
    text.match_indices(['<', '[']).map(|(at, _)| at).find(|at| {
        let rest = text.get(*at..).unwrap_or_default();
        CALL_TAGS
            .iter()
            .any(|tag| rest.starts_with(tag) || tag.starts_with(rest))
    })
}

/// The words before the calls that are written in `text`, and those calls. `None` if it holds none.
fn calls_in<'a>(text: &'a str, request: &Request) -> Option<(&'a str, Vec<ToolCall>)> {
    let (words, calls) = match start_of_call(text).and_then(|at| text.split_at_checked(at)) {
        // A tag in a code span or block is being talked about.
        Some((words, _)) if words.contains('`') && (words.matches('`').count() % 2 == 1) => return None,
        Some((words, markup)) => (
            words,
            [xml_calls(markup), json_calls(markup)]
                .into_iter()
                .find(|calls| !calls.is_empty())?,
        ),
        None if is_only_json(text) => ("", json_calls(text)),
        None => return None,
    };
    // Any tool can be called, and those that are not offered are named in the prompt.
    let is_known = |call: &ToolCall| {
        request.tools.iter().any(|tool| tool.name == call.name) || request.system.contains(&format!(" {}(", call.name))
    };
    let is_tagged = !is_only_json(text);
    (!calls.is_empty() && (is_tagged || calls.iter().all(is_known))).then_some((words, calls))
}

fn is_only_json(text: &str) -> bool {
    BARE_CALL_STARTS.iter().any(|start| text.starts_with(start))
        && text.trim_end().trim_end_matches('`').trim_end().ends_with(['}', ']'])
}

fn call(name: &str, arguments: Option<Value>) -> ToolCall {
    ToolCall {
        id: new_call_id(),
        name: name.trim().to_owned(),
        arguments: arguments.filter(Value::is_object),
        echo: None,
    }
}

/// Reads each `{"name": …, "arguments": …}` in `text`.
fn json_calls(mut text: &str) -> Vec<ToolCall> {
    let mut calls = Vec::new();
    while let Some(rest) = text.find('{').and_then(|at| text.get(at..)) {
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
        let Some(Ok(value)) = values.next() else { break };
        let function = value
            .get("function")
            .filter(|inner| inner.is_object())
            .unwrap_or(&value);
        let (Some(name), Some(arguments)) = (
            function["name"].as_str(),
            function.get("arguments").or(function.get("parameters")),
        ) else {
            break;
        };
        let arguments = match arguments {
            Value::String(json) => serde_json::from_str(json).ok(),
            other => Some(other.clone()),
        };
        calls.push(call(name, arguments));
        text = rest.get(values.byte_offset()..).unwrap_or_default();
    }
    calls
}

/// Reads Qwen's `<function=NAME><parameter=KEY>…`, or `<invoke name="NAME"><parameter name="KEY">…`. Neither escapes
/// its values, so they are not XML that a parser would take.
fn xml_calls(text: &str) -> Vec<ToolCall> {
    let (open, close, parameter) = if text.contains("<function=") {
        ("<function=", "</function>", "<parameter=")
    } else {
        ("<invoke name=", "</invoke>", "<parameter name=")
    };
    let mut calls = Vec::new();
    for (name, body) in elements(text, open, close) {
        let mut arguments = Map::new();
        for (key, value) in elements(body, parameter, "</parameter>") {
            arguments.insert(key.to_owned(), value.trim_matches('\n').into());
        }
        // Llama writes JSON inside the same tag.
        let json = serde_json::from_str(body).ok();
        calls.push(call(name, json.or(Some(arguments.into()))));
    }
    calls
}

/// The name and the content of each finished element that starts with `open`.
fn elements<'a>(text: &'a str, open: &'a str, close: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    text.split(open).skip(1).filter_map(move |element| {
        let (name, rest) = element.split_once('>')?;
        Some((name.trim_matches('"'), rest.split_once(close)?.0))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::ToolSpec;

    /// What is shown when `text` comes a character at a time, and the calls that are found.
    fn read(text: &str) -> (String, Vec<(String, Value)>) {
        let tool = ToolSpec {
            name: "add_todo".into(),
            description: String::new(),
            parameters: json!({}),
        };
        let request = Request {
            tools: vec![tool],
            ..Request::default()
        };
        let mut shown = String::new();
        let mut filter = TextFilter::new(&request);
        for c in text.chars() {
            filter.push(&c.to_string(), &mut |piece| shown += piece);
        }
        let mut blocks = vec![Block::Text(text.to_owned())];
        filter.finish(&request, &mut blocks, &mut |piece| shown += piece);
        assert_eq!(Block::text_of(&blocks).trim(), shown.trim());
        let calls = Block::calls_of(&blocks).map(|call| (call.name.clone(), call.arguments_or_empty()));
        (shown, calls.collect())
    }

    #[test]
    fn thinking_is_not_shown() {
        assert_eq!(read("<think>Short.</think>\n\nMochi."), ("Mochi.".into(), vec![]));
        assert_eq!(read("\n<thinking>never ends"), (String::new(), vec![]));
    }

    #[test]
    fn a_call_is_found_in_each_way_of_writing_it() {
        let json = r#"{"name": "add_todo", "arguments": {"title": "買郵票"}}"#;
        for text in [
            format!("<tool_call>\n{json}\n</tool_call>"),
            format!("<think>hm</think><tool_call>{json}"),
            format!("[TOOL_CALLS][{json}]"),
            format!("```json\n{json}\n```"),
            json.replace("arguments", "parameters"),
            "<tool_call>\n<function=add_todo>\n<parameter=title>\n買郵票\n</parameter>\n</function>\n</tool_call>"
                .into(),
            r#"<function=add_todo>{"title": "買郵票"}</function>"#.into(),
            r#"<function_calls><invoke name="add_todo"><parameter name="title">買郵票</parameter></invoke>"#.into(),
        ] {
            let expected = vec![("add_todo".to_owned(), json!({"title": "買郵票"}))];
            assert_eq!(read(&text), (String::new(), expected), "{text}");
        }
        assert_eq!(read(&format!("好。<tool_call>{json}</tool_call>")).0, "好。");
    }

    #[test]
    fn text_that_only_looks_like_markup_is_shown_whole() {
        for text in [
            "1 < 2 and [a](b) <tool",
            r#"{"name": "Mochi", "arguments": {}}"#,
            "```json\n{\"a\": 1}\n```\nThat is the file.",
            r#"Write `<tool_call>{"name": "add_todo", "arguments": {}}` for that."#,
            "I <think> so",
        ] {
            assert_eq!(read(text), (text.to_owned(), vec![]));
        }
    }
}
