api:
  extraArgs: ["--oidc-issuer-url=<issuer>", "--oidc-client-id=k8s-login", "--oidc-ca-file=/srv/idp/ca.crt", "--oidc-username-claim=email", "--oidc-username-prefix=sso:", "--oidc-groups-claim=groups", "--oidc-groups-prefix=sso:"]
