//! Decides which folders no plugin may work in as a whole, such as a home folder or the system's. Paths that are passed
//! in must be canonical, with no symbolic links.

use std::path::{Path, PathBuf};

use crate::plugin::Context;

/// System folders, which are protected along with everything under them.
const SYSTEM: &str = "/bin /boot /dev /etc /lib /lib32 /lib64 /nix /opt /proc /run /sbin /snap /sys /usr /var /System /Library \
    /Applications /private/etc /private/var";
/// Exceptions to `SYSTEM`: the folders inside these hold people's own files.
const WITHIN_SYSTEM: &str = "/run/media /var/home /var/tmp /private/var/folders /private/var/tmp";
/// Shared folders, which are protected themselves although the folders in them are not.
const SHARED: &str = "/tmp /private /private/tmp /mnt /media /srv /root /Volumes /home /Users";
const HOMES: [&str; 3] = ["/home", "/Users", "/var/home"];

fn is_protected(root: &Path, home: Option<&Path>) -> bool {
    if let Some(within) = home
        .filter(|home| home.parent().is_some())
        .and_then(|home| root.strip_prefix(home).ok())
    {
        let is_synced = within.starts_with("Library/Mobile Documents") || within.starts_with("Library/CloudStorage");
        return within.to_string_lossy().chars().next().is_none_or(|first| first == '.')
            || (within.starts_with("Library") && !is_synced);
    }
    let is_under = |all: &str| all.split(' ').any(|folder| root.starts_with(folder));
    home.is_some_and(|home| home.starts_with(root))
        || root
            .parent()
            .is_none_or(|parent| HOMES.iter().any(|homes| parent == Path::new(homes)))
        || SHARED
            .split(' ')
            .chain(WITHIN_SYSTEM.split(' '))
            .any(|folder| root == Path::new(folder))
        || (is_under(SYSTEM) && !is_under(WITHIN_SYSTEM))
}

/// Returns guanjia's config and data folders, as canonical paths.
pub fn own_folders(cx: &Context) -> Vec<PathBuf> {
    [&cx.home().config, &cx.home().data]
        .into_iter()
        .filter_map(|folder| folder.canonicalize().ok())
        .collect()
}

/// Whether `path` is the workspace or is in it.
pub fn is_in_workspace(cx: &Context, path: &Path) -> bool {
    cx.home()
        .workspace()
        .canonicalize()
        .is_ok_and(|workspace| path.starts_with(workspace))
}

/// Whether `folder` is protected: a home folder, a settings folder inside the owner's, or a system or shared folder.
pub fn is_off_limits(cx: &Context, folder: &Path) -> bool {
    is_protected(folder, cx.owners_path("~").canonicalize().ok().as_deref())
}

#[cfg(test)]
mod tests {
    #[test]
    fn homes_their_settings_and_the_system_are_off_limits() {
        let refused = |root: &&str| super::is_protected(root.as_ref(), Some("/home/mei".as_ref()));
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
