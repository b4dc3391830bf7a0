//! A space is a project's folder and the threads working in it. It follows the defaults until customized.

use std::path::Path;

use sayso_policy::Level;

use super::State;
use super::rules::resolved;
use crate::api::{Bot, Id, Space};
use crate::error::Result;
use crate::store::{Store, ThreadRow};

impl State {
    pub(super) fn customize_space(&mut self, folder: &Path, level: Level) -> Result<Id> {
        let folder = resolved(folder)?;
        self.change_space(&folder, |store| store.customize_space(&folder, level))
    }

    pub(super) fn reset_space(&mut self, id: Id) -> Result<()> {
        let folder = self.spaces.iter().find(|space| space.id == id).map(|space| space.folder.clone());
        self.change_space(&folder.unwrap_or_default(), |store| store.remove_space(id))
    }

    fn change_space<T>(&mut self, folder: &Path, change: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        let value = self.store.write_durably(|| {
            let value = change(&self.store)?;
            relevel_folder_threads(&self.store, |thread| thread.folder.starts_with(folder))?;
            Ok(value)
        })?;
        self.spaces = self.store.spaces()?;
        self.reload_rules().map(|()| value)
    }
}

/// The outermost first. The rules of them all apply.
pub(crate) fn spaces_around<'a>(spaces: &'a [Space], folder: &'a Path) -> impl Iterator<Item = &'a Space> {
    spaces.iter().filter(move |space| folder.starts_with(&space.folder))
}

/// What a new thread starts with.
pub(super) fn default_level(spaces: &[Space], bot: &Bot, folder: &Path) -> Level {
    spaces_around(spaces, folder).last().map_or(bot.level, |space| space.level)
}

/// Each action in a folder's shared thread is a run of its own, so the next one should get the new default.
pub(super) fn relevel_folder_threads(store: &Store, affected: impl Fn(&ThreadRow) -> bool) -> Result<()> {
    let spaces = store.spaces()?;
    store.folder_threads()?.into_iter().filter(affected).try_for_each(|mut thread| {
        thread.level = default_level(&spaces, &store.bot(thread.bot)?.bot, &thread.folder);
        store.save_thread(&thread)
    })
}
