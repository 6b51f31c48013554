//! The checks that NVKE's controller makes before it starts, in its order and its words.

use super::{Layout, TrustDomain};
use crate::finding::{Finding, Id, Reader, Severity};
use crate::go::quote;
use crate::go::url::Url;
use crate::settings::schema::Shape::{self, List, Map, Pairs, Switch, Text as Words};
use crate::settings::schema::{self, TEXTS};
use crate::settings::spelling::RESERVED_PREFIXES;
use crate::settings::{Settings, Standing};
use crate::source::Text;
use crate::yaml::Node;

pub const MAX_PROVIDERS: usize = 5;

const PROVIDER: Shape = Map(&[
    ("name", Words),
    ("issuerURL", Words),
    ("discoveryURL", Words),
    ("audiences", TEXTS),
    ("usernameClaim", Words),
    ("usernamePrefix", Words),
    ("groupsClaim", Words),
    ("groupsPrefix", Words),
    ("requiredClaims", Pairs),
    ("caBundle", Words),
]);
const SECRET: Shape = Map(&[("namespace", Words), ("name", Words), ("key", Words)]);
const SHARED: Shape =
    Map(&[("enabled", Switch), ("issuerURL", Words), ("discoveryURL", Words), ("caBundleSecretRef", SECRET)]);
static OIDC: Shape = Map(&[("providers", List(&PROVIDER)), ("managementOIDCAuth", SHARED)]);

/// A mistake: its kind, where it is, the controller's words and the fix.
type Mistake = (Id, Text, String, &'static str);

pub fn check(root: &Node, layout: &Layout, is_values: bool, settings: &mut Settings) {
    check_fields(root, is_values, settings);
    let shared = root.find(layout.shared).filter(|shared| shared.str("enabled") == "true");
    let providers = root.all("oidc.providers.*");
    let mut mistakes: Vec<Mistake> = Vec::new();
    // The installer supplies the shared provider's URLs, so values may well lack them.
    if let Some(shared) = shared.filter(|shared| !is_values && shared.str("issuerURL").trim().is_empty()) {
        let words = "managementOIDCAuth.issuerURL is required when managementOIDCAuth.enabled is true";
        mistakes.push((
            Id::MissingField,
            shared.text("issuerURL"),
            words.to_owned(),
            "set it, or turn the shared provider off",
        ));
    }
    if let Some(sixth) = providers.get(MAX_PROVIDERS).filter(|_| !is_values) {
        let words = format!("providers has {} entries, more than the {MAX_PROVIDERS}-entry cap", providers.len());
        mistakes.push((Id::TooManyProviders, sixth.to_text(), words, "keep at most five"));
    }
    for (index, provider) in providers.iter().enumerate().take(MAX_PROVIDERS + 1) {
        let others = Others { earlier: &providers[..index], shared };
        let label = |mistakes: Vec<Mistake>, label: String| {
            mistakes.into_iter().map(move |(id, at, words, fix)| (id, at, format!("{label}: {words}"), fix))
        };
        mistakes.extend(label(name_mistakes(provider, &others), format!("providers[{index}]")));
        mistakes.extend(label(
            field_mistakes(provider, &others),
            format!("providers[{index}] ({})", provider.str("name").trim()),
        ));
    }
    for (id, at, words, fix) in mistakes {
        refuse(settings, Finding::error(id, &words).at(&at).fix(fix), &format!("oidc: {words}"));
    }
}

fn refuse(settings: &mut Settings, finding: Finding, words: &str) {
    let logged = format!("Error loading configuration: invalid controller config \"config.yaml\": {words}");
    settings.refuse(finding.by(Reader::Controller), Some(logged));
}

fn check_fields(root: &Node, is_values: bool, settings: &mut Settings) {
    let repeats = if is_values { Vec::new() } else { schema::repeats(root) };
    for (path, finding) in repeats {
        refuse(settings, finding, &format!("duplicate field {}", quote(&path)));
    }
    let Some(oidc) = root.get("oidc") else { return };
    for deviation in schema::deviations(oidc, &OIDC, "oidc", settings.version, false) {
        let unsure = |finding: Finding, why| Finding { severity: Severity::Warning, ..finding.and(why) };
        match deviation.mismatch {
            Some(_) if deviation.lacks_quotes => {
                settings.doubt(unsure(deviation.finding, "the controller may refuse it, or take it as text"));
            }
            Some(words) => refuse(settings, deviation.finding, &words),
            // Lists go into config.yaml as they are; the chart picks the other values by name.
            None if is_values && !deviation.path.contains('[') => {
                settings.remark(unsure(deviation.finding, "it has no effect"))
            }
            None => refuse(settings, deviation.finding, &format!("unknown field {}", quote(&deviation.path))),
        }
    }
}

struct Others<'a> {
    earlier: &'a [&'a Node],
    shared: Option<&'a Node>,
}

