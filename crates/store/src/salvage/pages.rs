//! Reading rows straight from the pages of a SQLite file that SQLite itself refuses to open.
//!
//! The format is described at <https://sqlite.org/fileformat2.html>. Nothing here trusts a number in the file: a page
//! that does not make sense costs only its own rows.

use std::collections::HashSet;

use rusqlite::types::Value;

const MAGIC: &[u8] = b"SQLite format 3\0";
/// SQLite's default, which is what guanjia's files have.
const USUAL_PAGE_SIZE: usize = 4096;
/// The file's header comes before the b-tree header on page 1.
const HEADER_BYTES: usize = 100;
const LOG_HEADER_BYTES: usize = 32;
const FRAME_HEADER_BYTES: usize = 24;

const INTERIOR_INDEX: u8 = 2;
const INTERIOR_TABLE: u8 = 5;
const LEAF_INDEX: u8 = 10;
const LEAF_TABLE: u8 = 13;

/// A row as it is stored on a page. `rowid` is set only if its table has row ids.
pub(super) struct RawRow {
    pub(super) rowid: Option<i64>,
    pub(super) cells: Vec<Value>,
}

/// The rows of one b-tree.
pub(super) struct Tree {
    pub(super) rows: Vec<RawRow>,
    /// Whether every page and row of the tree could be read.
    pub(super) is_whole: bool,
}

/// The bytes of a database file, read page by page without SQLite.
pub struct DatabaseFile {
    bytes: Vec<u8>,
    page_size: usize,
    /// The pages that are known to belong to a tree, or to hold only deleted rows.
    claimed: HashSet<usize>,
}

/// Reads the big-endian integer of `width` bytes at offset `at`.
fn number_at(bytes: &[u8], at: usize, width: usize) -> Option<usize> {
    Some(
        bytes
            .get(at..at.checked_add(width)?)?
            .iter()
            .fold(0, |number, byte| number << 8 | usize::from(*byte)),
    )
}

/// Takes a variable-length integer off the front of `bytes`.
fn take_varint(bytes: &mut &[u8]) -> Option<i64> {
    let mut value = 0_u64;
    for index in 0..9 {
        let byte = *bytes.split_off_first()?;
        if index == 8 {
            return Some((value << 8 | u64::from(byte)).cast_signed());
        }
        value = value << 7 | u64::from(byte & 0x7f);
        if byte < 0x80 {
            break;
        }
    }
    Some(value.cast_signed())
}

fn take_length(bytes: &mut &[u8]) -> Option<usize> {
    take_varint(bytes)?.try_into().ok()
}

fn decode_record(payload: &[u8]) -> Option<Vec<Value>> {
    let mut after_length = payload;
    let header_length = take_length(&mut after_length)?;
    let mut header = payload.get(payload.len() - after_length.len()..header_length)?;
    let mut body = payload.get(header_length..)?;
    let mut cells = Vec::new();
    while !header.is_empty() {
        let serial_type = take_length(&mut header)?;
        let size = match serial_type {
            0 | 8 | 9 => 0,
            1..=4 => serial_type,
            5 => 6,
            6 | 7 => 8,
            10 | 11 => return None,
            _ => (serial_type - 12) / 2,
        };
        let bytes = body.split_off(..size)?;
        cells.push(match serial_type {
            0 => Value::Null,
            1..=6 => {
                let sign = if bytes[0] >= 0x80 { -1 } else { 0 };
                Value::Integer(bytes.iter().fold(sign, |number, byte| number << 8 | i64::from(*byte)))
            }
            7 => Value::Real(f64::from_be_bytes(bytes.try_into().ok()?)),
            8 => Value::Integer(0),
            9 => Value::Integer(1),
            _ if serial_type % 2 == 0 => Value::Blob(bytes.to_vec()),
            // A run of zero bytes in a text means that a sector was wiped, so the row is rejected.
            _ => Value::Text(
                String::from_utf8(bytes.to_vec())
                    .ok()
                    .filter(|text| !text.contains("\0\0\0\0"))?,
            ),
        });
    }
    (body.is_empty() && !cells.is_empty()).then_some(cells)
}

impl DatabaseFile {
    /// Takes the file's `bytes`, and applies the transactions that were committed to its write-ahead `log`.
    pub fn new(bytes: Vec<u8>, log: &[u8]) -> Self {
        let stated_size = number_at(&bytes, 16, 2).filter(|size| bytes.starts_with(MAGIC) && *size >= 512);
        let page_size = stated_size
            .filter(|size| size.is_power_of_two())
            .unwrap_or(USUAL_PAGE_SIZE);
        let mut file = Self {
            bytes,
            page_size,
            claimed: HashSet::new(),
        };
        file.apply_log(log);
        file.claim_free_pages();
        file
    }

