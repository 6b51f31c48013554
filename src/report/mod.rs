//! Findings and verdicts to text, JSON, SARIF and JUnit. Whatever came from a token, a server or a file leaves
//! through `Page` or `json`, which take out secrets and control codes.

pub mod check;
pub mod diff;
pub mod explain;
pub mod json;
mod page;
pub mod sarif;
pub mod suite;
pub mod whoami;

pub use page::Page;
