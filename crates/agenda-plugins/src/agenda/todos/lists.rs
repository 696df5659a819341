//! Named lists.

use guanjia_agenda::{Item, tables};
use guanjia_engine::Context;
use guanjia_messages::{Result, checked_text, msg};
use guanjia_understand::is_same_list;
use guanjia_when::text::fold;

const MAX_LIST_CHARS: usize = 50;

/// A list's name without the word "list": 購物清單 is 購物. `None` for the todos that are in no list.
pub(in crate::agenda) fn name(name: &str) -> Option<String> {
    const ENDINGS: [&str; 4] = ["清单", "列表", " list", "-list"];
    const UNNAMED: [&str; 13] = [
        "",
        "list",
        "清单",
        "列表",
        "待办",
        "代办",
        "待办事项",
        "代办事项",
        "todo",
        "todos",
        "to do",
        "to-do",
        "task",
    ];
    let name = name.trim();
    let ending = ENDINGS
        .iter()
        .find(|ending| fold(name).ends_with(**ending))
        .map_or(0, |ending| ending.chars().count());
    let bare: String = name.chars().take(name.chars().count() - ending).collect();
    (!UNNAMED.contains(&fold(bare.trim()).as_str())).then(|| bare.trim().to_owned())
}

/// [`name`], once `words` are neither empty nor too long.
pub(in crate::agenda) fn checked_name(words: &str) -> Result<Option<String>> {
    Ok(name(&checked_text(msg!("field-list"), words, MAX_LIST_CHARS)?))
}

/// The list that `words` name. One that exists under another spelling is joined, so that it gets no twin.
pub(in crate::agenda) fn existing_or_new(cx: &Context, words: &str) -> Result<Option<String>> {
    let Some(name) = checked_name(words)? else {
        return Ok(None);
    };
    let existing = tables::list_names(cx.db())?
        .into_iter()
        .find(|known| fold(known) == fold(&name));
    Ok(Some(existing.unwrap_or(name)))
}

/// Whether `todo` is on the list `list`.
pub(in crate::agenda) fn has(list: &str, todo: &Item) -> bool {
    todo.list.as_deref().is_some_and(|own| is_same_list(own, list))
}
