//! Signatures, key sets and certificate chains, judged as Go judges them. Nothing here reads a clock or a file.

pub mod bundle;
pub mod certificate;
pub mod chain;
pub mod key;
pub mod key_set;
mod names;
