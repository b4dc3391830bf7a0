//! The table of timeline entries: prompts, replies, notes and actions.

use rusqlite::{Row, params};

use super::json::{Json, Name, json, name};
use super::{Record, Store, ThreadRow, now};
use crate::api::{Entry, Id, Summary, Time};
use crate::error::{Result, not_found};

#[derive(Clone, Copy)]
pub(crate) enum Remark {
    Prompt,
    Reply,
    Note,
}

macro_rules! select {
    ($last_column:literal, $rest:literal) => {
        concat!("SELECT id, thread, bot, at, status, asked, gist, ", $last_column, " FROM entries ", $rest)
    };
}
pub(super) use select;

impl Store {
    pub fn add_remark(&self, thread: &ThreadRow, remark: Remark, text: &str) -> Result<()> {
        let kind = match remark {
            Remark::Prompt => "prompt",
            Remark::Reply => "reply",
            Remark::Note => "note",
        };
        let sql = "INSERT INTO entries (thread, bot, at, type, gist) VALUES (?, ?, ?, ?, ?)";
        self.run(sql, params![thread.id, thread.bot, now(), kind, text]).map(drop)
    }

    /// Gives the record its id.
    pub fn add_action(&self, record: &mut Record) -> Result<()> {
        let Record { thread, bot, at, status, asked, gist, details, .. } = &*record;
        self.run(
            "INSERT INTO entries (thread, bot, at, type, status, asked, gist, details)
                VALUES (?, ?, ?, 'action', ?, ?, ?, ?)",
            params![thread, bot, at, Name(status), asked, Json(gist), Json(details)],
        )?;
        record.id = self.db.last_insert_rowid();
        Ok(())
    }

    pub fn save_action(&self, record: &Record) -> Result<()> {
        self.run(
            "UPDATE entries SET status = ?, gist = ?, details = ? WHERE id = ?",
            params![Name(record.status), Json(&record.gist), Json(&record.details), record.id],
        )
        .map(drop)
    }

    pub fn action(&self, id: Id) -> Result<Record> {
        self.first(select!("details", "WHERE id = ? AND type = 'action'"), [id], whole)?
            .ok_or_else(|| not_found("request or action", id))
    }

    pub fn pending_actions(&self) -> Result<Vec<Record>> {
        self.all(select!("details", "WHERE status != 'allowed' AND status = 'pending'"), [], whole)
    }

    /// The bot's latest requests that a person allowed or denied, the newest first.
    pub fn recent_answers(&self, bot: Id, since: Time) -> Result<Vec<Record>> {
        let sql = select!(
            "details",
            "WHERE id IN (SELECT id FROM entries WHERE asked AND bot = ? ORDER BY id DESC LIMIT 32)
                AND status IN ('allowed', 'denied') AND gist ->> '$.ending.at' >= ? ORDER BY id DESC"
        );
        self.all(sql, [bot, since], whole)
    }

    /// The newest first.
    pub fn timeline(&self, thread: Id, bot_name: &str, before: Id, limit: u32) -> Result<Vec<Entry>> {
        let sql = select!("type", "WHERE thread = ? AND id < ? ORDER BY id DESC LIMIT ?");
        self.all(sql, params![thread, before, limit], |row| {
            let (id, at) = (row.get(0)?, row.get(3)?);
            Ok(match row.get_ref(7)?.as_str()? {
                "action" => Entry::Action(Box::new(summary(row, bot_name.into())?)),
                "prompt" => Entry::Prompt { id, at, text: row.get(6)? },
                "reply" => Entry::Reply { id, at, text: row.get(6)? },
                _ => Entry::Note { id, at, text: row.get(6)? },
            })
        })
    }
}

pub(super) fn summary(row: &Row, bot_name: String) -> rusqlite::Result<Summary> {
    Ok(record(row, ())?.summary(bot_name))
}

fn whole(row: &Row) -> rusqlite::Result<Record> {
    record(row, json(row, 7)?)
}

fn record<D>(row: &Row, details: D) -> rusqlite::Result<Record<D>> {
    Ok(Record {
        id: row.get(0)?,
        thread: row.get(1)?,
        bot: row.get(2)?,
        at: row.get(3)?,
        status: name(row, 4)?,
        asked: row.get(5)?,
        gist: json(row, 6)?,
        details,
    })
}
