apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {name: prod}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata: {name: prod}
spec:
  version: v1.32.3
  kubeadmConfigSpec:
    clusterConfiguration:
      apiServer:
        extraArgs:
          authentication-config: /etc/idp/auth.yaml
        extraVolumes:
        - {name: idp, hostPath: /srv/idp, mountPath: /etc/idp}
    files:
    - path: /etc/backup.key
      content: not-for-printing
    - path: /srv/idp/auth.yaml
      content: |
        <include auth.yaml>
