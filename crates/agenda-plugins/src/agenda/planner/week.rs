//! The owner's [`Week`]: their hours for work and for home, and the times that are taken. It comes from the settings,
//! and from the rules that they have said, which outrank those.

use guanjia_agenda::{DaySet, Item, Times};
use guanjia_engine::Context;
use guanjia_engine::config::keys;
use guanjia_messages::Result;
use guanjia_when::almanac;
use guanjia_when::text::fold;
use jiff::SignedDuration;
use jiff::civil::{Date, Time, Weekday};

use super::rules::{Area, Rule, StoredRule};
use super::settings;
use crate::agenda::todos::lists;

/// From and to, within one day.
pub(in crate::agenda) type Hours = (Time, Time);

/// The words of the list `name` in `words.txt`, folded.
fn listed(name: &str) -> impl Iterator<Item = String> {
    let line = include_str!("words.txt")
        .lines()
        .find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
    line.unwrap_or_default().split(' ').map(fold)
}

/// Whether `text` has a word of the list `name`. An English word also matches the start of a longer one.
pub(super) fn mentions(text: &str, name: &str) -> bool {
    listed(name).any(|word| {
        let has_each_word = guanjia_messages::text::has_words(text, &word);
        has_each_word && fold(text).contains(&word)
    })
}

/// The days on which `meal` keeps its usual hour, because the owner's `rules` give it no other.
fn days_without_a_rule_for(meal: &str, rules: &[Rule]) -> Option<DaySet> {
    let mut weekdays: Vec<i8> = (1..=7).collect();
    for rule in rules {
        let Rule::Busy { title, times } = rule else { continue };
        for times in times.iter().filter(|_| mentions(title, meal)) {
            match &times.days {
                DaySet::Every | DaySet::Work => return None,
                DaySet::Weekdays(named) => weekdays.retain(|weekday| !named.contains(weekday)),
                DaySet::Off | DaySet::Between(..) => {}
            }
        }
    }
    match weekdays.len() {
        0 => None,
        7 => Some(DaySet::Every),
        _ => Some(DaySet::Weekdays(weekdays)),
    }
}

pub(super) struct Week<'a> {
    cx: &'a Context<'a>,
    rules: Vec<Rule>,
}

impl<'a> Week<'a> {
    /// The stored week, with the rules in `more` added.
    pub(super) fn load(cx: &'a Context<'a>, more: &[Rule]) -> Result<Self> {
        cx.config().require("plan")?;
        let mut rules: Vec<Rule> = StoredRule::all(cx.db())?
            .into_iter()
            .map(|stored| stored.rule)
            .collect();
        for rule in more {
            rules.retain(|earlier| !rule.replaces(earlier));
            rules.push(rule.clone());
        }
        let config = cx.config();
        let meals = [
            (
                "lunch",
                config.get(keys::HOURS_NOON),
                config.get(settings::LUNCH_MINUTES),
            ),
            (
                "dinner",
                config.get(keys::HOURS_EVENING),
                config.get(settings::DINNER_MINUTES),
            ),
        ];
        for (meal, start, minutes) in meals {
            if let Some(days) = days_without_a_rule_for(meal, &rules).filter(|_| minutes > 0) {
                let hours = Some((start, start.saturating_add(SignedDuration::from_mins(minutes as i64))));
                rules.push(Rule::Busy {
                    title: cx.say(guanjia_messages::Msg::derived(format!("plan-{meal}"))),
                    times: vec![Times { days, hours }],
                });
            }
        }
        Ok(Self { cx, rules })
    }

    /// The rules that hold, with those that stand for the settings.
    pub(super) fn all_rules(&self) -> Vec<Rule> {
        let config = self.cx.config();
        let at = |days, from, to| Times {
            days,
            hours: Some((config.get(from), config.get(to))),
        };
        let usual = [
            Rule::Hours {
                area: Area::Work,
                times: vec![at(DaySet::Work, settings::START, settings::END)],
            },
            Rule::Hours {
                area: Area::Home,
                times: vec![
                    at(DaySet::Work, settings::HOME_START, settings::HOME_END),
                    at(DaySet::Off, settings::START, settings::HOME_END),
                ],
            },
            Rule::Gap(self.gap_minutes()),
            Rule::Daily(self.daily_minutes().0),
        ];
        let holds = |usual: &Rule| !self.rules.iter().any(|rule| rule.replaces(usual));
        usual
            .into_iter()
            .filter(holds)
            .chain(self.rules.iter().cloned())
            .collect()
    }

    pub(super) fn gap_minutes(&self) -> u32 {
        let said = self.rules.iter().find_map(|rule| match rule {
            Rule::Gap(minutes) => Some(*minutes),
            _ => None,
        });
        said.unwrap_or(self.cx.config().get(settings::BUFFER_MINUTES) as u32)
    }

