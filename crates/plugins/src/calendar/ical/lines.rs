//! Content lines, and the components that they make up.

use guanjia_core::documents;

/// Components nest three deep; anything deeper is taken as part of its parent.
const MAX_DEPTH: usize = 8;

pub(super) struct Property<'a> {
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
}

/// The text of a file with its long lines joined again. That is done on the bytes, as a fold can split a character.
pub(super) fn unfolded(bytes: &[u8]) -> String {
    let decoded = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
    let utf8 = decoded.then(|| documents::plain(bytes)).flatten().map(|file| file.text);
    let (mut rest, mut joined) = (utf8.as_ref().map_or(bytes, String::as_bytes), Vec::with_capacity(bytes.len()));
    loop {
        rest = match rest {
            [b'\r', b'\n', b' ' | b'\t', after @ ..] | [b'\n' | b'\r', b' ' | b'\t', after @ ..] | [0, after @ ..] => {
                after
            }
            [byte, after @ ..] => {
                joined.push(*byte);
                after
            }
            [] => return documents::plain(&joined).map(|file| file.text).unwrap_or_default(),
        };
    }
}

impl<'a> Property<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let (mut parts, mut start, mut is_quoted) = (Vec::new(), 0, false);
        for (at, c) in line.char_indices() {
            is_quoted ^= c == '"';
            if !is_quoted && matches!(c, ';' | ':') {
                parts.push(line.get(start..at)?);
                start = at + 1;
                if c == ':' {
                    return Some(Self {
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
        all.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.trim_matches('"'))
    }

    /// The value without its escapes.
    pub(super) fn text(&self) -> String {
        let pieces = self.value.split("\\\\");
        let plain =
            |piece: &str| piece.replace("\\n", "\n").replace("\\N", "\n").replace("\\,", ",").replace("\\;", ";");
        pieces.map(plain).collect::<Vec<_>>().join("\\")
    }
}

impl<'a> Component<'a> {
    /// The components at the top of `text`. One whose `END` is missing ends where the next of its kind begins.
    pub(super) fn all_in(text: &'a str) -> Vec<Self> {
        let mut open = vec![Self::default()];
        let close_from = |open: &mut Vec<Self>, depth: usize| {
            while open.len() > depth
                && let Some(inner) = open.pop()
            {
                open.last_mut().into_iter().zip([inner]).for_each(|(outer, inner)| outer.children.push(inner));
            }
        };
        for property in text.split(['\r', '\n']).filter_map(Property::of) {
            let (begins, ends) =
                (property.name.eq_ignore_ascii_case("BEGIN"), property.name.eq_ignore_ascii_case("END"));
            if !begins && !ends {
                open.last_mut().into_iter().zip([property]).for_each(|(last, property)| last.properties.push(property));
                continue;
            }
            let kind = property.value.to_ascii_uppercase();
            // Stray characters after an `END` line's name do not hide it.
            let is_named = |outer: &Self| outer.kind == kind || (ends && kind.starts_with(&outer.kind));
            if let Some(depth) = open.iter().rposition(is_named).filter(|depth| *depth > 0) {
                open[depth].is_whole = ends;
                close_from(&mut open, depth);
            }
            if begins && open.len() < MAX_DEPTH {
                open.push(Self { kind, ..Self::default() });
            }
        }
        close_from(&mut open, 1);
        open.pop().map(|top| top.children).unwrap_or_default()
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
        self.first(name).is_some_and(|property| property.value.eq_ignore_ascii_case(value))
    }
}
