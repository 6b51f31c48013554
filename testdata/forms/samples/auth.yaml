apiVersion: apiserver.config.k8s.io/v1beta1
kind: AuthenticationConfiguration
jwt:
- issuer:
    url: <issuer>
    audiences:
    - k8s-login
    certificateAuthority: |
      <pem>
  claimMappings:
    username: {claim: email, prefix: "sso:"}
    groups: {claim: groups, prefix: "sso:"}
