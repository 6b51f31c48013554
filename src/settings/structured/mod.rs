//! AuthenticationConfiguration, decoded as strictly as the server decodes it.

mod fields;

use std::sync::Arc;

use super::schema::{self, Deviation};
use super::{Settings, inventory};
use crate::finding::words::q;
use crate::finding::{Finding, Id};
use crate::go::json::Json;
use crate::go::quote;
use crate::source::read::BadInput;
use crate::source::{Location, Source};
use crate::version::Feature;
use crate::yaml::{self, Node};

pub use fields::provider;

pub const KIND: &str = "AuthenticationConfiguration";
pub const GROUP: &str = "apiserver.config.k8s.io";

/// A mistake, and the decoder's words for it.
type Refusal = (Finding, String);

/// `path` is what the server calls the file.
pub fn read(file: &Arc<Source>, path: &str, settings: &mut Settings) -> Result<(), BadInput> {
    let stream = inventory::parse(file)?;
    let is_json = file.is_json();
    if let Some(dispute) = (!is_json).then(|| yaml::disputed::find(file)).flatten() {
        let message = format!("the server {}, and tokenwhy does not", dispute.server_does);
        settings.doubt(Finding::warning(Id::BeyondLimits, message).at(&dispute.at).fix(dispute.fix));
        return Ok(());
    }
    let error = if is_json {
        stream.error
    } else {
        yaml::strictness::refusal(file).or(stream.error.filter(|_| stream.documents.is_empty()))
    };
    let refusals = match (stream.documents.first(), unreadable(file, is_json), &error) {
        (_, Some(refusal), _) => vec![refusal],
        (.., Some(error)) => {
            vec![(schema::syntax_finding(error), format!("yaml: line {}: {}", error.at.position().line, error.message))]
        }
        (Some(document), ..) if document.is_map() => decode(document, is_json, true, settings),
        _ => {
            let finding = Finding::error(Id::WrongKind, "the first YAML document is empty, or not a map");
            let fix = format!("start the file with the {KIND}; the server reads nothing after the first document");
            vec![(finding.at(&Location::on_line(file, 0)).fix(fix), "Object 'Kind' is missing".to_owned())]
        }
    };
    if let Some(later) = stream.documents.iter().skip(1).find(|document| document.get("jwt").is_some()) {
        let finding = Finding::warning(Id::IgnoredSettings, "the server reads only the first document of this file");
        settings.remark(finding.at(later).fix("move these providers into the first document's jwt list"));
    }
    refuse(refusals, path, settings);
    Ok(())
}

/// The same, written as a part of another document, which may leave out `apiVersion` and `kind`.
pub fn read_nested(document: &Node, settings: &mut Settings) {
    let refusals = decode(document, false, document.get("apiVersion").is_some(), settings);
    refuse(refusals, document.at.file(), settings);
}

fn refuse(refusals: Vec<Refusal>, path: &str, settings: &mut Settings) {
    for (finding, words) in refusals {
        let words = format!("failed to load authentication configuration from file {}: {words}", quote(path));
        settings.refuse(finding, Some(words));
    }
}

/// What Go's readers refuse and ours would let pass.
fn unreadable(file: &Arc<Source>, is_json: bool) -> Option<Refusal> {
    if is_json {
        let error = Json::parse(file.text.as_bytes()).err()?.message;
        let finding =
            Finding::error(Id::BrokenYaml, format!("a file that starts with {{ must be strict JSON: {error}"));
        let line = error.rsplit(" line ").next()?.split(' ').next()?.parse().unwrap_or(1usize);
        let offset = file.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let finding = finding.at(&Location::on_line(file, offset)).fix("mend the JSON, or write it as block YAML");
        return Some((finding, format!("couldn't get version/kind; json parse error: {error}")));
    }
    let is_refused = |c: char| c.is_control() && !"\t\r\n\u{85}".contains(c) || c == '\u{fffd}' && file.damaged;
    let at = Location::on_line(file, file.text.find(is_refused)?);
    let finding = Finding::error(Id::BrokenYaml, "the file holds a control character, or a byte that is not UTF-8");
    let finding = finding.at(&at).fix("delete that character, and save the file as UTF-8");
    Some((finding, "yaml: invalid UTF-8 or control characters are not allowed".to_owned()))
}

fn decode(document: &Node, is_json: bool, is_labelled: bool, settings: &mut Settings) -> Vec<Refusal> {
    let mut refusals: Vec<_> = wrong_label(document, settings).filter(|_| is_labelled).into_iter().collect();
    let (mistyped, unknown): (Vec<Deviation>, _) =
        schema::deviations(document, &fields::FILE, "", settings.version, !is_json)
            .into_iter()
            .partition(|deviation| deviation.mismatch.is_some());
    refusals.extend(mistyped.into_iter().map(|deviation| (deviation.finding, deviation.mismatch.unwrap_or_default())));

    let repeats = schema::repeats(document).into_iter().map(|(path, finding)| match is_json {
        true => (finding, format!("duplicate field {}", quote(&path))),
        false => (finding, format!("yaml: unmarshal errors: key {} already set in map", quote(&path))),
    });
    let unknown = unknown.into_iter().map(|it| (it.finding, format!("unknown field {}", quote(&it.path))));
    let (findings, words): (Vec<_>, Vec<_>) = repeats.chain(unknown).unzip();
    let words = format!("strict decoding error: {}", words.join(", "));
    refusals.extend(findings.into_iter().map(|finding| (finding, words.clone())));

    let entries = document.all("jwt.*").into_iter().enumerate();
    settings.providers = entries.map(|(index, entry)| provider(entry, format!("jwt[{index}]"))).collect();
    settings.anonymous = document.get("anonymous").filter(|_| settings.version.has(Feature::AnonymousField)).cloned();
    refusals
}

fn wrong_label(document: &Node, settings: &Settings) -> Option<Refusal> {
    // The label is looked for in any letter case, and only then refused as an unknown field.
    let label = |name: &str| {
        let entry = document.entries().iter().rev().find(|(key, _)| key.scalar().eq_ignore_ascii_case(name));
        entry.map_or_else(|| document.text(name), |(_, value)| value.to_text())
    };
    let (api, kind) = (label("apiVersion"), label("kind"));
    let newest = if settings.version.has(Feature::ConfigV1) { "v1" } else { "v1beta1" };
    let is_served = api.strip_prefix(GROUP).and_then(|rest| rest.strip_prefix('/'));
    let is_served = is_served.is_some_and(|version| [newest, "v1beta1", "v1alpha1"].contains(&version));
    let finding = if &*kind != KIND {
        Finding::error(Id::WrongKind, format!("kind is {}", q(&kind))).at(&kind).fix(format!("write `kind: {KIND}`"))
    } else if !is_served {
        let message = format!("Kubernetes {} has no {KIND} in apiVersion {}", settings.version, q(&api));
        Finding::error(Id::WrongKind, message).at(&api).fix(format!("write `apiVersion: {GROUP}/{newest}`"))
    } else {
        return None;
    };
    let words = match (kind.is_empty(), api.is_empty()) {
        (true, _) => "Object 'Kind' is missing".to_owned(),
        (_, true) => "Object 'apiVersion' is missing".to_owned(),
        _ => format!("no kind {} is registered for version {}", quote(&kind), quote(&api)),
    };
    Some((finding, words))
}
