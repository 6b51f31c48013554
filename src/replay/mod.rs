//! The authenticator. Given settings, a credential, a time and a source of documents, it says what the server does.
//!
//! The server stops at the first fault. The replay records that one first, and goes on as far as makes sense.

mod choose;
mod distributed;
pub mod documents;
pub mod fault;
mod gke;
pub mod issuer;
mod mapping;
mod rules;
pub mod server_words;
mod verify;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use jiff::Timestamp;

use self::documents::Documents;
use self::fault::{Fault, Step, Verdict};
use self::issuer::Issuer;
use crate::go::json::Object;
use crate::identity::Identity;
use crate::settings::provider::Provider;
use crate::settings::{Settings, Standing};
use crate::source::{Source, any_byte};
use crate::token::Credential;
use crate::token::jwt::{Jwt, Signed};

pub use gke::{GroupSource, MAX_GROUP_CHARACTERS, has_overage};
pub use mapping::username_claim;
pub use verify::{Checked, NOT_BEFORE_LEEWAY, verifies};

pub struct Authenticator<'a> {
    pub settings: &'a Settings,
    pub now: Timestamp,
    documents: &'a dyn Documents,
    access_token: Option<&'a str>,
    /// One for each provider, fetched when first needed.
    issuers: Vec<OnceLock<Arc<Issuer>>>,
    /// Those that distributed claims lead to, by provider and URL.
    other_issuers: Mutex<HashMap<(usize, String), Arc<Issuer>>>,
}

#[derive(Default)]
pub struct Outcome<'a> {
    /// With whatever was looked up for them. `None` when the token is unreadable.
    pub claims: Option<Object>,
    pub signed: Option<Signed<'a>>,
    pub provider: Option<&'a Provider>,
    pub issuer: Option<&'a Issuer>,
    /// Its `faults` are all of them, in the server's order.
    pub checked: Checked<'a>,
    /// As mapped, whether or not a rule then refuses it.
    pub user: Option<Identity>,
    pub group_source: GroupSource,
    /// GKE: other entries for the same issuer, and where each stopped.
    pub passed_over: Vec<(&'a Provider, Step)>,
}

impl Outcome<'_> {
    pub fn faults(&self) -> &[Fault<'_>] {
        &self.checked.faults
    }

    pub fn verdict(&self) -> Verdict {
        self.faults().first().map_or(Verdict::Accepted, Fault::verdict)
    }

    pub fn step(&self) -> Option<Step> {
        self.faults().first().map(Fault::step)
    }

    /// The user as the server's API reports it, if the token is accepted.
    pub fn into_user(self) -> Option<Identity> {
        self.user.filter(|_| self.checked.faults.is_empty()).map(authenticated)
    }

    pub fn accepted_user(&self) -> Option<Identity> {
        self.user.clone().filter(|_| self.faults().is_empty()).map(authenticated)
    }
}

fn authenticated(mut user: Identity) -> Identity {
    let is_decided = |group: &String| group == "system:authenticated" || group == "system:unauthenticated";
    if user.username != "system:anonymous" && !user.groups.iter().any(is_decided) {
        user.groups.push("system:authenticated".to_owned());
    }
    user
}

impl<'a> Authenticator<'a> {
    pub fn new(settings: &'a Settings, documents: &'a dyn Documents, now: Timestamp) -> Self {
        let issuers = settings.providers.iter().map(|_| OnceLock::new()).collect();
        Self { settings, now, documents, access_token: None, issuers, other_issuers: Mutex::default() }
    }

    /// Every provider's keys are those in the file.
    pub fn with_keys(self, file: &Source) -> Self {
        let issuer = Arc::new(Issuer::from_file(file, self.settings.version));
        Self { issuers: self.issuers.iter().map(|_| issuer.clone().into()).collect(), ..self }
    }

    pub fn with_access_token(self, access_token: Option<&'a str>) -> Self {
        Self { access_token, ..self }
    }

    /// The discovery document and keys of the provider at this index.
    pub fn issuer(&self, index: usize) -> &Arc<Issuer> {
        let provider = &self.settings.providers[index];
        self.issuers[index]
            .get_or_init(|| Arc::new(Issuer::fetch(self.documents, provider, &provider.issuer, self.settings.version)))
    }

