//! Which folder the owner means, and whether it may be tidied.

use std::fs;
use std::path::{Path, PathBuf};

use guanjia_core::{Context, Error, ErrorKind, Result, home, msg, text};

use super::name::folded;
use super::survey::{is_bundle, is_repository};

const MAX_PATH_CHARS: usize = 4096;
/// Each usual folder: its key in `user-dirs.dirs`, then the names that it has on disk or is called by.
const USUAL: [(&str, &[&str]); 6] = [
    ("DOWNLOAD", &["Downloads", "下載", "下載項目", "download"]),
    ("DESKTOP", &["Desktop", "桌面"]),
    ("DOCUMENTS", &["Documents", "文件", "我的文件"]),
    ("PICTURES", &["Pictures", "圖片", "照片", "photos"]),
    ("VIDEOS", &["Videos", "Movies", "影片"]),
    ("MUSIC", &["Music", "音樂"]),
];
/// These, and all under them.
const SYSTEM: &str = "/bin /boot /dev /etc /lib /lib32 /lib64 /nix /opt /proc /run /sbin /snap /sys /usr /var /System /Library \
    /Applications /private/etc /private/var";
/// Under those, and yet for people's own files.
const WITHIN_SYSTEM: &str = "/run/media /var/home /var/tmp /private/var/folders /private/var/tmp";
/// These, but not the folders in them.
const SHARED: &str = "/tmp /private /private/tmp /mnt /media /srv /root /Volumes /home /Users";
const HOMES: [&str; 3] = ["/home", "/Users", "/var/home"];

/// The real path of the folder that `words` name: a path, or a usual name such as 下載.
pub(super) fn named(cx: &Context, words: &str) -> Result<PathBuf> {
    let words = text::checked(msg!("field-folder"), words, MAX_PATH_CHARS)?;
    let literal = cx.owners_path(&words);
    let path = if literal.exists() { literal } else { usual(cx, &words).unwrap_or(literal) };
    checked(cx, &path)
}

/// The owner's own folder of a usual kind, whatever is in the current directory.
pub(super) fn usual(cx: &Context, words: &str) -> Option<PathBuf> {
    let (key, names) = USUAL.iter().find(|(_, names)| names.iter().any(|name| folded(name) == folded(words)))?;
    let listed = home::read_text(&cx.owners_path("~/.config/user-dirs.dirs")).ok().flatten().unwrap_or_default();
    let chosen = listed.lines().find_map(|line| line.strip_prefix(&format!("XDG_{key}_DIR=")));
    let chosen = chosen.map(|path| path.trim().trim_matches('"').replacen("$HOME", "~", 1));
    let places: Vec<_> = chosen
        .into_iter()
        .chain(names.iter().map(|name| format!("~/{name}")))
        .map(|path| cx.owners_path(&path))
        .collect();
    places.iter().find(|path| path.is_dir()).or(places.first()).cloned()
}

/// The real path of `path`, if it is a folder that may be tidied.
pub(super) fn checked(cx: &Context, path: &Path) -> Result<PathBuf> {
    let root = fs::canonicalize(path).ok().filter(|root| root.is_dir());
    let root = root.ok_or_else(|| Error::new(ErrorKind::NotFound, msg!("tidy-no-folder", path = path)))?;
    let in_workspace = fs::canonicalize(cx.home().workspace()).is_ok_and(|workspace| root.starts_with(workspace));
    let refusal = match () {
        () if is_repository(&root) || root.ancestors().any(|folder| is_bundle(folder) || folder.ends_with(".git")) => {
            "tidy-refused-whole"
        }
        () if in_workspace => return Ok(root),
        () if ours(cx).iter().any(|ours| {
            root == *ours || ["backups", "specialists", "skills"].iter().any(|part| root.starts_with(ours.join(part)))
        }) =>
        {
            "tidy-refused"
        }
        () if is_off_limits(&root, fs::canonicalize(cx.owners_path("~")).ok().as_deref()) => "tidy-refused",
        () => return Ok(root),
    };
    Err(Error::new(ErrorKind::Refused, msg!(refusal, path = &*root)))
}

/// guanjia's own folders.
pub(super) fn ours(cx: &Context) -> Vec<PathBuf> {
    [&cx.home().config, &cx.home().data].into_iter().filter_map(|folder| fs::canonicalize(folder).ok()).collect()
}

/// Whether `root` is a home folder, the settings in one, or the system's.
fn is_off_limits(root: &Path, home: Option<&Path>) -> bool {
    if let Some(within) = home.filter(|home| home.parent().is_some()).and_then(|home| root.strip_prefix(home).ok()) {
        let is_synced = within.starts_with("Library/Mobile Documents") || within.starts_with("Library/CloudStorage");
        return within.to_string_lossy().chars().next().is_none_or(|first| first == '.')
            || (within.starts_with("Library") && !is_synced);
    }
    let is_under = |all: &str| all.split(' ').any(|folder| root.starts_with(folder));
    home.is_some_and(|home| home.starts_with(root))
        || root.parent().is_none_or(|parent| HOMES.iter().any(|homes| parent == Path::new(homes)))
        || SHARED.split(' ').chain(WITHIN_SYSTEM.split(' ')).any(|folder| root == Path::new(folder))
        || (is_under(SYSTEM) && !is_under(WITHIN_SYSTEM))
}

#[cfg(test)]
mod tests {
    #[test]
    fn homes_their_settings_and_the_system_are_off_limits() {
        let refused = |root: &&str| super::is_off_limits(root.as_ref(), Some("/home/mei".as_ref()));
        let off = [
            "/",
            "/home",
            "/home/mei",
            "/home/sam",
            "/home/mei/.ssh",
            "/home/mei/Library/Mail",
            "/etc/x",
            "/usr",
            "/tmp",
            "/var/tmp",
        ];
        let fine = [
            "/home/mei/Downloads",
            "/home/mei/Library/CloudStorage/x",
            "/tmp/x",
            "/run/media/mei/USB",
            "/Volumes/USB",
            "/etcetera",
        ];
        assert_eq!(off.into_iter().filter(refused).collect::<Vec<_>>(), off);
        assert_eq!(fine.into_iter().find(refused), None);
    }
}
