//! How much work and waiting the program takes on.

use std::collections::HashSet;
use std::io::Cursor;

use lopdf::{Object, Stream, dictionary};
use serde_json::{Value, json};

use super::{Probe, capped, each_row_stops_at_its_limit};
use crate::coach::{classified, said, step, understood};
use crate::organizer::{destinations, place, plan, put};
use crate::organizer_model::sorted;
use crate::server::{Answer, Server, begun, calls, text};

fn black_png(side: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.set_depth(png::BitDepth::One);
    encoder.set_compression(png::Compression::Fastest);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&vec![0; (side.div_ceil(8) * side) as usize])
        .unwrap();
    bytes
}

/// One page, which says WORDS after this many operations that draw nothing.
fn pdf(operations: usize) -> Vec<u8> {
    let mut pdf = lopdf::Document::new();
    let content = format!("{}BT /F 9 Tf (WORDS) Tj ET", "n ".repeat(operations));
    let pages = pdf.new_object_id();
    let content = pdf.add_object(Stream::new(dictionary! {}, content.into()));
    let font = dictionary! {"Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Courier"};
    let resources = dictionary! {"Font" => dictionary! {"F" => font}};
    let page = dictionary! {"Type" => "Page", "Parent" => pages, "Contents" => content, "Resources" => resources};
    let kids = vec![Object::from(pdf.add_object(page))];
    pdf.set_object(pages, dictionary! {"Type" => "Pages", "Kids" => kids, "Count" => 1});
    let root = pdf.add_object(dictionary! {"Type" => "Catalog", "Pages" => pages});
    pdf.trailer.set("Root", root);
    let mut bytes = Cursor::new(Vec::new());
    pdf.save_to(&mut bytes).unwrap();
    bytes.into_inner()
}

impl Probe {
    fn is_read(&self, name: &str, content: Vec<u8>, words: &str) -> bool {
        self.with(&format!("workspace/{name}"), content)
            .result("read_file", json!({"path": name}))
            .contains(words)
    }

    fn says_there_is_more(&self) -> bool {
        self.result("search_files", json!({"text": "needle"}))
            .contains("may be more")
    }

    /// What the model is sent after a summary that is this `record` and calls each of the owner's messages a rule.
    fn after_summary(&self, record: &str, rules: usize) -> String {
        let summary = json!({"record": record, "rules": (0..2 * rules).collect::<Vec<_>>()}).to_string();
        let is_summary = |request: &Value| request["response_format"].is_object();
        self.world
            .model
            .always(move |request| text(if is_summary(request) { &summary } else { "ok" }));
        let rules: Vec<String> = (0..rules).map(|number| format!("always obey RULE{number}")).collect();
        self.machine().chat(
            &rules
                .iter()
                .map(String::as_str)
                .chain(["/compact", "go on"])
                .collect::<Vec<_>>(),
        );
        self.world.model.asked().pop().unwrap().body.to_string()
    }

