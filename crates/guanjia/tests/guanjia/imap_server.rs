//! Just enough of an IMAP server for tests that are not about IMAP. Those that are run against Dovecot, in `mail.rs`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use crate::support::Machine;

pub struct ImapServer {
    port: u16,
    drafts: Arc<Mutex<Vec<String>>>,
}

impl ImapServer {
    /// A server whose inbox holds `messages`, all unread. It has no extensions.
    pub fn with(messages: &[&str]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            port: listener.local_addr().unwrap().port(),
            drafts: Arc::default(),
        };
        let inbox: Vec<String> = messages.iter().map(|message| (*message).to_owned()).collect();
        let drafts = server.drafts.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (inbox, drafts) = (inbox.clone(), drafts.clone());
                std::thread::spawn(move || converse(stream, &inbox, &drafts));
            }
        });
        server
    }

    pub fn connect(&self, machine: &Machine) {
        let server = format!("127.0.0.1:{}", self.port);
        let ran = machine.run_with(
            &["mail", "add", "mei@example.com", "--server", &server],
            "app-password\n",
        );
        assert_eq!(ran.code, 0, "{ran:?}");
    }

    pub fn drafts(&self) -> Vec<String> {
        self.drafts.lock().unwrap().clone()
    }
}

fn converse(mut stream: TcpStream, inbox: &[String], drafts: &Mutex<Vec<String>>) -> std::io::Result<()> {
    stream.set_nodelay(true)?;
    let mut reader = BufReader::new(stream.try_clone()?);
    stream.write_all(b"* OK ready\r\n")?;
    let mut open: &[String] = &[];
    let mut line = String::new();
    while reader.read_line(&mut line)? > 0 {
        let (tag, command) = line.trim_end().split_once(' ').unwrap();
        let command = command.trim_start_matches("UID ");
        let reply = match command.split(' ').next().unwrap() {
            "CAPABILITY" => "* CAPABILITY IMAP4rev1\r\n".to_owned(),
            "LIST" => "* LIST () \"/\" INBOX\r\n* LIST (\\Drafts) \"/\" Drafts\r\n".to_owned(),
            "EXAMINE" => {
                open = if command.contains("INBOX") { inbox } else { &[] };
                format!("* {} EXISTS\r\n* OK [UIDVALIDITY 1] ok\r\n", open.len())
            }
            "SEARCH" => format!(
                "* SEARCH{}\r\n",
                (1..=open.len()).map(|uid| format!(" {uid}")).collect::<String>()
            ),
            "FETCH" => (1..)
                .zip(open)
                .map(|(uid, message)| fetched(uid, message, command))
                .collect(),
            "APPEND" => {
                let length = command
                    .rsplit('{')
                    .next()
                    .unwrap()
                    .trim_end_matches('}')
                    .parse::<usize>()
                    .unwrap();
                stream.write_all(b"+ go on\r\n")?;
                let mut message = vec![0; length + 2];
                reader.read_exact(&mut message)?;
                drafts.lock().unwrap().push(String::from_utf8(message).unwrap());
                String::new()
            }
            _ => String::new(),
        };
        stream.write_all(format!("{reply}{tag} OK done\r\n").as_bytes())?;
        line.clear();
    }
    Ok(())
}

fn fetched(uid: u32, message: &str, command: &str) -> String {
    let (section, content) = match message.split_inclusive("\r\n\r\n").next() {
        Some(header) if command.contains("HEADER") => ("HEADER", header),
        _ => ("", message),
    };
    let facts = format!(
        "UID {uid} FLAGS () RFC822.SIZE {} INTERNALDATE \"22-Dec-2026 09:00:0{uid} +0800\"",
        message.len()
    );
    format!(
        "* {uid} FETCH ({facts} BODY[{section}] {{{}}}\r\n{content})\r\n",
        content.len()
    )
}
