k3s server --disable traefik \
  --kube-apiserver-arg=oidc-issuer-url=<issuer> \
  --kube-apiserver-arg oidc-client-id=k8s-login \
  --kube-apiserver-arg=oidc-ca-file=/srv/idp/ca.crt
