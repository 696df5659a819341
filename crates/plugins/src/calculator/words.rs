//! Translates a calculation as people say it (三千六除以四, 1280打八五折, 15% of 80) into an expression that the fend
//! library can evaluate. The vocabulary is in `words.txt`.

use guanjia_when::numerals;
use guanjia_when::text::{fold, fold_char};

#[derive(Debug, PartialEq)]
enum Token {
    Number(String),
    Infix(&'static str),
    /// 的 or "of": multiplication, but too weak to make a sum by itself.
    Of,
    Before(&'static str),
    After(String),
    /// A discount, which multiplies everything before it.
    Discount(String),
    /// A percent sign or a word like it, with its denominator: a hundred or ten.
    Percent(&'static str),
    Nothing,
    Unit(&'static str),
    Bracket(char),
    /// Left for fend, which knows more functions and units than there are words for here.
    Other(String),
}

/// An expression in tokens.
pub(super) struct Said {
    tokens: Vec<Token>,
    /// Whether the text is only digits joined by `-` or `/`, like a phone number or a date.
    is_code: bool,
}

fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut rest = text.trim();
    std::iter::from_fn(move || {
        let (length, token) = next_token(rest)?;
        rest = rest.get(length..).unwrap_or_default().trim_start();
        Some(token)
    })
    .filter(|token| *token != Token::Nothing)
}

/// Like [`read`], but returns `None` at the first unknown word, which quickly rules out most sentences.
pub(super) fn read_known(text: &str) -> Option<Said> {
    tokens(text)
        .all(|token| !matches!(token, Token::Other(_)))
        .then(|| read(text))
}

pub(super) fn read(text: &str) -> Said {
    let tokens = tokens(text).collect();
    let folded = fold(text.trim());
    let joined_by = |mark: char| {
        folded
            .split(mark)
            .all(|part| part.chars().all(|c| c.is_ascii_digit() || "()+ ".contains(c)))
    };
    let is_tight = !folded.contains(" - ") && !folded.contains(" / ");
    let is_date = joined_by('/')
        && folded.contains('/')
        && guanjia_when::prefixes(&folded)
            .iter()
            .any(|all| all.len == folded.len());
    let is_phone =
        joined_by('-') && folded.contains('-') && (folded.starts_with(['0', '+', '(']) || !folded.contains('+'));
    // 1000-250 is a subtraction: a range counts upward, a month is at most 12 and a phone number ends in four digits.
    let halves = folded
        .split_once('-')
        .and_then(|(left, right)| Some((left.parse::<u64>().ok()?, right.parse::<u64>().ok()?, right.len())));
    let takes_away = !folded.starts_with('0')
        && halves.is_some_and(|(left, right, digits)| left > right && right > 12 && digits < 4);
    Said {
        tokens,
        is_code: is_tight && (is_date || (is_phone && !takes_away)),
    }
}

pub(super) fn is_unit(text: &str) -> bool {
    matches!(read(text).tokens.as_slice(), [Token::Unit(_)])
}

fn next_token(text: &str) -> Option<(usize, Token)> {
    let first = text.chars().next()?;
    let other = || match fold_char(first) {
        bracket @ ('(' | ')') => (first.len_utf8(), Token::Bracket(bracket)),
        _ => {
            let length = text
                .find(|c: char| !c.is_ascii_alphabetic())
                .unwrap_or(text.len())
                .max(first.len_utf8());
            (length, Token::Other(text.get(..length).unwrap_or_default().to_owned()))
        }
    };
    let number = || numerals::leading(text).map(|(length, value)| (length, Token::Number(value)));
    Some(
        idiom(text)
            .or_else(|| listed(text))
            .or_else(number)
            .unwrap_or_else(other),
    )
}

/// Strips `word` from the start of `text`, ignoring script and case, and returns the rest.
fn after<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let mut chars = text.chars();
    let same = word
        .chars()
        .all(|wanted| chars.next().map(fold_char) == Some(fold_char(wanted)));
    let latin = |c: char| c.is_ascii_alphabetic();
    (same && !(word.ends_with(latin) && chars.as_str().starts_with(latin))).then_some(chars.as_str())
}

/// Finds the longest entry of `words.txt` that `text` starts with, and returns its length in bytes and its token.
fn listed(text: &str) -> Option<(usize, Token)> {
    // Few lines have the first word or character anywhere, and only those are taken apart.
    let is_letter = |c: &char| c.is_ascii_alphabetic();
    let mut opening: String = text.chars().map(fold_char).take_while(is_letter).collect();
    if opening.is_empty() {
        opening.push(fold_char(text.chars().next()?));
    }
    // English words are listed in lower case, so only a Chinese character has another form to fold.
    let may_have_it = |line: &str| match opening.chars().next().filter(|c| !c.is_ascii()) {
        Some(character) => line.chars().any(|c| fold_char(c) == character),
        None => line.contains(&opening),
    };
    let entries = include_str!("words.txt")
        .lines()
        .filter(|line| !line.starts_with('#') && may_have_it(line))
        .filter_map(|line| {
            let (kind, rest) = line.split_once(' ')?;
            let (meaning, words) = rest.split_once(' ')?;
            Some((
                words
                    .split(',')
                    .filter_map(|word| Some(text.len() - after(text, word)?.len()))
                    .max()?,
                kind,
                meaning,
            ))
        });
    let (length, kind, meaning) = entries.max_by_key(|entry| entry.0)?;
    let token = match kind {
        "infix" => Token::Infix(meaning),
        "of" => Token::Of,
        "number" => Token::Number(meaning.to_owned()),
        "before" => Token::Before(meaning),
        "after" => Token::After(meaning.to_owned()),
        "percent" => Token::Percent(meaning),
        "nothing" => Token::Nothing,
        _ => Token::Unit(meaning),
    };
    Some((length, token))
}

fn number_then<'a>(text: &'a str, word: &str) -> Option<(String, &'a str)> {
    let text = text.trim_start();
    let (length, value) = numerals::leading(text)?;
    Some((value, after(text.get(length..)?.trim_start(), word)?))
}

/// Reads an idiom that has a number inside it: 打八五折, 百分之二十, 三分之二, 的三次方, 攝氏30度, 一斤半.
fn idiom(text: &str) -> Option<(usize, Token)> {
    let fraction = || {
        let (whole, rest) = after(text, "百分之")
            .map(|rest| ("100".to_owned(), rest))
            .or_else(|| number_then(text, "分之"))?;
        number_then(rest, "").map(|(part, rest)| (rest, Token::Number(format!("({part}/{whole})"))))
    };
    let power =
        || number_then(after(text, "的")?, "次方").map(|(power, rest)| (rest, Token::After(format!("^{power}"))));
    let degrees = || {
        let (rest, scale) = [("攝氏", "celsius"), ("華氏", "fahrenheit")]
            .iter()
            .find_map(|(word, scale)| Some((after(text, word)?, scale)))?;
        number_then(rest, "度").map(|(value, rest)| (rest, Token::Number(format!("({value} {scale})"))))
    };
    let and_a_half = || {
        let (length, value) = numerals::leading(text)?;
        let (more, Token::Unit(unit)) = listed(text.get(length..)?)? else {
            return None;
        };
        Some((
            after(text.get(length + more..)?, "半")?,
            Token::Number(format!("(({value}+1/2) {unit})")),
        ))
    };
    let (rest, token) = discount(text)
        .or_else(and_a_half)
        .or_else(fraction)
        .or_else(power)
        .or_else(degrees)?;
    Some((text.len() - rest.len(), token))
}

/// Reads a discount. The digits before 折 are the decimals of what is left to pay: 八折 is 0.8, and 八五折, 85折 and
/// 8.5折 are 0.85.
fn discount(text: &str) -> Option<(&str, Token)> {
    let (figure, rest) = ["再打", "打", "的"]
        .iter()
        .find_map(|word| after(text, word))?
        .split_once('折')?;
    let digit = |c: char| {
        c.to_digit(10).or_else(|| {
            "零一二三四五六七八九"
                .chars()
                .zip(0..)
                .find(|(han, _)| *han == c)
                .map(|(_, value)| value)
        })
    };
    let digits: Vec<u32> = fold(figure)
        .chars()
        .filter(|c| !" .点十".contains(*c))
        .map(digit)
        .collect::<Option<_>>()?;
    let decimals: String = digits.iter().map(u32::to_string).collect();
    (1..=3)
        .contains(&digits.len())
        .then(|| (rest, Token::Discount(format!("0.{decimals}"))))
}

/// Whether the number before `following` is a percentage. Between two numbers, % is the remainder.
fn is_percentage<'a>(mut following: impl Iterator<Item = &'a Token>) -> bool {
    matches!(following.next(), Some(Token::Percent(_))) && !matches!(following.next(), Some(Token::Number(_)))
}

