//! Reads and edits a TOML file of settings. A line that is wrong becomes a [`Fault`], and the rest is still read.

use std::ops::Range;
use std::path::Path;

use guanjia_documents::read_text_file;
use guanjia_messages::{Error, ErrorKind, Msg, Result, msg};
use guanjia_store::home::replace_file;
use toml_edit::{Document, DocumentMut, Item, TableLike, Value};

use super::{Config, Fault, Kind, OwnPhrase, Price, Setting, bad_value};

/// A file with more lines than this that are not TOML is some other kind of file.
const MAX_SYNTAX_FAULTS: usize = 50;

/// A file's text, for pointing at its lines.
struct Source<'a> {
    path: &'a Path,
    text: String,
}

pub(super) fn read(path: &Path, config: &mut Config) -> Result<()> {
    let Some(text) = read_text_file(path)? else {
        return Ok(());
    };
    let mut source = Source { path, text };
    let document = source.parse_what_is_sound(|error, key| {
        config.faults.push(Fault {
            error,
            affects: config.likely_meant(key),
        })
    })?;
    source.read_table("", document.as_table(), config);
    Ok(())
}

/// The file at `path` without the lines that are not TOML.
pub(crate) fn read_document(path: &Path) -> Result<Option<DocumentMut>> {
    let Some(text) = read_text_file(path)? else {
        return Ok(None);
    };
    Ok(Some(Source { path, text }.parse_what_is_sound(|_, _| {})?.into_mut()))
}

pub(super) fn write(path: &Path, setting: &Setting, value: Option<&str>) -> Result<()> {
    let mut document = Source {
        path,
        text: read_text_file(path)?.unwrap_or_default(),
    }
    .parse()?;
    let (section, name) = setting.key.rsplit_once('.').unwrap_or(("", setting.key));
    let section = as_written(document.as_table(), section);
    if value.is_none() && !section.is_empty() && !document.contains_key(&section) {
        return Ok(());
    }
    let item = if section.is_empty() {
        document.as_item_mut()
    } else {
        document.entry(&section).or_insert(toml_edit::table())
    };
    let table = item.as_table_like_mut().ok_or_else(|| {
        Error::new(
            ErrorKind::Config,
            msg!("config-not-a-section", path = path, section = &section),
        )
    })?;
    let name = as_written(table, name);
    match value {
        None if table.remove(&name).is_none() => return Ok(()),
        None => {}
        Some(value) => {
            let mut typed = match setting.kind {
                Kind::Switch | Kind::Number(..) | Kind::Amount => value.parse().unwrap_or_else(|_| Value::from(value)),
                _ => Value::from(value),
            };
            let slot = table.entry(&name).or_insert(Item::None);
            if let Some(old) = slot.as_value() {
                *typed.decor_mut() = old.decor().clone();
            }
            *slot = Item::Value(typed);
        }
    }
    replace_file(path, document.to_string())
}

/// Normalises a key to the settings' own spelling: lower case, with `_` for `-`.
pub(crate) fn normal_key(key: &str) -> String {
    key.trim().to_lowercase().replace('-', "_")
}

/// The spelling of `name` that `table` already has, or else `name`.
pub(crate) fn as_written(table: &dyn TableLike, name: &str) -> String {
    table
        .iter()
        .map(|(key, _)| key)
        .find(|key| normal_key(key) == normal_key(name))
        .unwrap_or(name)
        .to_owned()
}

