//! The table of saved rules.

use rusqlite::params;
use sayso_policy::{Rule, Rulebook, Scope, Target};

use super::json::{Json, json};
use super::{Store, now};
use crate::api::{Id, Time};
use crate::error::{Result, not_found};

pub(crate) struct RuleRow {
    pub id: Id,
    pub rule: Rule,
    pub enabled: bool,
    pub session: bool,
    pub created: Time,
}

impl Store {
    pub fn rules(&self) -> Result<Vec<RuleRow>> {
        self.all("SELECT id, rule, enabled, session, created FROM rules ORDER BY id", [], |row| {
            Ok(RuleRow {
                id: row.get(0)?,
                rule: json(row, 1)?,
                enabled: row.get(2)?,
                session: row.get(3)?,
                created: row.get(4)?,
            })
        })
    }

    pub fn rule(&self, id: Id) -> Result<Option<Rule>> {
        self.first("SELECT rule FROM rules WHERE id = ?", [id], |row| json(row, 0))
    }

    pub fn rulebook(&self) -> Result<Rulebook> {
        Ok(self.rules()?.into_iter().filter(|row| row.enabled).map(|row| (row.id, row.rule)).collect())
    }

    /// Adding a rule that is already there switches it on.
    pub fn add_rule(&self, rule: &Rule, session: bool) -> Result<Id> {
        let sql = "INSERT INTO rules (rule, session, created) VALUES (?, ?, ?)
            ON CONFLICT DO UPDATE SET enabled = 1, session = excluded.session AND (session OR NOT enabled) RETURNING id";
        self.returned_id(sql, params![Json(rule), session, now()])
    }

    pub fn switch_rule(&self, id: Id, enabled: bool) -> Result<()> {
        found(self.run("UPDATE rules SET enabled = ? WHERE id = ?", params![enabled, id])?, id)
    }

    pub fn remove_rule(&self, id: Id) -> Result<()> {
        found(self.run("DELETE FROM rules WHERE id = ?", [id])?, id)
    }

    pub fn remove_rules_for(&self, target: &Target, scope: &Scope) -> Result<usize> {
        let sql =
            "DELETE FROM rules WHERE rule -> 'target' = json(?) COLLATE NOCASE AND rule -> 'scope' = json(?)";
        self.run(sql, params![Json(target), Json(scope)])
    }

    /// Those of one thread, or of all.
    pub fn remove_session_rules(&self, thread: Option<Id>) -> Result<usize> {
        self.run(
            "DELETE FROM rules WHERE session AND (?1 IS NULL OR rule ->> '$.scope.thread' = ?1)",
            [thread],
        )
    }

    pub fn remove_rules_of_removed_threads(&self) -> Result<usize> {
        self.run(
            "DELETE FROM rules WHERE rule ->> '$.scope.type' = 'thread'
                AND rule ->> '$.scope.thread' NOT IN (SELECT id FROM threads)",
            [],
        )
    }
}

fn found(changed: usize, id: Id) -> Result<()> {
    if changed == 0 { Err(not_found("rule", id)) } else { Ok(()) }
}
