//! The baseline: a Tauri app with a tray icon and nothing else.
//!
//! A line on standard input raises a notification with that title, and a click on it makes a new window that
//! shows the line. Closing the window destroys it.

use std::error::Error;

use tauri::{
    AppHandle, RunEvent, WebviewUrl, WebviewWindowBuilder, include_image, menu::MenuBuilder,
    tray::TrayIconBuilder,
};

fn main() -> tauri::Result<()> {
    let app = tauri::Builder::default().build(tauri::generate_context!())?;
    let menu = MenuBuilder::new(&app).text("quit", "Quit").build()?;
    TrayIconBuilder::new().icon(include_image!("icons/tray.png")).menu(&menu).build(&app)?;

    let handle = app.handle().clone();
    std::thread::spawn(move || {
        for line in std::io::stdin().lines().map_while(Result::ok) {
            if let Err(error) = window_on_click(&handle, &line) {
                eprintln!("{error}");
            }
        }
    });
    app.run(|_, event| {
        if let RunEvent::ExitRequested { api, .. } = event {
            api.prevent_exit();
        }
    });
    Ok(())
}

fn window_on_click(app: &AppHandle, text: &str) -> Result<(), Box<dyn Error>> {
    #[cfg(target_os = "linux")]
    notify_rust::Notification::new().summary(text).action("default", "Open").show()?.wait_for_action(|_| {});
    WebviewWindowBuilder::new(app, "empty", WebviewUrl::External("about:blank".parse()?))
        .title("Sayso")
        .inner_size(1120.0, 760.0)
        .center()
        .initialization_script(format!("onload = () => document.body.append({text:?})"))
        .build()?;
    Ok(())
}
