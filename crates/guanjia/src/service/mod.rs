//! The background service that `guanjia serve` runs. Each second its main thread runs the plugins' ticks, routes
//! notices and starts any workers that are needed. Anything that can be slow, or can keep failing, has a thread of its
//! own.

mod channel_runner;
mod desktop;
pub(crate) mod lock;
mod log;
mod sender;
mod shared;
mod succession;
mod talk;
pub(crate) mod unit;
mod web_runner;
mod worker;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::SystemTime;

use channel_runner::ChannelRunner;
use guanjia_engine::chats::{Address, CHANNELS, dispatch, inbox, outgoing};
use guanjia_engine::outbox::{self, Notice};
use guanjia_engine::services::autostart;
use guanjia_engine::services::service_report::{Abilities, ServiceReport};
use guanjia_engine::{Assistant, Config, Context};
use guanjia_messages::{Error, ErrorKind, Msg, Result, View, msg};
use guanjia_models::Cancel;
use guanjia_platform::signals::{self, Signal};
use guanjia_store::{Store, UnixTime, home};
use guanjia_when::Lang;
use jiff::SignedDuration;
use log::Log;
use shared::{ServiceEvent, Shared};
use web_runner::WebRunner;
use worker::{Backoff, Worker};

use crate::environment::Environment;
use crate::web::devices::Devices;

/// How many guests and groups are answered at once. The owner never waits for them.
const MAX_GUESTS_AT_ONCE: usize = 4;
/// A clock that goes back by more than this has been reset, not just corrected, and the plugins reschedule.
const SET_BACK: SignedDuration = SignedDuration::from_mins(1);
const DISK_CHECK_SECONDS: i64 = 3;

/// A service that started by itself stays this long after its last business, so that an alarm can sound to its end.
const IDLE_SECONDS: i64 = 25;

/// Runs the service until a signal stops it. One that `is_automatic` was started by a command and not by the owner: it
/// takes over from an older service, and leaves when it has nothing to wait for.
pub(crate) fn run(environment: &Environment, mut is_automatic: bool) -> Result<()> {
    let home = environment.home.clone()?;
    if is_automatic {
        guanjia_platform::process::leave_terminal();
        match succession::make_way(environment, &home)? {
            succession::Way::Taken => return Ok(()),
            succession::Way::Clear { stays } => is_automatic = !stays,
        }
    }
    let mut lock = lock::acquire(&home)?;
    let (sender, events) = mpsc::channel();
    let stopper = sender.clone();
    signals::listen(&[Signal::Interrupt, Signal::Terminate], move |_| {
        drop(stopper.send(ServiceEvent::Stop))
    })
    .map_err(|error| Error::io("signals".as_ref(), &error))?;
    // Bad settings must not keep reminders from arriving, so the service starts on the defaults and loads the settings
    // afterwards.
    let parts = environment.dependencies_with(Config::defaults(&environment.registry.settings()))?;
    let mut earlier: Option<Store> = None;
    loop {
        let store = Assistant::open(parts.clone())?.into_store();
        if let Some(earlier) = earlier.take() {
            store.take_over_from(&earlier, environment.registry.schema())?;
        }
        let shared = Shared::new(&parts, store, &environment.variables, sender.clone())?;
        match Service::open(environment, shared, is_automatic)?.serve(&events) {
            End::Stopped => return Ok(()),
            End::Idle(assistant) => {
                // A command that stored something just now saw the lock held, and started no service of its own.
                drop(lock);
                if !assistant.in_background(environment.lang, &Cancel::new(), autostart::is_anything_waiting)? {
                    return Ok(());
                }
                lock = lock::acquire(&home)?;
            }
            End::Reopen(store) => earlier = Some(*store).filter(|store| store.unwritable_cause().is_some()),
        }
        // A failure that the last threads reported was about the old file, and no new thread would ever clear it.
        let waiting: Vec<ServiceEvent> = events.try_iter().collect();
        for event in waiting {
            if !matches!(event, ServiceEvent::Health(..)) {
                let _ = sender.send(event);
            }
        }
    }
}

