//! Stores the contents of files for the history. Each is kept once, compressed, under its SHA-256 hash.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use guanjia_messages::{Error, Result};
use guanjia_platform::files;
use guanjia_store::home;
use ring::digest::{self, SHA256};
use serde::{Deserialize, Serialize};

/// For more new files than this, one flush of the disk is quicker than one for each.
const MOST_SYNCED_SINGLY: usize = 32;

/// A SHA-256 hash in hexadecimal. It is checked when read, because it becomes a file's name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct ContentHash(String);

impl TryFrom<String> for ContentHash {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_hash = text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        if is_hash {
            Ok(Self(text))
        } else {
            Err("not a SHA-256 hash")
        }
    }
}

impl ContentHash {
    pub(super) fn of(content: &mut impl Read) -> io::Result<Self> {
        copy_and_hash(content, &mut io::sink())
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }
}

fn copy_and_hash(from: &mut impl Read, to: &mut impl Write) -> io::Result<ContentHash> {
    let mut hasher = digest::Context::new(&SHA256);
    let mut buffer = [0; 32 << 10];
    loop {
        let size = from.read(&mut buffer)?;
        if size == 0 {
            break;
        }
        hasher.update(&buffer[..size]);
        to.write_all(&buffer[..size])?;
    }
    Ok(ContentHash(
        hasher
            .finish()
            .as_ref()
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect(),
    ))
}

/// A folder of gzip files, each named by the hash of what it holds.
pub(super) struct ContentStore {
    folder: PathBuf,
    /// New contents, which get their names only once they are safely on the disk.
    drafts: Vec<(PathBuf, ContentHash)>,
    /// The compressed bytes that have been added since `History::count_growth` last took them.
    pub(super) added_bytes: u64,
}

impl ContentStore {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            drafts: Vec::new(),
            added_bytes: 0,
        }
    }

    fn path_of(&self, hash: &ContentHash) -> PathBuf {
        self.folder.join(&hash.0)
    }

    pub(super) fn has(&self, hash: &ContentHash) -> bool {
        self.path_of(hash).exists()
    }

    /// Stores `content` unless it is here already. It can be read back after [`ContentStore::commit`].
    pub(super) fn add(&mut self, content: &mut (impl Read + Seek)) -> io::Result<ContentHash> {
        let hash = ContentHash::of(content)?;
        let draft = self.path_of(&hash).with_extension("new");
        if self.has(&hash) {
            return Ok(hash);
        }
        content.rewind()?;
        fs::create_dir_all(&self.folder)?;
        let mut encoder = GzEncoder::new(home::create_private(&draft)?, Compression::fast());
        let stored_hash = copy_and_hash(content, &mut encoder)?;
        self.added_bytes += encoder.finish()?.metadata()?.len();
        if stored_hash != hash {
            return Err(io::Error::other("it changed while it was being read"));
        }
        self.drafts.push((draft, hash.clone()));
        Ok(hash)
    }

    /// Flushes the added contents to disk and gives them their final names, so that the originals may be overwritten.
    pub(super) fn commit(&mut self) -> Result<()> {
        let mut drafts = std::mem::take(&mut self.drafts);
        drafts.sort_by(|(one, _), (other, _)| one.cmp(other));
        drafts.dedup();
        let is_many = drafts.len() > MOST_SYNCED_SINGLY;
        if is_many {
            files::sync_all_disks();
        }
        let name_all = || {
            for (draft, hash) in &drafts {
                if !is_many {
                    File::open(draft)?.sync_all()?;
                }
                fs::rename(draft, self.path_of(hash))?;
            }
            if drafts.is_empty() {
                Ok(())
            } else {
                File::open(&self.folder)?.sync_all()
            }
        };
        name_all().map_err(|error| Error::io(&self.folder, &error))
    }

    /// Decompresses the content with this `hash` into `file`, and fails if the bytes do not match the hash.
    pub(super) fn write_to(&self, hash: &ContentHash, file: &mut impl Write) -> io::Result<()> {
        let written = copy_and_hash(&mut GzDecoder::new(File::open(self.path_of(hash))?), file)?;
        if written == *hash {
            Ok(())
        } else {
            Err(io::Error::other("its saved version is damaged"))
        }
    }

    /// Copies a content from another store, if it is there and not here. Links are not followed.
    pub(super) fn copy_from(&self, source: &Self, hash: &ContentHash) -> Result<()> {
        let from = source.path_of(hash);
        if self.has(hash) || !from.symlink_metadata().is_ok_and(|file| file.is_file()) {
            return Ok(());
        }
        home::private_folder(&self.folder)?;
        let draft = self.path_of(hash).with_extension("new");
        let copied = fs::copy(&from, &draft).and_then(|_| fs::rename(&draft, self.path_of(hash)));
        copied.map_err(|error| Error::io(&from, &error))
    }

    /// The name and size of every file in the store, unfinished ones included.
    pub(super) fn sizes(&self) -> impl Iterator<Item = (String, u64)> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        files.filter_map(|file| Some((file.file_name().into_string().ok()?, file.metadata().ok()?.len())))
    }

    pub(super) fn remove(&self, name: &str) {
        let _ = fs::remove_file(self.folder.join(name));
    }
}
