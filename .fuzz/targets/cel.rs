#![no_main]

use std::sync::LazyLock;

use tokenwhy::cel::{self, Input, Slot};
use tokenwhy::go::json::Object;
use tokenwhy::identity::Identity;
use tokenwhy::version::Version;

static CLAIMS: LazyLock<Object> = LazyLock::new(tokenwhy_fuzz::claims);

libfuzzer_sys::fuzz_target!(|text: &str| {
    let user = Identity { username: "idp:é".into(), groups: vec!["dev".into()], ..Identity::default() };
    let version = Version::nearest(30 + text.len() as u32 % 5);
    let (slot, input) = match text.contains("user") {
        true => (Slot::UserRule, Input::User(&user)),
        false => ([Slot::List, Slot::ClaimRule, Slot::Text][text.len() % 3], Input::Claims(&CLAIMS)),
    };
    let remarks = match cel::compile(text, slot, version) {
        Ok(program) => program.explain(input).into_iter().collect(),
        Err(error) => error.problems,
    };
    assert!(remarks.iter().all(|remark| text.get(remark.span.clone()).is_some()), "{remarks:?}");
    if let Some(cel::Suggestion { text: better, .. }) = cel::suggest(text, slot, version, Some(input)) {
        assert!(cel::compile(&better, slot, version).is_ok(), "{better}");
    }
});
