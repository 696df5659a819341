//! Content lines, and the components that they make up.

use guanjia_messages::text;

/// The components that are directly in a calendar, and never in each other.
const CALENDAR_PARTS: [&str; 5] = ["VEVENT", "VTODO", "VJOURNAL", "VFREEBUSY", "VTIMEZONE"];

/// Real files nest components three deep. Past this limit, a component's properties go to the one around it.
const MAX_DEPTH: usize = 8;

pub(super) struct Property<'a> {
    /// The whole of it, as written.
    pub(super) line: &'a str,
    name: &'a str,
    parameters: Vec<&'a str>,
    pub(super) value: &'a str,
}

#[derive(Default)]
pub(super) struct Component<'a> {
    pub(super) kind: String,
    properties: Vec<Property<'a>>,
    pub(super) children: Vec<Component<'a>>,
    /// Whether its `END` came.
    pub(super) is_whole: bool,
    /// Whether more came after its `END`.
    is_reopened: bool,
}

/// The text of a file with its long lines joined again. That is done on the bytes, as a fold can split a character.
pub fn unfolded(bytes: &[u8]) -> String {
    let decoded = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
    let utf8 = decoded
        .then(|| guanjia_documents::plain(bytes))
        .flatten()
        .map(|file| file.text);
    let mut rest = utf8.as_ref().map_or(bytes, String::as_bytes);
    let mut joined = Vec::with_capacity(bytes.len());
    loop {
        rest = match rest {
            [b'\r', b'\n', b' ' | b'\t', after @ ..] | [b'\n' | b'\r', b' ' | b'\t', after @ ..] | [0, after @ ..] => {
                after
            }
            [byte, after @ ..] => {
                joined.push(*byte);
                after
            }
            [] => {
                return guanjia_documents::plain(&joined)
                    .map(|file| file.text)
                    .unwrap_or_default();
            }
        };
    }
}

impl<'a> Property<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let mut parts = Vec::new();
        let mut start = 0;
        let mut is_quoted = false;
        for (at, c) in line.char_indices() {
            is_quoted ^= c == '"';
            if !is_quoted && matches!(c, ';' | ':') {
                parts.push(line.get(start..at)?);
                start = at + 1;
                if c == ':' {
                    return Some(Self {
                        line,
                        name: parts.remove(0).trim(),
                        parameters: parts,
                        value: line.get(start..)?.trim(),
                    });
                }
            }
        }
        None
    }

    pub(super) fn parameter(&self, wanted: &str) -> Option<&'a str> {
        let mut all = self.parameters.iter().filter_map(|parameter| parameter.split_once('='));
        all.find(|(name, _)| name.eq_ignore_ascii_case(wanted))
            .map(|(_, value)| value.trim_matches('"'))
    }

    /// The value without its escapes.
    pub(super) fn text(&self) -> String {
        let pieces = self.value.split("\\\\");
        let plain = |piece: &str| {
            piece
                .replace("\\n", "\n")
                .replace("\\N", "\n")
                .replace("\\,", ",")
                .replace("\\;", ";")
        };
        pieces.map(plain).collect::<Vec<_>>().join("\\")
    }
}

impl<'a> Component<'a> {
    /// The components at the top of `text`. A missing, misspelt or stray `END` costs at most the component that it is in.
    pub(super) fn all_in(text: &'a str) -> Vec<Self> {
        // The components that have begun and not ended, outermost first, under one that stands for the file.
        let mut open = vec![Self::default()];
        for property in text.split(['\r', '\n']).filter_map(Property::of) {
            if property.name.eq_ignore_ascii_case("BEGIN") {
                Self::begin(&mut open, property.value.to_ascii_uppercase());
            } else if property.name.eq_ignore_ascii_case("END") {
                Self::end(&mut open, &property.value.to_ascii_uppercase());
            } else if let Some(innermost) = open.last_mut() {
                innermost.properties.push(property);
            }
        }
        Self::close_from(&mut open, 1);
        open.pop().map(|file| file.children).unwrap_or_default()
    }

    fn begin(open: &mut Vec<Self>, kind: String) {
        if CALENDAR_PARTS.contains(&kind.as_str()) {
            let calendar = open.iter().position(|outer| outer.kind == "VCALENDAR");
            Self::close_from(open, calendar.map_or(1, |depth| depth + 1));
            // An event after the end of its calendar belongs to it all the same.
            if calendar.is_none() {
                let ended = open[0].children.pop_if(|last| last.kind == "VCALENDAR");
                open.extend(ended.map(|calendar| Self {
                    is_reopened: true,
                    is_whole: false,
                    ..calendar
                }));
            }
        } else if let Some(depth) = open
            .iter()
            .rposition(|outer| outer.kind == kind)
            .filter(|depth| *depth > 0)
        {
            Self::close_from(open, depth);
        }
        if open.len() < MAX_DEPTH {
            open.push(Self {
                kind,
                ..Self::default()
            });
        }
    }

    fn end(open: &mut Vec<Self>, kind: &str) {
        // Stray characters after the name do not hide it, nor does a slip in it.
        let named = open
            .iter()
            .rposition(|outer| kind.starts_with(&outer.kind))
            .filter(|depth| *depth > 0);
        let misspelt = || {
            open.iter()
                .rposition(|outer| strsim::damerau_levenshtein(&outer.kind, &text::shorten(kind, 20)) <= 2)
        };
        if let Some(depth) = named.or_else(misspelt).filter(|depth| *depth > 0) {
            open[depth].is_whole = true;
            Self::close_from(open, depth);
        }
    }

    /// Hands each open component from `depth` inwards to the one around it.
    fn close_from(open: &mut Vec<Self>, depth: usize) {
        while open.len() > depth
            && let Some(mut inner) = open.pop()
            && let Some(outer) = open.last_mut()
        {
            // Events that were added after the end of a file need no second end.
            inner.is_whole |= inner.is_reopened && inner.children.last().is_some_and(|last| last.is_whole);
            outer.children.push(inner);
        }
    }

    /// Each property's name in capitals, with the property.
    pub(super) fn properties(&self) -> impl Iterator<Item = (String, &Property<'a>)> {
        self.properties
            .iter()
            .map(|property| (property.name.to_ascii_uppercase(), property))
    }

    pub(super) fn all(&self, name: &'static str) -> impl Iterator<Item = &Property<'a>> {
        self.properties
            .iter()
            .filter(move |property| property.name.eq_ignore_ascii_case(name) && !property.value.is_empty())
    }

    pub(super) fn first(&self, name: &'static str) -> Option<&Property<'a>> {
        self.all(name).next()
    }

    pub(super) fn says(&self, name: &'static str, value: &str) -> bool {
        self.first(name)
            .is_some_and(|property| property.value.eq_ignore_ascii_case(value))
    }
}
