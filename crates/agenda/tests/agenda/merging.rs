//! One record changing here and in an account: merging the two, and writing the result into the account's text.

use guanjia_agenda::icalendar::{Resource, patched};
use guanjia_agenda::sync::{Merged, Versions, merge};
use guanjia_agenda::{Field, Item};
use jiff::ZonedDateTime;

const AGREED: &str = "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nUID:yoga\r\nSUMMARY:Yoga\r\nLOCATION:Gym\r\n\
    DTSTART:20270107T110000Z\r\nDTEND:20270107T120000Z\r\nRRULE:FREQ=WEEKLY\r\nX-APPLE-TRAVEL-TIME:PT15M\r\n\
    ATTENDEE;CN=Amy:mailto:amy@example.com\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n";
const RULE: &str = "RRULE:FREQ=WEEKLY\r\n";

fn now() -> ZonedDateTime {
    jiff::civil::date(2027, 1, 4).in_tz("Asia/Taipei").unwrap()
}

fn record(text: &str) -> Item {
    Resource::read(text, &now()).ok().unwrap().record
}

fn merged(ours: &str, theirs: &str, is_ours_newer: bool) -> Merged {
    let versions = Versions {
        agreed: record(AGREED),
        ours: record(ours),
        their_agreed: record(AGREED),
        theirs: record(theirs),
    };
    merge(versions, is_ours_newer, now().time_zone())
}

fn differences(one: &Item, other: &Item) -> Vec<Field> {
    Field::changed(one, other, now().time_zone())
}

fn skipping(text: &str, day: &str) -> String {
    text.replace(RULE, &format!("{RULE}EXDATE:{day}T110000Z\r\n"))
}

#[test]
fn changes_to_different_fields_are_both_kept_and_only_ours_is_left_to_send() {
    let merged = merged(
        &AGREED.replace("Yoga", "Pilates"),
        &AGREED.replace("Gym", "Park"),
        false,
    );
    assert_eq!(
        (merged.ours.title.as_str(), merged.ours.place.as_deref()),
        ("Pilates", Some("Park"))
    );
    assert!(merged.conflicts.is_empty());
    assert_eq!(differences(&merged.agreed, &merged.ours), [Field::Title]);
}

#[test]
fn of_two_changes_to_one_field_the_newer_wins_and_the_other_is_kept_aside() {
    for (is_ours_newer, kept, lost) in [(true, "Ours", "Theirs"), (false, "Theirs", "Ours")] {
        let merged = merged(
            &AGREED.replace("Yoga", "Ours"),
            &AGREED.replace("Yoga", "Theirs"),
            is_ours_newer,
        );
        let [conflict] = &merged.conflicts[..] else {
            panic!("there is not exactly one conflict")
        };
        assert_eq!([&merged.ours.title, &conflict.other.title], [kept, lost]);
    }
}

#[test]
fn the_same_change_on_both_sides_is_no_conflict_and_leaves_nothing_to_send() {
    let changed = AGREED.replace("Gym", "Park");
    let merged = merged(&changed, &changed, true);
    assert!(merged.conflicts.is_empty() && differences(&merged.agreed, &merged.ours).is_empty());
}

#[test]
fn each_side_can_skip_an_occurrence_of_its_own() {
    let (ours, theirs) = (skipping(AGREED, "20270114"), skipping(AGREED, "20270121"));
    let merged = merged(&ours, &theirs, true);
    assert_eq!(differences(&merged.ours, &record(&skipping(&ours, "20270121"))), []);
    assert!(merged.conflicts.is_empty());
}

#[test]
fn a_patch_writes_what_has_changed_and_keeps_the_lines_that_are_not_modelled() {
    let wanted = record(&skipping(
        &AGREED.replace("Yoga", "瑜珈\\; hot").replace("T120000Z", "T123000Z"),
        "20270114",
    ));
    let text = patched(AGREED, &wanted, &differences(&record(AGREED), &wanted), &now())
        .ok()
        .unwrap();
    assert_eq!(differences(&record(&text), &wanted), []);
    assert!(text.contains("X-APPLE-TRAVEL-TIME:PT15M") && text.contains("ATTENDEE;CN=Amy:mailto:amy@example.com"));
}
