apiVersion: apiserver.config.k8s.io/v1beta1
kind: AuthenticationConfiguration
jwt:
- issuer:
    url: https://idp.example.com
    audiences: [kubernetes]
  claimValidationRules:
  - expression: claims.email.endsWith('@example.com')
    message: staff only
  claimMappings:
    username: {claim: email, prefix: "idp:"}
    groups:
      expression: dyn(claims.?groups.orValue([])).map(g, 'idp:' + g)
