//! Importing and exporting. Other programs' data is offered to each plugin's importer, which takes the part that it
//! understands. `export` writes the whole home as plain files, and `merge` reads such an export back in.

mod export;
mod merge;
mod readable;

use std::path::Path;

use guanjia_messages::{Error, Result, msg};

use crate::plugin::{Context, ImportItem, ImportItems, Run};
use crate::protocol::Audience;

pub use export::{export, is_export};
pub use merge::{Additions, Export, revert};

const MAX_SOURCE_BYTES: u64 = 16 << 20;

/// The bytes of a file that is being imported; `None` if there is no such file.
pub fn bytes_of(path: &Path) -> Result<Option<Vec<u8>>> {
    let Some(about) = std::fs::metadata(path).ok().filter(|about| about.is_file()) else {
        return Ok(None);
    };
    if about.len() > MAX_SOURCE_BYTES {
        return Err(Error::invalid(msg!(
            "file-too-large",
            path = path,
            limit = MAX_SOURCE_BYTES >> 20
        )));
    }
    std::fs::read(path).map(Some).map_err(|error| Error::io(path, &error))
}

/// Reads a file that is being imported as text, in any common encoding; `None` if there is no such file.
pub fn text_of(path: &Path) -> Result<Option<String>> {
    let Some(bytes) = bytes_of(path)? else { return Ok(None) };
    let text = guanjia_documents::plain(&bytes)
        .ok_or_else(|| Error::invalid(msg!("import-not-text", path = path)))?
        .text;
    Ok(Some(text.replace("\r\n", "\n").replace('\r', "\n")))
}

/// Collects the items that the plugins would import from `source`, a file or a folder. Nothing is stored yet.
pub fn find_importable(cx: &Context, source: &Path) -> Result<ImportItems> {
    let mut found = ImportItems::default();
    for importer in cx.registry().roles(Audience::Owner).filter_map(|roles| roles.importer) {
        importer.find(cx, source, &mut found)?;
    }
    Ok(found)
}

/// Stores each item through its plugin's importer, so that the journal records it as that plugin's change.
pub fn adopt(run: &mut Run, find_importable: Vec<ImportItem>) -> Result<()> {
    let own = run.plugin;
    for arrival in find_importable {
        for (name, data) in std::iter::once((arrival.plugin, arrival.data)).chain(arrival.attached) {
            let Some(plugin) = run.registry().plugin(&name) else {
                continue;
            };
            run.plugin = plugin.name();
            if let Some(importer) = plugin.roles().importer {
                importer.store(run, data)?;
            }
        }
    }
    run.plugin = own;
    Ok(())
}
