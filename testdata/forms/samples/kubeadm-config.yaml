apiVersion: v1
data:
  ClusterConfiguration: |
    <include cluster-configuration.yaml>
kind: ConfigMap
metadata: {name: kubeadm-config, namespace: kube-system}
