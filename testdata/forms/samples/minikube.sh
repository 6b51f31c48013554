minikube start --kubernetes-version v1.31.0 --extra-config=kubelet.anonymous-auth=false \
  --extra-config=apiserver.oidc-issuer-url=<issuer> \
  --extra-config apiserver.oidc-client-id=k8s-login \
  --extra-config=apiserver.oidc-ca-file=/srv/idp/ca.crt \
  --extra-config=apiserver.oidc-username-claim=email \
  --extra-config=apiserver.oidc-username-prefix="sso:" \
  --extra-config=apiserver.oidc-groups-claim=groups \
  '--extra-config=apiserver.oidc-groups-prefix=sso:'
