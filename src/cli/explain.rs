//! `tokenwhy explain`

use super::flags::{Explain, Plain};
use super::inputs::{self, Hints, Judge};
use super::live::{self, Admin};
use super::{Ending, credential, exit_code, terminal};
use crate::cluster::Answer;
use crate::cluster::bindings::{self, Binding};
use crate::diagnose::{self, Explanation};
use crate::fetch::Network;
use crate::finding::{Finding, Id};
use crate::replay::Outcome;
use crate::report;
use crate::source::read;
use crate::token::Credential;

pub fn run(flags: &Explain) -> Ending {
    let common = &flags.common;
    let mut bindings = Vec::new();
    for path in &flags.bindings {
        bindings.extend(bindings::from_file(&read::text(path, read::BINDINGS)?)?);
    }
    let (credential, mut remarks) = credential::acquire(&flags.token, common)?;
    let network = Network::local(&inputs::network_options(common, None));
    let mut admin = Admin::connect(common, &network, &mut remarks)?;
    let probe = match &credential {
        Credential::Token(token) if flags.live => {
            let context =
                credential::context(common, flags.token.context.as_deref(), "for --live; pass --kubeconfig FILE")?;
            terminal::with_progress(
                || "asking the cluster".to_owned(),
                || live::probe(&network, context, token, admin.as_mut(), &mut remarks),
            )
        }
        _ => None,
    };
    let issuer = credential.issuer();
    let hints =
        Hints { minor: probe.as_ref().and_then(|probe| probe.minor), issuer: issuer.as_deref(), is_live: flags.live };
    let judge = Judge::from_flags(
        inputs::find_settings(common, admin.as_mut(), &hints, &mut remarks)?,
        common,
        &flags.judging,
    )?;

    let authenticator = judge.authenticator();
    let outcome = terminal::with_progress(|| "waiting for the issuer".to_owned(), || authenticator.replay(&credential));
    let mut explanation = diagnose::explain(&authenticator, &credential, &outcome, remarks);
    if let Some(probe) = probe {
        diagnose::live::compare(&mut explanation, &judge.settings, &probe.context, probe.answer, probe.reason);
    }
    if admin.is_some() || !flags.bindings.is_empty() {
        add_roles(&mut explanation, &outcome, bindings, admin.filter(|_| flags.bindings.is_empty()));
    }
    terminal::print(&match flags.output {
        Plain::Text => report::explain::text(&explanation, terminal::page()),
        Plain::Json => report::explain::json(&explanation),
    })?;
    Ok(exit_code(explanation.verdict))
}

/// For the user that the cluster reports, where it was asked, else for the predicted one.
fn add_roles(explanation: &mut Explanation, outcome: &Outcome, mut bindings: Vec<Binding>, admin: Option<Admin>) {
    let user = match explanation.live.as_ref().map(|live| &live.answer) {
        Some(Answer::Accepted(user)) => Some(user),
        Some(Answer::Rejected) => None,
        None => explanation.user.as_ref(),
    };
    let Some(user) = user else { return };
    let mut findings: Vec<Finding> = Vec::new();
    let is_complete = admin.is_none_or(|mut admin| admin.bindings(&mut bindings, &mut findings));
    if is_complete || !bindings.is_empty() {
        let (grants, remarks) = diagnose::roles::review(user, outcome.provider.zip(outcome.claims.as_ref()), &bindings);
        findings.extend(remarks.into_iter().filter(|remark| is_complete || remark.id != Id::NoBindings));
        explanation.roles = Some(grants);
    }
    findings.into_iter().for_each(|finding| explanation.add(finding));
}
