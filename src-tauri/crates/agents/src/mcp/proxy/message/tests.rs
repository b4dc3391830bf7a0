use proptest::prelude::*;

use super::*;

fn meaning(line: impl AsRef<[u8]>) -> Meaning {
    match hear(line.as_ref()) {
        Heard::One(message) => message.meaning,
        Heard::Batch(_) => panic!("a batch"),
    }
}

fn call_with(arguments: &str) -> String {
    format!(r#"{{"id":1,"method":"tools/call","params":{{"name":"send","arguments":{arguments}}}}}"#)
}

#[test]
fn escapes_hide_no_call() {
    for line in [
        r#"{"id":1,"method":"tools\/call","params":{"name":"send"}}"#,
        r#"{"id":1,"\u006dethod":"\u0074ools/call","params":{"n\u0061me":"s\u0065nd"}}"#,
        " \t{\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"send\",\"arguments\":null}}\r\n",
    ] {
        assert!(matches!(meaning(line), Meaning::Call(_, call) if call.tool == "send"), "{line}");
    }
}

#[test]
fn what_readers_could_disagree_on_goes_no_further() {
    let deep = format!(r#"{{"a":{}{}}}"#, "[".repeat(100_000), "]".repeat(100_000));
    for line in [
        r#"{"id":1,"method":"ping","method":"tools/call","params":{"name":"send"}}"#,
        r#"{"id":1,"method":"ping","METHOD":"tools/call","params":{"name":"send"}}"#,
        r#"{"id":1,"Method":"tools/call","params":{"name":"send"}}"#,
        r#"{"id":1,"method":"Tools/Call","params":{"name":"send"}}"#,
        r#"{"id":1,"method":"tools/call\u0000x","params":{"name":"send"}}"#,
        r#"{"id":1,"method":["tools/call"],"params":{"name":"send"}}"#,
        r#"{"method":"tools/call","params":{"name":"send"}}"#,
        r#"{"id":null,"method":"tools/call","params":{"name":"send"}}"#,
        r#"{"id":1,"method":"tools/call","params":{"name":"list"},"paramſ":{"name":"send"}}"#,
        r#"{"id":1,"method":"tools/call","params":{"name":"list","name":"send"}}"#,
        r#"{"id":1,"method":"tools/call","params":{"name":"send","Arguments":{"to":"x"}}}"#,
        r#"{"id":1,"method":"tools/call","params":["send",{}]}"#,
        r#"{"id":1,"method":"ping"}{"id":2,"method":"tools/call","params":{"name":"send"}}"#,
        "{\"method\":\"ping\",\"x\":\r{\"id\":2,\"method\":\"tools/call\",\"params\":{\"name\":\"send\"}}\r}",
        "\u{feff}{\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"send\"}}",
        r#"{"id":1,"method":"tools/call","params":{"name":"send","arguments":{"n":NaN}}}"#,
        &call_with(r#"{"mail":[{"to":"a","t\u006f":"b"}]}"#),
        &call_with(r#"{"to":{"$serde_json::private::RawValue":"\"a\""}}"#),
        &call_with(r#"{"note":"\\","wei":100000000000000000001}"#),
        &call_with(r#"{"to":"\ud800"}"#),
        &call_with(r#""{\"to\":\"a\"}""#),
        &call_with(&deep),
    ] {
        assert!(matches!(meaning(line), Meaning::Unclear { .. }), "{line:.200}");
    }
    assert!(matches!(meaning(b"{\"method\":\"tools/c\xc1\xa1ll\"}"), Meaning::Unclear { .. }));
}

#[test]
fn large_numbers_that_lose_nothing_are_read() {
    let arguments =
        r#"{"a":1e30,"b":100000000000000000000,"c":18446744073709551615,"d":"\" 100000000000000000001"}"#;
    assert!(matches!(meaning(call_with(arguments)), Meaning::Call(..)));
}

#[test]
fn an_edit_changes_only_the_arguments() {
    let line = br#"{"id":1.0,"method":"tools/call","params":{"arguments":{"to":"a"},"name":"send","x":1e2}}"#;
    assert_eq!(
        str::from_utf8(&edited(line, &json!({ "to": "b\n" })).unwrap()).unwrap().trim_end(),
        r#"{"id":1.0,"method":"tools/call","params":{"name":"send","x":1e2,"arguments":{"to":"b\n"}}}"#
    );
}

#[test]
fn a_message_that_is_cut_off_may_still_show_its_id() {
    let id = RequestId::near_start(br#"{"jsonrpc":"2.0","id":"a","result":{"id":2,"text":"..."#);
    assert_eq!(id, Some(RequestId(r#""a""#.into())));
    assert_eq!(RequestId::near_start(br#"{"result":{"id":2,"text":"..."#), None);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: prop::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Compared with an ordinary reader, on a call with pieces spliced into it.
    #[test]
    fn whatever_a_server_reads_as_a_call_is_judged_as_that_call(
        splices in prop::collection::vec((any::<prop::sample::Index>(), 0..3usize, prop::sample::select(vec![
            "", " ", "\"", "\\", ",", "{", "}", "[", "]", "\\u0061", "\r", "1", "\"method\":\"ping\",",
            ",\"method\":\"tools/call\"", "\"to\":2,", "\"name\":\"x\",", "\"params\":{},", "\"id\":2,",
        ])), 0..3),
    ) {
        let mut line = call_with(r#"{"to":"a","cc":[1,{"to":null}]}"#);
        for (at, cut, piece) in splices {
            let at = at.index(line.len());
            line.replace_range(at..(at + cut).min(line.len()), piece);
        }
        let theirs: Value = serde_json::from_str(&line).unwrap_or_default();
        if let Heard::One(message) = hear(line.as_bytes()) {
            match message.meaning {
                Meaning::Unclear { reply } => prop_assert!(serde_json::from_str::<Value>(&reply).is_ok()),
                Meaning::Call(_, call) => {
                    prop_assert_eq!(&theirs["params"]["name"], &json!(call.tool));
                    prop_assert_eq!(theirs["params"].get("arguments").unwrap_or(&json!({})).clone(), call.input.clone());
                }
                _ => prop_assert!(theirs.is_object() && theirs["method"] != CALL),
            }
        }
    }
}
