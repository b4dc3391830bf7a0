//! Shows what a push sends, where to, and what it takes off the remote.

use git2::{Oid, Repository};

use super::commits::{between, resolve, tips};
use super::{Command, PushLine};
use crate::preview::english::{count, list};
use crate::preview::report::Report;
use crate::preview::sends::field;
use crate::preview::{Section, mask_secrets};
use crate::word::Word;

/// One branch or tag to update. Without a `source` it is deleted.
struct Update {
    source: Option<Oid>,
    name: String,
    forced: bool,
}

impl Report<'_> {
    pub(super) fn push(&mut self, command: &Command) -> Option<String> {
        let push = Some(PushLine::read(command.arguments)).filter(|push| !push.line.has("n dry-run"))?;
        let repository = &command.repository;
        let config = repository.config().ok()?;
        let head = repository.find_reference("HEAD").ok()?;
        let branch = head.symbolic_target().ok()?.and_then(|name| name.strip_prefix("refs/heads/"));
        let of_branch = |key: &str| config.get_string(&format!("branch.{}.{key}", branch?)).ok();
        let remote = (push.remote.map(str::to_owned).or_else(|| of_branch("pushRemote")))
            .or_else(|| config.get_string("remote.pushDefault").ok().or_else(|| of_branch("remote")))
            .unwrap_or("origin".into());
        let url = repository
            .find_remote(&remote)
            .ok()
            .and_then(|found| found.pushurl().ok().flatten().or(found.url().ok()).map(str::to_owned));
        let address = url.as_deref().unwrap_or(&remote);
        let mut fields = vec![field("Address", &mask_secrets(address))];
        fields.splice(..0, url.is_some().then(|| field("Remote", &remote)));

        // Settings that choose other branches than the line's are beyond this preview.
        let configured =
            ["push", "mirror"].iter().any(|key| config.get_entry(&format!("remote.{remote}.{key}")).is_ok());
        let default = config.get_string("push.default").unwrap_or_default();
        let upstream = of_branch("merge").filter(|_| default == "upstream");
        let plain = !push.refspecs.is_empty() || !configured && default != "matching";
        let updates = updates(repository, &push, branch, upstream).filter(|_| plain);
        if let Some(updates) = &updates {
            fields.push(field(
                "Updates",
                &updates.iter().map(|update| update.name.as_str()).collect::<Vec<_>>().join("\n"),
            ));
        }
        self.sections.push(Section::Fields { title: "Where it goes".into(), fields });
        let updates = updates?;

        let host = crate::judge::host(&Word::literal(address)).filter(|_| address.contains(':'));
        let place = match host {
            Some(host) if url.is_some() => format!("{remote} ({host})"),
            Some(host) => host,
            None => remote.clone(),
        };
        let tracking = |update: &Update| format!("refs/remotes/{remote}/{}", update.name);
        let there = |update: &Update| repository.refname_to_id(&tracking(update)).ok();
        let sources: Vec<_> = updates.iter().filter_map(|update| update.source).collect();
        let replaced: Vec<_> =
            updates.iter().filter(|update| update.forced || update.source.is_none()).collect();
        let all_there = format!("refs/remotes/{remote}/*");
        let known = match updates.as_slice() {
            [only] if there(only).is_some() => Vec::from_iter(there(only)),
            _ => tips(repository, &all_there, &[]),
        };
        let sent = between(repository, &sources, &known)?;
        let mut staying =
            tips(repository, &all_there, &replaced.iter().map(|update| tracking(update)).collect::<Vec<_>>());
        staying.extend(&sources);
        let lost = between(
            repository,
            &replaced.iter().filter_map(|update| there(update)).collect::<Vec<_>>(),
            &staying,
        )?;

        let names = |deleted: bool| {
            let names: Vec<_> = updates
                .iter()
                .filter(|update| update.source.is_none() == deleted)
                .map(|update| update.name.clone())
                .collect();
            if names.len() > 3 { format!("{} branches and tags", names.len()) } else { list(&names) }
        };
        let mut phrases = Vec::new();
        if !sources.is_empty() {
            let verb = if push.forces() { "force-pushes" } else { "pushes" };
            phrases.push(match sent.count {
                number if number == 0 || self.follows_a_change => {
                    format!("{verb} {} to {place}", names(false))
                }
                number => format!("{verb} {} to {} on {place}", count(number, "commit"), names(false)),
            });
        }
        if sources.len() < updates.len() {
            phrases.push(format!("deletes {} on {place}", names(true)));
        }
        if push.line.has("mirror prune") {
            phrases.push("deletes the branches there that don't exist here".into());
        }
        let losing = if lost.count > 0 {
            format!(", which drops {} there", count(lost.count, "commit"))
        } else {
            String::new()
        };
        if !replaced.is_empty() {
            self.caution("This shows the remote as it was at the last fetch. What others pushed since would be lost too.".into());
        }
        self.show_commits(lost, &format!("Lost from {place}"));
        self.show_commits(sent, &format!("To be sent to {place}"));
        Some(list(&phrases) + &losing)
    }
}

/// `None` when a source can't be found.
fn updates(
    repository: &Repository,
    push: &PushLine,
    branch: Option<&str>,
    upstream: Option<String>,
) -> Option<Vec<Update>> {
    let mut refspecs: Vec<String> =
        push.refspecs.iter().filter(|word| **word != "tag").map(|&word| word.into()).collect();
    for (options, glob) in [("all branches mirror", "refs/heads/*"), ("tags mirror", "refs/tags/*")] {
        if push.line.has(options) {
            refspecs.extend(
                repository
                    .references_glob(glob)
                    .ok()?
                    .flatten()
                    .filter_map(|found| Some(found.name().ok()?.to_owned())),
            );
        }
    }
    if refspecs.is_empty() && !push.line.has("tags") {
        refspecs.push(format!("HEAD:{}", upstream.as_deref().or(branch)?));
    }
    let update = |refspec: &String| {
        let plain = refspec.trim_start_matches('+');
        let (from, to) = plain.split_once(':').unwrap_or((plain, plain));
        let to = if to == "HEAD" || to == "@" { branch? } else { to };
        let deleted = from.is_empty() || push.line.has("d delete");
        Some(Update {
            source: if deleted { None } else { Some(resolve(repository, from)?) },
            name: to.trim_start_matches("refs/heads/").trim_start_matches("refs/tags/").to_owned(),
            forced: push.forces_all() || refspec.starts_with('+'),
        })
        .filter(|update| !update.name.is_empty())
    };
    refspecs.iter().map(update).collect::<Option<Vec<_>>>().filter(|updates| !updates.is_empty())
}
