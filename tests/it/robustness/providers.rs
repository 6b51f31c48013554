//! A provider that stalls, drips, never ends or breaks off.

use serde_json::json;

use crate::support::http::Listener;
use crate::support::provider::{DISCOVERY_PATH, Delivery, Reply};
use crate::support::setup::Setup;

#[test]
fn each_misbehaviour_gets_its_finding_at_either_document() {
    for (path, step) in [(DISCOVERY_PATH, "discovery"), ("/keys", "keys")] {
        for (delivery, timeout, verdict, id) in [
            (Delivery::Stall, 1, "unknown", "timed-out"),
            (Delivery::Drip, 2, "unknown", "timed-out"),
            (Delivery::Endless, 60, "unknown", "beyond-limits"),
            (Delivery::CloseMidway, 60, "rejected", "bad-answer"),
        ] {
            let setup = Setup::new();
            setup.provider.route(path, Reply { delivery, ..Reply::json(&json!({"long": "enough to be cut in half"})) });
            let report = setup
                .run(&format!("explain -c auth.yaml --token-file token -o json --timeout {timeout}"))
                .output()
                .json()
                .unwrap();
            assert_eq!(
                json!([report["verdict"], report["step"], report["findings"][0]["id"]]),
                json!([verdict, step, id])
            );
        }
    }
}

#[test]
fn a_stalled_handshake_is_named() {
    let silent = Listener::start(|mut stream| std::io::copy(&mut stream, &mut std::io::sink()).map(drop));
    let arguments =
        format!("explain -c auth.yaml --token-file token --timeout 1 --connect-to :::{}", silent.address.port());
    let output = Setup::new().run(&arguments).output();
    assert!(
        output.code == Some(4) && output.stdout.contains("did not finish the TLS handshake within 1 s"),
        "{output:?}"
    );
}
