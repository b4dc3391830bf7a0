use serde_json::json;

use super::*;

#[test]
fn an_upload_shows_its_host_data_and_files() {
    let scene = Scene::new(&["figures.csv"]);
    let upload = scene.line("curl -T figures.csv https://pat:hunter2@drop.example.invalid/in");
    assert!(upload.fields().contains(&("Host", "drop.example.invalid")) && !upload.mentions("hunter2"));
    assert_eq!(upload.files(), ["figures.csv"]);
    assert!(scene.line("curl -d a=1 https://example.invalid").fields().contains(&("Data", "a=1")));
}

#[test]
fn a_message_shows_every_recipient_and_attachment_and_its_whole_body() {
    let scene = Scene::new(&["q3.pdf"]);
    let body = "A line.\n".repeat(200);
    let input = json!({
        "body": body,
        "attachments": [{ "path": "q3.pdf" }],
        "bcc": ["list@example.invalid", "boss@example.invalid"],
        "to": "pat@example.invalid",
    });
    let preview = scene.preview(&Call::Tool { app: Some("mail".into()), tool: "send_email".into(), input });
    let expected = [
        ("To", "pat@example.invalid"),
        ("Bcc", "list@example.invalid\nboss@example.invalid"),
        ("Body", &body),
        ("Attachments 1 › Path", "q3.pdf"),
    ];
    assert_eq!(preview.fields()[..4], expected);
    assert_eq!(preview.files(), ["q3.pdf"]);
}
