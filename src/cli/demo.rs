//! `tokenwhy demo`

use std::time::Duration;

use jiff::Timestamp;

use super::inputs::Judge;
use super::{Ending, terminal};
use crate::demo::provider::{DemoProvider, Error, HOST, ISSUER};
use crate::fetch::route::Route;
use crate::source::Source;
use crate::source::read::BadInput;
use crate::token::Credential;
use crate::{demo, diagnose, fetch, report, settings};

pub fn run() -> Ending {
    let failed = |error: Error| BadInput(format!("the demo's provider did not start: {error}"));
    let provider = DemoProvider::start().map_err(failed)?;
    let route = Route::connect_to(&format!("{HOST}:443:127.0.0.1:{}", provider.port)).map_err(BadInput)?;
    let network = fetch::Options { timeout: Duration::from_secs(10), routes: vec![route], at: None };
    terminal::print(&format!("A real HTTPS provider is playing {ISSUER} on the loopback interface.\n"))?;
    for scene in demo::scenes(&provider, Timestamp::now().as_second()).map_err(failed)? {
        let judge = Judge::new(
            settings::load(&[Source::new(scene.file, scene.settings)], &settings::Options::default())?,
            &network,
        );
        let (authenticator, credential) = (judge.authenticator(), Credential::Token(scene.token));
        let explanation =
            diagnose::explain(&authenticator, &credential, &authenticator.replay(&credential), Vec::new());
        let report = report::explain::text(&explanation, terminal::page());
        terminal::print(&format!(
            "\n# {}\n$ tokenwhy explain -c {} --token-file token\n{report}",
            scene.title, scene.file
        ))?;
    }
    Ok(0)
}
