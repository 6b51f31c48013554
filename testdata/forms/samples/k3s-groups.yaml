kube-apiserver-arg+:
  - oidc-groups-claim=groups
  - "oidc-groups-prefix=sso:"
