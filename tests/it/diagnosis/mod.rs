//! Findings and their fixes, `check`, and GKE.

mod causes;
mod check;
mod drawing;
mod entra;
mod fixes;
mod gke;
mod nvke;
mod scene;
