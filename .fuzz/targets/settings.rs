#![no_main]

use tokenwhy::source::Source;
use tokenwhy::token::Credential;
use tokenwhy_fuzz::{claims, explain, load};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(settings) = load(Source::decode("settings", bytes)) {
        explain(&settings, &Source::new("keys", "{}"), &Credential::Claims(claims()));
        tokenwhy::diagnose::health::examine(&settings, &[], 0, Vec::new());
        tokenwhy::yaml::emit::document(&tokenwhy::settings::render::configuration(&settings));
    }
});
