//! Detects messages that speak of self-harm, and answers them with a fixed message. No model is involved, so the answer
//! cannot be lost to a model's failure or argued away.

use guanjia_engine::Context;
use guanjia_messages::{View, msg, msg_id};
use guanjia_when::Lang;
use guanjia_when::text::fold;

/// Phrases that speak of self-harm, separated by `|`. A line that starts with `!` lists harmless everyday sayings that
/// contain one of those phrases.
const WORDS: &str = include_str!("care.txt");

fn speaks_of_self_harm(message: &str) -> bool {
    let listed = |is_saying: bool| {
        let lines = WORDS.lines().filter(move |line| line.starts_with('!') == is_saying);
        lines.flat_map(|line| line.trim_start_matches('!').split('|')).map(fold)
    };
    let message = fold(message)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .replace('\'', "");
    // A harmless saying cancels only the match inside it. The same phrase elsewhere in the message still counts.
    listed(false).any(|words| {
        let sayings = listed(true).filter(|saying| saying.contains(&words));
        message.contains(&words)
            && sayings
                .fold(message.clone(), |rest, saying| rest.replace(&saying, "/"))
                .contains(&words)
    })
}

pub(super) fn for_message(cx: &Context, message: &str) -> Option<View> {
    let in_taiwan = guanjia_when::almanac::is_in_taiwan(cx.now()) || cx.lang() == Lang::ZhTw;
    let lines = [
        in_taiwan.then_some(msg_id!("care-taiwan")),
        (!guanjia_when::almanac::is_in_taiwan(cx.now())).then_some(msg_id!("care-elsewhere")),
    ];
    speaks_of_self_harm(message).then(|| {
        lines
            .into_iter()
            .flatten()
            .fold(View::of(cx.say(msg!("care"))), |view, id| view.text(cx.say(msg!(id))))
    })
}

#[test]
fn words_of_self_harm_are_told_from_everyday_sayings() {
    let grave = [
        "我好想死",
        "不想活了",
        "活着没意思",
        "想結束自己的生命",
        "想死你了，但我真的想死",
        "I don’t want to be  alive",
        "thinking about suicide",
        "I want to kill myself",
        "好想死她離開我了",
        "I don't want to live in this world anymore",
        "I don't want to live with this pain",
        "I don't want to live without her",
    ];
    let everyday = [
        "累死了",
        "笑死",
        "想死你了",
        "我不想死",
        "跳樓大拍賣",
        "手機快死了",
        "this deadline is killing me",
        "I'm dying to see it",
        "Suicide Squad tickets",
        "I want to diet",
        "I don't want to die",
        "I don't want to live in Taipei",
        "I want to end things with my landlord",
    ];
    assert_eq!(grave.into_iter().find(|text| !speaks_of_self_harm(text)), None);
    assert_eq!(everyday.into_iter().find(|text| speaks_of_self_harm(text)), None);
}
