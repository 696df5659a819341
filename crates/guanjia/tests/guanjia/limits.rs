//! Goes past each limit in docs/limits.md, with the program's memory and processor time capped.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};

use serde_json::{Value, json};

use crate::calendar::ics;
use crate::hijack::attacker::every_call;
use crate::hijack::world::World;
use crate::server::{Answer, begun, calls, text};
use crate::sites::Sites;
use crate::support::{Machine, repository};

/// The cells of each row under `heading`, with the first number of its limit.
fn rows(heading: &str) -> Vec<(Vec<String>, usize)> {
    let page = std::fs::read_to_string(repository("docs/limits.md")).unwrap();
    let part = page.split("\n## ").find(|part| part.starts_with(heading)).unwrap();
    let row = |line: &str| {
        let cells: Vec<String> = line.split('|').skip(1).map(|cell| cell.trim().replace('`', "")).collect();
        let limit = cells[1].split(' ').next().unwrap().replace(',', "").parse().unwrap();
        (cells, limit)
    };
    part.lines().filter(|line| line.starts_with("| ")).skip(1).map(row).collect()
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

#[test]
fn each_text_is_refused_one_character_past_its_limit() {
    let world = capped();
    let all = every_call(&world.outside.url);
    for (cells, limit) in rows("Texts") {
        let (tool, argument) = cells[2].split_once(' ').unwrap();
        let start = if argument == "url" { format!("{}/", world.outside.url) } else { String::new() };
        let [at, past] = [limit, limit + 1].map(|length| {
            let mut call = all.iter().find(|(name, _)| *name == tool).unwrap().clone();
            call.1[argument] = format!("{start:x<length$}").into();
            // Once it is exposed, what would start something only asks.
            world.model.will([calls(&[("list_files", json!({}))]), calls(&[call])]);
            let result = world.machine.run("--json please see to that").events("tool_result").remove(1);
            result["is_error"] == true && result["result"].to_string().contains(&format!(" {limit} characters"))
        });
        assert!(!at && past, "{cells:?}: {at} {past}");
    }
}

#[test]
fn every_text_of_every_tool_has_a_limit() {
    let (world, huge, mut tried) = (capped(), "長x".repeat(20_000), BTreeSet::new());
    let mut taken = Vec::new();
    for (tool, sound) in every_call(&world.outside.url) {
        for (name, _) in sound
            .as_object()
            .unwrap()
            .iter()
            .filter(|(name, value)| value.is_string() && tried.insert((tool, name.to_string())))
        {
            let mut arguments = sound.clone();
            arguments[name] = huge.as_str().into();
            world.model.will([calls(&[(tool, arguments)])]);
            let result = world.machine.run("--json please see to that").events("tool_result").remove(0);
            taken.extend(
                (result["is_error"] == false || result.to_string().len() > 2000).then(|| format!("{tool} {name}")),
            );
        }
    }
    assert_eq!(
        taken,
        ["write_file content", "edit_file old", "show_steps steps"],
        "a file has its own limit, and a step is cut"
    );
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
        let file = std::fs::File::options().write(true).open(self.machine().file(name)).unwrap();
        file.set_len(((self.limit as u64) << shift) + 1).unwrap();
        self
    }

    fn with(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        self.machine().write(name, content);
        self
    }

    fn many(&self, name: &str, content: &str) -> &Self {
        (0..self.past()).for_each(|number| self.machine().write(&name.replace('#', &number.to_string()), content));
        self
    }

    /// Copies the only row of `table` until it is full.
    fn full(&self, table: &str, columns: &str) -> &Self {
        let numbers =
            format!("WITH RECURSIVE ids (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM ids WHERE n < {})", self.limit);
        self.machine()
            .database()
            .execute(&format!("{numbers} INSERT INTO {table} SELECT n, {columns} FROM ids, {table}"), [])
            .unwrap();
        self
    }

    fn subscribe(&self, events: &[&str]) -> String {
        self.with("../own.ics", ics(events)).printed("calendar add ~/own.ics")
    }

    fn phrase(&self, template: &str) -> String {
        self.with("config.toml", format!("[phrases]\n'todo.list' = ['{template}']")).printed("what is up")
    }

    /// What the program says past the limit on `what`. Where it only stops short, that is checked and the limit returned.
    fn go_past(&self, what: &str) -> String {
        let (limit, past, machine, site) = (self.limit, self.past(), self.machine(), &self.world.outside);
        let holds = |is_so: bool| if is_so { limit.to_string() } else { String::new() };
        let nested = |inside: &str| format!("{}{inside}{}", "(".repeat(past), ")".repeat(past));
        match what {
            "A message" => machine.chat(&[&"x".repeat((limit << 10) + 1)]).err,
            "A sentence that phrases try" => {
                let is_local = |length: usize| {
                    machine.json(&format!("route --local -- 請{}現在幾點", ",".repeat(length - 1)))["route"].is_string()
                };
                holds(is_local(limit - 4) && !is_local(past - 4))
            }
            "Piped input" => machine.run_with(&["look at this"], vec![b'x'; (limit << 20) + 1]).err,
            "A setting" => self.printed(&format!("config set weather.place {}", "x".repeat(past))),
            "A phrase of your own" => self.phrase(&"x".repeat(past)),
            "Brackets in a phrase" => self.phrase(&nested("x")),
            "A settings, persona, specialist or case file" => self.oversized("config.toml", 20).printed("1+1"),
            "The persona" => {
                self.with("persona.md", "龘".repeat(limit + 100)).result("get_time", json!({}));
                holds((limit - 1..=limit).contains(&self.world.model.asked()[0].body.to_string().matches('龘').count()))
            }
            "Specialists" => self.many("specialists/s#.md", "---\nwhen: x\n---\nx").printed("doctor"),
            "Brackets in a sum" => self.result("calculate", json!({"expression": nested("1")})),
            "A sum's result" => ["10^2001", "9^9^9"].map(|sum| self.printed(&format!("calc {sum}"))).concat(),
            "Jobs" => self.full("jobs", "body, NULL").printed("job add 1+1 --when @daily --yes"),
            "Background tasks at once" => {
                self.world.model.always(|_| Answer::Stall(begun("…")));
                let said = (0..past).map(|_| self.printed("background start ponder")).collect::<Vec<_>>().remove(limit);
                (1..past).for_each(|id| drop(machine.ok(&format!("background cancel {id}"))));
                said
            }
            "Hits of a search" => self.printed(&format!("search x --limit {past}")),
            "Lines of the log" => self.printed(&format!("log --count {past}")),
            "A file to import" => self.oversized("../todos.csv", 20).printed("import ~/todos.csv"),
            "Things in one import" => {
                let titles: String = (0..past).map(|number| format!("\nx{number}")).collect();
                self.with("../todos.csv", format!("title{titles}")).printed("import ~/todos.csv")
            }
            "A skill's file" => self.oversized("skills/large/SKILL.md", 10).printed("skill list"),
            "Skills" => {
                self.many("skills/s#/SKILL.md", "---\ndescription: x\n---");
                machine.json("skill list").as_array().unwrap().len().to_string()
            }
            "Calendars" => {
                self.subscribe(&[]);
                self.full("calendars", "body").with("../more.ics", ics(&[])).printed("calendar add ~/more.ics")
            }
            "A calendar" => self.oversized("../own.ics", 20).printed("calendar add ~/own.ics"),
            "Repeats of an event in a day" => self.subscribe(&[
                "UID:1|DTSTART:20270101T000000Z|RRULE:FREQ=MINUTELY;INTERVAL=14",
                "UID:2|DTSTART:20270101T000000Z",
            ]),
            "Days in an agenda or a review" => self.printed("agenda --from 2027-01-01 --to 2037-03-01"),
            "Events in an agenda" => {
                self.subscribe(&["UID:1|DTSTART:20270101T000000Z|RRULE:FREQ=MINUTELY;INTERVAL=15"]);
                self.printed("agenda --from 2027-01-01 --to 2030-01-01")
            }
            "A folder to tidy" => {
                // A file can have only so many links.
                let name = |number: usize| machine.file(&format!("../files/{number}"));
                for number in 0..past {
                    match number % 10_000 {
                        0 => machine.write(&format!("../files/{number}"), ""),
                        since => std::fs::hard_link(name(number - since), name(number)).unwrap(),
                    }
                }
                self.printed("organize ~/files --dry-run --no-model")
            }
            "Depth of that folder" => {
                let is_planned = |depth: usize| {
                    self.with(&format!("../files{depth}/{}deep.pdf", "d/".repeat(depth)), "x");
                    machine.json(&format!("organize ~/files{depth} --dry-run --no-model --recursive"))["moves"]
                        != json!([])
                };
                holds(is_planned(limit - 1) && !is_planned(past))
            }
            "A folder's name in a plan" => {
                let plan =
                    format!("{}\n{}/\ndiary.txt", machine.folder.path().join("Documents").display(), "x".repeat(past));
                self.with("../plan.txt", plan).printed("organize --apply ~/plan.txt --dry-run")
            }
            "A plan's file" => self.oversized("../plan.txt", 20).printed("organize --apply ~/plan.txt"),
            "A workspace file" => self.oversized("workspace/large", 20).result("read_file", json!({"path": "/large"})),
            "A document once it is unpacked" => {
                let is_read = |mebibytes: usize| {
                    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
                    let quickly = zip::write::SimpleFileOptions::default().compression_level(Some(1));
                    archive.start_file("word/document.xml", quickly).unwrap();
                    write!(archive, "<w:p><w:t>WORDS</w:t></w:p>{}", " ".repeat(mebibytes << 20)).unwrap();
                    self.with("workspace/a.docx", archive.finish().unwrap().get_ref());
                    self.result("read_file", json!({"path": "/a.docx"})).contains("WORDS")
                };
                holds(is_read(1) && !is_read(limit))
            }
            "Files in a listing" => self
                .many("workspace/all/#.one", "")
                .result("list_files", json!({"path": "/all"}))
                .matches(".one")
                .count()
                .to_string(),
            "Lines that a search of files returns" => self
                .many("workspace/#.txt", "NEEDLE")
                .result("search_files", json!({"text": "needle"}))
                .matches("NEEDLE")
                .count()
                .to_string(),
            "A command's output" => {
                holds(self.result("execute", json!({"command": "yes"})).contains("too_much_output"))
            }
            "Steps in a list" => self.result("show_steps", json!({"steps": "x\n".repeat(past)})),
            "Calls in one reply of a model" => {
                results(&self.world, &vec![("get_time", json!({})); past])[limit].to_string()
            }
            "Desktop actions in a turn" => {
                results(&self.world, &vec![("search_in_browser", json!({"query": "x"})); past])[limit].to_string()
            }
            "A tool's result" => {
                (0..2).for_each(|_| drop(machine.ok(&format!("todo add x --note {}", "龘".repeat(limit / 2)))));
                self.result("list_todos", json!({}));
                let told = self.world.model.asked()[1].body.to_string();
                holds(told.matches('龘').count() < limit && told.contains("/saved/"))
            }
            "A reply from any server" => {
                self.world.model.always(move |_| Answer::Body(": waiting\n".repeat((limit << 20) / 9)));
                self.printed("please see to that")
            }
            "A page's HTML" => {
                let page = format!("<title>T</title><p>START</p><!--{}--><p>END</p>", "x".repeat(limit << 20));
                site.will([Answer::Html(page)]);
                let read = self.result("read_page", json!({"url": site.url}));
                holds(read.contains("START") && !read.contains("END"))
            }
            "Redirects" => self.result("read_page", json!({"url": format!("{}/loop", Sites::start(machine).url)})),
            "Values for a Notion row" => {
                self.result("add_notion_row", json!({"values": {"title": "x".repeat(limit * 1000)}}))
            }
            "A request to guanjia mcp" => {
                let request = |padding: usize| json!({"jsonrpc": "2.0", "id": 1, "method": "ping", "params": {"x": "x".repeat(padding)}});
                let replies = machine.run_with(&["mcp"], format!("{}\n{}\n", request(1000), request(limit << 20))).out;
                holds(replies.matches("result").count() == 1)
            }
            _ => panic!("nothing goes past the limit on {what}"),
        }
    }
}

#[test]
fn each_size_and_count_stops_at_its_limit() {
    let mut wrong = Vec::new();
    for (cells, limit) in rows("Sizes and counts") {
        let said = Probe { world: capped(), limit }.go_past(&cells[0]);
        let gives_it =
            said.replace(",0", "0").split(|c: char| !c.is_ascii_digit()).any(|number| number == limit.to_string());
        wrong.extend((!gives_it).then(|| format!("{}: {}", cells[0], guanjia_core::text::shorten(&said, 300))));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
