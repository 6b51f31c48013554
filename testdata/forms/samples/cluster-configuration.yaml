apiServer:
  extraArgs:
  <include flag-items.yaml>
  extraVolumes:
  - {name: idp, hostPath: /srv/idp, mountPath: /etc/idp, readOnly: true}
apiVersion: kubeadm.k8s.io/v1beta4
certificatesDir: /etc/kubernetes/pki
kind: ClusterConfiguration
kubernetesVersion: v1.31.4
