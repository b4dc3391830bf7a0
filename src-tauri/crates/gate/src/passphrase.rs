//! The passphrase that lets a terminal answer. An agent shares the person's user id, so that proves nothing.

use std::time::Duration;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};

use crate::Gate;
use crate::api::{ErrorCode, GateError};
use crate::error::{Result, invalid, store_failure};
use crate::gate::hold;

const MAX_BYTES: usize = 1024;
const WRONG_GUESS_DELAY: Duration = Duration::from_secs(1);

impl Gate {
    /// Fails once a passphrase is set or the window has been used.
    pub fn set_first_passphrase(&self, passphrase: &str) -> Result<()> {
        let hash = hash(passphrase)?;
        let mut state = self.state();
        if state.settings.passphrase_hash.is_some() {
            return Err(refused("A passphrase is already set. Change it in the app, under Settings."));
        }
        if state.settings.window_used {
            return Err(refused(
                "The app has been used here, so only it can set the passphrase, under Settings.",
            ));
        }
        state.change_settings(|settings| settings.passphrase_hash = Some(hash))
    }

    pub(crate) fn check_passphrase(&self, passphrase: &str) -> Result<()> {
        let stored = self.state().settings.passphrase_hash.clone().ok_or_else(|| {
            refused("No passphrase is set. Set one in the app, under Settings, or by running `sayso serve` in a terminal.")
        })?;
        let stored = PasswordHash::new(&stored).map_err(store_failure)?;
        let _one_at_a_time = hold(&self.0.guessing);
        Argon2::default().verify_password(passphrase.as_bytes(), &stored).map_err(|_| {
            std::thread::sleep(WRONG_GUESS_DELAY);
            refused("That isn't the passphrase.")
        })
    }
}

pub(crate) fn hash(passphrase: &str) -> Result<String> {
    if passphrase.trim().is_empty() || passphrase.len() > MAX_BYTES {
        return Err(invalid(format!("A passphrase can't be empty, or longer than {MAX_BYTES} bytes.")));
    }
    Ok(Argon2::default().hash_password(passphrase.as_bytes()).map_err(store_failure)?.to_string())
}

fn refused(message: &str) -> GateError {
    GateError::new(ErrorCode::Passphrase, message)
}
