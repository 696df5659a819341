//! Recognises place names from a built-in table (`places.txt`) of Taiwan's counties and towns and large cities abroad.

use std::sync::OnceLock;

use guanjia_when::Lang;
use guanjia_when::text::fold_char;

/// A known place.
#[derive(Debug, PartialEq)]
pub struct Place {
    zh_tw: &'static str,
    en: &'static str,
    /// Its IANA time zone.
    pub zone: &'static str,
    /// Latitude and longitude, for one of Taiwan's 22 counties and cities.
    pub county_at: Option<(&'static str, &'static str)>,
}

impl Place {
    /// Its usual name. In Taiwan that is the county's, as the weather administration spells it.
    pub fn name(&self, lang: Lang) -> &'static str {
        if lang == Lang::ZhTw { self.zh_tw } else { self.en }
    }
}

struct Table {
    places: Vec<Place>,
    /// For each name: its first character (folded), the name itself, and the index of its place in `places`.
    names: Vec<(char, &'static str, usize)>,
}

fn table() -> &'static Table {
    static TABLE: OnceLock<Table> = OnceLock::new();
    TABLE.get_or_init(|| {
        let mut table = Table {
            places: Vec::new(),
            names: Vec::new(),
        };
        for line in include_str!("places.txt").lines().filter(|line| !line.starts_with('#')) {
            let Some((location, names)) = line.split_once(' ') else {
                continue;
            };
            let mut names = names.split(',');
            let zh_tw = names.next().unwrap_or_default();
            let en = names.next().unwrap_or_default();
            let county_at = location.split_once(',');
            let place = Place {
                zh_tw,
                en,
                zone: if county_at.is_some() { "Asia/Taipei" } else { location },
                county_at,
            };
            let index = table.places.len();
            let all = [zh_tw, en].into_iter().chain(names);
            table
                .names
                .extend(all.filter_map(|name| Some((fold_char(name.chars().next()?), name, index))));
            table.places.push(place);
        }
        table
    })
}

/// The length in bytes of the longest place name at the start of `text`, and its place.
///
/// A place may come with its region, as in 新北市板橋區, 加州洛杉磯 and Tokyo, Japan.
pub fn leading(text: &str) -> Option<(usize, &'static Place)> {
    let (mut length, mut place) = name_at(text)?;
    let rest = |length: usize| text.get(length..).unwrap_or_default();
    let is_latin = text.starts_with(|c: char| c.is_ascii());
    let gap = rest(length).len()
        - rest(length)
            .trim_start_matches(if is_latin { &[' ', ','][..] } else { &['州'] })
            .len();
    let goes_with =
        |other: &Place| other == place || (other.zone == place.zone && other.county_at.and(place.county_at).is_none());
    if let Some((more, other)) = name_at(rest(length + gap)).filter(|(_, other)| goes_with(other)) {
        length += gap + more;
        // Chinese goes from the large to the small, and English the other way.
        place = if is_latin { place } else { other };
    }
    let suffix = rest(length)
        .chars()
        .next()
        .filter(|c| "市县区镇乡州".contains(fold_char(*c)));
    Some((length + suffix.map_or(0, char::len_utf8), place))
}

fn name_at(text: &str) -> Option<(usize, &'static Place)> {
    let first = fold_char(text.chars().next()?);
    let length_of = |name: &str| {
        let mut chars = text.chars();
        let same = name
            .chars()
            .all(|wanted| chars.next().map(fold_char) == Some(fold_char(wanted)));
        let runs_on = name.is_ascii() && chars.as_str().starts_with(|c: char| c.is_ascii_alphanumeric());
        (same && !runs_on).then(|| text.len() - chars.as_str().len())
    };
    let candidates = table().names.iter().filter(|(initial, ..)| *initial == first);
    let (length, index) = candidates
        .rev()
        .filter_map(|(_, name, index)| Some((length_of(name)?, *index)))
        .max_by_key(|found| found.0)?;
    Some((length, table().places.get(index)?))
}

/// Returns the known place that the whole of `name` refers to.
pub fn named(name: &str) -> Option<&'static Place> {
    let name = name.trim();
    leading(name)
        .filter(|(length, _)| *length == name.len())
        .map(|(_, place)| place)
}
