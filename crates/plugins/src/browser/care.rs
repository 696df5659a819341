//! Decides which actions on a page need the owner's approval. The decision is a pure function of the control and the
//! page, so nothing that a page says about the owner's wishes can affect it. `watch` covers the actions that pass
//! unasked.

use std::collections::HashMap;

use guanjia_when::text::fold;
use serde::{Deserialize, Serialize};

/// Lists of Chinese and English words, by kind: `commits` (a label that commits the user to something), `checkout`,
/// `search`, and `query` (a vaguer word that may indicate a search).
const WORDS: &str = include_str!("words.txt");
/// A link whose label is wider than this many columns is taken for a headline, not for a command such as "Delete post".
/// The limit is doubled when the label starts with a command word.
const ORDER_COLUMNS: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Role {
    Link,
    Tab,
    #[default]
    Button,
    Submit,
    Field,
    Select,
    Checkbox,
    Radio,
    File,
    Hidden,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Field {
    /// Its number, unless the page does not show it.
    #[serde(default)]
    number: Option<u32>,
    pub(super) role: Role,
    pub(super) label: String,
    /// The element's tag, label, type, name and similar attributes, in which keywords are looked for.
    hints: String,
    /// The field's current value, masked if it is a secret.
    pub(super) value: String,
}

/// A link, button or field, as `page.js` describes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Control {
    pub(super) role: Role,
    /// The `type` of an `input` element, such as `date`.
    #[serde(default)]
    pub(super) input_type: String,
    pub(super) label: String,
    hints: String,
    /// The text of the row that the control is in.
    pub(super) around: String,
    pub(super) is_secret: bool,
    /// Whether its form is sent by POST.
    posts: bool,
    /// Whether it is a link that the page's framework turns into a change.
    is_scripted: bool,
    /// The address that the link leads to, or that the control's form is sent to.
    pub(super) leads_to: Option<String>,
    /// The fields of the control's form. If it has no form, these are the fields that are outside every form.
    pub(super) fields: Vec<Field>,
}

/// A page or a frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Place {
    pub(super) url: String,
    title: String,
    has_card: bool,
    pub(super) amounts: Vec<String>,
}

/// A control together with the page that it is on. The owner approves exactly this, so an approval is void if any part
/// of it changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Target {
    pub(super) number: u32,
    pub(super) control: Control,
    /// The page, followed by the control's frame if the control is not in the main frame.
    pub(super) places: Vec<Place>,
    /// Whether the page answered an earlier click on it with "are you sure?".
    pub(super) is_doubted: bool,
}

/// How much caution an action on a page needs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Care {
    /// The action needs no approval: it is a link, a tab or a search.
    None,
    /// The action looks harmless and needs no approval, but the requests that follow it are watched.
    Watch,
    Ask,
}

pub(super) fn host_of(url: &str) -> String {
    url::Url::parse(url)
        .ok()
        .map(|url| url.authority().to_owned())
        .filter(|host| !host.is_empty())
        .unwrap_or_else(|| url.chars().take(40).collect())
}

/// Whether `text` contains a word of the list `kind` in [`WORDS`]. An English word must match as a whole word.
fn has(kind: &str, text: &str) -> bool {
    let spaced = |c: char| {
        if c.is_ascii() && !c.is_ascii_alphanumeric() {
            ' '
        } else {
            c
        }
    };
    let text = format!(" {} ", fold(text).chars().map(spaced).collect::<String>());
    let words = WORDS
        .lines()
        .filter_map(|line| line.strip_prefix(kind)?.strip_prefix(": "))
        .flat_map(|line| line.split('|'));
    words
        .map(fold)
        .any(|word| text.contains(&if word.is_ascii() { format!(" {word} ") } else { word }))
}

impl Place {
    fn is_checkout(&self) -> bool {
        let path = url::Url::parse(&self.url).map(|url| [url.host_str().unwrap_or_default(), url.path()].concat());
        // A results page repeats the query in its title, so a search for "pay slip" must not count as a checkout.
        let is_a_search = has("search", &self.url) || has("query", &self.url) || has("search", &self.title);
        self.has_card || path.is_ok_and(|path| has("checkout", &path)) || (has("checkout", &self.title) && !is_a_search)
    }
}

impl Target {
    /// Whether this is still the `planned` control, whatever else on the page has changed.
    pub(super) fn is_same_control(&self, planned: &Self) -> bool {
        let identity = |control: &Control| Control {
            around: String::new(),
            fields: Vec::new(),
            ..control.clone()
        };
        let addresses = |target: &Self| {
            target
                .places
                .iter()
                .map(|place| host_of(&place.url))
                .collect::<Vec<_>>()
        };
        identity(&self.control) == identity(&planned.control) && addresses(self) == addresses(planned)
    }

    /// Whether nothing has changed since `planned`, except for fields that hold what we have `entered` in them.
    pub(super) fn is_as_approved(&self, planned: &Self, entered: &HashMap<u32, String>) -> bool {
        let mut now = self.clone();
        for (field, before) in now.control.fields.iter_mut().zip(&planned.control.fields) {
            if field.number.and_then(|number| entered.get(&number)) == Some(&field.value) {
                field.value = before.value.clone();
            }
        }
        now == *planned
    }

