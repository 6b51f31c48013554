kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
kubeadmConfigPatches:
- |
  kind: ClusterConfiguration
  apiServer:
    extraArgs:
      oidc-client-id: retired
nodes:
- role: worker
- role: control-plane
  image: example.com/node:v1.33.1@sha256:050072
  extraMounts:
  - {hostPath: /srv/idp, containerPath: /mnt/idp}
  kubeadmConfigPatches:
  - |
    kind: InitConfiguration
    nodeRegistration: {kubeletExtraArgs: {node-labels: ingress-ready=true}}
  - |
    # The provider
    kind: ClusterConfiguration
    apiServer:
      extraArgs:
        <include flag-map.yaml>
      extraVolumes:
      - {name: idp, hostPath: /mnt/idp, mountPath: /etc/idp}
