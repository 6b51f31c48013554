#!/bin/sh
export K3S_TOKEN=not-for-printing
# Takes the place of --oidc-issuer-url
if true; then
  sudo tee /etc/rancher/k3s/config.yaml <<'END'; echo written
<include k3s.yaml>
<include k3s-groups.yaml>
END
fi
kubectl oidc-login setup --oidc-issuer-url=<issuer> --oidc-signing-algs=none
