//! Named lists. The shopping list goes by several names, and is added to several things at a time.

use guanjia_agenda::{Item, tables};
use guanjia_engine::{Arguments, Context};
use guanjia_messages::{Result, checked_text, msg};
use guanjia_when::text::fold;

const MAX_LIST_CHARS: usize = 50;

const NAMES: [&str; 8] = [
    "购物",
    "采买",
    "采购",
    "买菜",
    "杂货",
    "shopping",
    "grocery",
    "groceries",
];
/// Things whose own names hold a word for "and".
const WHOLE: &str = "和牛|和风|和菓|和服|和式|饱和|温和|柔和|高跟|后跟|mac and cheese|macaroni and cheese|half and half|\
    fish and chips|salt and vinegar|sweet and sour|cookies and cream|pork and beans";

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
    let is_same = |name: &str| fold(name) == fold(list) || (is_shopping(name) && is_shopping(list));
    todo.list.as_deref().is_some_and(is_same)
}

pub(in crate::agenda) fn is_shopping(list: &str) -> bool {
    NAMES.contains(&fold(list).as_str())
}

/// The things in 雞蛋、牛奶跟衛生紙 or "eggs, milk and bread".
fn things_in(words: &str) -> Vec<&str> {
    let pieces = words
        .split(['、', ',', '，'])
        .map(|piece| piece.trim().trim_start_matches("and "));
    pieces
        .flat_map(either_side)
        .map(str::trim)
        .filter(|thing| !thing.is_empty())
        .collect()
}

fn either_side(piece: &str) -> Vec<&str> {
    let is_whole = WHOLE.split('|').any(|name| fold(piece).contains(name));
    let halves = [" and ", "還有", "还有", "跟", "和", "與"]
        .iter()
        .find_map(|and| piece.split_once(and));
    match halves.filter(|(left, right)| !is_whole && !left.is_empty() && !right.is_empty()) {
        Some((left, right)) => [either_side(left), either_side(right)].concat(),
        None => vec![piece],
    }
}

/// Makes each thing for the shopping list a todo of its own. Only that list takes a `series` with commas in it.
pub(super) fn one_by_one(_: &Context, mut arguments: Arguments) -> Option<Arguments> {
    let is_series = arguments.remove("series").is_some();
    let list = arguments.get("list").and_then(|words| name(words.as_str()?));
    if !list.is_some_and(|list| is_shopping(&list)) {
        return (!is_series).then_some(arguments);
    }
    let words = arguments.get("title")?.as_str()?.to_owned();
    if let [first, more @ ..] = &things_in(&words)[..]
        && !more.is_empty()
    {
        arguments.extend([("title".to_owned(), (*first).into()), ("more".to_owned(), more.into())]);
    }
    Some(arguments)
}
