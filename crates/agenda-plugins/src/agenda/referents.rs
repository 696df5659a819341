//! The items that a sentence can be about, as `guanjia_understand` takes them.

use guanjia_agenda::{Item, ItemNumber, Kind, tables};
use guanjia_engine::Context;
use guanjia_engine::plugin::roles::{Referents, Wanted};
use guanjia_messages::Result;
use guanjia_understand::Record;

use super::todos::lists;
use super::views::wording;
use super::{Agenda, find, reminders, timing};

/// No more items than this are loaded for one name. Those that fit it best are taken.
const MOST_NAMED: usize = 12;

impl Referents for Agenda {
    fn records(&self, cx: &Context, wanted: Wanted) -> Result<Vec<Record>> {
        let mut items = match wanted {
            Wanted::Named(fit) => tables::open_titled(cx.db(), cx.now().timestamp(), fit, MOST_NAMED)?,
            Wanted::Between(first, last) => {
                let range = timing::range_of(cx, (first, last));
                let mut near = tables::near(cx.db(), &range)?;
                near.retain(|item| !find::starting_in(cx, item, &range).is_empty());
                near
            }
            Wanted::OnList(name) => {
                let mut todos = tables::open_todos(cx.db())?;
                todos.retain(|todo| lists::has(name, todo));
                todos
            }
            Wanted::Numbered(number) => tables::numbered(cx.db(), ItemNumber(number))?,
            Wanted::Shown(mention) => {
                let number = Kind::ALL.iter().find_map(|kind| mention.id_if(kind.name()));
                let mut numbered =
                    number.map_or(Ok(Vec::new()), |number| tables::numbered(cx.db(), ItemNumber(number)))?;
                // In a home from before the shared numbering, a todo and a reminder can have the same number.
                numbered.retain(|item| item.mention() == *mention);
                numbered
            }
            Wanted::Rung => reminders::answer::just_rung(cx)?,
        };
        // A block has the title of its todo, which is what a name means.
        items.retain(|item| item.done_at.is_none() && (item.block.is_none() || !matches!(wanted, Wanted::Named(_))));
        items.iter().map(|item| record(cx, item)).collect()
    }

    fn lists(&self, cx: &Context) -> Result<Vec<String>> {
        tables::list_names(cx.db())
    }
}

fn record(cx: &Context, item: &Item) -> Result<Record> {
    Ok(Record {
        kind: match item.kind {
            Kind::Todo => guanjia_understand::Kind::Todo,
            Kind::Reminder => guanjia_understand::Kind::Reminder,
            Kind::Event => guanjia_understand::Kind::Event,
        },
        number: item.number().0,
        key: find::unambiguous_number(item),
        title: item.title.clone(),
        is_outside_text: item.outside,
        list: item.list.clone(),
        next: find::current(cx, item)?.map(|occurrence| wording::zoned(cx, occurrence.start).datetime()),
        is_all_day: item.is_all_day(),
        minutes: item.schedule.as_ref().map_or(0, |schedule| schedule.length / 60),
        is_alarm: reminders::makes_a_sound(item),
        repeat: item.schedule.as_ref().and_then(|schedule| schedule.repeat().cloned()),
    })
}
