//! The forms that settings and tokens come in, kubeconfigs, and the live cluster.

mod forms;
mod samples;
mod saving;
