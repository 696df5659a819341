//! Finds the year that a file belongs to, from its EXIF data, or else its name, or else its modification time.

use std::io::Cursor;
use std::ops::RangeInclusive;

use exif::{In, Tag};
use guanjia_engine::Context;

use crate::organizer::name::{extension, folded};
use crate::organizer::survey::{Found, Survey};

pub(super) const PLAUSIBLE: RangeInclusive<i16> = 1980..=2099;
const WITH_EXIF: [&str; 10] = ["jpg", "jpeg", "heic", "heif", "tif", "tiff", "dng", "nef", "arw", "cr2"];
/// How much of a file to read for its EXIF data, which cameras put at the start.
const EXIF_BYTES: u64 = 128 << 10;
/// The number to add to a year of Taiwan's 民國 (Minguo) calendar to get the Gregorian year.
const REPUBLIC: i16 = 1911;

/// Returns the year in which the photo `file` was taken, according to its EXIF data.
pub(super) fn taken(survey: &Survey, file: &Found) -> Option<i16> {
    let head = WITH_EXIF
        .contains(&extension(&file.0).as_str())
        .then(|| survey.head(file, EXIF_BYTES))??;
    let exif = exif::Reader::new().read_from_container(&mut Cursor::new(head)).ok()?;
    let exif::Value::Ascii(texts) = &exif.get_field(Tag::DateTimeOriginal, In::PRIMARY)?.value else {
        return None;
    };
    exif::DateTime::from_ascii(texts.first()?)
        .ok()?
        .year
        .try_into()
        .ok()
        .filter(|year| PLAUSIBLE.contains(year))
}

pub(super) fn of(cx: &Context, file: &Found, taken: Option<i16>) -> i16 {
    let named = || in_name(&folded(file.name())).filter(|year| *year <= cx.now().year() + 1);
    taken.or_else(named).unwrap_or_else(|| cx.zoned(file.modified()).year())
}

/// Returns the year of a date in `name`. A bare number does not count: IMG_2019 is a camera's counter, and 1920x1080 is
/// a size.
fn in_name(name: &str) -> Option<i16> {
    let starts = name.char_indices().filter(|(at, c)| {
        c.is_ascii_digit() && !name.get(..*at).is_some_and(|before| before.ends_with(char::is_numeric))
    });
    let year_at = |(at, _): (usize, char)| {
        let from = name.get(at..)?;
        let (digits, rest) = from.split_at(from.find(|c: char| !c.is_ascii_digit()).unwrap_or(from.len()));
        let number = |range: std::ops::Range<usize>| digits.get(range)?.parse::<i16>().ok();
        let is_month = |month: Option<i16>| month.is_some_and(|month| (1..=12).contains(&month));
        let next = rest
            .strip_prefix(['-', '_', '.'])
            .and_then(|rest| rest.split(|c: char| !c.is_ascii_digit()).next());
        match digits.len() {
            3 if rest.starts_with('年') => number(0..3).map(|year| year + REPUBLIC),
            4 if rest.starts_with('年')
                || is_month(
                    next.filter(|month| month.len() == 2)
                        .and_then(|month| month.parse().ok()),
                ) =>
            {
                number(0..4)
            }
            8 | 12 | 14 if is_month(number(4..6)) && number(6..8).is_some_and(|day| (1..=31).contains(&day)) => {
                number(0..4)
            }
            _ => None,
        }
    };
    starts.filter_map(year_at).find(|year| PLAUSIBLE.contains(year))
}

#[test]
fn a_year_in_a_name_is_part_of_a_date() {
    let names = [
        "img_20190305_1.jpg",
        "a 2021-07-01 at 9.png",
        "112年度扣繳憑單.pdf",
        "2020年報",
        "img_2019.jpg",
        "1920x1080.png",
        "20991399",
    ];
    assert_eq!(
        names.map(in_name),
        [Some(2019), Some(2021), Some(2023), Some(2020), None, None, None]
    );
}
