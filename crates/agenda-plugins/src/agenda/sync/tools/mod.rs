//! The tools of sync. Only the owner can call them.

pub(super) mod now;
pub(super) mod settle;
pub(super) mod switch;

use guanjia_engine::Context;
use guanjia_engine::plugin::lookup;
use guanjia_messages::Result;

use crate::agenda::calendar::sources::Calendar;

fn calendar_called(cx: &Context, name: &str) -> Result<Calendar> {
    lookup::find(cx, name, || Calendar::all(cx))
}
