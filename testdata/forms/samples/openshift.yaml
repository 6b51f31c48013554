apiVersion: config.openshift.io/v1
kind: Authentication
metadata: {name: cluster}
spec:
  type: OIDC
  oauthMetadata: {name: ""}
  oidcProviders:
  - name: staff
    issuer:
      issuerURL: <issuer>
      audiences: [k8s-login, console]
      issuerCertificateAuthority: {name: staff-ca}
    claimMappings:
      username: {claim: email, prefixPolicy: Prefix, prefix: {prefixString: "sso:"}}
      groups: {claim: groups, prefix: "sso:"}
    claimValidationRules:
    - type: RequiredClaim
      requiredClaim: {claim: sub, requiredValue: u-42}
    - type: CEL
      cel: {expression: "claims.email.endsWith('@example.com')", message: staff only}
    oidcClients:
    - {clientID: console, clientSecret: {name: not-for-printing}, componentName: console}
