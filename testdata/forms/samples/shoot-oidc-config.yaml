apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
spec:
  kubernetes:
    version: 1.31.4
    kubeAPIServer:
      oidcConfig:
        clientAuthentication: {secret: not-for-printing}
        <include fields.yaml>
        signingAlgs: [RS256, ES256]
        caBundle: |
          <pem>
