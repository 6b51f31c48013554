write-kubeconfig-mode: "0644"
token: not-for-printing
kube-apiserver-arg:
  - oidc-issuer-url=<issuer>
  - --oidc-client-id=k8s-login
  - oidc-ca-file=/srv/idp/ca.crt
  - oidc-username-claim=email
  - "oidc-username-prefix=sso:"
