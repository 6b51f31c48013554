k3d cluster create dev \
  --k3s-arg "--kube-apiserver-arg=oidc-issuer-url=<issuer>@server:0" \
  '--k3s-arg=--kube-apiserver-arg=oidc-client-id=k8s-login@server:*' \
  --k3s-arg "--kube-apiserver-arg=oidc-ca-file=/srv/idp/ca.crt@server:0" \
  '--k3s-arg=--kube-apiserver-arg=oidc-username-claim=email@server:*' \
  --k3s-arg "--kube-apiserver-arg=oidc-username-prefix=sso:@server:0" \
  '--k3s-arg=--kube-apiserver-arg=oidc-groups-claim=groups@server:*' \
  --k3s-arg "--kube-apiserver-arg=oidc-groups-prefix=sso:@server:0"
