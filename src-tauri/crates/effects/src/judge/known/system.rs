//! Places that the operating system gives a meaning.

/// What is written here runs later, outside the gate.
#[rustfmt::skip]
pub const RUNS_LATER: &[&str] = &[
    "~/.bashrc", "~/.bashrc.d", "~/.bash_profile", "~/.bash_login", "~/.bash_logout", "~/.bash_aliases",
    "~/.profile", "~/.zshrc", "~/.zshenv", "~/.zprofile", "~/.zlogin", "~/.zlogout", "~/.kshrc", "~/.cshrc",
    "~/.tcshrc", "~/.config/fish", "~/.oh-my-zsh/custom", "~/.xinitrc", "~/.xprofile", "~/.xsession",
    "~/.pam_environment", "~/.config/environment.d", "*powershell/*profile.ps1",
    "/etc/profile", "/etc/profile.d", "/etc/bash.bashrc", "/etc/bashrc", "/etc/zsh", "/etc/zshrc",
    "/etc/environment",
    ".git/hooks", ".git/config", ".git/config.worktree", ".git/modules/*/hooks", ".git/modules/*/config",
    ".githooks", ".husky", "~/.gitconfig", "~/.config/git/config", "~/.config/git/hooks", "/etc/gitconfig",
    "/etc/cron*", "/etc/anacrontab", "/var/spool/cron", "/var/spool/at", "/etc/rc.local", "/etc/init.d",
    "/etc/systemd", "/lib/systemd", "/usr/lib/systemd", "~/.config/systemd", "~/.local/share/systemd",
    "~/.config/autostart", "/etc/xdg/autostart", "library/launchagents", "library/launchdaemons",
    "start menu/programs/startup",
    ".ssh/authorized_keys", ".ssh/authorized_keys2", "~/.ssh/rc", "~/.ssh/config", "/etc/ssh/sshd_config*",
    "/etc/sudoers", "/etc/sudoers.d", "/etc/ld.so.preload", "/etc/pam.d", "/etc/udev/rules.d",
    "sitecustomize.py", "usercustomize.py", "site-packages/*.pth",
];

#[rustfmt::skip]
pub const DISKS: &[&str] = &[
    "/dev/sd*", "/dev/hd*", "/dev/vd*", "/dev/xvd*", "/dev/nvme*", "/dev/mmcblk*", "/dev/md*", "/dev/dm-*",
    "/dev/loop*", "/dev/mapper", "/dev/disk*", "/dev/rdisk*",
];

/// Neither files nor disks: nothing is kept there.
#[rustfmt::skip]
pub const STREAMS: &[&str] = &[
    "/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/stdin", "/dev/stdout",
    "/dev/stderr", "/dev/tty", "/dev/fd", "/proc/self/fd",
];

/// Besides `/` and a home folder, removing all of one of these is a wipe.
#[rustfmt::skip]
pub const ROOTS: &[&str] = &[
    "/home", "/users", "/mnt", "/mnt/*", "/media", "/media/*", "/media/*/*", "/run/media/*/*", "/volumes",
    "/volumes/*", "/bin", "/boot", "/etc", "/lib", "/usr", "/var", "/system", "/windows",
];

#[test]
fn system_places_are_told_from_project_files() {
    super::check(
        |trail| trail.within(RUNS_LATER),
        &["~/.zshrc", "/app/.git/hooks/pre-commit", "/etc/cron.d/job", "/root/.ssh/authorized_keys"],
        &["/app/dotfiles/.zshrc", "/app/.gitignore", "/app/src/hooks/use.ts"],
    );
    super::check(|trail| trail.within(DISKS), &["/dev/sda1", "/dev/disk/by-id/a"], &["/dev/shm/a"]);
    super::check(
        |trail| trail.is_all_of_home_or(ROOTS),
        &["/", "/*", "~", "~/*", "~/.*", "/home", "/mnt/backup", "/usr"],
        &["~/Downloads", "~/*.log", "/tmp/*", "/mnt/backup/old", "/usr/local"],
    );
}
