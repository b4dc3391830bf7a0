//! The baseline: a Tauri app with a tray icon and nothing else.
//!
//! A line on standard input raises a notification with that title, and a click on it makes a new window that
//! shows the line. Closing the window destroys it.

use std::error::Error;

use tauri::{
    AppHandle, RunEvent, WebviewUrl, WebviewWindowBuilder,
    http::{HeaderValue, Response, header::CONTENT_TYPE},
    include_image,
    menu::MenuBuilder,
    tray::TrayIconBuilder,
};

fn main() -> tauri::Result<()> {
    let app = tauri::Builder::default()
        .register_uri_scheme_protocol("echo", |_, request| {
            let mut response = Response::new(request.uri().path().as_bytes().to_vec());
            response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("text/plain"));
            response
        })
        .build(tauri::generate_context!())?;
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
    WebviewWindowBuilder::new(
        app,
        "empty",
        WebviewUrl::CustomProtocol(format!("echo://localhost/{text}").parse()?),
    )
    .title("Sayso")
    .inner_size(1120.0, 760.0)
    .center()
    .build()?;
    Ok(())
}
