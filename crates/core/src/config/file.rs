//! Reading and editing a TOML file of settings.

use std::ops::Range;
use std::path::Path;

use toml_edit::{Document, DocumentMut, Item, TableLike, Value};

use super::{Config, Kind, OwnPhrase, Setting, bad_value};
use crate::home::{read_text, replace_file};
use crate::spending::Price;
use crate::{Error, ErrorKind, Msg, Result, msg};

/// A file's text, for pointing at its lines.
struct Source<'a> {
    path: &'a Path,
    text: &'a str,
}

pub(super) fn read(path: &Path, config: &mut Config) -> Result<()> {
    let Some(text) = read_text(path)? else { return Ok(()) };
    let source = Source { path, text: &text };
    source.read_table("", source.parse()?.as_table(), config)
}

pub(super) fn write(path: &Path, setting: &Setting, value: Option<&str>) -> Result<()> {
    let text = read_text(path)?.unwrap_or_default();
    let mut document: DocumentMut = Source { path, text: &text }.parse()?.into_mut();
    let (section, name) = setting.key.rsplit_once('.').unwrap_or(("", setting.key));
    if value.is_none() && document.get(section).unwrap_or(document.as_item()).get(name).is_none() {
        return Ok(());
    }
    let item =
        if section.is_empty() { document.as_item_mut() } else { document.entry(section).or_insert(toml_edit::table()) };
    let table = item
        .as_table_like_mut()
        .ok_or_else(|| Error::new(ErrorKind::Config, msg!("config-not-a-section", path = path, section = section)))?;
    match value {
        None => drop(table.remove(name)),
        Some(value) => {
            let mut typed = match setting.kind {
                Kind::Switch | Kind::Number(..) | Kind::Amount => value.parse().unwrap_or_else(|_| Value::from(value)),
                _ => Value::from(value),
            };
            let slot = table.entry(name).or_insert(Item::None);
            if let Some(old) = slot.as_value() {
                *typed.decor_mut() = old.decor().clone();
            }
            *slot = Item::Value(typed);
        }
    }
    replace_file(path, &document.to_string())
}

impl Source<'_> {
    /// The parser's own display quotes the line, which may hold a key, so only its reason is used.
    fn parse(&self) -> Result<Document<String>> {
        Document::parse(self.text.to_owned())
            .map_err(|error| self.fault(error.span(), msg!("config-syntax", cause = error.message())))
    }

    fn read_table(&self, prefix: &str, table: &dyn TableLike, config: &mut Config) -> Result<()> {
        for (name, item) in table.iter() {
            let key = format!("{prefix}{name}");
            let span = table.key(name).and_then(toml_edit::Key::span);
            let holds_it =
                |setting: &&Setting| setting.kind == Kind::Lists && prefix.strip_suffix('.') == Some(setting.key);
            if let Some(setting) = config.settings.iter().find(holds_it) {
                let text = |value: &Value| value.as_str().filter(|text| Kind::Text.accepts(text)).map(str::to_owned);
                let texts =
                    values(item).into_iter().map(text).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty());
                let texts = texts.ok_or_else(|| self.fault(span, bad_value(setting.key, setting).message))?;
                config.lists.entry(setting.key).or_default().push((name.to_owned(), texts));
            } else if let Some(inner) = item.as_table_like() {
                self.read_table(&format!("{key}."), inner, config)?;
            } else if let Some(route) = key.strip_prefix("phrases.") {
                for template in values(item) {
                    let text = template.as_str().ok_or_else(|| self.fault(span.clone(), msg!("phrase-not-text")))?;
                    let line = self.line(template.span());
                    config.phrases.push(OwnPhrase { route: route.to_owned(), template: text.to_owned(), line });
                }
            } else if let Some(model) = key.strip_prefix("prices.") {
                let figure = |value: &Value| scalar(value)?.parse().ok();
                let figures = item.as_array().and_then(|all| all.iter().map(figure).collect::<Option<Vec<f64>>>());
                let price = figures.and_then(|figures| Price::of(&figures)).filter(|_| Kind::Model.accepts(model));
                config.prices.insert(model.to_owned(), price.ok_or_else(|| self.fault(span, msg!("price-broken")))?);
            } else {
                let setting = *config.setting(&key).map_err(|error| self.fault(span.clone(), error.message))?;
                let value =
                    item.as_value().and_then(scalar).filter(|value| value.is_empty() || setting.kind.accepts(value));
                let value = value.ok_or_else(|| self.fault(span, bad_value(&key, &setting).message))?;
                if !value.is_empty() {
                    config.stored.insert(setting.key, value);
                }
            }
        }
        Ok(())
    }

    fn line(&self, span: Option<Range<usize>>) -> usize {
        self.text.bytes().take(span.map_or(0, |span| span.start)).filter(|&byte| byte == b'\n').count() + 1
    }

    fn fault(&self, span: Option<Range<usize>>, problem: Msg) -> Error {
        Error::new(ErrorKind::Config, msg!("file-line", path = self.path, line = self.line(span), problem = problem))
    }
}

/// The items of an array, or a lone value.
fn values(item: &Item) -> Vec<&Value> {
    item.as_array().map_or_else(|| Vec::from_iter(item.as_value()), |all| all.iter().collect())
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.value().trim().to_owned()),
        Value::Integer(number) => Some(number.value().to_string()),
        Value::Float(number) => Some(number.value().to_string()),
        Value::Array(names) => Some(names.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?.join(", ")),
        Value::Boolean(switch) => Some(switch.value().to_string()),
        Value::Datetime(time) => Some(time.value().to_string()),
        _ => None,
    }
}
