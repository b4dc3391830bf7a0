//! Reads Redis commands, one a line.

use super::is_among;
use crate::deed::Deed;
use crate::word::Word;

const READS: &str = "get mget getrange strlen exists type ttl pttl keys scan randomkey dump dbsize info ping echo time \
    select auth hello quit exit monitor role lastsave command object hget hmget hgetall hkeys hvals hlen hexists hscan \
    lrange llen lindex lpos smembers scard sismember srandmember sscan sinter sunion sdiff zrange zrevrange zrangebyscore \
    zrevrangebyscore zcard zcount zscore zrank zrevrank zscan xrange xrevrange xlen xinfo xread xpending getbit bitcount \
    pfcount geopos geodist subscribe psubscribe pubsub json.get config-get client-list client-info memory-usage \
    memory-stats slowlog-get slowlog-len cluster-info cluster-nodes cluster-slots acl-whoami latency-latest";
const DELETES: &str = "flushall flushdb del unlink getdel hdel lrem ltrim srem zrem zremrangebyscore zremrangebyrank \
    zremrangebylex xdel xtrim json.del ft.dropindex xgroup-destroy acl-deluser function-flush function-delete cluster-reset";

/// `arguments` continue the last command.
pub fn deeds(source: &str, arguments: &[Word]) -> Vec<Deed> {
    let source = arguments.iter().fold(source.to_owned(), |source, word| source + " " + &word.text);
    source.lines().flat_map(command).collect()
}

fn command(line: &str) -> Vec<Deed> {
    let words: Vec<_> = line.split_whitespace().map(|word| word.trim_matches(['"', '\''])).collect();
    let Some(name) = words.first() else { return Vec::new() };
    let pair = format!("{name}-{}", words.get(1).unwrap_or(&""));
    let is = |list| is_among(name, list) || is_among(&pair, list);
    let script_deletes = is("eval") && line.split(['"', '\'']).any(|quoted| is_among(quoted, DELETES));
    if is(READS) {
        Vec::new()
    } else if is(DELETES) || script_deletes {
        let what =
            if is("flushall flushdb") { "deletes every key in Redis" } else { "deletes data from Redis" };
        vec![
            Deed::Destroy { what: what.into() },
            Deed::Irreversible { why: "Deleted keys are gone for good.".into() },
        ]
    } else if is("migrate") {
        let to = words.get(1).map(|host| Word::literal(*host));
        vec![Deed::Send {
            what: "moves keys to another server".into(),
            to,
            data: Vec::new(),
            files: Vec::new(),
        }]
    } else {
        vec![Deed::Execute { what: format!("runs {} in Redis", name.to_uppercase()) }]
    }
}