impl Said {
    /// Whether it starts and ends as a sum does, and no two values stand side by side.
    fn is_clear(&self) -> bool {
        let is_value = |token: &Token| matches!(token, Token::Number(_));
        let dangles = matches!(self.tokens.last(), Some(Token::Infix(_) | Token::Of | Token::Before(_)));
        let opens_well = matches!(
            self.tokens.first(),
            Some(Token::Number(_) | Token::Before(_) | Token::Bracket('(') | Token::Infix("-"))
        );
        opens_well
            && !dangles
            && self.tokens.iter().any(is_value)
            && !self.tokens.windows(2).any(|pair| pair.iter().all(is_value))
    }

    /// Whether this is a calculation. Text like `7-11` could be a name or a date, so it counts only if the owner
    /// explicitly `asked` for an answer.
    pub(super) fn is_sum(&self, asked: bool) -> bool {
        let works = |token: &Token| match token {
            Token::After(meaning) => !matches!(meaning.as_str(), "*1" | "!") || asked && meaning != "*1",
            _ => matches!(
                token,
                Token::Infix(_) | Token::Before(_) | Token::Discount(_) | Token::Of
            ),
        };
        let leading_minus = usize::from(self.tokens.first() == Some(&Token::Infix("-")));
        let scales = self.tokens.iter().any(|token| {
            matches!(token, Token::Percent(_) | Token::After(_)) || matches!(token, Token::Number(n) if n.contains('/'))
        });
        let mut working = self.tokens.iter().skip(leading_minus).filter(|token| works(token));
        self.is_clear() && (asked || !self.is_code) && working.any(|token| *token != Token::Of || scales)
    }

