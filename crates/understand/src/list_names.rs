//! Comparing the names of lists. The shopping list goes by several.

use guanjia_when::text::fold;

/// These are folded.
const SHOPPING_NAMES: [&str; 8] = [
    "购物",
    "采买",
    "采购",
    "买菜",
    "杂货",
    "shopping",
    "grocery",
    "groceries",
];

/// Whether `list` is a name for the shopping list.
pub fn is_shopping(list: &str) -> bool {
    SHOPPING_NAMES.contains(&fold(list).as_str())
}

/// Whether the two names mean the same list.
pub fn is_same_list(a: &str, b: &str) -> bool {
    fold(a) == fold(b) || (is_shopping(a) && is_shopping(b))
}
