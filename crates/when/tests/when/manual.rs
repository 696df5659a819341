//! The examples in docs/times.md: each table row that has code in its first cell and a result in its last.

use guanjia_when::Lang;

use crate::{NOW, check, read, reader};

#[test]
fn examples_hold() {
    let mut table = String::new();
    for row in include_str!("../../../../docs/times.md")
        .lines()
        .filter(|line| line.starts_with("| `"))
    {
        let cells: Vec<_> = row.trim_matches('|').split('|').collect();
        for example in cells[0].split('`').skip(1).step_by(2) {
            table += &format!("{example} =>{}\n", cells[cells.len() - 1]);
        }
    }
    assert!(table.lines().count() > 50);
    let reader = reader(NOW);
    let run = |text: &str| match reader.schedule(text).map(|schedule| schedule.repeat) {
        Ok(Some(repeat)) => repeat.describe(Lang::En),
        _ => read(&reader, text)
            .replace("NotATime", "not read")
            .replace("Impossible", "refused"),
    };
    check(run, &table);
}
