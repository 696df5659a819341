//! The organizer plugin's settings in `config.toml`.

use guanjia_engine::config::{Key, Kind, Lists, Setting, Text};

pub const CONTENTS: Key<Text> = Setting::new("organize.contents", Kind::Choice(&["ask", "yes", "no"]), "ask")
    .powerful()
    .text();
pub const RULES: Key<Lists> = Setting::new("organize.rules", Kind::Lists, "").lists();

pub(super) const ALL: &[Setting] = &[CONTENTS.setting, RULES.setting];
