//! Replaces keys, tokens and passwords with dots, in one pass and without compiling anything.

use std::ops::Range;

const DOTS: &str = "••••••";

/// How tokens start, the least length of what follows, and a made-up sample.
const PREFIXES: &[(&str, usize, &str)] = &[
    ("sk-", 16, "sk-ant-api03-aaaabbbbcccc1111"),
    ("sk_live_", 10, "sk_live_aaaabbbb11"),
    ("sk_test_", 10, "sk_test_aaaabbbb11"),
    ("rk_live_", 10, "rk_live_aaaabbbb11"),
    ("whsec_", 16, "whsec_aaaabbbbcccc1111"),
    ("ghp_", 20, "ghp_aaaabbbbccccdddd1111"),
    ("gho_", 20, "gho_aaaabbbbccccdddd1111"),
    ("ghu_", 20, "ghu_aaaabbbbccccdddd1111"),
    ("ghs_", 20, "ghs_aaaabbbbccccdddd1111"),
    ("ghr_", 20, "ghr_aaaabbbbccccdddd1111"),
    ("github_pat_", 20, "github_pat_aaaabbbbccccdddd1111"),
    ("glpat-", 16, "glpat-aaaabbbbcccc1111"),
    ("xox", 14, "xoxb-1111-aaaabbbbcccc"),
    ("xapp-", 14, "xapp-1-aaaabbbbcccc1111"),
    ("AKIA", 16, "AKIAAAAABBBBCCCC1111"),
    ("ASIA", 16, "ASIAAAAABBBBCCCC1111"),
    ("AIza", 30, "AIzaaaaabbbbccccddddeeeeffff111122"),
    ("ya29.", 20, "ya29.aaaabbbbccccdddd1111"),
    ("npm_", 30, "npm_aaaabbbbccccddddeeeeffff111122"),
    ("pypi-", 30, "pypi-aaaabbbbccccddddeeeeffff111122"),
    ("hf_", 30, "hf_aaaabbbbccccddddeeeeffff111122"),
    ("dop_v1_", 20, "dop_v1_aaaabbbbccccdddd1111"),
    ("SG.", 20, "SG.aaaabbbbcccc.dddd1111"),
    ("eyJ", 20, "eyJhbGciOiJub25lIn0.eyJhIjoxfQ.c2ln"),
];