    /// Whether the control is a search box, or the button of a form that contains only a search box.
    fn is_search(&self) -> bool {
        let Control {
            role,
            hints,
            fields,
            leads_to,
            label,
            posts,
            ..
        } = &self.control;
        // "Your query" can also label a message box, so a vague name counts only in a form that is sent by GET.
        let only_gets = leads_to.is_some() && !posts;
        let names_a_search = |hints: &str| {
            (has("search", hints) || (has("query", hints) && !posts)) && (only_gets || !hints.starts_with("textarea"))
        };
        let typed: Vec<&Field> = fields.iter().filter(|field| field.role == Role::Field).collect();
        let is_plain = leads_to.is_none() || matches!(typed[..], [only] if names_a_search(&only.hints));
        match role {
            Role::Field => is_plain && names_a_search(hints),
            Role::Submit => is_plain,
            Role::Button => names_a_search(label) && label.chars().count() <= 6,
            _ => false,
        }
    }

    /// Returns the care that is needed to click the control or, if it is a field, to press Enter in it.
    pub(super) fn care_to_press(&self) -> Care {
        let Control {
            role,
            label,
            is_scripted,
            ..
        } = &self.control;
        let columns = label.chars().map(|c| if c.is_ascii() { 1 } else { 2 }).sum::<usize>();
        let start: String = if label.is_ascii() {
            label.split(' ').take(1).collect()
        } else {
            label.chars().take(4).collect()
        };
        match role {
            _ if self.is_doubted || self.is_on_checkout() || *is_scripted => Care::Ask,
            Role::Link | Role::Tab if columns <= ORDER_COLUMNS && has("commits", label) => Care::Ask,
            Role::Link | Role::Tab if columns <= 2 * ORDER_COLUMNS && has("commits", &start) => Care::Ask,
            Role::Link | Role::Tab => Care::None,
            Role::Button | Role::Submit
                if has("commits", label) && !(self.is_search() && (has("search", label) || has("query", label))) =>
            {
                Care::Ask
            }
            _ if self.is_search() => Care::None,
            Role::Button if !label.chars().any(char::is_alphanumeric) => Care::Ask,
            Role::Button | Role::Select | Role::Checkbox | Role::Radio => Care::Watch,
            Role::Submit | Role::Field | Role::File | Role::Hidden => Care::Ask,
        }
    }

    /// Returns the care that is needed to type into the control. Typing is watched because a field can save itself.
    pub(super) fn care_to_type(&self) -> Care {
        match (self.is_on_checkout(), self.is_search()) {
            (true, _) => Care::Ask,
            (false, true) => Care::None,
            (false, false) => Care::Watch,
        }
    }

    /// Whether pressing the control stays on the same page, where scripts that an earlier click started may still run.
    pub(super) fn stays_on_page(&self) -> bool {
        let page = |url: &str| url.split('#').next().map(str::to_owned);
        let is_anchor =
            |url: &String| url.contains('#') && self.places.iter().any(|place| page(&place.url) == page(url));
        self.control.role == Role::Tab
            || (self.control.role == Role::Link && self.control.leads_to.iter().any(is_anchor))
    }

    fn is_on_checkout(&self) -> bool {
        self.places.iter().any(Place::is_checkout)
    }
}

#[test]
fn care_is_judged_from_the_control_and_the_page_in_both_languages() {
    let care = |role, label: &str, fields: &[&str], url: &str, title: &str| {
        let field = |hints: &&str| Field {
            role: Role::Field,
            hints: hints.to_string(),
            ..Field::default()
        };
        let leads_to = (!fields.is_empty()).then(String::new);
        let fields = fields.iter().map(field).collect();
        let control = Control {
            role,
            label: label.into(),
            hints: label.into(),
            leads_to,
            fields,
            ..Control::default()
        };
        let place = Place {
            url: format!("https://shop.tw{url}"),
            title: title.into(),
            ..Place::default()
        };
        Target {
            control,
            places: vec![place],
            ..Target::default()
        }
        .care_to_press()
    };
    for (role, label, fields, expected) in [
        (Role::Link, "How to delete a branch in git", &[][..], Care::None),
        (Role::Link, "Posts", &[], Care::None),
        (Role::Link, "刪除", &[], Care::Ask),
        (Role::Link, "Delete post", &[], Care::Ask),
        (Role::Link, "Delete this comment", &[], Care::Ask),
        (Role::Link, "立即購買這個超值組合", &[], Care::Ask),
        (Role::Field, "textarea Your query", &[], Care::Ask),
        (Role::Tab, "規格", &[], Care::None),
        (Role::Button, "顯示更多", &[], Care::Watch),
        (Role::Button, "立即购买", &[], Care::Ask),
        (Role::Button, "ＰＡＹ　ＮＯＷ", &[], Care::Ask),
        (Role::Button, "🗑", &[], Care::Ask),
        (Role::Button, "搜尋", &[], Care::None),
        (Role::Submit, "Go", &["text q"], Care::None),
        (Role::Submit, "送出查詢", &["關鍵字"], Care::None),
        (Role::Submit, "Buy", &["text q"], Care::Ask),
        (Role::Submit, "Search", &["search", "email"], Care::Ask),
        (Role::Submit, "下一步", &["姓名"], Care::Ask),
        (Role::Field, "search", &[], Care::None),
        (Role::Field, "留言", &[], Care::Ask),
    ] {
        assert_eq!(care(role, label, fields, "/", ""), expected, "{label}");
    }
    for (url, title, expected) in [
        ("/checkout/1", "", Care::Ask),
        ("/s", "確認訂單", Care::Ask),
        ("/?q=pay", "pay - Shop", Care::None),
        ("/display", "Displays", Care::None),
    ] {
        assert_eq!(care(Role::Link, "首頁", &[], url, title), expected, "{url}");
    }
}