    pub(super) fn is_quantity(&self) -> bool {
        let has_unit = |token: &Token| {
            matches!(token, Token::Unit(_)) || matches!(token, Token::Number(degrees) if degrees.contains(' '))
        };
        self.is_clear() && self.tokens.iter().any(has_unit)
    }

    /// Writes the expression in fend's syntax.
    pub(super) fn to_fend(&self) -> String {
        let mut sum = String::new();
        let mut tokens = self.tokens.iter().peekable();
        while let Some(token) = tokens.next() {
            match token {
                Token::Number(value) if is_percentage(tokens.clone()) => {
                    let whole = if let Some(Token::Percent(whole)) = tokens.next() {
                        whole
                    } else {
                        "100"
                    };
                    // 800 + 10% is 880 to anyone adding a service charge.
                    let stands_alone =
                        matches!(tokens.peek(), None | Some(Token::Infix("+" | "-") | Token::Discount(_)));
                    let base = sum
                        .strip_suffix(" + ")
                        .zip(Some('+'))
                        .or(sum.strip_suffix(" - ").zip(Some('-')));
                    sum = match base.filter(|(base, _)| stands_alone && !base.is_empty() && !base.ends_with("/100)")) {
                        Some((base, sign)) => format!("({base})*(1 {sign} {value}/{whole})"),
                        None => format!("{sum}({value}/{whole})"),
                    };
                }
                Token::Number(text) | Token::After(text) => sum += text,
                Token::Infix(word) => sum += &format!(" {word} "),
                Token::Before(word) | Token::Unit(word) => sum += &format!(" {word} "),
                Token::Other(word) if word.starts_with(char::is_alphabetic) => sum += &format!(" {word} "),
                Token::Other(mark) => sum += mark,
                Token::Of => sum += " * ",
                Token::Percent(_) => sum += " mod ",
                Token::Nothing => {}
                Token::Discount(share) => sum = format!("({sum})*{share}"),
                Token::Bracket(bracket) => sum.push(*bracket),
            }
        }
        sum.trim().to_owned()
    }
}
