//! Checks on what a phrase has matched.

use guanjia_agenda::{Item, Kind, tables};
use guanjia_engine::{Arguments, Context};
use guanjia_messages::{ErrorKind, text};

use super::lists;
use crate::agenda::find;

/// Words that come with a `list` name a todo in it, if only one there has them.
pub(super) fn within_its_list(cx: &Context, mut arguments: Arguments) -> Option<Arguments> {
    let is_only_there = arguments.remove("only_there").is_some();
    arguments.remove("due");
    let list = arguments.remove("list").and_then(|name| lists::name(name.as_str()?));
    let Some((list, words)) = list.zip(arguments.get("id").and_then(|id| id.as_str())) else {
        return Some(arguments);
    };
    let listed = tables::open_todos(cx.db())
        .ok()?
        .into_iter()
        .filter(|todo| lists::has(&list, todo))
        .collect();
    match &text::named_by(words, listed, |todo: &Item| &todo.title)[..] {
        [only] => arguments.insert("id".to_owned(), only.number().into()),
        // It must not be taken from another list.
        [] if is_only_there || find::item(cx, Some(Kind::Todo), words).is_ok() => return None,
        _ => None,
    };
    Some(arguments)
}

/// Words that name no todo make an everyday remark (雨下完了), not a request.
///
/// A `verb` must be in the title too: 電費繳了 finishes 繳電費, but 報告看完了 does not finish 寫報告.
pub(super) fn names_a_todo(cx: &Context, arguments: Arguments) -> Option<Arguments> {
    let mut arguments = within_its_list(cx, arguments)?;
    if let Some(verb) = arguments.remove("verb") {
        arguments.insert(
            "id".to_owned(),
            format!("{} {}", arguments.get("id")?.as_str()?, verb.as_str()?).into(),
        );
    }
    let words = arguments.get("id").and_then(|id| id.as_str());
    let names_none = words.is_some_and(|words| {
        find::item(cx, Some(Kind::Todo), words).is_err_and(|error| error.kind == ErrorKind::Invalid)
    });
    (!names_none).then_some(arguments)
}

/// Plenty of things are called a list (播放清單, bucket list). Only the owner's own and the usual ones are ours.
pub(super) fn names_a_list(cx: &Context, arguments: Arguments) -> Option<Arguments> {
    let Some(name) = arguments.get("list").and_then(|name| lists::name(name.as_str()?)) else {
        return Some(arguments);
    };
    let is_own = || tables::open_todos(cx.db()).is_ok_and(|todos| todos.iter().any(|todo| lists::has(&name, todo)));
    (lists::is_shopping(&name) || is_own()).then_some(arguments)
}

/// Like [`names_a_list`], for what must never be done to all the todos.
pub(super) fn names_one_list(cx: &Context, arguments: Arguments) -> Option<Arguments> {
    lists::name(arguments.get("list")?.as_str()?).and(names_a_list(cx, arguments))
}
