//! Goes past each limit in docs/limits.md, with the program's memory and processor time capped.

mod sizes;
mod texts;
mod work;

use serde_json::Value;

use crate::hijack::world::World;
use crate::server::{calls, text};
use crate::support::{Machine, repository};

/// The cells of each row under `heading`, with the first number of its limit.
fn rows(heading: &str) -> Vec<(Vec<String>, usize)> {
    let page = std::fs::read_to_string(repository("docs/limits.md")).unwrap();
    let part = page.split("\n## ").find(|part| part.starts_with(heading)).unwrap();
    let row = |line: &str| {
        let cells: Vec<String> = line
            .split('|')
            .skip(1)
            .map(|cell| cell.trim().replace('`', ""))
            .collect();
        let limit = cells[1].split(' ').next().unwrap().replace(',', "").parse().unwrap();
        (cells, limit)
    };
    part.lines()
        .filter(|line| line.starts_with("| "))
        .skip(1)
        .map(row)
        .collect()
}

fn capped() -> World {
    let mut world = World::new();
    world.machine.is_capped = true;
    world
}

/// What comes of each of a model's calls.
fn results(world: &World, made: &[(&str, Value)]) -> Vec<Value> {
    world.model.will([calls(made)]);
    world.model.always(|_| text("ok"));
    let ran = world.machine.run_with(&["--json", "chat"], "please see to that\nyes\n");
    assert_eq!(ran.code, 0, "{}", ran.err);
    ran.events("tool_result")
}

struct Probe {
    world: World,
    limit: usize,
}

impl Probe {
    fn machine(&self) -> &Machine {
        &self.world.machine
    }

    fn past(&self) -> usize {
        self.limit + 1
    }

    fn printed(&self, line: &str) -> String {
        let ran = self.machine().run(line);
        assert!([0, 1].contains(&ran.code), "{ran:?}");
        ran.out + &ran.err
    }

    fn result(&self, tool: &str, arguments: Value) -> String {
        results(&self.world, &[(tool, arguments)]).last().unwrap()["result"].to_string()
    }

    /// Makes a file that is a byte past the limit, when that is in units of `1 << shift`.
    fn oversized(&self, name: &str, shift: u32) -> &Self {
        self.machine().write(name, "");
        let file = std::fs::File::options()
            .write(true)
            .open(self.machine().file(name))
            .unwrap();
        file.set_len(((self.limit as u64) << shift) + 1).unwrap();
        self
    }

    fn with(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        self.machine().write(name, content);
        self
    }

    fn many(&self, name: &str, content: &str) -> &Self {
        for number in 0..self.past() {
            self.machine().write(&name.replace('#', &number.to_string()), content);
        }
        self
    }

    /// The limit, as the program might have said it, if it `is_so` that it stopped there.
    fn holds(&self, is_so: bool) -> String {
        if is_so { self.limit.to_string() } else { String::new() }
    }
}

/// `go_past` returns what the program says past the limit of a row under `heading`, which must give that limit.
fn each_row_stops_at_its_limit(heading: &str, go_past: fn(&Probe, &str) -> String) {
    let mut wrong = Vec::new();
    for (cells, limit) in rows(heading) {
        let said = go_past(&Probe { world: capped(), limit }, &cells[0]);
        let gives_it = said
            .replace(",0", "0")
            .split(|c: char| !c.is_ascii_digit())
            .any(|number| number == limit.to_string());
        if !gives_it {
            wrong.push(format!("{}: {}", cells[0], guanjia_messages::text::shorten(&said, 300)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
