#![no_main]

use std::sync::LazyLock;

use base64::prelude::*;
use tokenwhy::replay::fault::Verdict;
use tokenwhy::settings::Settings;
use tokenwhy::source::Source;
use tokenwhy::token::Credential;
use tokenwhy::token::held::{self, Held};
use tokenwhy_fuzz::{explain, sound_settings};

static SETTINGS: LazyLock<Settings> = LazyLock::new(sound_settings);

// The input is read as a pasted token, and as a token's parts before base64, parted by NUL.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let keys =
        Source::new("keys", format!(r#"{{"keys": [{{"kty": "RSA", "e": "AQAB", "n": "{}w"}}]}}"#, "_".repeat(341)));
    let parts: Vec<_> = bytes.split(|&byte| byte == 0).map(|part| BASE64_URL_SAFE_NO_PAD.encode(part)).collect();
    assert_ne!(explain(&SETTINGS, &keys, &Credential::Token(parts.join("."))), Verdict::Accepted);
    match held::find(&Source::decode("token", bytes).text, held::ID_TOKEN) {
        Ok(Held::Token { token, .. }) => {
            assert_ne!(explain(&SETTINGS, &keys, &Credential::Token(token)), Verdict::Accepted)
        }
        Ok(Held::Claims(claims)) => drop(explain(&SETTINGS, &keys, &Credential::Claims(claims))),
        Err(_) => {}
    }
});
