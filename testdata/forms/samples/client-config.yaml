apiVersion: authentication.gke.io/v2alpha1
kind: ClientConfig
metadata: {name: default, namespace: kube-public}
spec:
  authentication:
  - name: staff
    oidc:
      issuerURI: <issuer>
      clientID: k8s-login
      clientSecret: not-for-printing
      certificateAuthorityData: <base64 ca.crt>
      kubectlRedirectURI: http://localhost:9000/callback
      scopes: email,groups
      userClaim: email
      userPrefix: "sso:"
      groupsClaim: groups
      groupPrefix: "sso:"
