//! `guanjia web` opens the web app, paired. Its subcommands pair a phone, and list and unpair browsers.

use std::time::Duration;

use clap::{Arg, ArgMatches, Command};
use guanjia_engine::Check;
use guanjia_engine::config::keys;
use guanjia_engine::services::autostart;
use guanjia_engine::services::service_report::ServiceReport;
use guanjia_engine::services::system::System;
use guanjia_messages::{Error, ErrorKind, Result, View, msg};
use guanjia_models::{Cancel, Fetch, Http};
use guanjia_platform::Os;
use guanjia_store::{Home, Id};
use qrcodegen::{QrCode, QrCodeEcc};
use serde_json::json;

use super::{BuiltIn, Environment, Exit, Output, switch};
use crate::service::lock;
use crate::web::devices::{self, CODE_MINUTES, Devices};

const STARTING: Duration = Duration::from_secs(15);
/// The light border that a scanner needs around a QR code.
const QUIET_ZONE: i32 = 2;

pub(super) const COMMAND: BuiltIn = BuiltIn {
    name: "web",
    arguments: |command| {
        let id = Arg::new("id")
            .value_name("ID")
            .required(true)
            .value_parser(clap::value_parser!(i64));
        command
            .arg(switch("no-open"))
            .subcommands(["pair", "devices"].map(Command::new))
            .subcommand(Command::new("revoke").arg(id))
    },
    run,
};

fn run(environment: &Environment, out: &mut Output, given: &ArgMatches) -> Result<Exit> {
    let home = environment.home.clone()?;
    match given.subcommand() {
        Some(("pair", _)) => pair(environment, out, &home)?,
        Some(("devices", _)) => list(environment, out, &home)?,
        Some((_, given)) => {
            let number = given.get_one::<i64>("id").copied().unwrap_or_default();
            let name = Devices::revoke(&home, Id::new(number))?.name;
            out.result(
                &json!({"revoked": name}),
                &View::of(environment.say(msg!("app-revoked", name = &name))),
            );
        }
        None => open(environment, out, &home, !given.get_flag("no-open"))?,
    }
    Ok(Exit::Done)
}

/// Makes a pairing code, and waits until the service serves the app. Returns the code and the port.
fn invite(environment: &Environment, home: &Home) -> Result<(String, u16)> {
    if !crate::web::is_built() {
        return Err(Error::new(ErrorKind::Config, msg!("app-not-built")));
    }
    let assistant = environment.open()?;
    assistant.config.require("app")?;
    let code = Devices::invite(home)?;
    assistant.in_background(environment.lang, &Cancel::new(), |cx| {
        autostart::start(cx);
        Ok(())
    })?;
    let port = || {
        ServiceReport::of(home)?
            .web_port
            .filter(|port| std::net::TcpStream::connect(("127.0.0.1", *port)).is_ok())
    };
    lock::within(STARTING, || port().is_some());
    Ok((
        code,
        port().ok_or_else(|| Error::new(ErrorKind::Service, msg!("app-did-not-start")))?,
    ))
}

fn open(environment: &Environment, out: &mut Output, home: &Home, opens_browser: bool) -> Result<()> {
    let (code, port) = invite(environment, home)?;
    let url = devices::link(&format!("http://127.0.0.1:{port}"), &code);
    let view = View::of(environment.say(msg!("app-serving", url = &url)));
    out.result(
        &json!({"url": url}),
        &view.notes([environment.say(msg!("app-link-note", minutes = CODE_MINUTES))]),
    );
    let system = System::new(&environment.variables, &Cancel::new());
    if opens_browser && system.has_display() {
        system.launch(if Os::CURRENT == Os::MacOs { "open" } else { "xdg-open" }, &[&url])?;
    }
    Ok(())
}

fn pair(environment: &Environment, out: &mut Output, home: &Home) -> Result<()> {
    let (code, port) = invite(environment, home)?;
    let address = environment
        .config
        .as_ref()
        .ok()
        .and_then(|config| config.get(keys::APP_URL));
    let url = address.map(|address| devices::link(address, &code));
    let view = match address.zip(url.as_deref()) {
        Some((address, url)) => {
            View::of(environment.say(msg!("app-pair", url = address, code = &code))).text(qr_code(url))
        }
        None => View::of(environment.say(msg!("app-pair-no-url", code = &code, port = port.to_string()))),
    };
    out.result(&json!({"code": code, "url": url}), &view);
    Ok(())
}

/// `url` as a QR code in half blocks, two rows to a line. The blocks are the light modules, as on a dark terminal.
fn qr_code(url: &str) -> String {
    let Ok(code) = QrCode::encode_text(url, QrCodeEcc::Low) else {
        return String::new();
    };
    let side = -QUIET_ZONE..code.size() + QUIET_ZONE;
    let cell = |x, y| match (code.get_module(x, y), code.get_module(x, y + 1)) {
        (false, false) => '█',
        (false, true) => '▀',
        (true, false) => '▄',
        (true, true) => ' ',
    };
    let lines: Vec<String> = side
        .clone()
        .step_by(2)
        .map(|y| side.clone().map(|x| cell(x, y)).collect())
        .collect();
    lines.join("\n")
}

fn list(environment: &Environment, out: &mut Output, home: &Home) -> Result<()> {
    let clock = environment.clock()?;
    let paired = Devices::load(home)?.paired;
    let day = |device: &devices::Device| clock.at(device.paired_at).date().to_string();
    let all = paired
        .iter()
        .map(|device| json!({"id": device.id, "name": device.name, "paired": day(device)}));
    let rows = paired
        .iter()
        .map(|device| vec![format!("#{}", device.id), device.name.clone(), day(device)]);
    let none = paired.is_empty().then(|| environment.say(msg!("app-no-devices")));
    out.result(&all.collect(), &View::default().table(rows).notes(none));
    Ok(())
}

/// Whether the app answers at the address that the owner has set for their other devices.
pub(super) fn check(environment: &Environment, cancel: &Cancel) -> Option<Check> {
    let address = environment.config.as_ref().ok()?.get(keys::APP_URL)?;
    let manifest = url::Url::parse(address)
        .and_then(|url| url.join("/app.webmanifest"))
        .ok()?;
    let response = Http::default().send(&Fetch::get(manifest, Duration::from_secs(10)), cancel);
    let is_ours = response
        .is_ok_and(|response| response.status == 200 && String::from_utf8_lossy(&response.body).contains("guanjia"));
    Some(if is_ours {
        Check::Good(msg!("app-reachable", url = address))
    } else {
        Check::Advice(msg!("app-unreachable", url = address))
    })
}
