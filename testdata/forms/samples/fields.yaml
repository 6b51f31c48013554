issuerURL: <issuer>
clientID: k8s-login
usernameClaim: email
usernamePrefix: "sso:"
groupsClaim: groups
groupsPrefix: "sso:"
