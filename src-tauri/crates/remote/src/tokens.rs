//! A server's tokens, in the system's keyring. They are filed under its address, and go to no other.

use std::fmt::Display;
use std::fs::File;
use std::path::{Path, PathBuf};

use async_trait::async_trait;
use keyring::{Entry, Error};
use rmcp::transport::auth::{AuthError, CredentialRefreshGuard, CredentialStore, StoredCredentials};
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;
use url::Url;

const SERVICE: &str = "Sayso";

pub struct Tokens {
    account: String,
    renewal_lock: PathBuf,
    /// Spares the keyring a visit for each message.
    last_read: Mutex<Option<StoredCredentials>>,
}

impl Tokens {
    pub fn new(url: &Url, renewal_lock: &Path) -> Self {
        // A query may hold a key, and a keyring keeps its labels in the clear.
        let account = url.origin().ascii_serialization() + url.path();
        Self { account, renewal_lock: renewal_lock.into(), last_read: Mutex::default() }
    }

    /// `None` when the keyring has nothing for this server.
    async fn visit<T: Send + 'static>(
        &self,
        work: impl FnOnce(Entry) -> Result<T, Error> + Send + 'static,
    ) -> Result<Option<T>, AuthError> {
        let account = self.account.clone();
        let visit = spawn_blocking(move || {
            Entry::store_status().as_ref().map_err(unusable)?;
            match Entry::new(SERVICE, &account).and_then(work) {
                Err(Error::NoEntry) => Ok(None),
                result => result.map(Some).map_err(unusable),
            }
        });
        visit.await.map_err(unusable)?
    }
}

fn unusable(cause: impl Display) -> AuthError {
    AuthError::CredentialStoreError(format!("the system's keyring can't be used ({cause})"))
}

#[async_trait]
impl CredentialStore for Tokens {
    async fn load(&self) -> Result<Option<StoredCredentials>, AuthError> {
        let mut last_read = self.last_read.lock().await;
        if last_read.is_none() {
            let secret = self.visit(|entry| entry.get_secret()).await?;
            *last_read = secret.and_then(|secret| serde_json::from_slice(&secret).ok());
        }
        Ok(last_read.clone())
    }

    async fn save(&self, credentials: StoredCredentials) -> Result<(), AuthError> {
        let secret = serde_json::to_vec(&credentials).map_err(unusable)?;
        *self.last_read.lock().await = Some(credentials);
        self.visit(move |entry| entry.set_secret(&secret)).await.map(drop)
    }

    async fn clear(&self) -> Result<(), AuthError> {
        *self.last_read.lock().await = None;
        self.visit(|entry| entry.delete_credential()).await.map(drop)
    }

    /// A refresh token may be good for one use only, and another proxy may just have used it.
    async fn acquire_refresh_guard(&self) -> Result<Option<CredentialRefreshGuard>, AuthError> {
        let path = self.renewal_lock.clone();
        let locked =
            spawn_blocking(move || File::create(path).and_then(|file| file.lock().map(|()| file))).await;
        *self.last_read.lock().await = None;
        Ok(locked.ok().and_then(Result::ok).map(CredentialRefreshGuard::new))
    }
}
