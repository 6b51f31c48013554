//! `tokenwhy diff`

use std::sync::Arc;

use super::flags::{Diff, Plain};
use super::inputs::{self, Judge};
use super::{Ending, exit_code, lines, terminal, test};
use crate::finding::Severity;
use crate::replay::fault::Verdict;
use crate::report;
use crate::settings::{self, Options, Standing};
use crate::source::Source;
use crate::source::read::{self, BadInput};
use crate::trial::diff::{self, Differences};

const MOST_LISTED_IN_TEXT: usize = 20;

pub fn run(flags: &Diff) -> Ending {
    let common = &flags.common;
    if common.admin_context.is_some() {
        return Err(BadInput(
            "diff compares files; save the cluster's side with `tokenwhy render --admin-context NAME`".to_owned(),
        ));
    }
    let options = inputs::settings_options(common)?;
    let shared = inputs::read_files(&common.config)?;
    let side = |own: &Arc<Source>, minor: Option<u32>| {
        let files = [&shared[..], std::slice::from_ref(own)].concat();
        settings::load(&files, &Options { minor: minor.or(options.minor), ..options.clone() })
    };
    let old_file = read::text(&flags.before, read::SETTINGS)?;
    let old = Judge::from_flags(side(&old_file, None)?, common, &flags.judging)?;
    let new_file = flags.after.as_deref().map_or(Ok(old_file), |path| read::text(path, read::SETTINGS))?;
    let new = old.with_settings(side(&new_file, flags.to_version)?, &inputs::network_options(common, flags.judging.at));
    let judges = [old, new];
    let [before, after] = judges.each_ref().map(Judge::authenticator);
    let sides = [&before, &after];

    let most_kept = if flags.output == Plain::Text { MOST_LISTED_IN_TEXT } else { usize::MAX };
    let mut differences = Differences::default();
    for case in flags.suite.as_deref().map(test::load_suite).transpose()?.iter().flat_map(|suite| &suite.cases) {
        differences.add(diff::compare(sides, || case.name.clone(), &case.credential), most_kept);
    }
    if let Some(path) = &flags.tokens {
        let compare = |(number, credential): (usize, Result<_, String>)| match credential {
            Ok(credential) => diff::compare(sides, || format!("line {number}"), &credential),
            Err(why) => diff::unreadable(format!("line {number}"), why),
        };
        lines::in_order(
            path,
            false,
            |batch| batch.map(compare).collect::<Vec<_>>(),
            |batch| {
                batch.into_iter().for_each(|difference| differences.add(difference, most_kept));
                Ok(true)
            },
        )?;
    }
    let errors: Vec<_> = judges
        .iter()
        .flat_map(|judge| &judge.settings.findings)
        .filter(|it| it.severity == Severity::Error)
        .cloned()
        .collect();
    terminal::print(&match flags.output {
        Plain::Text => report::diff::text(&differences, &errors, terminal::page()),
        Plain::Json => report::diff::json(&differences, &errors),
    })?;
    let is_refused = after.settings.standing == Standing::Refused;
    Ok(exit_code(if is_refused { Verdict::InvalidConfig } else { differences.verdict() }))
}
