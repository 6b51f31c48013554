//! `tokenwhy render`

use super::flags::{Render, RenderFormat};
use super::{Ending, exit_code, inputs, terminal};
use crate::diagnose::by_severity;
use crate::finding::Severity;
use crate::replay::fault::Verdict;
use crate::report;
use crate::settings::{Standing, render};
use crate::source::read::BadInput;
use crate::yaml::emit;

pub fn run(flags: &Render) -> Ending {
    let mut findings = Vec::new();
    let settings = inputs::settings_alone(&flags.common, &mut findings)?;
    if settings.is_gke {
        return Err(BadInput(
            "a GKE ClientConfig is not read by kube-apiserver, and stands for no AuthenticationConfiguration"
                .to_owned(),
        ));
    }
    let gaps = if settings.standing == Standing::Sound { render::gaps(&settings) } else { Vec::new() };
    // A file with a part missing would look usable, and lock people out.
    let verdict = match settings.standing {
        Standing::Refused => Verdict::InvalidConfig,
        Standing::Sound if gaps.iter().all(|gap| gap.severity != Severity::Error) => Verdict::Accepted,
        _ => Verdict::Unknown,
    };
    if verdict == Verdict::Accepted {
        let file = render::configuration(&settings);
        terminal::print(&match flags.output {
            RenderFormat::Yaml => emit::document(&file),
            RenderFormat::Json => report::json::document(file),
        })?;
    }
    terminal::show_findings(
        &by_severity([settings.findings, gaps, findings].concat()),
        settings.server_error.as_deref(),
    );
    Ok(exit_code(verdict))
}
