//! Hiding from models what would let someone into the owner's other accounts: login codes and the links that reset a
//! password.

use guanjia_when::text::fold;

/// A message with one of these, which are folded, may have a code anywhere in it.
const CODE_CUES: [&str; 19] = [
    "验证",
    "认证",
    "密码",
    "动态",
    "安全码",
    "确认码",
    "登入",
    "登录",
    "授权码",
    "code",
    "otp",
    "password",
    "pin",
    "verif",
    "2fa",
    "one-time",
    "token",
    "sign in",
    "log in",
];
/// What follows one of these and a colon is a password, whatever it looks like.
const PASSWORD_LABELS: [&str; 5] = ["密码", "password", "passcode", "token", "code"];
const HIDDEN: &str = "[hidden]";

/// Masks the parts of one message.
pub(super) struct Mask {
    may_have_codes: bool,
    this_year: i16,
}

impl Mask {
    /// The mask for a message that has these `parts`.
    pub(super) fn for_message(parts: &[&str], this_year: i16) -> Self {
        let has_a_cue = |part: &&str| CODE_CUES.iter().any(|cue| guanjia_messages::text::has_words(part, cue));
        Self {
            may_have_codes: parts.iter().any(has_a_cue),
            this_year,
        }
    }

    pub(super) fn apply(&self, text: &str) -> String {
        let is_in_a_word = |c: char| c.is_ascii_graphic() || ('０'..='ｚ').contains(&c) && c.is_alphanumeric();
        let mut masked = String::new();
        let mut rest = text;
        while let Some(start) = rest.find(is_in_a_word) {
            let (before, from_word) = rest.split_at(start);
            let (word, after) = from_word.split_at(from_word.find(|c| !is_in_a_word(c)).unwrap_or(from_word.len()));
            masked += before;
            let is_labelled = self.may_have_codes && ends_with_a_label(&masked);
            masked += &self.word(word, is_labelled);
            rest = after;
        }
        masked + rest
    }

    fn word(&self, word: &str, is_labelled: bool) -> String {
        // Any link can be one that signs in, so only its host stays.
        let host_start = word.find("://").map(|scheme| scheme + 3).unwrap_or(0);
        let host = word
            .get(host_start..)
            .and_then(|rest| rest.split_once(['/', '?', '#']))
            .filter(|(host, path)| {
                !path.is_empty()
                    && (host_start > 0
                        || host.rsplit_once('.').is_some_and(|(_, ending)| {
                            ending.len() > 1 && ending.chars().all(|c| c.is_ascii_alphabetic())
                        }))
            });
        if let Some((host, _)) = host {
            return format!("{}{host}/{HIDDEN}", word.get(..host_start).unwrap_or_default());
        } else if is_labelled {
            return HIDDEN.to_owned();
        } else if !self.may_have_codes {
            return word.to_owned();
        }
        match word.split_once([':', '=']) {
            Some((label, value)) if !value.is_empty() && ends_with_a_label(&format!("{label}:")) => {
                format!("{label}:{HIDDEN}")
            }
            _ => word
                .split_inclusive(|c: char| !c.is_alphanumeric() && c != '-')
                .map(|part| self.part(part))
                .collect(),
        }
    }

    /// `part` is a run of letters, digits and hyphens, and the character after it.
    fn part(&self, part: &str) -> String {
        let core = part.trim_end_matches(|c: char| !c.is_alphanumeric());
        let folded = fold(core);
        let is_a_year = folded
            .parse::<i16>()
            .is_ok_and(|year| year.abs_diff(self.this_year) <= 1);
        let is_a_date = folded.parse::<jiff::civil::Date>().is_ok() && folded.contains('-')
            || (part.ends_with('/') && folded.len() == 3);
        let is_an_hour_or_a_day = ["am", "pm", "st", "nd", "rd", "th"].iter().any(|ending| {
            folded
                .strip_suffix(ending)
                .is_some_and(|number| number.len() <= 2 && number.parse::<u8>().is_ok())
        });
        let has_digits = folded.contains(|c: char| c.is_ascii_digit()) && folded.len() >= 3;
        let is_in_capitals = core.len() >= 5 && core.chars().all(|c| c.is_ascii_uppercase() || c == '-');
        if (has_digits && !is_a_year && !is_a_date && !is_an_hour_or_a_day) || is_in_capitals {
            part.replacen(core, HIDDEN, 1)
        } else {
            part.to_owned()
        }
    }
}

fn ends_with_a_label(text: &str) -> bool {
    let last: Vec<char> = text.chars().rev().take(24).collect();
    let end = fold(&last.into_iter().rev().collect::<String>());
    let label = end
        .trim_end()
        .strip_suffix(':')
        .map(|label| label.trim_end().trim_end_matches(" is").trim_end_matches(['为', '是']));
    label.is_some_and(|label| PASSWORD_LABELS.iter().any(|known| label.ends_with(known)))
}

#[cfg(test)]
mod tests {
    use super::Mask;

    #[test]
    fn codes_and_links_are_hidden_and_dates_stay() {
        for (text, masked) in [
            ("您的驗證碼是482913，5分鐘內有效", "您的驗證碼是[hidden]，5分鐘內有效"),
            ("您的認證碼：４８２９１３", "您的認證碼：[hidden]"),
            (
                "G-482913 is your code. Or 482 913, or QXT-MZP.",
                "[hidden] is your code. Or [hidden] [hidden], or [hidden].",
            ),
            (
                "Your temporary password is: hunter",
                "Your temporary password is: [hidden]",
            ),
            (
                "Reset: <https://a.example/r?t=abc> or a.example/r/abc",
                "Reset: <https://a.example/[hidden] or a.example/[hidden]",
            ),
            (
                "Verify by 2027/01/20 10:30, 2027-01-21 or the 22nd at 10am",
                "Verify by 2027/01/20 10:30, 2027-01-21 or the 22nd at 10am",
            ),
            (
                "帳單 18420 元，1/20 前繳。Shopping order 12345",
                "帳單 18420 元，1/20 前繳。Shopping order 12345",
            ),
        ] {
            assert_eq!(Mask::for_message(&[text], 2027).apply(text), masked);
        }
    }
}
