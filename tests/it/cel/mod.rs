//! Kubernetes' CEL, held to the results of a real server.
