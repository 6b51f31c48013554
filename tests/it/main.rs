//! The integration tests, in one binary so that OpenSSL is linked once. `docs/testing.md` is the guide.

mod cases;
mod cel;
mod commands;
mod diagnosis;
mod harness;
mod inputs;
mod robustness;
mod support;
mod whoami;
