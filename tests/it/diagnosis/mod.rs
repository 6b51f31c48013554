//! Findings and their fixes, `check`, and GKE.
