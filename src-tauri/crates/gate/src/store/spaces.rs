//! The table of customized spaces.

use std::path::Path;

use rusqlite::params;
use sayso_policy::Level;

use super::Store;
use super::json::{Name, name};
use crate::api::{Id, Space};
use crate::error::{Result, not_found};

impl Store {
    /// A folder comes before those inside it.
    pub fn spaces(&self) -> Result<Vec<Space>> {
        self.all("SELECT id, folder, level FROM spaces ORDER BY folder", [], |row| {
            Ok(Space { id: row.get(0)?, folder: row.get::<_, String>(1)?.into(), level: name(row, 2)? })
        })
    }

    pub fn customize_space(&self, folder: &Path, level: Level) -> Result<Id> {
        self.returned_id(
            "INSERT INTO spaces (folder, level) VALUES (?, ?) ON CONFLICT DO UPDATE SET level = excluded.level RETURNING id",
            params![folder.to_string_lossy(), Name(level)],
        )
    }

    /// Its rules go with it.
    pub fn remove_space(&self, id: Id) -> Result<()> {
        if self.run("DELETE FROM spaces WHERE id = ?", [id])? == 0 {
            return Err(not_found("space", id));
        }
        self.run("DELETE FROM rules WHERE rule ->> '$.scope.space' = ?", [id]).map(drop)
    }
}
