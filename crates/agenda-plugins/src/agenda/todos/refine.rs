//! Checks on what a command or a phrase has found.

use guanjia_agenda::{Kind, tables};
use guanjia_engine::{Arguments, Context};
use guanjia_messages::ErrorKind;

use super::lists;
use crate::agenda::find;

/// Words that name no todo make an everyday remark (到台中大概要兩小時), not a request.
pub(super) fn names_a_todo(cx: &Context, arguments: Arguments) -> Option<Arguments> {
    let words = arguments.get("id").and_then(|id| id.as_str());
    let names_none = words.is_some_and(|words| {
        find::item(cx, Some(Kind::Todo), words).is_err_and(|error| error.kind == ErrorKind::Invalid)
    });
    (!names_none).then_some(arguments)
}

/// "The rice isn't done" reopens nothing. A number is left for the tool to check.
pub(super) fn names_a_finished_todo(cx: &Context, arguments: Arguments) -> Option<Arguments> {
    let is_finished = |words| find::item(cx, Some(Kind::Todo), words).is_ok_and(|todo| todo.done_at.is_some());
    let words = arguments.get("id").and_then(|id| id.as_str());
    words.is_none_or(is_finished).then_some(arguments)
}

/// Plenty of things are called a list (播放清單, bucket list). Only the owner's own and the usual ones are ours.
pub(super) fn names_a_list(cx: &Context, arguments: Arguments) -> Option<Arguments> {
    let name = lists::name(arguments.get("list")?.as_str()?)?;
    let is_own = || tables::open_todos(cx.db()).is_ok_and(|todos| todos.iter().any(|todo| lists::has(&name, todo)));
    (guanjia_understand::is_shopping(&name) || is_own()).then_some(arguments)
}
