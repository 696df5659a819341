//! `guanjia route`: shows how a sentence would be routed, without carrying it out.

use guanjia_messages::{View, msg, msg_id};
use serde_json::Value;

use super::{BuiltIn, Exit, switch, talk, words};
use crate::cli::interrupt::cancellable;
use crate::subcommands;

pub(super) const COMMAND: BuiltIn = BuiltIn {
    name: "route",
    arguments: |command| command.arg(switch("local")).arg(words("sentence").required(true)),
    run: |environment, out, given| {
        let assistant = environment.peek()?;
        let sentence = subcommands::joined(given, "sentence").unwrap_or_default();
        let way = cancellable(|cancel| {
            talk::one_shot(&assistant)?.explain(&sentence, (!given.get_flag("local")).then_some(cancel))
        })?;
        let fields = [
            (msg_id!("route-route"), way.route.map(str::to_owned)),
            (
                msg_id!("route-args"),
                (!way.args.is_empty()).then(|| Value::Object(way.args.clone()).to_string()),
            ),
            (msg_id!("route-template"), way.template.clone()),
            (msg_id!("route-reason"), way.reason.clone()),
            (
                msg_id!("route-confidence"),
                way.confidence.map(|confidence| confidence.to_string()),
            ),
            (msg_id!("route-specialist"), way.specialist.clone()),
            (
                msg_id!("route-plugins"),
                (!way.plugins.is_empty()).then(|| way.plugins.join(", ")),
            ),
        ];
        let rows = fields
            .into_iter()
            .filter_map(|(label, value)| Some(vec![environment.say(msg!(label)), value?]));
        let marks = way
            .marks
            .iter()
            .map(|(class, words)| vec![class.clone(), words.clone()]);
        let readings = way.readings.iter().map(|reading| {
            let calls = reading
                .calls
                .iter()
                .map(|call| format!("{} {}", call.tool, Value::Object(call.arguments.clone())));
            let calls = calls.reduce(|first, second| format!("{first} + {second}"));
            vec![
                format!("{:.3}", reading.score),
                calls.unwrap_or_else(|| environment.say(msg!("route-no-request"))),
            ]
        });
        let view = View::default()
            .heading(environment.say(msg!("path", path = way.path.name())))
            .table(rows)
            .table(marks)
            .table(readings);
        out.result(&serde_json::to_value(&way)?, &view);
        Ok(Exit::Done)
    },
};