/// Why the service's main loop ended.
enum End {
    Stopped,
    /// It started by itself, and has nothing to wait for.
    Idle(Box<Assistant>),
    /// The database must be reopened, because it was recovered or its disk filled up or was freed. Holds the store that
    /// was in use.
    Reopen(Box<Store>),
}

struct Service<'a> {
    environment: &'a Environment,
    shared: Arc<Shared>,
    assistant: Assistant,
    lang: Lang,
    log: Log,
    report: ServiceReport,
    /// The modification times of the config and secrets files, or `None` until they have been read.
    settings_stamp: Option<[Option<SystemTime>; 2]>,
    last_tick: Option<UnixTime>,
    /// For how many ticks in a row it has had nothing to wait for.
    idle_ticks: i64,
    /// Whether a write has failed since the disk was last checked.
    has_write_failed: bool,
    backoff: Backoff,
    talks: HashMap<Address, Worker>,
    channel_runners: BTreeMap<&'static str, ChannelRunner>,
    alarm: Option<Worker>,
    web: Option<WebRunner>,
}

impl<'a> Service<'a> {
    fn open(environment: &'a Environment, shared: Arc<Shared>, is_automatic: bool) -> Result<Self> {
        let assistant = shared.assistant()?;
        Ok(Self {
            environment,
            lang: environment.lang,
            log: Log::new(&shared.link.home),
            report: ServiceReport {
                abilities: Abilities::of(&environment.variables),
                built_at: autostart::built_at(&assistant.executable).unwrap_or(UnixTime::from_seconds(1)),
                is_automatic,
                ..ServiceReport::default()
            },
            assistant,
            shared,
            idle_ticks: 0,
            settings_stamp: None,
            last_tick: None,
            has_write_failed: false,
            backoff: Backoff::default(),
            talks: HashMap::new(),
            channel_runners: BTreeMap::new(),
            alarm: None,
            web: None,
        })
    }

    fn serve(mut self, events: &Receiver<ServiceEvent>) -> End {
        self.follow_settings();
        self.note(&msg!("log-started", version = env!("CARGO_PKG_VERSION")));
        self.report_disk();
        self.publish();
        let senders = [
            desktop::sender(&self.shared, &self.assistant.config),
            web_runner::push_sender(&self.shared),
        ];
        let _work = worker::plugins(&self.shared);
        loop {
            if self.assistant.store().is_replaced() {
                self.note(&msg!("store-replaced"));
                return End::Reopen(Box::new(self.assistant.into_store()));
            }
            if self.should_reopen() {
                return End::Reopen(Box::new(self.assistant.into_store()));
            }
            self.tick();
            let moved = self.move_messages(&senders);
            self.record("outbox", moved.err());
            if self.idle_ticks > IDLE_SECONDS {
                self.note(&msg!("log-idle"));
                return End::Idle(Box::new(self.assistant));
            }
            // The wait is at most a second, so time spent asleep is noticed as soon as the computer wakes.
            let first = events.recv_timeout(self.assistant.clock.until_next_second()).ok();
            for signal in first.into_iter().chain(events.try_iter()) {
                match signal {
                    ServiceEvent::Stop => {
                        self.note(&msg!("log-stopped"));
                        return End::Stopped;
                    }
                    ServiceEvent::Health(part, error) => self.record(&part, error),
                    ServiceEvent::Tell(message) => self.tell(message),
                    ServiceEvent::Interrupt(chat) => self.talks.get(&chat).into_iter().for_each(Worker::cancel),
                    ServiceEvent::Answered(chat) => drop(self.talks.remove(&chat)),
                }
            }
        }
    }

    /// Whether the database must be reopened. The disk is checked every few seconds, and at once after a failed write.
    fn should_reopen(&mut self) -> bool {
        let has_failed = std::mem::take(&mut self.has_write_failed);
        let now = UnixTime::from(&self.assistant.clock.now());
        let is_time = self.last_tick.is_some_and(|last| last != now) && now.seconds() % DISK_CHECK_SECONDS == 0;
        (has_failed || is_time)
            && self
                .assistant
                .store()
                .should_reopen(self.environment.registry.schema(), has_failed)
    }