    /// The most work in a day, and whether that holds even against a deadline, as it does if the owner has said it.
    pub(super) fn daily_minutes(&self) -> (u32, bool) {
        let said = self.rules.iter().find_map(|rule| match rule {
            Rule::Daily(minutes) => Some((*minutes, true)),
            _ => None,
        });
        said.unwrap_or((self.cx.config().get(settings::DAILY_MINUTES) as u32, false))
    }

    pub(super) fn is_workday(&self, day: Date) -> bool {
        let is_weekday = !matches!(day.weekday(), Weekday::Saturday | Weekday::Sunday);
        match self.cx.config().get(settings::DAYS) {
            Some("all") => true,
            Some("weekdays") => is_weekday,
            Some("auto") if !almanac::is_in_taiwan(self.cx.now()) => is_weekday,
            _ => almanac::is_workday(day).unwrap_or(is_weekday),
        }
    }

    /// A todo belongs where its list does. One with no list is for home if it is a habit or sounds like a chore.
    pub(super) fn area_of(&self, todo: &Item) -> Area {
        let said = self.rules.iter().find_map(|rule| match rule {
            Rule::ListArea { list, area } if lists::has(list, todo) => Some(*area),
            _ => None,
        });
        let is_for_home = match &todo.list {
            Some(list) => guanjia_understand::is_shopping(list) || listed("home-lists").any(|name| name == fold(list)),
            None => todo.wishes.times_a_week.is_some() || mentions(&todo.title, "chores"),
        };
        said.unwrap_or(if is_for_home { Area::Home } else { Area::Work })
    }

    fn said_times(&self, wanted: Area) -> Option<&[Times]> {
        self.rules.iter().find_map(|rule| match rule {
            Rule::Hours { area, times } if *area == wanted => Some(times.as_slice()),
            _ => None,
        })
    }

    /// When `todo` may be done: by its own wish while that has a day to come, else by its list's, else by its area's.
    pub(super) fn times_of(&self, todo: &Item) -> Vec<Times> {
        let is_ahead = |times: &&Times| times.days.last().is_none_or(|last| last >= self.cx.now().date());
        let own: Vec<Times> = todo.wishes.times.iter().filter(is_ahead).cloned().collect();
        let of_list = self.rules.iter().find_map(|rule| match rule {
            Rule::ListHours { list, times } if lists::has(list, todo) => Some(times.as_slice()),
            _ => None,
        });
        let area = self.area_of(todo);
        match of_list.or(self.said_times(area)) {
            _ if !own.is_empty() => own,
            Some(times) => times.to_vec(),
            None if area == Area::Work => vec![Times {
                days: DaySet::Work,
                hours: None,
            }],
            None => vec![Times {
                days: DaySet::Every,
                hours: None,
            }],
        }
    }

    /// The hours that `times` give on `day`. Where they name none, those that are usual for `area` stand in.
    pub(super) fn hours_on(&self, times: &[Times], area: Area, day: Date) -> Vec<Hours> {
        let is_workday = self.is_workday(day);
        let on_that_day = |times: &&Times| times.days.has(day, is_workday);
        let config = self.cx.config();
        let said = self.said_times(area).unwrap_or_default().iter().filter(on_that_day);
        let mut usual: Vec<Hours> = said.filter_map(|times| times.hours).collect();
        if usual.is_empty() {
            usual.push(match area {
                Area::Work => (config.get(settings::START), config.get(settings::END)),
                Area::Home if is_workday => (config.get(settings::HOME_START), config.get(settings::HOME_END)),
                Area::Home => (config.get(settings::START), config.get(settings::HOME_END)),
            });
        }
        let hours_of = |times: &Times| times.hours.map_or(usual.clone(), |hours| vec![hours]);
        times.iter().filter(on_that_day).flat_map(hours_of).collect()
    }

    /// The meals and commitments on `day`, each with its title.
    pub(super) fn taken_on(&self, day: Date) -> Vec<(&str, Hours)> {
        let is_workday = self.is_workday(day);
        let mut taken = Vec::new();
        for rule in &self.rules {
            if let Rule::Busy { title, times } = rule {
                let today = times.iter().filter(|times| times.days.has(day, is_workday));
                taken.extend(today.map(|times| (title.as_str(), times.hours.unwrap_or((Time::MIN, Time::MAX)))));
            }
        }
        taken
    }
}

#[test]
fn a_meal_on_one_weekday_leaves_the_usual_one_on_the_others() {
    let lunch_on = |days| Rule::Busy {
        title: "team lunch".to_owned(),
        times: vec![Times { days, hours: None }],
    };
    let usual = |days| days_without_a_rule_for("lunch", &[lunch_on(days)]);
    assert_eq!(
        usual(DaySet::Weekdays(vec![5])),
        Some(DaySet::Weekdays(vec![1, 2, 3, 4, 6, 7]))
    );
    assert_eq!(usual(DaySet::Every), None);
}