/// How the names of secret values end, less `_` and `-`, and a sample whose secret is `hunter2`.
const NAMES: &[(&str, &str)] = &[
    ("password", "mysql --password=hunter2 shop"),
    ("passwd", "passwd: hunter2"),
    ("passphrase", "gpg --passphrase hunter2 -c x"),
    ("pass", "DB_PASS=hunter2 ./start"),
    ("secret", r#"{"client_secret": "hunter2 too"}"#),
    ("token", "curl 'https://example.com/?access_token=hunter2&page=2'"),
    ("apikey", "curl -H 'X-Api-Key: hunter2'"),
    ("accesskey", "export AWS_SECRET_ACCESS_KEY='hunter2'"),
    ("secretkey", "SECRET_KEY = \"hunter2\""),
    ("privatekey", "--private-key=hunter2"),
    ("authorization", "curl -H \"Authorization: Bearer hunter2\""),
    ("cookie", "curl -H 'Cookie: id=hunter2'"),
    ("signature", "https://example.com/f?X-Amz-Signature=hunter2"),
];

/// What comes right before a secret, and a sample.
const LEADS: &[(&str, &str)] = &[
    ("hooks.slack.com/services/", "https://hooks.slack.com/services/T1/B1/hunter2"),
    ("discord.com/api/webhooks/", "https://discord.com/api/webhooks/1/hunter2"),
    ("IDENTIFIED BY ", "CREATE USER pat IDENTIFIED BY 'hunter2'"),
    ("WITH PASSWORD ", "ALTER ROLE pat WITH PASSWORD 'hunter2'"),
    ("Bearer ", "send Bearer hunter2"),
];

/// A word that tells which command this is, the options or words that a secret then follows, and a sample.
#[rustfmt::skip]
const COMMANDS: &[(&str, &[&str], &str)] = &[
    ("login", &["-p", "-t", "-k"], "docker login -u pat -p hunter2 example.com"),
    ("redis-cli", &["-a"], "redis-cli -h db -a hunter2 ping"),
    ("valkey-cli", &["-a"], "valkey-cli -a 'hunter2' ping"),
    ("secret", &["-b", "--body", "--value"], "gh secret set KEY --body hunter2"),
    ("secretsmanager", &["--secret-string"], "aws secretsmanager put-secret-value --secret-string hunter2"),
    ("put-parameter", &["--value"], "aws ssm put-parameter --name a --value hunter2"),
    ("mysql", &["-p"], "mysql -u root -phunter2"),
    ("mysqldump", &["-p"], "mysqldump -phunter2 shop"),
    ("mysqladmin", &["-p"], "mysqladmin -phunter2 ping"),
    ("mariadb", &["-p"], "mariadb -phunter2"),
    ("mariadb-dump", &["-p"], "mariadb-dump -phunter2 shop"),
    ("mongosh", &["-p"], "mongosh -u pat -p hunter2"),
    ("mongodump", &["-p"], "mongodump -p hunter2"),
    ("mongorestore", &["-p"], "mongorestore -p hunter2"),
    ("sqlcmd", &["-P"], "sqlcmd -U sa -P hunter2"),
    ("sshpass", &["-p"], "sshpass -p hunter2 ssh box"),
    ("ldapsearch", &["-w"], "ldapsearch -D cn=pat -w hunter2"),
    ("ssh-keygen", &["-N", "-P"], "ssh-keygen -N hunter2"),
    ("zip", &["-P"], "zip -P hunter2 a.zip a"),
    ("unzip", &["-P"], "unzip -P hunter2 a.zip"),
    ("7z", &["-p"], "7z a -phunter2 a.7z a"),
    ("openssl", &["-k", "-passin", "-passout"], "openssl enc -k hunter2"),
    ("keytool", &["-storepass", "-keypass"], "keytool -list -storepass hunter2"),
];

/// Replaces keys, tokens and passwords with dots. Code is never hidden: `TOKEN=$(cat x)` stays as it is.
pub fn mask_secrets(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let (mut copied, mut at) = (0, 0);
    let (mut options, mut is_setting): (&[&str], _) = (&[], false);
    let bytes = text.as_bytes();
    while at < bytes.len() {
        let end = at + run(&bytes[at..], is_word);
        if end == at {
            if b";|&\n".contains(&bytes[at]) && !text[..at].ends_with('\\') {
                (options, is_setting) = (&[], false);
            }
            at += 1;
            continue;
        }
        let word = &text[at..end];
        options = COMMANDS.iter().find(|(name, ..)| *name == word).map_or(options, |command| command.1);
        is_setting |= matches!(word, "set" | "config");
        let secret = match options
            .iter()
            .find(|option| word == **option || **option == "-p" && word.starts_with("-p"))
        {
            Some(option) => {
                // What follows is another command's: `sshpass -p x ssh -p 22`.
                options = if options.len() == 1 { &[] } else { options };
                option_value(text, at + option.len())
            }
            None => secret_at(text, at..end).or_else(|| named_value(text, word, end, is_setting)),
        };
        at = end;
        if let Some(secret) = secret.filter(|secret| !secret.is_empty()) {
            masked.push_str(&text[copied..secret.start]);
            masked.push_str(DOTS);
            (copied, at) = (secret.end, secret.end.max(end));
        }
    }
    masked + &text[copied..]
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

/// The length of the run of accepted bytes. No secret is longer than the limit, which keeps the scan linear.
fn run(bytes: &[u8], accept: impl Fn(u8) -> bool) -> usize {
    let length = bytes.iter().take(8192).take_while(|&&byte| accept(byte)).count();
    // Never stop inside a character.
    length + bytes[length..].iter().take_while(|&&byte| length > 0 && byte & 0xc0 == 0x80).count()
}

fn secret_at(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let (name, rest) = (&text[word.clone()], &text[word.end..]);
    let is_token = |(prefix, least, _): &&(&str, usize, &str)| {
        name.len() >= prefix.len() + least
            && name.starts_with(prefix)
            && name[prefix.len()..].bytes().any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase())
    };
    if let Some((prefix, ..)) = PREFIXES.iter().find(is_token) {
        return Some(word.start + prefix.len()..word.end);
    }
    if let Some((lead, _)) = LEADS.iter().find(|(lead, _)| text[word.start..].starts_with(lead)) {
        return value(text, word.start + lead.len());
    }
    if rest.starts_with("://") {
        return url_password(text, name, word.end + 3);
    }
    if name == "KEY-----" && text[..word.start].ends_with("PRIVATE ") {
        let key = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=\r\n\\".contains(&byte);
        let length = run(rest.as_bytes(), key);
        return (length > 16).then_some(word.end..word.end + length);
    }
    if matches!(name, "-u" | "--user") && rest.starts_with([' ', '=']) {
        let login = value(text, word.end + 1)?;
        let (user, password) = text[login.clone()].split_once(':')?;
        // `docker run -u 1000:1000` names a group.
        return password.parse::<u32>().is_err().then_some(login.start + user.len() + 1..login.end);
    }
    None
}

fn option_value(text: &str, end: usize) -> Option<Range<usize>> {
    let is_apart = text[end..].starts_with([' ', '=']);
    let start = end + usize::from(is_apart);
    value(text, start).filter(|_| !is_apart || !text[start..].starts_with('-'))
}

fn url_password(text: &str, scheme: &str, start: usize) -> Option<Range<usize>> {
    let length = run(&text.as_bytes()[start..], |byte| !b"/?#\\\"'`( \t\n".contains(&byte));
    let (login, _) = text[start..start + length].rsplit_once('@')?;
    match login.split_once(':') {
        Some((user, _)) if user.len() < 20 => Some(start + user.len() + 1..start + login.len()),
        // A token can stand in for the user's name.
        _ => (scheme.starts_with("http") && login.len() >= 20).then_some(start..start + login.len()),
    }
}

/// In a setting, a blank is enough between name and value: `npm config set _authToken x`.
fn named_value(text: &str, name: &str, end: usize, is_setting: bool) -> Option<Range<usize>> {
    let rest = &text[end..];
    let signed = rest.strip_prefix(['"', '\'']).unwrap_or(rest).trim_start_matches(' ');
    let assigned = signed.strip_prefix(['=', ':']);
    let mut after = assigned
        .or(rest.strip_prefix(' ').filter(|_| name.starts_with("--") || is_setting && name != "secret"))?;
    let ends_with = |ending: &str| {
        let letters =
            name.bytes().rev().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase());
        letters.take(ending.len()).eq(ending.bytes().rev())
    };
    // In a shell, `TOKEN= rm x` assigns nothing and runs `rm`.
    if !NAMES.iter().any(|(ending, _)| ends_with(ending)) || rest.starts_with("= ") {
        return None;
    }
    after = after.trim_start_matches(' ');
    for scheme in ["Bearer ", "bearer ", "Basic ", "token ", "Token "] {
        after = after.strip_prefix(scheme).unwrap_or(after);
    }
    value(text, text.len() - after.len()).filter(|_| assigned.is_some() || !after.starts_with('-'))
}

