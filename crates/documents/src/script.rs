//! Chinese as a program has heard or seen it, made into Chinese as Taiwan writes it.

use ferrous_opencc::OpenCC;
use ferrous_opencc::config::BuiltinConfig;
use guanjia_when::text::is_han;

/// `text` in Traditional characters, if it has any Simplified one. The words stay as they are: 窗口 does not become 視窗.
pub fn in_traditional(text: &str) -> String {
    // Converting what is Traditional already would turn 里長 into 裡長.
    let is_simplified = |c: char| is_han(c) && encoding_rs::BIG5.encode(c.encode_utf8(&mut [0; 4])).2;
    let converter = text
        .contains(is_simplified)
        .then(|| OpenCC::from_config(BuiltinConfig::S2tw).ok());
    match converter.flatten() {
        Some(converter) => converter.convert(text).replace('臺', "台"),
        None => text.to_owned(),
    }
}

/// `text` without the spaces that recognition puts next to Chinese characters.
pub fn without_stray_spaces(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let is_tight = |c: char| is_han(c) || c.is_ascii_digit() || "，。、：；！？（）()/:,".contains(c);
    let is_stray = |position: usize| match (
        position.checked_sub(1).map(|before| characters[before]),
        characters.get(position + 1),
    ) {
        (Some(before), Some(after)) => {
            is_tight(before) && is_tight(*after) && (!before.is_ascii() || !after.is_ascii())
        }
        _ => false,
    };
    let kept = characters
        .iter()
        .enumerate()
        .filter(|(position, c)| **c != ' ' || !is_stray(*position));
    kept.map(|(_, c)| c).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_script_is_converted_and_the_words_are_not() {
        for (heard, written) in [
            ("下周二去台北理发，家里要买面包", "下週二去台北理髮，家裡要買麵包"),
            ("去领文件，问联络窗口", "去領文件，問聯絡窗口"),
            ("跟里長約在臺中", "跟里長約在臺中"),
        ] {
            assert_eq!(in_traditional(heard), written);
        }
        assert_eq!(
            without_stray_spaces("明天 8 點 跟 Sam 開會 1/20 14:00"),
            "明天8點跟 Sam 開會1/20 14:00"
        );
    }
}
