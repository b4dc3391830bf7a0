//! The shortcut for Pause all bots, on X11. Tauri's plugin polls for keys twenty times a second, for as long as
//! the app runs; this sleeps until the key is pressed.

use anyhow::{Context, Result};
use gtk::{gdk::Display, prelude::*};
use tauri::AppHandle;
use x11rb::{
    connection::Connection,
    protocol::{
        Event,
        xproto::{ConnectionExt, GrabMode, ModMask},
    },
};

use crate::{
    coordinator::{Inbox, Message},
    platform::PAUSE_SHORTCUT,
};

/// Returns nothing where another program has the shortcut, or on Wayland, where only the desktop sees all keys.
pub fn register_pause_shortcut(_app: &AppHandle, inbox: Inbox) -> Option<String> {
    Display::default().filter(|display| display.backend().is_x11())?;
    let x11 = grab().ok()?;
    std::thread::spawn(move || {
        while let Ok(event) = x11.wait_for_event() {
            if let Event::KeyPress(_) = event {
                inbox.send(Message::Pause(true));
            }
        }
    });
    Some(PAUSE_SHORTCUT.to_owned())
}

fn grab() -> Result<impl Connection> {
    let (x11, screen) = x11rb::connect(None)?;
    let setup = x11.setup();
    let root = setup.roots.get(screen).context("no screen")?.root;
    let keys = setup.min_keycode..=setup.max_keycode;
    let layout = x11.get_keyboard_mapping(*keys.start(), keys.end() - keys.start() + 1)?.reply()?;
    let symbols = layout.keysyms.chunks(layout.keysyms_per_keycode.max(1).into());
    let (key, _) =
        keys.zip(symbols).find(|(_, symbols)| symbols.contains(&u32::from('p'))).context("no P key")?;
    // X11 counts Caps Lock and Num Lock as modifiers.
    for locks in [ModMask::default(), ModMask::LOCK, ModMask::M2, ModMask::LOCK | ModMask::M2] {
        let modifiers = ModMask::CONTROL | ModMask::M1 | ModMask::SHIFT | locks;
        x11.grab_key(false, root, modifiers, key, GrabMode::ASYNC, GrabMode::ASYNC)?.check()?;
    }
    Ok(x11)
}