    fn report_disk(&mut self) {
        let marker = self.assistant.home.service_trouble_marker();
        let cause = self.assistant.store().unwritable_cause().cloned();
        let _ = if cause.is_some() {
            std::fs::File::create(marker).map(drop)
        } else {
            std::fs::remove_file(marker)
        };
        self.record(
            "store",
            cause.map(|cause| Error::new(ErrorKind::Storage, msg!("store-unsaved", why = cause.message))),
        );
    }

    fn attempt<T>(&self, work: impl FnOnce(&Context) -> Result<T>) -> Result<T> {
        self.assistant
            .in_background(self.lang, &Cancel::new(), work)
            .map_err(|error| self.assistant.recover_from(error))
    }

    /// Runs the plugins' ticks, once a second.
    fn tick(&mut self) {
        let now = UnixTime::from(&self.assistant.clock.now());
        let last = self.last_tick.replace(now);
        if last == Some(now) {
            return;
        }
        self.follow_settings();
        let web = self.follow_devices();
        self.record(web_runner::PART, web.err());
        self.lang = self.assistant.owners_lang();
        let has_jumped = self.follow_zone() || last.is_none_or(|last| last - now > SET_BACK);
        for plugin in self.environment.registry.plugins() {
            // A plugin that failed is skipped until its backoff ends, and then reschedules before it ticks.
            let Some(is_retry) = self.backoff.is_due(plugin.name()) else {
                continue;
            };
            let roles = plugin.roles();
            let outcome = self.attempt(|cx| {
                let rescheduled = match roles.rescheduler {
                    Some(rescheduler) if has_jumped || is_retry => rescheduler.reschedule(cx),
                    _ => Ok(()),
                };
                let ticked = roles.ticker.map_or(Ok(()), |ticker| ticker.tick(cx));
                rescheduled.and(ticked)
            });
            self.backoff.note(plugin.name(), outcome.is_ok());
            self.record(plugin.name(), outcome.err());
        }
        self.idle_ticks = if self.report.is_automatic && !self.has_business() {
            self.idle_ticks + 1
        } else {
            0
        };
    }

    /// Runs the web app while a browser is paired or invited.
    fn follow_devices(&mut self) -> Result<()> {
        let is_wanted = Devices::load(&self.shared.link.home)?.are_any_expected();
        self.web.take_if(|web| !is_wanted || !web.suits(&self.assistant.config));
        if is_wanted && self.web.is_none() {
            self.web = Some(WebRunner::start(&self.shared, &self.assistant.config)?);
        }
        let port = self.web.as_ref().map(|web| web.port);
        if std::mem::replace(&mut self.report.web_port, port) != port {
            self.publish();
        }
        Ok(())
    }

    /// Whether there is a browser to serve, a chat to listen to, a notice to deliver, or anything still to ring or run.
    fn has_business(&self) -> bool {
        let is_busy = |cx: &Context| Ok(dispatch::is_delivering(cx)? || autostart::is_anything_waiting(cx)?);
        self.web.is_some() || !self.channel_runners.is_empty() || self.attempt(is_busy).unwrap_or(true)
    }

    /// Adopts the system's time zone, and returns whether it has changed.
    fn follow_zone(&mut self) -> bool {
        let Ok(system) = self.environment.clock() else {
            return false;
        };
        let has_changed = system.now().time_zone() != self.assistant.clock.now().time_zone();
        if has_changed {
            self.renew(self.assistant.config.clone(), self.assistant.clock.in_zone_of(&system));
        }
        has_changed
    }

