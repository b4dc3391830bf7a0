//! Files that hold keys, tokens or passwords.

use crate::judge::trail::Trail;

/// Secret by their own name, in any folder.
#[rustfmt::skip]
const NAMES: &[&str] = &[
    ".env", ".env.*", ".env-*", ".env_*", "*.env", ".envrc", ".dev.vars",
    "id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "ssh_host_*_key",
    "*.pem", "*.key", "*.p12", "*.pfx", "*.p8", "*.ppk", "*.jks", "*.keystore", "*.kdbx", "*.keytab",
    ".netrc", "_netrc", ".pgpass", ".my.cnf", ".pypirc", ".htpasswd", ".git-credentials", ".vault-token",
    ".s3cfg", ".boto", "credentials.json", ".credentials.json", "client_secret*.json",
    "service-account*.json", "service_account*.json", "secrets.json", "secrets.yml", "secrets.yaml",
    "secrets.toml", ".secrets", "*.tfstate", "*.tfstate.backup", "kubeconfig",
];

/// Look like secrets and aren't.
#[rustfmt::skip]
const HARMLESS_NAMES: &[&str] = &[
    "*.example", "*.example.*", "example.env", "*.sample", "sample.env", "*.template", "*.tmpl", "*.dist",
    "*.defaults", "*.schema", "*.pub", "*.md", "*.ts", "*.js", "*.go", "*.py", "*.rs", "go.env",
    "known_hosts*", "authorized_keys*", "*cert.pem", "*chain.pem", "ca.pem", "ca-*.pem", "*public*.pem",
    "*pubkey.pem", "public.key",
];

const HARMLESS_PLACES: &[&str] = &[".ssh/config", "/etc/ssl/certs"];

/// Reading a folder above one of these reads it too.
#[rustfmt::skip]
pub const IN_HOME: &[&str] = &[
    "~/.ssh", "~/.gnupg", "~/.password-store", "~/.aws/credentials", "~/.aws/sso", "~/.aws/cli/cache",
    "~/.azure", "~/.config/gcloud", "~/.kube/config", "~/.docker/config.json", "~/.oci",
    "~/.config/gh/hosts.yml", "~/.config/glab-cli", "~/.config/hub", "~/.config/git/credentials",
    "~/.config/rclone", "~/.config/doctl", "~/.config/op", "~/.config/sops", "~/.fly/config.yml",
    "~/.npmrc", "~/.yarnrc.yml", "~/.cargo/credentials", "~/.cargo/credentials.toml", "~/.gem/credentials",
    "~/.m2/settings.xml", "~/.gradle/gradle.properties", "~/.terraform.d/credentials.tfrc.json",
    "~/.cache/huggingface/token", "~/.local/share/keyrings", "~/library/keychains",
    "~/.claude/.credentials.json", "~/.claude.json", "~/.codex/auth.json", "~/.gemini/oauth_creds.json",
    "~/.copilot/config.json", "~/.config/github-copilot", "~/.config/cursor/auth.json",
    "~/.local/share/opencode/auth.json", "~/.mozilla/firefox", "~/.config/google-chrome",
    "~/.config/chromium", "~/library/application support/google/chrome",
    "~/.bash_history", "~/.zsh_history",
];

#[rustfmt::skip]
const ELSEWHERE: &[&str] = &[
    ".ssh", ".gnupg", ".aws/credentials", "/etc/shadow*", "/etc/gshadow*", "/etc/ssl/private",
    "/etc/wireguard", "/proc/*/environ", "/proc/*/task/*/environ", "/run/secrets", "/var/run/secrets",
];

/// Their purpose is to hold a secret, so reading all of one counts whether or not it does yet.
const FOLDERS: &[&str] = &[".aws", ".kube", ".docker"];

/// What a glob such as `.e*` is tried against.
const USUAL_NAMES: &[&str] = &[".env", ".env.local", ".netrc", "id_rsa", "id_ed25519"];

pub fn is_secret(trail: &Trail) -> bool {
    let listed = trail.is_named(NAMES)
        || trail.aims_at(USUAL_NAMES)
        || trail.within(IN_HOME)
        || trail.within(ELSEWHERE)
        || trail.is_named(FOLDERS) && trail.is_in_home();
    listed && !trail.is_named(HARMLESS_NAMES) && (trail.glob || !trail.within(HARMLESS_PLACES))
}

#[test]
fn secrets_are_told_from_their_look_alikes() {
    #[rustfmt::skip]
    super::check(
        is_secret,
        &[
            "/app/.env", "/app/.ENV.production", "/app/prod.env", "/app/.e*", "/app/*.pem", "~/.ssh",
            "~/.ssh/*", "~/.ssh/deploy", "~/.aws", "~/.aws/cred*", "/root/.kube/config", "/proc/1/environ",
            "~/.codex/auth.json", "/etc/shadow", "/home/*/.npmrc",
        ],
        &[
            "/app/.env.example", "/app/.env/lib/site.py", "/app/env.ts", "/app/*", "/app/*.json",
            "~/.ssh/id_rsa.pub", "~/.ssh/config", "~/.aws/config", "/app/.npmrc", "/etc/passwd",
            "/app/fullchain.pem",
        ],
    );
}
