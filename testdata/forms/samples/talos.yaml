version: v1alpha1
machine:
  type: controlplane
  token: not-for-printing
  ca: {crt: LS0t, key: not-for-printing}
  files:
    - path: /var/idp/ca.crt
      op: create
      permissions: 0o644
      content: |
        <pem>
cluster:
  secretboxEncryptionSecret: not-for-printing
  apiServer:
    image: example.com/kube-apiserver:v1.32.3
    extraArgs:
      <include flag-map.yaml>
      oidc-required-claim: [sub=u-42, email=mia@example.com]
    extraVolumes:
      - {hostPath: /var/idp, mountPath: /etc/idp, readonly: true}
---
apiVersion: v1alpha1
kind: HostnameConfig
auto: stable
