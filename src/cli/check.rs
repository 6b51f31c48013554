//! `tokenwhy check`

use std::sync::atomic::{AtomicUsize, Ordering};

use super::flags::{Check, CheckFormat};
use super::inputs::{self, Judge};
use super::{Ending, exit_code, on_threads, terminal};
use crate::diagnose::health;
use crate::report;
use crate::settings::Standing;

/// The most that kube-apiserver takes; only GKE can have more.
const MOST_AT_ONCE: usize = 64;

pub fn run(flags: &Check) -> Ending {
    let mut remarks = Vec::new();
    let judge = Judge::from_flags(inputs::settings_alone(&flags.common, &mut remarks)?, &flags.common, &flags.judging)?;
    let (authenticator, settings) = (judge.authenticator(), &judge.settings);
    let count = if settings.standing == Standing::Refused { 0 } else { settings.providers.len() };
    let answered = AtomicUsize::new(0);
    let fetch_share = |thread: usize| {
        for index in (thread..count).step_by(MOST_AT_ONCE) {
            authenticator.issuer(index);
            answered.fetch_add(1, Ordering::Relaxed);
        }
    };
    let status = || format!("{} of {count} providers have answered", answered.load(Ordering::Relaxed));
    terminal::with_progress(status, || on_threads(count.min(MOST_AT_ONCE), fetch_share));

    let issuers: Vec<_> = (0..count).map(|index| &**authenticator.issuer(index)).collect();
    let mut health = health::examine(settings, &issuers, authenticator.now.as_second(), remarks);
    if flags.strict {
        health.fail_on_warnings();
    }
    let first_file = flags.common.config.first().map_or("settings".into(), |path| path.to_string_lossy());
    terminal::print(&match flags.output {
        CheckFormat::Text => report::check::text(&health, terminal::page()),
        CheckFormat::Json => report::check::json(&health),
        CheckFormat::Sarif => report::sarif::log(&health.findings, &first_file),
    })?;
    Ok(exit_code(health.verdict))
}
