//! Whether this desktop has a tray and a notification service.

use std::time::Duration;

use tokio::time::timeout;
use zbus::{Connection, Proxy};

use crate::platform::Problems;

/// A service that takes longer than this to answer counts as missing.
pub const PATIENCE: Duration = Duration::from_secs(5);

const NO_TRAY: &str = "This desktop has no tray, so Sayso has no icon there. It keeps running when you close \
    the window; start it again to bring the window back. On GNOME, the AppIndicator extension adds a tray.";
pub const NO_NOTIFICATIONS: &str = "No notification service is answering, so requests raise no notification. \
    Turn on your desktop's notifications, or install a service such as dunst.";

pub async fn problems() -> Problems {
    let (tray, notifications) =
        tokio::join!(timeout(PATIENCE, has_tray()), timeout(PATIENCE, capabilities()));
    Problems {
        tray_problem: (!matches!(tray, Ok(Ok(true)))).then(|| NO_TRAY.to_owned()),
        notification_problem: (!matches!(notifications, Ok(Ok(_)))).then(|| NO_NOTIFICATIONS.to_owned()),
    }
}

/// What the notification service can do. notify-rust asks this only by blocking, with no time limit.
pub async fn capabilities() -> zbus::Result<Vec<String>> {
    let service = service("org.freedesktop.Notifications", "/org/freedesktop/Notifications").await?;
    service.call("GetCapabilities", &()).await
}

/// Making a tray icon succeeds whether or not anything shows it.
async fn has_tray() -> zbus::Result<bool> {
    let watcher = service("org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher").await?;
    watcher.get_property("IsStatusNotifierHostRegistered").await
}

async fn service(name: &'static str, path: &'static str) -> zbus::Result<Proxy<'static>> {
    Proxy::new_owned(Connection::session().await?, name, path, name).await
}
