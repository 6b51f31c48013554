apiVersion: kops.k8s.io/v1alpha3
kind: Cluster
spec:
  kubeAPIServer:
    oidcCAFile: /srv/idp/ca.crt
  authentication:
    oidc:
      issuerURL: <issuer>
      clientID: k8s-login
      usernameClaim: email
      usernamePrefix: "sso:"
      groupsClaims: [groups]
      groupsPrefix: "sso:"
      requiredClaims: {sub: u-42}
