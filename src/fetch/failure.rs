//! What an HTTP client's error says about the other side.

use std::error::Error;
use std::io;

use rustls::{AlertDescription, InvalidMessage, PeerIncompatible};

use super::verifier::Observed;
use crate::replay::documents::{Connection, Failure};

/// `io::Error` hides what it wraps from `source`.
fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |&error| match error.downcast_ref::<io::Error>().and_then(io::Error::get_ref) {
        Some(inner) => Some(inner as &(dyn Error + 'static)),
        None => error.source(),
    })
}

pub fn classify(error: &reqwest::Error, connection: &Connection, observed: &Observed) -> Failure {
    if let Some(failure) = &observed.failure {
        return failure.clone();
    }
    let words = causes(error).last().map_or_else(String::new, ToString::to_string);
    let kind = causes(error).filter_map(|cause| cause.downcast_ref::<io::Error>()).last().map(io::Error::kind);
    let is_refused = kind == Some(io::ErrorKind::ConnectionRefused);
    // The tunnel's error type is private.
    let is_tunnel_denied = ["proxy", "unsuccessful"].iter().any(|word| words.contains(word));
    match causes(error).find_map(|cause| cause.downcast_ref::<rustls::Error>()) {
        Some(rustls::Error::AlertReceived(_)) if observed.was_asked_for_certificate => {
            Failure::ClientCertificateRequired
        }
        Some(rustls::Error::InvalidMessage(InvalidMessage::InvalidContentType)) => Failure::NotTls,
        Some(
            rustls::Error::AlertReceived(AlertDescription::ProtocolVersion)
            | rustls::Error::PeerIncompatible(PeerIncompatible::ServerDoesNotSupportTls12Or13),
        ) => Failure::OldTls,
        Some(_) => Failure::Handshake(words),
        None if error.is_builder() => Failure::BadUrl(words),
        // Under TLS 1.3 the refusal comes after the handshake, and the reset may overtake the alert.
        None if observed.was_asked_for_certificate && error.is_request() => Failure::ClientCertificateRequired,
        None if !error.is_connect() => Failure::CutShort(words),
        None if connection.proxy.is_some() && (is_refused || is_tunnel_denied) => Failure::Proxy(words),
        None if is_refused => Failure::Refused,
        None if observed.connected.is_some() => Failure::Handshake(words),
        None => Failure::NoRoute(words),
    }
}
