//! What the words in a tool's name say about its effect. Each group stands beside examples, which are its tests.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// Deletes with no way back.
    Purge,
    /// Spends or moves money.
    Pay,
    Publish,
    Delete,
    Send,
    /// Its server says that it may destroy something.
    Overwrite,
    /// Depends on the arguments, or on something that can't be seen.
    Run,
    Change,
    /// Reads, unless the query says otherwise.
    Query,
    Read,
}

struct Group {
    effect: Effect,
    /// Verbs wherever they stand.
    verbs: &'static str,
    /// Also nouns, so they count only at the start of a clause.
    leading: &'static str,
    /// Creating or changing one of these has the effect too.
    things: &'static str,
    #[cfg_attr(not(test), expect(dead_code, reason = "the examples are tests"))]
    examples: &'static str,
}

const GROUPS: &[Group] = &[
    Group {
        effect: Effect::Purge,
        verbs: "purge wipe destroy drop truncate shred expunge terminate flushall flushdb",
        leading: "empty flush",
        things: "",
        examples: "drop_table empty_trash terminateInstances queue_purge permanently_delete_message",
    },
    Group {
        effect: Effect::Pay,
        verbs: "pay buy sell withdraw donate",
        leading: "purchase charge refund transfer book trade",
        things: "payment payout charge refund transfer order purchase subscription booking",
        examples: "pay_invoice create_refund place_order transfer_funds stripe_create_payment_intent",
    },
    Group {
        effect: Effect::Publish,
        verbs: "publish",
        leading: "",
        things: "release",
        examples: "publish_package create_release site.publish",
    },
    Group {
        effect: Effect::Delete,
        verbs: "delete del remove rm rmdir erase unlink discard prune revoke uninstall unpublish forget cancel",
        leading: "trash clear clean reset kill",
        things: "trash",
        examples: "delete_file deleteEvent batch_delete_emails list_delete get_and_remove_item move_to_trash \
                   git_reset trash-message",
    },
    Group {
        effect: Effect::Send,
        verbs: "send resend submit upload notify invite broadcast announce respond retweet approve reject \
                decline accept",
        leading: "post reply forward share push deploy merge tweet comment react dispatch trigger dial sync \
                  rsvp fork",
        things: "comment message post reply issue ticket pr pull review reaction invitation invite tweet email \
                 mail sms deployment gist discussion collaborator member permission webhook repository",
        examples: "send_email slack_post_message messages.send reply_to_thread add_issue_comment send_draft \
                   create_pull_request merge_pull_request push_files git_push chat_postMessage \
                   conversations_add_message schedule_message search_and_forward issue_write",
    },
    Group {
        effect: Effect::Run,
        verbs: "execute exec eval evaluate invoke click press",
        leading: "run call start launch spawn type fill perform do apply bash shell",
        things: "",
        examples: "execute run_code browser_click browser_evaluate call_api start_process kubectl_apply",
    },
    Group {
        effect: Effect::Change,
        verbs: "create add update edit write modify insert upsert append put save rename replace move enable \
                disable assign mkdir toggle",
        leading: "set mark copy draft label tag archive patch store schedule place make commit download export \
                  import complete close restore generate checkout compose",
        things: "",
        examples: "create_draft draft_email create_draft_reply write_file mark_as_read set_timer get_or_create_page \
                   search_and_replace update_page list_update mark_message_read download_attachment \
                   set_email_flags save_to_mailbox branch",
    },
    Group {
        effect: Effect::Query,
        verbs: "",
        leading: "query",
        things: "",
        examples: "query query_database",
    },
    Group {
        effect: Effect::Read,
        verbs: "get read search find fetch describe retrieve lookup inspect browse navigate grep ls whoami",
        leading: "list view show count stat status diff log info tree history snapshot screenshot",
        things: "",
        examples: "list_messages get_post getCommentReplies search_emails pull_request_read list_deleted_items \
                   get_send_quota git_status directory_tree get_workflow_run list_push_rules issue_list \
                   open_nodes",
    },
];

/// Well-known tools whose words alone don't tell.
const WHOLE_NAMES: &[(&str, Effect)] =
    &[("open nodes", Effect::Read), ("echo", Effect::Read), ("branch", Effect::Change)];
/// What may come before a word like `list` or `status`. Any other word there might be a verb: `rotate_log`.
const SUBJECTS: &str = "git directory file folder browser page project user account issue pull request repo \
                        repository channel conversation calendar event task job workflow table database db \
                        sql email mail message thread document note server system container pod";
