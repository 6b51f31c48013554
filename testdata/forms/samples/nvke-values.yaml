oidc:
  providers:
  - name: staff
    issuerURL: <issuer>
    audiences: [k8s-login]
    usernameClaim: email
    usernamePrefix: "sso:"
    groupsClaim: groups
    groupsPrefix: "sso:"
    caBundle: |
      <pem>
