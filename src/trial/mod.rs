//! Trying settings on many tokens: against what a suite expects, or against other settings.

pub mod diff;
pub mod suite;
