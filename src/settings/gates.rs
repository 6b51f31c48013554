//! The feature gates that bear on authentication.

use super::Settings;
use super::placeholder::holds_variable;
use crate::finding::words::q;
use crate::finding::{Finding, Id};
use crate::go::{parse_bool, quote};
use crate::source::Text;
use crate::version::{Feature, Gate, Stage, Version, minor_in};

#[derive(Debug, Default)]
pub struct Gates {
    /// The items of `--feature-gates` that set a gate to true or false, in order.
    set: Vec<(Text, bool)>,
    /// `--emulated-version` moves the gates back, and nothing else that is replayed.
    emulated: Option<Version>,
}

impl Gates {
    pub fn is_on(&self, gate: Gate, version: Version) -> bool {
        let (default, whole_stage) = match gate.stage(self.emulated.unwrap_or(version)) {
            Stage::Absent => return false,
            Stage::Alpha => (false, "AllAlpha"),
            Stage::Beta => (true, "AllBeta"),
            Stage::LockedOn => return true,
        };
        self.last(gate.name()).or(self.last(whole_stage)).map_or(default, |(_, is_on)| *is_on)
    }

    fn last(&self, name: &str) -> Option<&(Text, bool)> {
        self.set.iter().rfind(|(set, _)| &**set == name)
    }
}

/// Takes the values of `--feature-gates`, and that of `--emulated-version`.
pub fn read<'a>(flags: impl Iterator<Item = &'a Text>, emulated: Option<&Text>, settings: &mut Settings) {
    settings.gates.emulated = emulated.and_then(|it| minor_in(it.trim_start_matches("kube="))).map(Version::nearest);
    let takes_component = settings.version.has(Feature::GatesByComponent);
    for (item, flag) in flags.flat_map(|flag| flag.split(',').map(move |item| (item, flag))) {
        let (name, value) = item.split_once('=').map_or((item, None), |(name, value)| (name, Some(value.trim())));
        let (written, name) = (name.trim(), name.trim().trim_start_matches("kube:"));
        let words = match (value.and_then(parse_bool), value) {
            _ if written != name && !takes_component => Err(format!("unrecognized feature gate: {written}")),
            (Some(is_on), _) => Ok(is_on),
            // The other gates are not checked.
            _ if !Gate::ALL.iter().any(|gate| gate.name() == name) => continue,
            (_, Some(value)) if holds_variable(value) => {
                let finding = Finding::warning(Id::Placeholder, format!("{name} holds a variable"));
                settings.doubt(finding.at(flag).fix("put its value in a copy of the file"));
                continue;
            }
            (_, Some(value)) => Err(format!(
                "invalid value of {name}={value}, err: strconv.ParseBool: parsing {}: invalid syntax",
                quote(value)
            )),
            (_, None) => Err(format!("missing bool value for {name}")),
        };
        match words {
            Ok(is_on) => settings.gates.set.push((Text::new(name, &flag.at), is_on)),
            Err(words) => {
                let finding =
                    Finding::error(Id::FeatureGate, format!("the server cannot read the feature gate {}", q(item)));
                settings.refuse(finding.at(flag).fix(format!("write it as {name}=true or {name}=false")), Some(words));
            }
        }
    }
    Gate::ALL.into_iter().for_each(|gate| check_stage(gate, settings));
}

/// A gate that is left in the flags stops the server after an upgrade or a downgrade.
fn check_stage(gate: Gate, settings: &mut Settings) {
    let (name, version) = (gate.name(), settings.gates.emulated.unwrap_or(settings.version));
    let Some((written, is_on)) = settings.gates.last(name) else { return };
    let (message, words) = match gate.stage(version) {
        Stage::Absent if version != settings.version => (
            format!("the emulated Kubernetes {version} has no feature gate {name}"),
            format!("cannot set feature gate {name} to {is_on}, feature is PreAlpha at emulated version {version}"),
        ),
        Stage::Absent => {
            (format!("Kubernetes {version} has no feature gate {name}"), format!("unrecognized feature gate: {name}"))
        }
        Stage::LockedOn if !is_on => (
            format!("Kubernetes {version} does not let the feature gate {name} be turned off"),
            format!("cannot set feature gate {name} to false, feature is locked to true"),
        ),
        _ => return,
    };
    let finding = Finding::error(Id::FeatureGate, message).at(written).fix("remove it from --feature-gates");
    settings.refuse(finding, Some(words));
}

/// `user` is the setting that needs the gate.
pub fn turned_off(gate: Gate, user: &str) -> Finding {
    Finding::error(Id::FeatureGate, format!("{user} needs a feature gate that is off"))
        .fix(format!("start the server with `--feature-gates={}=true`, or do without {user}", gate.name()))
}