    pub fn replay<'b>(&'b self, credential: &'b Credential) -> Outcome<'b> {
        let standing = self.settings.standing;
        let mut outcome = match credential {
            _ if standing == Standing::Refused => Outcome::default(),
            Credential::Unavailable => stopped(Fault::NoCredential, None),
            Credential::Claims(claims) => self.try_providers(None, claims.clone()),
            Credential::Token(text) if any_byte(text, |byte| byte < b' ' && byte != b'\t') => {
                stopped(Fault::Unsendable, None)
            }
            Credential::Token(text) => {
                // The server reads the header only up to the next space.
                let text = text.trim_end().split(' ').next().unwrap_or("");
                match Jwt::parse(text) {
                    Ok((jwt, claims)) => self.try_providers(Some(&jwt), claims),
                    Err(unreadable) => stopped(choose::unreadable(self.settings, text, unreadable), None),
                }
            }
        };
        if standing != Standing::Sound {
            // Settings that are not at hand are no proof that a provider is missing.
            outcome
                .checked
                .faults
                .retain(|fault| !matches!(fault, Fault::NoProvider) || !self.settings.providers.is_empty());
            outcome.checked.faults.insert(0, Fault::Settings(standing));
        }
        outcome
    }

    /// kube-apiserver has one provider for an issuer; GKE tries each entry until one succeeds.
    fn try_providers<'b>(&'b self, jwt: Option<&Jwt<'b>>, mut claims: Object) -> Outcome<'b> {
        let candidates = choose::candidates(self, &claims, jwt.is_some());
        let (mut best, mut passed_over) = (None::<Outcome>, Vec::new());
        for (position, &index) in candidates.iter().enumerate() {
            let claims = if position + 1 == candidates.len() { std::mem::take(&mut claims) } else { claims.clone() };
            let outcome = self.attempt(index, jwt, claims);
            let is_final = outcome.verdict() != Verdict::Rejected;
            let loser = match &best {
                Some(held) if !is_final && held.step() >= outcome.step() => Some(outcome),
                _ => best.replace(outcome),
            };
            passed_over.extend(loser.and_then(|loser| loser.provider.zip(loser.step())));
            if is_final {
                break;
            }
        }
        match best {
            Some(mut outcome) => {
                if let Some(rival) = choose::rival(self.settings, &outcome) {
                    outcome.checked.faults.insert(0, Fault::SlashUnsure(rival));
                }
                Outcome { passed_over, ..outcome }
            }
            None => {
                let signed = jwt.and_then(|jwt| jwt.signed(self.settings.version).ok());
                Outcome { signed, ..stopped(choose::unmatched(self.settings, &claims), Some(claims)) }
            }
        }
    }

    fn attempt<'b>(&'b self, index: usize, jwt: Option<&Jwt<'b>>, mut claims: Object) -> Outcome<'b> {
        let (provider, version) = (&self.settings.providers[index], self.settings.version);
        let issuer = jwt.map(|_| self.issuer(index));
        let signed = jwt.map(|jwt| jwt.signed(version));
        let mut checked = verify::check(provider, &claims, issuer.zip(signed.as_ref()), self.now, version);
        // A URL in a token, or a request with the user's access token, waits for a token that has verified.
        let verified = issuer.filter(|_| checked.faults.is_empty());
        let looked_up = match provider.gke() {
            Some(entry) => gke::look_up(self, provider, entry, verified, &mut claims),
            None => distributed::expand(self, index, verified.is_some(), &mut claims),
        };
        let group_source = looked_up.as_ref().map_or(GroupSource::Unavailable, |source| *source);
        checked.faults.extend(looked_up.err());
        let user = mapping::identity(provider, &claims, version, &mut checked.faults);
        rules::check(provider, &claims, user.as_ref(), &mut checked.faults);
        Outcome {
            claims: Some(claims),
            signed: signed.and_then(Result::ok),
            provider: Some(provider),
            issuer: issuer.map(|issuer| &**issuer),
            checked,
            user,
            group_source,
            passed_over: Vec::new(),
        }
    }
}

fn stopped(fault: Fault, claims: Option<Object>) -> Outcome {
    Outcome { claims, checked: Checked { faults: vec![fault], ..Checked::default() }, ..Outcome::default() }
}
