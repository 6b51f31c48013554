//! The forms that settings and tokens come in, kubeconfigs, and the live cluster.

mod bindings;
mod cluster;
mod forms;
mod kubeadm;
mod kubeconfigs;
mod live;
mod pod_network;
mod samples;
mod saving;
mod scene;
mod tokens;
