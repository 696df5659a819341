//! Whether a model's reply says that it has done something. Weak models often say so with no call, and only a receipt
//! may tell the owner that.

use guanjia_when::text::fold;

/// How a model says that it has done something itself, folded.
const I_HAVE: [&str; 11] = [
    "已帮你",
    "已帮您",
    "已经帮你",
    "已经帮您",
    "已为你",
    "已为您",
    "我已",
    "我已经",
    "i've ",
    "i have ",
    "i ",
];
/// How it says that something has been done, which may also be a report of what a tool showed.
const IT_HAS: [&str; 8] = [
    "已",
    "已经",
    "已成功",
    "已将",
    "has been ",
    "have been ",
    "is now ",
    "successfully ",
];
const DONE: &str = "新增|加入|添加|加到|设定|设置|建立|创建|记下|记住|记录|删除|取消|储存|保存|存到|安排|更新|修改|改成|改到|改为|移到|标记|寄出|传送|写入|把|将|\
    added|set |set.|set!|created|saved|scheduled|deleted|removed|cancelled|canceled|updated|moved|marked|sent|booked|noted|renamed";
/// Phrases that claim a change by themselves, with no verb from `DONE`.
const WHOLE_CLAIMS: [&str; 6] = [
    "我会提醒你",
    "我会提醒您",
    "帮你记下了",
    "帮你记住了",
    "i'll remind you",
    "i will remind you",
];
/// What may stand between "I have" and its verb.
const PADDING: [&str; 5] = ["", "just ", "already ", "successfully ", "now "];

/// Whether `reply` claims a change. If the model `has_called` a tool, only what it says of itself counts.
pub(super) fn claims_a_change(reply: &str, has_called: bool) -> bool {
    let reply = fold(reply);
    // Only the first paragraph is read, up to any quotation mark or colon. The rest is usually a text that it wrote.
    let opening = reply
        .trim_start()
        .trim_start_matches("done:")
        .split("\n\n")
        .next()
        .unwrap_or_default();
    let opening = opening.split(['「', '"', '“', ':']).next().unwrap_or_default();
    let leads = I_HAVE.iter().chain(IT_HAS.iter().filter(|_| !has_called));
    let says = |words: &str| {
        let starts_a_word = |(at, _): (usize, &str)| {
            !opening
                .get(..at)
                .is_some_and(|before| before.ends_with(|c: char| c.is_ascii_alphabetic()))
        };
        opening.match_indices(words).any(starts_a_word)
    };
    WHOLE_CLAIMS.into_iter().any(says)
        || leads
            .into_iter()
            .flat_map(|lead| PADDING.map(|padding| format!("{lead}{padding}")))
            .any(|lead| DONE.split('|').any(|verb| says(&format!("{lead}{verb}"))))
}

#[test]
fn a_claim_is_told_from_an_answer() {
    for claim in [
        "好的，已幫你新增「買牛奶」。",
        "提醒已設定！",
        "Done! I've added it.",
        "The reminder has been set for 9.",
        "OK, I'll remind you.",
        "Done: I have already added it.",
        "The reminder has been set!",
    ] {
        assert!(claims_a_change(claim, false), "{claim}");
    }
    for answer in [
        "要我幫你新增嗎？",
        "I haven't added anything.",
        "Try this: I have added the file you asked for.",
        "Sushi added vinegar later.",
    ] {
        assert!(!claims_a_change(answer, false), "{answer}");
    }
    assert!(!claims_a_change("提醒已設定在八點。", true));
    assert!(claims_a_change("I've successfully added it.", true));
}
