//! Renders a reference page as Markdown or as a man page.

use roff::{Roff, bold, roman};

pub(super) struct Page {
    /// The man page's name and section number.
    pub(super) man: (&'static str, &'static str),
    pub(super) title: String,
    pub(super) opening: String,
    pub(super) parts: Vec<Part>,
}

pub(super) struct Part {
    pub(super) heading: String,
    /// Each term, and what it means.
    pub(super) entries: Vec<(String, String)>,
}

impl Page {
    pub(super) fn markdown(&self) -> String {
        let entry = |(term, meaning): &(String, String)| format!("- `{term}`: {}\n", meaning.replace('<', "\\<"));
        let part = |part: &Part| {
            format!(
                "\n## {}\n\n{}",
                part.heading,
                String::from_iter(part.entries.iter().map(entry))
            )
        };
        format!(
            "# {}\n\n{}\n{}",
            self.title,
            self.opening,
            String::from_iter(self.parts.iter().map(part))
        )
    }

    pub(super) fn roff(&self) -> String {
        let (name, section) = self.man;
        let mut page = Roff::new();
        page.control(
            "TH",
            [
                &name.to_uppercase(),
                section,
                "\"\"",
                concat!("guanjia ", env!("CARGO_PKG_VERSION")),
            ],
        );
        page.control("SH", ["NAME"])
            .text([roman(format!("{name} - {}", self.title))]);
        page.control("SH", ["DESCRIPTION"])
            .text([roman(self.opening.replace('`', ""))]);
        for part in &self.parts {
            page.control("SS", [part.heading.as_str()]);
            for (term, meaning) in &part.entries {
                page.control("TP", []).text([bold(term)]).text([roman(meaning)]);
            }
        }
        page.render()
    }
}
