#![no_main]

use std::sync::LazyLock;

use base64::prelude::*;
use tokenwhy::settings::Settings;
use tokenwhy::source::Source;
use tokenwhy::token::Credential;
use tokenwhy_fuzz::{CLAIMS, explain, sound_settings};

static SETTINGS: LazyLock<Settings> = LazyLock::new(sound_settings);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let keys = Source::decode("keys", bytes);
    let attempts = [("RS256", 256), ("PS384", 256), ("RS512", 128), ("ES256", 64), ("ES512", 132)];
    let (algorithm, length) = attempts[bytes.len() % attempts.len()];
    let parts = [format!(r#"{{"alg": "{algorithm}"}}"#).into_bytes(), CLAIMS.into(), vec![1; length]];
    explain(&SETTINGS, &keys, &Credential::Token(parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part)).join(".")));
});