impl Source<'_> {
    fn parse(&self) -> Result<DocumentMut> {
        Document::parse(self.text.clone())
            .map(Document::into_mut)
            .map_err(|error| self.syntax_error(&error))
    }

    /// Parses the file, skipping each line that is not valid TOML. Each is passed to `report` with the key that it was
    /// about.
    fn parse_what_is_sound(&mut self, mut report: impl FnMut(Error, &str)) -> Result<Document<String>> {
        for _ in 0..MAX_SYNTAX_FAULTS {
            match Document::parse(self.text.clone()) {
                Ok(document) => return Ok(document),
                Err(error) => {
                    let fault = self.syntax_error(&error);
                    report(fault, &self.blank_out(self.line(error.span())));
                }
            }
        }
        Document::parse(self.text.clone()).map_err(|error| self.syntax_error(&error))
    }

    /// The parser's own display quotes the line, which may hold a secret, so only its reason is used.
    fn syntax_error(&self, error: &toml_edit::TomlError) -> Error {
        self.error_at(error.span(), msg!("config-syntax", cause = error.message()))
    }

    /// Empties the line `number`, or the last one before it with anything on it, and returns the key or section that it
    /// was about. The keys under a section's heading go with it, so that they are not read as another section's.
    fn blank_out(&mut self, number: usize) -> String {
        let mut lines: Vec<&str> = self.text.split('\n').collect();
        let is_heading = |line: &str| line.trim_start().starts_with('[') && !line.contains('=');
        let name_in = |line: &str| {
            let start = line.trim_start_matches(['[', ' ', '\t', '"', '\'']);
            start
                .split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c))
                .next()
                .unwrap_or_default()
                .to_owned()
        };
        let index = lines
            .iter()
            .take(number)
            .rposition(|line| !line.trim().is_empty())
            .unwrap_or_default();
        let mut key = name_in(lines[index]);
        let mut end = index + 1;
        if is_heading(lines[index]) {
            end += lines[end..].iter().take_while(|line| !is_heading(line)).count();
        } else if let Some(heading) = lines[..index].iter().rfind(|line| is_heading(line)) {
            key = format!("{}.{key}", name_in(heading));
        }
        lines[index..end].fill("");
        self.text = lines.join("\n");
        key
    }

    fn read_table(&self, prefix: &str, table: &dyn TableLike, config: &mut Config) {
        for (name, item) in table.iter() {
            let span = table.key(name).and_then(toml_edit::Key::span);
            if let Err(problem) = self.read_item(prefix, name, item, config) {
                let affects = config.likely_meant(&format!("{prefix}{name}"));
                config.faults.push(Fault {
                    error: self.error_at(span, problem),
                    affects,
                });
            }
        }
    }

    /// `prefix` is the tables that `item` is in, each followed by a dot.
    fn read_item(&self, prefix: &str, name: &str, item: &Item, config: &mut Config) -> Result<(), Msg> {
        let key = format!("{prefix}{name}");
        let (section, rest) = key.split_once('.').unwrap_or_default();
        let holds_it =
            |setting: &&Setting| setting.kind == Kind::Lists && normal_key(prefix) == format!("{}.", setting.key);
        if let Some(setting) = config.settings.iter().find(holds_it) {
            let text = |value: &Value| Kind::Text.normalize(value.as_str()?);
            let texts = values(item)
                .into_iter()
                .map(text)
                .collect::<Option<Vec<_>>>()
                .filter(|all| !all.is_empty());
            let texts = texts.ok_or_else(|| bad_value(setting.key, setting).message)?;
            config
                .lists
                .entry(setting.key)
                .or_default()
                .push((name.to_owned(), texts));
        } else if let Some(inner) = item.as_table_like() {
            self.read_table(&format!("{key}."), inner, config);
        } else if section.eq_ignore_ascii_case("phrases") {
            for template in values(item) {
                let text = template.as_str().ok_or_else(|| msg!("phrase-not-text"))?;
                let line = self.line(template.span());
                config.phrases.push(OwnPhrase {
                    route: rest.to_lowercase(),
                    template: text.to_owned(),
                    line,
                });
            }
        } else if section.eq_ignore_ascii_case("prices") {
            let figure = |value: &Value| scalar(value)?.parse().ok();
            let figures = item
                .as_array()
                .and_then(|all| all.iter().map(figure).collect::<Option<Vec<f64>>>());
            let (model, price) = Kind::Model
                .normalize(rest)
                .zip(figures.and_then(|figures| Price::of(&figures)))
                .ok_or_else(|| msg!("price-broken"))?;
            config.prices.insert(model, price);
        } else {
            let setting = *config.setting(&key).map_err(|error| error.message)?;
            let written = item.as_value().and_then(scalar);
            if written.as_deref() != Some("") {
                let value = written.and_then(|value| setting.kind.normalize(&value));
                config.stored.insert(
                    setting.key,
                    value.ok_or_else(|| bad_value(setting.key, &setting).message)?,
                );
            }
        }
        Ok(())
    }

    fn line(&self, span: Option<Range<usize>>) -> usize {
        self.text
            .bytes()
            .take(span.map_or(0, |span| span.start))
            .filter(|&byte| byte == b'\n')
            .count()
            + 1
    }

    fn error_at(&self, span: Option<Range<usize>>, problem: Msg) -> Error {
        Error::new(
            ErrorKind::Config,
            msg!("file-line", path = self.path, line = self.line(span), problem = problem),
        )
    }
}

/// The items of an array, or a lone value.
fn values(item: &Item) -> Vec<&Value> {
    item.as_array()
        .map_or_else(|| Vec::from_iter(item.as_value()), |all| all.iter().collect())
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
