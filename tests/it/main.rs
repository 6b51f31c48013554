//! The integration tests, in one binary so that OpenSSL is linked once. `docs/testing.md` is the guide.

mod cases;
mod cel;
mod harness;
mod support;
mod whoami;