/// Sent only when the name ends with one: `schedule_message`, but `set_email_flags`.
const MESSAGES: &str = "email mail message";
const CONJUNCTIONS: &str = "and or then";
/// They flag or file something that exists, so what they name isn't sent.
const FILING: &str = "mark label tag archive move copy download export save draft compose modify";
const FOR_GOOD: &str = "permanently permanent forever hard";

pub fn among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == word)
}

/// Whether one of `words`, or its singular, is in `list`.
pub fn mentions(words: &[String], list: &str) -> bool {
    words.iter().any(|word| among(list, word) || word.strip_suffix('s').is_some_and(|one| among(list, one)))
}

/// The lower-case words of `send_email`, `sendEmail`, `send-email` or `HTTPRequest`.
pub fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in name.split(|letter: char| !letter.is_alphanumeric()).filter(|part| !part.is_empty()) {
        let mut word = String::new();
        let mut letters = part.chars().peekable();
        let mut after_capital = false;
        while let Some(letter) = letters.next() {
            let starts = !after_capital || letters.peek().is_some_and(|next| next.is_lowercase());
            if letter.is_uppercase() && starts && !word.is_empty() {
                words.push(std::mem::take(&mut word));
            }
            after_capital = letter.is_uppercase();
            word.extend(letter.to_lowercase());
        }
        words.push(word);
    }
    words
}

fn verb(word: &str) -> Option<Effect> {
    GROUPS.iter().find(|group| among(group.verbs, word)).map(|group| group.effect)
}

pub fn leading_verb(word: &str) -> Option<Effect> {
    verb(word).or_else(|| GROUPS.iter().find(|group| among(group.leading, word)).map(|group| group.effect))
}

/// The gravest effect that the name speaks of. `None` when it holds no known verb.
pub fn effect(words: &[String]) -> Option<Effect> {
    if let Some((_, effect)) = WHOLE_NAMES.iter().find(|(name, _)| name.split(' ').eq(words)) {
        return Some(*effect);
    }
    let clauses = words.split(|word| among(CONJUNCTIONS, word));
    // One clause that isn't understood makes the whole unknown.
    let gravest = clauses.map(clause_effect).min_by_key(|effect| effect.unwrap_or(Effect::Run))??;
    Some(if gravest == Effect::Delete && mentions(words, FOR_GOOD) { Effect::Purge } else { gravest })
}

fn clause_effect(words: &[String]) -> Option<Effect> {
    let at = words.iter().position(|word| leading_verb(word).is_some())?;
    let (first, rest) = words.get(at..)?.split_first()?;
    let lead = leading_verb(first)?;
    let after_subject = words[..at].iter().all(|word| mentions(std::slice::from_ref(word), SUBJECTS));
    if lead >= Effect::Query && verb(first).is_none() && !after_subject {
        return None;
    }
    // After a verb that reads, only a last word can be the real verb: `list_delete`, but `get_send_quota`.
    let later = if lead == Effect::Read { rest.get(rest.len().saturating_sub(1)..)? } else { rest };
    let effect = later.iter().filter_map(|word| verb(word)).fold(lead, Effect::min);
    if effect != Effect::Change {
        return Some(effect);
    }
    let others = words.iter().filter(|word| !mentions(std::slice::from_ref(word), MESSAGES));
    let things: Vec<_> = others.chain(words.last()).cloned().collect();
    let stays_private = among(FILING, first) || mentions(words, "draft");
    let by_thing = GROUPS
        .iter()
        .find(|group| mentions(&things, group.things) && (group.effect == Effect::Delete || !stays_private));
    Some(by_thing.map_or(effect, |group| group.effect))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_has_its_groups_effect() {
        for group in GROUPS {
            for example in group.examples.split_ascii_whitespace() {
                assert_eq!(effect(&words(example)), Some(group.effect), "{example}");
            }
        }
    }

    #[test]
    fn a_name_without_a_known_verb_says_nothing() {
        for name in ["frobnicate", "", "___", "get_and_zap", "rotate_log", "rewrite_history"] {
            assert_eq!(effect(&words(name)), None, "{name}");
        }
    }

    #[test]
    fn names_split_in_every_style() {
        assert_eq!(words("getHTTPStatus-v2.now"), ["get", "http", "status", "v2", "now"]);
        assert_eq!(words("GMAIL_SEND_EMAIL"), ["gmail", "send", "email"]);
    }
}