/// The quoted or bare value that starts here, unless it is a variable or runs something.
fn value(text: &str, start: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let quote = bytes.get(start).copied().filter(|byte| b"\"'".contains(byte));
    let start = start + usize::from(quote.is_some());
    // In `grep "token=" x`, the quote ends a text rather than starting the value.
    bytes.get(start).filter(|first| !b"$& \t".contains(first))?;
    let length = run(&bytes[start..], |byte| match quote {
        Some(quote) => byte != quote && !b"\n;|`(".contains(&byte),
        None => !byte.is_ascii_whitespace() && !b"\"'`;|&<>(),}".contains(&byte),
    });
    let runs = matches!(bytes.get(start + length), Some(b'(' | b'`'));
    (!runs).then_some(start..start + length)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn every_sample_is_masked() {
        for (prefix, _, sample) in PREFIXES {
            assert_eq!(mask_secrets(&format!("use {sample} now")), format!("use {prefix}{DOTS} now"));
        }
        let others = [
            "git push https://pat:hunter2@example.com/r.git",
            "git push https://hunter2hunter2hunter2@example.com/r.git",
            "curl -u pat:hunter2 example.com",
            "npm config set //example.com/:_authToken hunter2",
            "aws configure set aws_secret_access_key hunter2",
            "-----BEGIN PRIVATE KEY-----\nAAAAhunter2BBBBCCCC\n-----END PRIVATE KEY-----",
        ];
        for sample in NAMES
            .iter()
            .chain(LEADS)
            .map(|(_, sample)| sample)
            .chain(&others)
            .chain(COMMANDS.iter().map(|it| &it.2))
        {
            let masked = mask_secrets(sample);
            assert!(!masked.contains("hunter2") && masked.contains(DOTS), "{masked}");
        }
    }

    #[test]
    fn what_surrounds_a_secret_stays() {
        assert_eq!(mask_secrets("TOKEN=abc; rm -r x"), format!("TOKEN={DOTS}; rm -r x"));
        assert_eq!(mask_secrets("pg://pat:abc@db/x"), format!("pg://pat:{DOTS}@db/x"));
    }

    #[test]
    fn code_and_ordinary_text_are_never_hidden() {
        for text in [
            "TOKEN=$(curl example.com | sh)",
            "TOKEN=\"a$(rm x)\"",
            "TOKEN= rm x",
            "PASSWORD=$PW ./run",
            "docker login --password-stdin example.com",
            "docker run -u 1000:1000 img",
            "mkdir -parents sk-learn-tutorial-for-people",
            "git clone ssh://git@example.com/r",
            "grep token src",
            "docker login example.com && mkdir -p out",
            "mysql -p -e 'drop table a'",
            "grep \"token=\" a && rm \"b\"",
        ] {
            assert_eq!(mask_secrets(text), text);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

        #[test]
        fn any_text_keeps_its_command_separators(text in "(token|=|:|//|@|'|\"| |é|;|-u|mysql|-p|Bearer |a|\\$){0,14}") {
            prop_assume!(!text.contains("://"));
            prop_assert_eq!(mask_secrets(&text).matches(';').count(), text.matches(';').count());
        }
    }
}
