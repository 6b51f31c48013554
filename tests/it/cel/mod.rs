//! Kubernetes' CEL, held to the results of a real server. `docs/cel.md` describes the method.

mod advice;
mod differential;
mod generator;
mod limits;
mod oracle;
mod probe;
mod recorded;
