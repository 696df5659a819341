//! Settings with a type, so that reading one by a wrong name or as a wrong type fails to compile.

use std::marker::PhantomData;

use jiff::civil::Time;

use super::Config;
use super::setting::{Kind, Setting, time_of};

/// A [`Setting`] whose value is read as a `T`, with [`Config::get`].
#[derive(Clone, Copy)]
pub struct Key<T> {
    /// Its declaration.
    pub setting: Setting,
    value: PhantomData<T>,
}

/// The type of a setting that is text, and may have no value.
#[derive(Clone, Copy)]
pub struct Text;

/// The type of a setting that is a table, with a list of texts under each name.
#[derive(Clone, Copy)]
pub struct Lists;

impl Setting {
    /// The key of a [`Kind::Number`].
    pub const fn number(self) -> Key<u64> {
        assert!(matches!(self.kind, Kind::Number(..)));
        Key {
            setting: self,
            value: PhantomData,
        }
    }

    /// The key of a [`Kind::Switch`].
    pub const fn switch(self) -> Key<bool> {
        assert!(matches!(self.kind, Kind::Switch));
        Key {
            setting: self,
            value: PhantomData,
        }
    }

    /// The key of a [`Kind::Time`].
    pub const fn time(self) -> Key<Time> {
        assert!(matches!(self.kind, Kind::Time));
        Key {
            setting: self,
            value: PhantomData,
        }
    }

    /// The key of a [`Kind::Time`] that has no default.
    pub const fn optional_time(self) -> Key<Option<Time>> {
        assert!(matches!(self.kind, Kind::Time));
        Key {
            setting: self,
            value: PhantomData,
        }
    }

    /// The key of a [`Kind::Lists`].
    pub const fn lists(self) -> Key<Lists> {
        assert!(matches!(self.kind, Kind::Lists));
        Key {
            setting: self,
            value: PhantomData,
        }
    }

    /// The key of any other kind.
    pub const fn text(self) -> Key<Text> {
        assert!(!matches!(
            self.kind,
            Kind::Number(..) | Kind::Switch | Kind::Time | Kind::Lists
        ));
        Key {
            setting: self,
            value: PhantomData,
        }
    }
}

/// A type that a setting can have. Values are checked when they are loaded, so reading one cannot fail.
pub trait SettingType {
    /// What [`Config::get`] returns for it.
    type Value<'a>;

    /// The value of the setting called `name`.
    fn read<'a>(config: &'a Config, name: &str) -> Self::Value<'a>;
}

impl SettingType for u64 {
    type Value<'a> = u64;

    fn read(config: &Config, name: &str) -> u64 {
        config
            .by_name(name)
            .and_then(|value| value.parse().ok())
            .unwrap_or_default()
    }
}

impl SettingType for bool {
    type Value<'a> = bool;

    fn read(config: &Config, name: &str) -> bool {
        config.by_name(name) == Some("true")
    }
}

impl SettingType for Time {
    type Value<'a> = Time;

    fn read(config: &Config, name: &str) -> Time {
        config.by_name(name).and_then(time_of).unwrap_or_default()
    }
}

impl SettingType for Option<Time> {
    type Value<'a> = Option<Time>;

    fn read(config: &Config, name: &str) -> Option<Time> {
        config.by_name(name).and_then(time_of)
    }
}

impl SettingType for Text {
    type Value<'a> = Option<&'a str>;

    fn read<'a>(config: &'a Config, name: &str) -> Option<&'a str> {
        config.by_name(name)
    }
}

impl SettingType for Lists {
    type Value<'a> = &'a [(String, Vec<String>)];

    fn read<'a>(config: &'a Config, name: &str) -> Self::Value<'a> {
        config.lists.get(name).map_or(&[], Vec::as_slice)
    }
}
