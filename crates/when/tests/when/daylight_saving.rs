//! New York's clocks skip 02:00 to 03:00 on 2027-03-14, and repeat 01:00 to 02:00 on 2026-11-01.

use guanjia_when::{Defaults, Reader, When};
use jiff::ZonedDateTime;

use crate::{check, outcome, read, zoned};

#[track_caller]
fn check_at(now: &str, table: &str) {
    let reader = Reader::new(zoned(now, "America/New_York"), Defaults::default());
    let show = |at: &ZonedDateTime| at.strftime("%d %R %Z").to_string();
    let run = |text: &str| {
        read(&reader, text);
        outcome(reader.read(text), |when| match when {
            When::DateTime(at) => show(&at),
            When::Repeat { next, .. } => next.iter().map(show).collect::<Vec<_>>().join(", "),
            other => format!("{other:?}"),
        })
    };
    check(run, table);
}

#[test]
fn clocks_go_forward() {
    check_at(
        "2027-03-13T23:00",
        "
        tomorrow at 9am => 14 09:00 EDT
        tomorrow at 2:30am => 14 03:30 EDT
        in 24 hours => 15 00:00 EDT
        this time tomorrow => 14 23:00 EDT
        every day at 2:30am => 14 03:30 EDT, 15 02:30 EDT, 16 02:30 EDT
        every day at 2:30am and 3am => 14 03:00 EDT, 14 03:30 EDT, 15 02:30 EDT
        every 2 hours => 14 01:00 EST, 14 04:00 EDT, 14 06:00 EDT
        every day from 1am to 4am every hour => 14 01:00 EST, 14 03:00 EDT, 14 04:00 EDT
    ",
    );
}

#[test]
fn clocks_go_back() {
    check_at(
        "2026-11-01T00:30",
        "
        1:30am => 01 01:30 EDT
        in 2 hours => 01 01:30 EST
        every day at 1:30am => 01 01:30 EDT, 02 01:30 EST, 03 01:30 EST
        every hour => 01 01:30 EDT, 01 01:30 EST, 01 02:30 EST
        every 2 hours => 01 01:30 EST, 01 03:30 EST, 01 05:30 EST
    ",
    );
}
