//! tokenwhy beside what people do without it.

use std::time::{Duration, Instant};

use aws_lc_rs::signature::{ParsedPublicKey, RSA_PKCS1_2048_8192_SHA256};
use base64::prelude::*;
use serde_json::json;

use crate::measure::{TOKENWHY, usage, wall_time};
use crate::support::apiserver::{Etcd, Launch, program};
use crate::support::keys;
use crate::support::process::Folder;
use crate::support::setup::Setup;

const BULK: u32 = 100_000;

pub fn compare(setup: &Setup, folder: &Folder) {
    let (token, _etcd) = (setup.token(json!({})), Etcd::shared());
    let start_server = || {
        let (start, server) =
            (Instant::now(), Launch::with_configuration(setup.settings(crate::typical_rules())).start().unwrap());
        server.authenticate(&token).unwrap();
        (start.elapsed(), server)
    };
    // The first start also fills etcd.
    drop(start_server());
    let (restart, server) = start_server();
    std::thread::sleep(Duration::from_secs(3));
    folder.write("kubeconfig", server.kubeconfig(&[("user", json!({"token": token}))]));
    let kubectl = wall_time(folder, program("kubectl"), "--kubeconfig=kubeconfig auth whoami");
    drop(server);

    let explain = wall_time(folder, TOKENWHY, "explain -c auth.yaml --token-file token");
    folder.write("tokens", crate::sizes::token_list(setup, BULK as usize));
    let (bulk, bare) =
        (usage(folder, "whoami -c auth.yaml --tokens tokens -o json").processor / BULK, bare_check(&token));
    println!("| tokenwhy | Beside | Ratio |\n|---|---|---|");
    for (own, own_time, other, other_time) in [
        ("`explain`", explain, "`kubectl auth whoami`", kubectl),
        ("`explain`", explain, "Restarting kube-apiserver", restart),
        ("CPU for a token in bulk", bulk, "A bare RSA-2048 check", bare),
    ] {
        println!(
            "| {own}: {own_time:.1?} | {other}: {other_time:.1?} | {:.2} |",
            other_time.div_duration_f64(own_time)
        );
    }
}

fn bare_check(token: &str) -> Duration {
    let key =
        ParsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, keys::key("rsa2048").public_key_to_der().unwrap()).unwrap();
    let (signed, signature) = token.rsplit_once('.').unwrap();
    let (signature, start) = (BASE64_URL_SAFE_NO_PAD.decode(signature).unwrap(), Instant::now());
    (0..BULK).for_each(|_| key.verify_sig(signed.as_bytes(), &signature).unwrap());
    start.elapsed() / BULK
}
