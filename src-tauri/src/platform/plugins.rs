//! Windows and macOS, through Tauri's plugins. These report no failed delivery, and withdraw nothing.

use std::{
    path::Path,
    sync::atomic::{AtomicI32, Ordering},
};

use tauri::{AppHandle, Builder, Manager, WebviewWindow, Wry};
use tauri_plugin_global_shortcut::{GlobalShortcutExt, ShortcutState};
use tauri_plugin_notification::NotificationExt;
use tokio::sync::broadcast;

use super::{PAUSE_SHORTCUT, Problems};
use crate::{
    coordinator::{Inbox, Message},
    notifications::Notice,
};

/// Carries the id of each notification that is clicked.
struct Clicks(broadcast::Sender<i32>);

pub fn open_display() -> anyhow::Result<()> {
    Ok(())
}

pub fn with_plugins(builder: Builder<Wry>) -> Builder<Wry> {
    let clicks = broadcast::Sender::new(16);
    builder
        .plugin(tauri_plugin_notification::init())
        .plugin(tauri_plugin_global_shortcut::Builder::new().build())
        .manage(Clicks(clicks.clone()))
        .setup(move |app| {
            Ok(app.notification().on_action(move |action| {
                if let Some(notification) = action.notification() {
                    let _ = clicks.send(notification.id());
                }
            })?)
        })
}

pub async fn problems() -> Problems {
    Problems::default()
}

pub fn register_pause_shortcut(app: &AppHandle, inbox: Inbox) -> Option<String> {
    let registered = app.global_shortcut().on_shortcut(PAUSE_SHORTCUT, move |_, _, event| {
        if event.state == ShortcutState::Pressed {
            inbox.send(Message::Pause(true));
        }
    });
    registered.ok().map(|()| PAUSE_SHORTCUT.to_owned())
}

pub fn paint_ahead(_window: &WebviewWindow) -> tauri::Result<()> {
    Ok(())
}

pub fn present(window: &WebviewWindow, take_focus: bool) -> tauri::Result<()> {
    if take_focus {
        window.show()?;
        window.unminimize()?;
        window.set_focus()?;
    }
    Ok(())
}

pub struct Banner {
    id: i32,
    clicks: broadcast::Receiver<i32>,
}

impl Banner {
    pub async fn show(app: &AppHandle, notice: &Notice, _icon: &Path) -> Result<Self, String> {
        static NEXT_ID: AtomicI32 = AtomicI32::new(1);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let clicks = app.state::<Clicks>().0.subscribe();
        let notification = app.notification().builder().id(id).title(&notice.title).body(&notice.body);
        notification.show().map_err(|error| format!("The notification couldn't be shown: {error}"))?;
        Ok(Self { id, clicks })
    }

    pub async fn clicked(&mut self) -> bool {
        while self.clicks.recv().await != Ok(self.id) {}
        true
    }

    /// The first of a burst stands for the rest.
    pub async fn reword(self, _notice: &Notice) -> Result<Self, String> {
        Ok(self)
    }

    pub async fn withdraw(self) {}
}
