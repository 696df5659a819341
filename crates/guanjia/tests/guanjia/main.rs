//! The real binary, in a cleared environment and a scratch home, against servers on loopback.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod attachments;
mod backends;
mod caldav;
mod calendar;
mod chat_apps;
mod coach;
mod command_line;
mod conformance;
mod counterparts;
mod everyday;
mod faults;
mod files;
mod jobs;
mod messages;
mod organizer;
mod organizer_model;
mod platforms;
mod programs;
mod real_models;
mod reminders;
mod routing;
mod server;
mod service;
mod settings;
mod shell;
mod spending;
mod support;
mod terminal;
mod todos;
mod tree;
mod tui;
mod undo;
mod weather;
mod wire;
mod year;
