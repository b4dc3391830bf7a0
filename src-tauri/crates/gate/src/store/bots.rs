//! The table of bots.

use rusqlite::{Row, params};
use sayso_policy::Level;

use super::Store;
use super::json::{Json, Name, json, name};
use crate::api::{Bot, Id};
use crate::error::{Result, not_found};

#[derive(Clone, PartialEq)]
pub(crate) struct BotRow {
    pub bot: Bot,
    /// One of its commands has been allowed on This PC.
    pub command_allowed: bool,
    /// It was denied on a connection without turns, and no change has been allowed since.
    pub after_denial: bool,
}

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT id, agent, name, level, rows, notifications, last_heard, command_allowed, after_denial FROM bots ",
            $rest
        )
    };
}

impl Store {
    pub fn bots(&self) -> Result<Vec<BotRow>> {
        self.all(select!("ORDER BY id"), [], read)
    }

    pub fn bot(&self, id: Id) -> Result<BotRow> {
        self.first(select!("WHERE id = ?"), [id], read)?.ok_or_else(|| not_found("bot", id))
    }

    /// By its key, or else by the name that it has now.
    pub fn find_bot(&self, key_or_name: &str) -> Result<Option<BotRow>> {
        match self.first(select!("WHERE agent = ?"), [key_or_name], read)? {
            None => self.first(select!("WHERE name = ?"), [key_or_name], read),
            found => Ok(found),
        }
    }

    pub fn add_bot(&self, agent: &str, name: &str) -> Result<BotRow> {
        self.run(
            "INSERT INTO bots (agent, name, level) VALUES (?, ?, ?)",
            params![agent, name, Name(Level::default())],
        )?;
        self.bot(self.db.last_insert_rowid())
    }

    pub fn save_bot(&self, row: &BotRow) -> Result<()> {
        let BotRow { bot, command_allowed, after_denial } = row;
        self.run(
            "UPDATE bots SET name = ?, level = ?, rows = ?, notifications = ?, last_heard = ?, command_allowed = ?,
                after_denial = ? WHERE id = ?",
            params![
                bot.name,
                Name(bot.level),
                Json(&bot.rows),
                bot.notifications,
                bot.last_heard,
                command_allowed,
                after_denial,
                bot.id
            ],
        )
        .map(drop)
    }
}

fn read(row: &Row) -> rusqlite::Result<BotRow> {
    Ok(BotRow {
        bot: Bot {
            id: row.get(0)?,
            agent: row.get(1)?,
            name: row.get(2)?,
            level: name(row, 3)?,
            rows: json(row, 4)?,
            notifications: row.get(5)?,
            last_heard: row.get(6)?,
        },
        command_allowed: row.get(7)?,
        after_denial: row.get(8)?,
    })
}
