apiVersion: k0sctl.k0sproject.io/v1beta1
kind: Cluster
spec:
  k0s:
    version: v1.33.4+k0s.0
    config:
      <include k0s.yaml>
