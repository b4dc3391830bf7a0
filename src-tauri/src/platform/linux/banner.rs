//! One notification on screen.

use std::path::Path;

use notify_rust::{Notification, NotificationHandle, NotificationResponse, Timeout};
use tauri::{AppHandle, async_runtime::spawn_blocking};
use tokio::time::timeout;

use super::services::{self, NO_NOTIFICATIONS, PATIENCE};
use crate::notifications::Notice;

pub struct Banner {
    /// GNOME closes a notification when the connection in here goes.
    handle: NotificationHandle,
    /// The service reads the body as markup.
    markup: bool,
}

impl Banner {
    pub async fn show(_app: &AppHandle, notice: &Notice, icon: &Path) -> Result<Self, String> {
        delivered(async {
            let markup = services::capabilities().await?.iter().any(|can| can == "body-markup");
            let mut notification = Notification::new();
            notification.appname("Sayso").icon(&icon.to_string_lossy()).timeout(Timeout::Never);
            // A click on the body is the action named `default`.
            notification.action("default", "Review");
            word(&mut notification, notice, markup);
            Ok(Self { handle: notification.show_async().await?, markup })
        })
        .await
    }

    /// Waits until it is clicked, or goes away unclicked.
    pub async fn clicked(&mut self) -> bool {
        let mut clicked = false;
        self.handle
            .wait_for_action_async(|response| clicked = matches!(response, NotificationResponse::Default))
            .await;
        clicked
    }

    pub async fn reword(mut self, notice: &Notice) -> Result<Self, String> {
        word(&mut self.handle, notice, self.markup);
        delivered(async { Ok(spawn_blocking(move || self.handle.update().map(|()| self)).await??) }).await
    }

    pub async fn withdraw(self) {
        let _ = timeout(PATIENCE, self.handle.close_async()).await;
    }
}

async fn delivered(sending: impl Future<Output = anyhow::Result<Banner>>) -> Result<Banner, String> {
    timeout(PATIENCE, sending).await.ok().and_then(Result::ok).ok_or_else(|| NO_NOTIFICATIONS.to_owned())
}

fn word(notification: &mut Notification, notice: &Notice, markup: bool) {
    let escaped = || notice.body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    notification.summary(&notice.title).body(&if markup { escaped() } else { notice.body.clone() });
}