impl Others<'_> {
    fn repeat(&self, provider: &Node, field: &str) -> Option<Mistake> {
        let text = provider.text(field);
        let is_same = |other: &Node| other.str(field).trim() == text.trim() && !text.trim().is_empty();
        let earlier = self.earlier.iter().position(|other| is_same(other)).map(|index| format!("providers[{index}]"));
        let holder = earlier
            .or_else(|| self.shared.filter(|shared| is_same(shared)).map(|_| "managementOIDCAuth".to_owned()))?;
        let words = format!("duplicate {field} {}, already used by {holder}", quote(text.trim()));
        let fix = match field {
            "name" => "rename one of the two",
            _ => "keep one provider for each issuer; it can list several audiences",
        };
        Some((Id::DuplicateValue, text, words, fix))
    }
}

fn required(provider: &Node, field: &str, fix: &'static str) -> Option<Mistake> {
    let text = provider.text(field);
    text.trim()
        .is_empty()
        .then(|| (Id::MissingField, text.clone(), format!("{field} is required and must not be empty"), fix))
}

fn name_mistakes(provider: &Node, others: &Others) -> Vec<Mistake> {
    required(provider, "name", "give the provider a name").into_iter().chain(others.repeat(provider, "name")).collect()
}

fn field_mistakes(provider: &Node, others: &Others) -> Vec<Mistake> {
    const AUDIENCE: &str = "list the client ID that tokens carry in their aud claim";
    let mut found = Vec::new();
    found.extend(required(provider, "issuerURL", "set it to the iss claim of the provider's tokens"));
    found.extend(others.repeat(provider, "issuerURL"));
    let discovery = provider.text("discoveryURL");
    found.extend(discovery_problem(&discovery, provider.str("issuerURL")).map(|problem| {
        let words = format!("discoveryURL {} {problem}", quote(&discovery));
        (
            Id::InvalidUrl,
            discovery.clone(),
            words,
            "give the plain https URL of the discovery document itself, or remove it",
        )
    }));
    found.extend(others.repeat(provider, "discoveryURL"));
    found.extend(required(
        provider,
        "usernameClaim",
        "name the claim that identifies a user, such as `usernameClaim: sub`",
    ));
    for prefix in RESERVED_PREFIXES {
        for field in
            ["usernamePrefix", "groupsPrefix"].into_iter().filter(|field| provider.str(field).starts_with(prefix))
        {
            let words =
                format!("{field} {} is inside the reserved {} namespace", quote(provider.str(field)), quote(prefix));
            found.push((
                Id::ReservedPrefix,
                provider.text(field),
                words,
                "use a prefix of your own, such as the provider's name",
            ));
        }
    }
    let audiences = provider.all("audiences.*");
    if audiences.is_empty() {
        found.extend(required(provider, "audiences", AUDIENCE));
    }
    for (index, audience) in audiences.iter().enumerate().filter(|(_, it)| it.scalar().trim().is_empty()) {
        found.push((Id::MissingField, audience.to_text(), format!("audiences[{index}] must not be empty"), AUDIENCE));
    }
    found.extend(required(
        provider,
        "caBundle",
        "paste the PEM of the CA that signs the issuer's certificate, even a public one",
    ));
    found
}

fn discovery_problem(url: &str, issuer: &str) -> Option<String> {
    let problem = match Url::parse(url) {
        _ if url.trim().is_empty() => return None,
        _ if url.trim() != url => "has leading or trailing whitespace",
        Err(error) => return Some(format!("is not a URL: {error}")),
        Ok(parsed) if parsed.scheme != "https" || parsed.host.is_empty() => "must be an absolute https URL",
        Ok(parsed) if parsed.has_user => "must not contain a username or password",
        Ok(parsed) if !parsed.raw_query.is_empty() || !parsed.fragment.is_empty() => {
            "must not contain a query or fragment"
        }
        _ if url.trim_end_matches('/') == issuer.trim().trim_end_matches('/') => {
            "must differ from issuerURL; leave it unset to use the issuer's own discovery document"
        }
        _ => return None,
    };
    Some(problem.to_owned())
}

/// The controller starts, but cannot write a cluster's file.
pub fn check_trust_domain(
    root: &Node,
    layout: &Layout,
    domain: &TrustDomain,
    has_bindings: bool,
    settings: &mut Settings,
) {
    let is_needed = has_bindings || root.find(layout.shared).is_some_and(|shared| shared.str("enabled") == "true");
    if *domain == TrustDomain::None
        && is_needed
        && !root.all("oidc.providers.*").is_empty()
        && settings.standing != Standing::Refused
    {
        let message = "SPIFFE is off, so the controller has no trust domain, and cannot render providers beside the shared provider or bound users";
        let finding = Finding::error(Id::ConflictingFields, message).at(&root.text(layout.spiffe_switch));
        settings.refuse(finding.fix(format!("set {} to true", layout.spiffe_switch)).by(Reader::Controller), None);
    }
}
