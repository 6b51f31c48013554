apiVersion: k3d.io/v1alpha5
kind: Simple
token: not-for-printing
options:
  k3s:
    extraArgs:
      - arg: --kube-apiserver-arg=authentication-config=/srv/idp/auth.yaml
        nodeFilters: ["server:*"]
