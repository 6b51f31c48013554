version: v1alpha1
machine: {type: controlplane, token: not-for-printing}
---
apiVersion: v1alpha1
kind: KubeAPIServerConfig
image: example.com/kube-apiserver:v1.33.4
extraArgs:
  audit-log-maxage: "7"
---
apiVersion: v1alpha1
kind: KubeAuthenticationConfig
configuration:
  <include auth.yaml>
