use guanjia_agenda::rings::Present;
use guanjia_agenda::tables;
use guanjia_agenda::{Item, ItemId, Kind};
use rusqlite::Connection;

/// The tables that the agenda's migration takes its rows from, empty.
const EARLIER_TABLES: &str = "CREATE TABLE sequences (name TEXT PRIMARY KEY, last INTEGER);
    CREATE TABLE todos (id, title, priority, due, due_time, repeat, note, list, created_at, completed_at, outside, minutes);
    CREATE TABLE reminders (id, title, at, repeat, extra_at, created_at, outside, next_at, delivery, done_at);
    CREATE TABLE events (id, first, last, body);
    CREATE TABLE todo_notices (todo, due);
    CREATE TABLE reminder_deliveries (reminder, due_at, posted_at, again);
    CREATE TABLE event_alerts (event, start);
    CREATE TABLE job_runs (job, due_at, by_hand);";

#[test]
fn a_reader_gets_each_items_latest_change_once() {
    let db = Connection::open_in_memory().unwrap();
    db.execute_batch(&[EARLIER_TABLES, &tables::MIGRATIONS.concat()].concat())
        .unwrap();
    let present = Present::at(&jiff::civil::date(2027, 1, 4).in_tz("Asia/Taipei").unwrap());
    let save = |number: i64, title: &str| {
        let todo = Item {
            id: ItemId(number),
            uid: format!("uid {number}"),
            ..Item::new(Kind::Todo, title.to_owned(), present.now)
        };
        tables::save(&db, &todo, &present).unwrap();
        todo.id
    };
    let first = [save(1, "a"), save(2, "b"), save(3, "c")];
    let (changes, cursor) = tables::changes_since(&db, None).unwrap();
    assert_eq!(changes, first);

    save(2, "draft");
    tables::delete(&db, ItemId(1)).unwrap();
    let edited = save(2, "final");
    let (changes, cursor) = tables::changes_since(&db, Some(cursor)).unwrap();
    assert_eq!(changes, [ItemId(1), edited]);
    assert_eq!(tables::changes_since(&db, Some(cursor)).unwrap(), (Vec::new(), cursor));
}
