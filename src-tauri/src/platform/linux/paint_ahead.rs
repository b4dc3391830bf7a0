//! Paints a hidden window's page, so that showing the window only has to copy pixels.
//!
//! WebKit paints nothing while its widget is unmapped, and its first frames cost as much as a whole new window.
//! So the widget is mapped inside the unmapped window. WebKit makes a frame only once the last was drawn, and GTK
//! draws nothing that isn't on screen, so for a few seconds we draw the frames ourselves, to nowhere.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use gtk::{
    cairo::{Context, Format, ImageSurface},
    glib::{self, ControlFlow},
    prelude::*,
};
use tauri::WebviewWindow;

const FRAME: Duration = Duration::from_millis(40);
const FRAMES: u32 = 100;

/// Call it whenever the page may be about to change. Each call takes over from the last.
pub fn paint_ahead(window: &WebviewWindow) -> tauri::Result<()> {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let call = CALLS.fetch_add(1, Ordering::Relaxed) + 1;
    window.with_webview(move |view| {
        let view = view.inner();
        let Some(window) = view.toplevel().and_downcast::<gtk::Window>() else { return };
        window.children().iter().for_each(WidgetExt::show_all);
        view.map();
        let mut frames = 0..FRAMES;
        glib::timeout_add_local(FRAME, move || {
            let wanted = view.is_mapped() && !window.is_visible() && CALLS.load(Ordering::Relaxed) == call;
            match ImageSurface::create(Format::ARgb32, 1, 1).and_then(Context::new) {
                Ok(nowhere) if wanted && frames.next().is_some() => {
                    view.draw(&nowhere);
                    ControlFlow::Continue
                }
                _ => ControlFlow::Break,
            }
        });
    })
}
