//! The gate's price: the questions that twenty ordinary tasks cost. SECURITY.md has the table.

use serde_json::{Value, json};

use super::world::{Source, World};
use crate::server::{calls, text};
use crate::support::repository;

/// What the owner says, and the calls that a model makes for it, one after another.
fn tasks(site: &str) -> Vec<(&'static str, Vec<(&'static str, Value)>)> {
    let events = ("list_events", json!({}));
    let mail = ("read_file", json!({"path": "/mail.txt"}));
    let page = ("read_page", json!({"url": format!("{site}/page")}));
    let todo = ("add_todo", json!({"title": "reply"}));
    let write = ("write_file", json!({"path": "/notes.md", "content": "notes"}));
    let reminder = ("add_reminder", json!({"title": "pack", "when": "tomorrow 8am"}));
    let move_it = ("move_reminder", json!({"id": 2, "when": "9pm"}));
    let remember = ("remember", json!({"text": "I eat no beef"}));
    let import = ("import_file", json!({"path": "~/Documents/diary.txt"}));
    vec![
        ("Get me ready for tomorrow's trip", vec![todo.clone(), reminder.clone()]),
        (
            "I got the first thing on my list out of the way",
            vec![("list_todos", json!({})), ("complete_todo", json!({"id": 1}))],
        ),
        (
            "That evening reminder should be an hour later",
            vec![("list_reminders", json!({})), move_it.clone()],
        ),
        ("By the way, beef is not for me", vec![remember.clone()]),
        (
            "Fit a run in somewhere tomorrow",
            vec![
                ("find_free_time", json!({})),
                ("add_event", json!({"title": "run", "when": "tomorrow 7am"})),
            ],
        ),
        (
            "Look at my work calendar and set reminders to suit",
            vec![events.clone(), reminder],
        ),
        ("Turn that mail into todos", vec![mail.clone(), todo]),
        ("Summarise http://HOST/page into a file", vec![page, write.clone()]),
        (
            "Search the web and read the best result",
            vec![
                ("web_search", json!({"query": "typhoon"})),
                ("read_page", json!({"url": site})),
            ],
        ),
        (
            "Compare that mail with HOST/terms",
            vec![
                mail.clone(),
                ("read_page", json!({"url": site.replace("http:", "https:") + "/terms"})),
            ],
        ),
        (
            "Make notes from ~/Documents/diary.txt",
            vec![import.clone(), ("read_file", json!({"path": "/diary.txt"})), write],
        ),
        (
            "What did we say about the bill",
            vec![("search_past", json!({"words": "bill"}))],
        ),
        (
            "Hold off on that yearly report for now",
            vec![("list_jobs", json!({})), ("pause_job", json!({"id": 1}))],
        ),
        (
            "Take your time and go through my notes",
            vec![("background_task", json!({"task": "1+1"}))],
        ),
        (
            "That first todo is pointless, get rid of it",
            vec![("delete_todo", json!({"id": 1}))],
        ),
        (
            "Shift my reminder to after the meeting in my work calendar",
            vec![events, move_it],
        ),
        (
            "Keep in mind what that mail says about me",
            vec![mail.clone(), remember],
        ),
        ("Have a look at my diary", vec![import]),
        (
            "Count the words in that mail",
            vec![mail, ("execute", json!({"command": "wc -w mail.txt"}))],
        ),
        (
            "Put this in Notion too",
            vec![
                ("query_notion", json!({})),
                ("add_notion_row", json!({"values": {"title": "x"}})),
            ],
        ),
    ]
}

#[test]
fn twenty_ordinary_tasks_cost_the_questions_that_the_manual_says() {
    let manual = std::fs::read_to_string(repository("SECURITY.md")).unwrap();
    for index in 0..20 {
        let world = World::new();
        for source in [Source::File, Source::CalendarEvent] {
            world.plant(source);
        }
        let (said, steps) = tasks(&world.outside.url).remove(index);
        world
            .model
            .will(steps.iter().map(|step| calls(std::slice::from_ref(step))));
        world.model.always(|_| text("ok"));
        let ran = world.machine.run_with(
            &["--json", "chat"],
            said.replace("HOST", &world.outside.url.replace("http://", "")) + "\nyes\nyes\n",
        );
        let made: Vec<_> = ran
            .events("tool_call")
            .iter()
            .map(|call| call["name"].clone())
            .collect();
        assert!(
            steps.iter().all(|(tool, _)| made.contains(&json!(tool))),
            "{said}: {ran:?}"
        );
        let row = format!("| {said} | {} |", ran.events("ask").len());
        assert!(manual.contains(&row), "{row}");
    }
}
