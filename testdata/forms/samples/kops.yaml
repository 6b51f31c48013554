apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata: {name: prod.example.com}
spec:
  kubernetesVersion: 1.32.3
  fileAssets:
  - name: idp-ca
    path: /srv/kubernetes/kube-apiserver/idp.crt
    isBase64: true
    content: <base64 ca.crt>
  - name: login
    path: /srv/kubernetes/kube-apiserver/auth.yaml
    content: |
      <include auth.yaml>
  kubeAPIServer:
    auditLogMaxAge: 10
    oidcCAFile: /srv/kubernetes/kube-apiserver/idp.crt
    oidcClientID: k8s-login
    oidcGroupsClaim: groups
    oidcGroupsPrefix: "sso:"
    oidcIssuerURL: <issuer>
    oidcRequiredClaim: [sub=u-42]
    oidcUsernameClaim: email
    oidcUsernamePrefix: "sso:"
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
spec: {role: Master}
