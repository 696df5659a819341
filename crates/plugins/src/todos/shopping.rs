//! The shopping list, which goes by several names and is added to several things at a time.

use guanjia_engine::{Arguments, Context};
use guanjia_when::text::fold;

use super::todo::list_name;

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

pub(super) fn is_shopping(list: &str) -> bool {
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
    let list = arguments.get("list").and_then(|name| list_name(name.as_str()?));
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
