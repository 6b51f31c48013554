spiffe: {enabled: true, trustDomain: site.example}
oidc:
  providers: []