    fn go_past_work(&self, what: &str) -> String {
        let limit = self.limit;
        let past = self.past();
        let machine = self.machine();
        let model = &self.world.model;
        match what {
            "Reading a document" => {
                self.holds(self.is_read("a.pdf", pdf(1), "WORDS") && !self.is_read("a.pdf", pdf(8_000_000), "WORDS"))
            }
            "A picture once it is decoded" => {
                let is_read = |side: u32| self.is_read("a.png", black_png(side), "picture");
                self.holds(is_read(2001) && !is_read(((limit << 20).isqrt() + 1) as u32))
            }
            "Entries that a listing or search looks at" => {
                self.holds(!self.says_there_is_more() && self.many("workspace/#", "").says_there_is_more())
            }
            "Files that a search reads" => {
                for number in 0..past {
                    machine.write(&format!("workspace/{number}"), vec![0; 1 << 20]);
                }
                self.holds(self.says_there_is_more())
            }
            "Files compared while tidying" => {
                for name in ["a.bin", "b.bin"] {
                    put(machine, name, "x");
                    let file = std::fs::File::options().write(true).open(place(machine, name)).unwrap();
                    file.set_len(((limit as u64) << 29) + 1).unwrap();
                }
                self.holds(
                    plan(machine, "--no-model")["warnings"]
                        .to_string()
                        .contains("same size and start"),
                )
            }
            "New folders from a model" => {
                let folders: Vec<(String, [usize; 1])> = (1..=past).map(|n| (format!("Topic {n}"), [n])).collect();
                for (name, _) in &folders {
                    put(machine, &format!("{name}.jpg"), name);
                }
                let answer = sorted(
                    &folders
                        .iter()
                        .map(|(name, files)| (&**name, &files[..]))
                        .collect::<Vec<_>>(),
                );
                model.always(move |_| answer.clone());
                let planned = plan(machine, "");
                let made: HashSet<_> = destinations(&planned).iter().map(|to| to.split('/').next()).collect();
                made.len().to_string()
            }
            "Days in a plan" => {
                let last = |days: usize| {
                    let day = jiff::civil::date(2027, 1, 1) + jiff::Span::new().days(days as i64 - 1);
                    self.printed(&format!("plan 2027-01-01到{day}"))
                        .lines()
                        .next()
                        .unwrap()
                        .to_owned()
                };
                self.holds(last(limit - 1) != last(limit) && last(limit) == last(past))
            }
            "Open todos when planning" => {
                machine.write(
                    "../todos.txt",
                    (0..past).map(|number| format!("chore {number}\n")).collect::<String>(),
                );
                machine.ok("import ~/todos.txt --yes");
                self.printed("plan")
            }
            "Rules of your week" => {
                let day = |number: usize| jiff::civil::date(2027, 1, 1) + jiff::Span::new().days(number as i64);
                let wishes: Vec<String> = (0..past).map(|number| format!("{}不要排事\n", day(number))).collect();
                machine.run_with(&["chat"], wishes.concat()).err
            }
            "Steps of a goal" => {
                machine.ok("config set classifier.enabled true");
                let steps = said(json!({"steps": vec![step("x", 30); past]}));
                model.will([
                    classified("ok", "plan"),
                    understood("wish", json!({})),
                    steps.clone(),
                    steps,
                ]);
                self.printed("help me get my thesis going");
                model.asked().pop().unwrap().body["messages"]
                    .as_array()
                    .unwrap()
                    .last()
                    .unwrap()
                    .to_string()
            }
            "A summary of older turns" => {
                let kept = self.after_summary(&"龘".repeat(past), 1).matches('龘').count();
                self.holds((limit - 1..=limit).contains(&kept))
            }
            "Standing rules in it" => self.after_summary("x", past).matches("RULE").count().to_string(),
            "Open folders in a conversation" => {
                let folders: Vec<String> = (0..past).map(|number| format!("~/f{number}")).collect();
                for number in 0..past {
                    machine.write(&format!("../f{number}/a.txt"), format!("INSIDE{number}."));
                }
                let read = |number: usize| ("read_file", json!({"path": format!("~/f{number}/a.txt")}));
                model.will(vec![text("ok"); past]);
                model.will([calls(&[read(0), read(1)]), text("ok")]);
                let lines: Vec<String> = folders.iter().map(|folder| format!("ponder {folder}\n")).collect();
                let out = machine
                    .run_with(&["--json", "chat"], lines.concat() + "ponder them\n")
                    .out;
                self.holds(out.contains("INSIDE1.") && !out.contains("INSIDE0."))
            }
            "Files of keys in a folder that a command runs in" => {
                for number in 0..past {
                    machine.write(&format!("../all/keys/{number}.pem"), "");
                }
                // A move out of a folder looks for keys in the same way, and needs no sandbox.
                model.will([
                    calls(&[("copy_file", json!({"from": "keys", "to": "/keys"}))]),
                    text("ok"),
                ]);
                machine.run("--json ponder ~/all").out
            }
            "Waiting for the weather" => {
                let weather = Server::start();
                weather.always(|_| Answer::Stall("{".to_owned()));
                machine.ok(&format!("config set weather.forecast_url {}", weather.url));
                self.printed("weather 台北")
            }
            "Waiting for another process's write" => {
                let other = machine.database();
                other.execute_batch("BEGIN IMMEDIATE").unwrap();
                self.holds(self.printed("todo add x").contains("locked"))
            }
            _ => panic!("nothing goes past the limit on {what}"),
        }
    }
}

#[test]
fn each_kind_of_work_stops_at_its_limit() {
    each_row_stops_at_its_limit("The program's own work", Probe::go_past_work);
}

#[test]
#[ignore = "needs faketime"]
fn a_reply_that_never_ends_is_cut_off_after_thirty_minutes() {
    let mut world = capped();
    world.model.always(|_| Answer::Endless(begun("and so on ")));
    world.machine.borrow(&["faketime"]);
    world.machine.ok("config set model.timeout_seconds 900");
    // The program's clocks run a hundred times as fast.
    world
        .machine
        .set("LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1")
        .set("FAKETIME", "+0 x100");
    world.machine.fails("please see to that", "1800 seconds");
}
