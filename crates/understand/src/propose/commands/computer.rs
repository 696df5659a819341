//! Commands to the computer: opening an app, an address or a project, taking a picture, and adding to Apple's apps.

use guanjia_when::Shape;

use crate::marks::Keyword::*;
use crate::marks::Span;
use crate::propose::Proposer;
use crate::reading::{Intent, Reading};

impl Proposer<'_> {
    pub(super) fn commands_to_the_computer(&self) -> Vec<Reading> {
        let readings = [
            self.capture(),
            self.adding_to_apple(),
            self.project_in_an_app(),
            self.project(),
        ];
        readings.into_iter().flatten().chain(self.openings()).collect()
    }

    /// The route checks that the name is an app's or an address.
    fn openings(&self) -> Vec<Reading> {
        let Some(command) = self.command(&[&[Open], &[OpenHint]]) else {
            return Vec::new();
        };
        let command = command.trims(&[Open]);
        let mut names: Vec<Span> = command
            .gaps()
            .into_iter()
            .map(|name| command.without_an_article(name))
            .collect();
        // In 開LINE我要回訊息 the name ends where its letters do.
        let first_word = names.first().map(|name| {
            let letters = self.sentence.folded[name.clone()]
                .iter()
                .take_while(|c| c.is_ascii_graphic());
            name.start..name.start + letters.count()
        });
        names.extend(first_word.filter(|word| !word.is_empty() && !names.contains(word)));
        let commands = command.with_each_text("name", names);
        commands
            .filter_map(|command| command.reading(Intent::Open, "open"))
            .collect()
    }

    /// 用 VS Code 開 blog, "open blog in VS Code".
    fn project_in_an_app(&self) -> Option<Reading> {
        let command = self.command(&[&[Open, With, Project], &[Open, With]])?;
        let [first, second] = command.only_gaps()?;
        let (name, project) = if command.key(With)?.end <= first.start {
            (first, second)
        } else {
            (second, first)
        };
        let command = command.with_text("name", name).with_text("project", project);
        command.exact_reading(Intent::Open, "open")
    }

    fn project(&self) -> Option<Reading> {
        let command = self.command(&[&[Open, Project]])?;
        let [name] = command.only_gaps()?.map(|name| command.without_an_article(name));
        let follows = command.key(Open)?.end <= name.start && command.key(Open)?.end <= command.key(Project)?.start;
        command
            .with_text("project", name)
            .exact_only_if(follows)
            .exact_reading(Intent::Open, "open")
    }

    fn capture(&self) -> Option<Reading> {
        let screenshot = || Some(self.command(&[&[Screenshot]])?.with("kind", "screenshot"));
        let photo = || Some(self.command(&[&[Webcam, Photo]])?.with("kind", "photo"));
        screenshot()
            .or_else(photo)?
            .allows(&[Take, With])
            .reading(Intent::Capture, "capture")
    }

    fn adding_to_apple(&self) -> Option<Reading> {
        const SHAPES: &[Shape] = &[Shape::Day, Shape::Span, Shape::DayPart, Shape::Hour, Shape::Offset];
        let reminder = || Some(self.command(&[&[AppleReminders, Put]])?.with("kind", "reminder"));
        let event = || Some(self.command(&[&[AppleCalendar, Put]])?.with("kind", "event"));
        let command = reminder().or_else(event)?.allows(&[To]).with_time("when", SHAPES)?;
        let [title] = command.only_gaps()?;
        command
            .with_text("title", title)
            .exact_reading(Intent::AddEvent, "apple.add")
    }
}
