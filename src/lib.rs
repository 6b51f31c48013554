//! Says why a Kubernetes API server accepts or rejects an OIDC token.
//!
//! The modules are listed in the order that data flows; each uses only those above it.

pub mod version;

pub mod go;

pub mod identity;

pub mod slip;

pub mod cel;

pub mod source;

pub mod yaml;

pub mod finding;

pub mod trust;

pub mod token;

pub mod kubeconfig;

pub mod settings;

pub mod replay;

pub mod fetch;

pub mod cluster;

pub mod diagnose;

pub mod trial;

pub mod report;

pub mod demo;

pub mod cli;