    /// Reloads the settings if their files have changed, and restarts each channel whose settings differ.
    fn follow_settings(&mut self) {
        let home = &self.shared.link.home;
        let stamp = [home.config_file(), home.secrets_file()]
            .map(|file| std::fs::metadata(file).and_then(|about| about.modified()).ok());
        if self.settings_stamp.replace(stamp) == Some(stamp) {
            return;
        }
        let loaded = Config::load(home, &self.environment.registry.settings(), &self.environment.variables);
        let first_fault = |config: &Config| config.faults().first().map(|fault| fault.error.clone());
        self.record(
            "config",
            loaded.as_ref().map_or_else(|error| Some(error.clone()), first_fault),
        );
        let Ok(config) = loaded else { return };
        self.renew(config.clone(), self.assistant.clock.clone());
        for name in CHANNELS {
            // A channel keeps running on its old settings while one of the new ones is invalid.
            if config.require(name).is_ok()
                && !self
                    .channel_runners
                    .get(name)
                    .is_some_and(|channel_runner| channel_runner.suits(&config))
            {
                self.channel_runners.remove(name);
                self.report.parts.retain(|part, _| !part.starts_with(name));
                self.channel_runners.extend(
                    ChannelRunner::open(name, &config, &self.shared).map(|channel_runner| (name, channel_runner)),
                );
            }
        }
        self.publish();
    }

    fn renew(&mut self, config: Config, clock: guanjia_store::Clock) {
        self.shared.renew(&config, &clock);
        self.assistant.renew(config, clock);
    }

    /// Routes the notices, wakes the senders, and starts a worker to answer each chat that has a message waiting.
    fn move_messages(&mut self, senders: &[Worker]) -> Result<()> {
        if self.attempt(dispatch::run)? {
            self.alarm = Some(desktop::ring(&self.shared));
        }
        if outgoing::has_waiting(self.assistant.store())? {
            self.channel_runners
                .values()
                .map(|channel_runner| &channel_runner.sender)
                .chain(senders)
                .for_each(Worker::wake);
        }
        for (chat, is_owners) in inbox::waiting_chats(self.assistant.store())? {
            if let Some(channel_runner) = self.channel_runners.get(chat.channel.as_str())
                && !self.talks.contains_key(&chat)
                && (is_owners || self.talks.len() < MAX_GUESTS_AT_ONCE)
            {
                self.talks.insert(
                    chat.clone(),
                    talk::answer(&self.shared, channel_runner.channel.clone(), chat),
                );
            }
        }
        Ok(())
    }

    fn tell(&mut self, message: Msg) {
        let queued = self.attempt(|cx| {
            outbox::post(cx, |_| {
                Ok(vec![Notice {
                    view: View::of(cx.say(message)),
                    ..Notice::default()
                }])
            })
        });
        self.record("outbox", queued.err());
    }

    /// Records a change in the health of `part` in the log and the status report. The report lists every failing part,
    /// but of the working parts only the channels.
    fn record(&mut self, part: &str, error: Option<Error>) {
        self.has_write_failed |= error.as_ref().is_some_and(|error| error.kind == ErrorKind::Unwritable);
        let problem = error.map(|error| self.assistant.catalog.explain(&error.message, self.lang));
        let entry = (problem.is_some() || self.channel_runners.contains_key(part)).then_some(problem);
        if self.report.parts.get(part) == entry.as_ref() {
            return;
        }
        self.note(&match entry.clone().flatten() {
            Some(problem) => msg!("log-failed", part = part, problem = problem.replace('\n', " ")),
            None => msg!("log-working", part = part),
        });
        self.report.parts.remove(part);
        self.report
            .parts
            .extend(entry.map(|problem| (part.to_owned(), problem)));
        self.publish();
    }

    /// Writes the status report that `service status` reads. On a full disk this fails, and that command learns of the
    /// trouble from the marker file or from its own check.
    fn publish(&self) {
        let report = serde_json::to_string(&self.report).unwrap_or_default();
        let _ = home::replace_file(&self.shared.link.home.service_report_file(), &report);
    }

    fn note(&self, message: &Msg) {
        self.log.write(
            &self.assistant.clock.now(),
            &self.assistant.catalog.say(message, self.lang),
        );
    }
}
