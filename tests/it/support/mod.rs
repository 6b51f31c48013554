//! Everything that a test sets up: keys, certificates, providers, tokens, the product and a real API server.

pub mod apiserver;
pub mod http;
pub mod keys;
pub mod pki;
pub mod process;
pub mod product;
pub mod provider;
pub mod real_provider;
pub mod setup;
pub mod token;
pub mod tunnel;
pub mod yaml;
