//! Whether the owner's message names something in full, such as an address or a path. The gate lets an exposed model
//! use what the owner named, so a part of a longer name must never count.

/// Whether `part` is in `text` whole, rather than as a piece of a longer run of `joined` characters.
pub(super) fn stands_in(text: &str, part: &str, joined: impl Fn(char) -> bool + Copy) -> bool {
    let whole = |(at, _): (usize, &str)| {
        let runs_on_before = part.starts_with(joined) && text.get(..at).is_some_and(|before| before.ends_with(joined));
        let runs_on_after = part.ends_with(joined)
            && text
                .get(at + part.len()..)
                .is_some_and(|after| after.starts_with(joined));
        !runs_on_before && !runs_on_after
    };
    !part.trim().is_empty() && text.match_indices(part).any(whole)
}

/// Chinese is written with no space beside an address, but a letter such as ü is part of one.
fn continues_an_address(c: char) -> bool {
    c.is_ascii_graphic() || (c.is_alphabetic() && !guanjia_when::text::is_han(c))
}

/// The text before and after each place where `text` has `address` with no more of an address around it.
fn surroundings<'a>(text: &'a str, address: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    text.match_indices(address).filter_map(move |(at, _)| {
        let before = text.get(..at)?;
        let after = text.get(at + address.len()..)?;
        let runs_on_before = before.ends_with(|c| continues_an_address(c) && !"(<\"'`:".contains(c));
        let runs_on_after = after
            .trim_start_matches(['.', ',', ';', ':', '!', '?', ')', '>', '"', '\'', '`'])
            .starts_with(continues_an_address);
        (!address.is_empty() && !runs_on_before && !runs_on_after).then_some((before, after))
    })
}

/// Endings that are a country's or a company's domain, but far more often a file's extension.
const FILE_ENDINGS: [&str; 9] = [".md", ".py", ".rs", ".sh", ".pl", ".ps", ".so", ".zip", ".mov"];

/// Whether `text` names the page `url`, allowing for a missing `https://` or closing slash. `https://example.co` is not
/// in `https://example.com`, and `https://notes.md` is not in `notes.md`.
pub(super) fn names_page(text: &str, url: &str) -> bool {
    let is_host = |host: &str| host.contains('.') && !FILE_ENDINGS.iter().any(|ending| host.ends_with(ending));
    let bare = url
        .strip_prefix("https://")
        .filter(|bare| bare.split('/').next().is_some_and(is_host));
    let forms = std::iter::once(url).chain(bare);
    forms
        .flat_map(|form| [form, form.strip_suffix('/').unwrap_or(form)])
        .any(|form| surroundings(text, form).next().is_some())
}

/// Whether `path` is written out in `text` as a path. Chinese runs on without spaces, so beside it a path must show
/// its own start (`/` or `~`) and end (an extension): `~/notes` is not in `~/notes備份.txt`, nor `/a.txt` in `~/文件/a.txt`.
pub(super) fn names_path(text: &str, path: &str) -> bool {
    let has_extension = std::path::Path::new(path)
        .extension()
        .is_some_and(|extension| extension.is_ascii());
    let stands_alone = |(before, after): (&str, &str)| {
        let word_before = before
            .rsplit(|c: char| c.is_whitespace() || "，。、：「」（）".contains(c))
            .next();
        let is_inside_a_path = word_before.is_some_and(|word| word.contains('/')) && !path.starts_with('~');
        let shows_start = path.starts_with(['/', '~']) || !before.ends_with(char::is_alphanumeric);
        let shows_end = has_extension || !after.starts_with(char::is_alphanumeric);
        shows_start && shows_end && !is_inside_a_path
    };
    (has_extension || path.contains('/')) && surroundings(text, path).any(stands_alone)
}

#[test]
fn a_piece_of_a_longer_name_is_not_named() {
    assert!(!names_path("~/notes備份.txt 和 ~/notes-old", "~/notes"));
    assert!(!names_path("看~/文件/a.txt", "/a.txt"));
    assert!(!names_page("see bücher.de", "https://cher.de"));
    assert!(!names_page("summarise notes.md", "https://notes.md/"));
    assert!(names_path("看~/文件/a.txt和~/b.txt", "~/b.txt") && names_path("請看/tmp/a.txt", "/tmp/a.txt"));
}