    fn apply_log(&mut self, log: &[u8]) {
        let Some((header, frames)) = log.split_at_checked(LOG_HEADER_BYTES) else {
            return;
        };
        let most_pages = (self.bytes.len() + log.len()) / self.page_size + (1 << 18);
        let mut uncommitted = Vec::new();
        for frame in frames.chunks_exact(FRAME_HEADER_BYTES + self.page_size) {
            let number = number_at(frame, 0, 4).unwrap_or_default();
            // A frame with other salts is left over from an earlier use of the log.
            if frame[8..16] != header[16..24] || !(1..=most_pages).contains(&number) {
                break;
            }
            uncommitted.push((number, &frame[FRAME_HEADER_BYTES..]));
            let ends_transaction = frame[4..8] != [0; 4];
            if ends_transaction {
                for (number, page) in uncommitted.drain(..) {
                    let end = number * self.page_size;
                    self.bytes.resize(self.bytes.len().max(end), 0);
                    self.bytes[end - self.page_size..end].copy_from_slice(page);
                }
            }
        }
    }

    fn page(&self, number: usize) -> Option<&[u8]> {
        self.bytes
            .get(number.checked_sub(1)?.checked_mul(self.page_size)?..)?
            .get(..self.page_size)
    }

    /// Marks the pages on the freelist as claimed, so that their deleted rows are not taken for strays.
    fn claim_free_pages(&mut self) {
        let mut trunk = number_at(&self.bytes, 32, 4)
            .filter(|_| self.bytes.starts_with(MAGIC))
            .unwrap_or_default();
        while self.claimed.insert(trunk)
            && let Some(page) = self.page(trunk)
        {
            let count = number_at(page, 4, 4)
                .filter(|count| *count <= self.page_size / 4)
                .unwrap_or_default();
            let leaves: Vec<usize> = (0..count)
                .filter_map(|index| number_at(page, 8 + 4 * index, 4))
                .collect();
            trunk = number_at(page, 0, 4).unwrap_or_default();
            self.claimed.extend(leaves);
        }
    }

    /// The rows of the tree whose root is page `root`.
    pub(super) fn read_tree(&mut self, root: usize) -> Tree {
        let mut tree = Tree {
            rows: Vec::new(),
            is_whole: true,
        };
        let mut visited = HashSet::new();
        let mut pending = vec![root];
        while let Some(number) = pending.pop() {
            if !visited.insert(number) || self.read_page(number, &mut tree, &mut pending).is_none() {
                tree.is_whole = false;
            }
        }
        self.claimed.extend(visited);
        tree
    }

    /// Returns the rows on pages that belong to none of the trees read so far, as happens when a parent page is lost.
    pub(super) fn stray_rows(&self) -> Vec<RawRow> {
        let mut tree = Tree {
            rows: Vec::new(),
            is_whole: false,
        };
        for number in (1..=self.bytes.len() / self.page_size).filter(|number| !self.claimed.contains(number)) {
            self.read_page(number, &mut tree, &mut Vec::new());
        }
        tree.rows
    }

    /// Adds the page's rows to `tree`, and the pages below it to `children`.
    fn read_page(&self, number: usize, tree: &mut Tree, children: &mut Vec<usize>) -> Option<()> {
        let page = self.page(number)?;
        let header = page.get(if number == 1 { HEADER_BYTES } else { 0 }..)?;
        let kind = *header.first()?;
        let pointers = match kind {
            LEAF_TABLE | LEAF_INDEX => header.get(8..)?,
            INTERIOR_TABLE | INTERIOR_INDEX => {
                children.push(number_at(header, 8, 4)?);
                header.get(12..)?
            }
            _ => return None,
        };
        for index in 0..number_at(header, 3, 2)? {
            let cell = page.get(number_at(pointers, 2 * index, 2)?..);
            if cell
                .and_then(|cell| self.read_cell(kind, cell, tree, children))
                .is_none()
            {
                tree.is_whole = false;
            }
        }
        Some(())
    }

    fn read_cell(&self, kind: u8, mut cell: &[u8], tree: &mut Tree, children: &mut Vec<usize>) -> Option<()> {
        if matches!(kind, INTERIOR_TABLE | INTERIOR_INDEX) {
            children.push(number_at(cell.split_off(..4)?, 0, 4)?);
        }
        if kind == INTERIOR_TABLE {
            return Some(());
        }
        let size = take_length(&mut cell).filter(|size| *size <= self.bytes.len())?;
        let rowid = if kind == LEAF_TABLE {
            Some(take_varint(&mut cell)?)
        } else {
            None
        };
        let cells = decode_record(&self.payload(kind, size, cell)?)?;
        tree.rows.push(RawRow { rowid, cells });
        Some(())
    }

    /// Assembles a record of `size` bytes, which starts in `cell` and may continue on a chain of overflow pages.
    fn payload(&self, kind: u8, size: usize, cell: &[u8]) -> Option<Vec<u8>> {
        let usable = self.page_size;
        let most_local = if kind == LEAF_TABLE {
            usable - 35
        } else {
            (usable - 12) * 64 / 255 - 23
        };
        if size <= most_local {
            return Some(cell.get(..size)?.to_vec());
        }
        let least_local = (usable - 12) * 32 / 255 - 23;
        let local = Some(least_local + (size - least_local) % (usable - 4)).filter(|local| *local <= most_local);
        let local = local.unwrap_or(least_local);
        let mut payload = cell.get(..local)?.to_vec();
        let mut next = number_at(cell, local, 4)?;
        while payload.len() < size {
            let page = self.page(next)?;
            payload.extend(page[4..].iter().take(size - payload.len()));
            next = number_at(page, 0, 4)?;
        }
        Some(payload)
    }
}
