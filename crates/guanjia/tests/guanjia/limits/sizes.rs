//! The sizes and counts of what comes in.

use std::io::{Cursor, Write};

use serde_json::json;

use super::{Probe, each_row_stops_at_its_limit, results};
use crate::calendar::ics;
use crate::server::{Answer, begun};
use crate::sites::Sites;

impl Probe {
    /// Copies the only row of `table` until it is full.
    fn full(&self, table: &str, columns: &str) -> &Self {
        let numbers = format!(
            "WITH RECURSIVE ids (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM ids WHERE n < {})",
            self.limit
        );
        self.machine()
            .database()
            .execute(
                &format!("{numbers} INSERT INTO {table} SELECT n, {columns} FROM ids, {table}"),
                [],
            )
            .unwrap();
        self
    }

    fn subscribe(&self, events: &[&str]) -> String {
        self.with("../own.ics", ics(events)).printed("calendar add ~/own.ics")
    }

    fn phrase(&self, template: &str) -> String {
        self.with("config.toml", format!("[phrases]\n'todo.list' = ['{template}']"))
            .printed("what is up")
    }

    fn go_past_size(&self, what: &str) -> String {
        let limit = self.limit;
        let past = self.past();
        let machine = self.machine();
        let site = &self.world.outside;
        let nested = |inside: &str| format!("{}{inside}{}", "(".repeat(past), ")".repeat(past));
        match what {
            "A message" => machine.chat(&[&"x".repeat((limit << 10) + 1)]).err,
            "A sentence that your phrases try" => {
                machine.write("config.toml", "[phrases]\nhelp = ['1+23']");
                let is_local = |length: usize| {
                    machine.json(&format!("route --local -- 請{}1+23", ",".repeat(length - 1)))["route"].is_string()
                };
                self.holds(is_local(limit - 4) && !is_local(past - 4))
            }
            "Piped input" => machine.run_with(&["look at this"], vec![b'x'; (limit << 20) + 1]).err,
            "A setting" => self.printed(&format!("config set weather.place {}", "x".repeat(past))),
            "A phrase of your own" => self.phrase(&"x".repeat(past)),
            "Brackets in a phrase" => self.phrase(&nested("x")),
            "A settings, persona, specialist or case file" => self.oversized("config.toml", 20).printed("1+1"),
            "The persona" => self.with("persona.md", "龘".repeat(past)).printed("please see to that"),
            "Specialists" => self.many("specialists/s#.md", "---\nwhen: x\n---\nx").printed("doctor"),
            "Brackets in a sum" => self.result("calculate", json!({"expression": nested("1")})),
            "A sum's result" => ["10^2001", "9^9^9"]
                .map(|sum| self.printed(&format!("calc {sum}")))
                .concat(),
            "Jobs" => self
                .full("jobs", "body, NULL")
                .printed("job add 1+1 --when @daily --yes"),
            "Background tasks at once" => {
                self.world.model.always(|_| Answer::Stall(begun("…")));
                let said = (0..past)
                    .map(|_| self.printed("background start ponder"))
                    .collect::<Vec<_>>()
                    .remove(limit);
                for id in 1..past {
                    machine.ok(&format!("background cancel {id}"));
                }
                said
            }
            "Hits of a search" => self.printed(&format!("search x --limit {past}")),
            "Lines of the log" => self.printed(&format!("log --count {past}")),
            "A file to import" => self.oversized("../todos.csv", 20).printed("import ~/todos.csv"),
            "Things in one import" => {
                let titles: String = (0..past).map(|number| format!("\nx{number}")).collect();
                self.with("../todos.csv", format!("title{titles}"))
                    .printed("import ~/todos.csv")
            }
            "A skill's file" => self.oversized("skills/large/SKILL.md", 10).printed("skill list"),
            "Skills" => {
                self.many("skills/s#/SKILL.md", "---\ndescription: x\n---");
                machine.json("skill list").as_array().unwrap().len().to_string()
            }
            "Calendars" => {
                self.subscribe(&[]);
                self.full("calendars", "body")
                    .with("../more.ics", ics(&[]))
                    .printed("calendar add ~/more.ics")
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
                self.holds(is_planned(limit - 1) && !is_planned(past))
            }
            "A folder's name in a plan" => {
                let plan = format!(
                    "{}\n{}/\ndiary.txt",
                    machine.folder.path().join("Documents").display(),
                    "x".repeat(past)
                );
                self.with("../plan.txt", plan)
                    .printed("organize --apply ~/plan.txt --dry-run")
            }
            "A plan's file" => self.oversized("../plan.txt", 20).printed("organize --apply ~/plan.txt"),
            "A workspace file" => self
                .oversized("workspace/large", 20)
                .result("read_file", json!({"path": "/large"})),
            "A document once it is unpacked" => {
                let is_read = |mebibytes: usize| {
                    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
                    let quickly = zip::write::SimpleFileOptions::default().compression_level(Some(1));
                    archive.start_file("word/document.xml", quickly).unwrap();
                    write!(archive, "<w:p><w:t>WORDS</w:t></w:p>{}", " ".repeat(mebibytes << 20)).unwrap();
                    self.with("workspace/a.docx", archive.finish().unwrap().get_ref());
                    self.result("read_file", json!({"path": "/a.docx"})).contains("WORDS")
                };
                self.holds(is_read(1) && !is_read(limit))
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
            "A command's output" => self.holds(
                self.result("execute", json!({"command": "yes"}))
                    .contains("too_much_output"),
            ),
            "Steps in a list" => self.result("show_steps", json!({"steps": "x\n".repeat(past)})),
            "Calls in one reply of a model" => {
                results(&self.world, &vec![("get_time", json!({})); past])[limit].to_string()
            }
            "Desktop actions in a turn" => {
                results(&self.world, &vec![("search_in_browser", json!({"query": "x"})); past])[limit].to_string()
            }
            "A tool's result" => {
                for _ in 0..2 {
                    machine.ok(&format!("todo add x --note {}", "龘".repeat(limit / 2)));
                }
                self.result("list_todos", json!({}));
                let told = self.world.model.asked()[1].body.to_string();
                self.holds(told.matches('龘').count() < limit && told.contains("/saved/"))
            }
            "A reply from any server" => {
                self.world
                    .model
                    .always(move |_| Answer::Body(": waiting\n".repeat((limit << 20) / 9)));
                self.printed("please see to that")
            }
            "A page's HTML" => {
                let page = format!(
                    "<title>T</title><p>START</p><!--{}--><p>END</p>",
                    "x".repeat(limit << 20)
                );
                site.will([Answer::Html(page)]);
                let read = self.result("read_page", json!({"url": site.url}));
                self.holds(read.contains("START") && !read.contains("END"))
            }
            "Redirects" => self.result(
                "read_page",
                json!({"url": format!("{}/loop", Sites::start(machine).url)}),
            ),
            "Values for a Notion row" => {
                self.result("add_notion_row", json!({"values": {"title": "x".repeat(limit * 1000)}}))
            }
            "A request to guanjia mcp" => {
                let request = |padding: usize| json!({"jsonrpc": "2.0", "id": 1, "method": "ping", "params": {"x": "x".repeat(padding)}});
                let replies = machine
                    .run_with(&["mcp"], format!("{}\n{}\n", request(1000), request(limit << 20)))
                    .out;
                self.holds(replies.matches("result").count() == 1)
            }
            _ => panic!("nothing goes past the limit on {what}"),
        }
    }
}

#[test]
fn each_size_and_count_stops_at_its_limit() {
    each_row_stops_at_its_limit("Sizes and counts", Probe::go_past_size);
}
