//! Says why a Kubernetes API server accepts or rejects an OIDC token.
//!
//! The modules are listed in the order that data flows; each uses only those above it.

pub mod version;

pub mod go;

pub mod identity;

pub mod cel;
