spiffe: {enabled: true, trustDomain: site.example}
nvkeOIDCAuth:
  enabled: true
  issuerURL: <issuer>
  caBundleSecret: {namespace: spire-server, name: staff-login, key: ca.crt}
