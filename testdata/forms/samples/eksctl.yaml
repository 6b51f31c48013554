apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: prod, region: eu-west-1, version: "1.30"}
iam: {withOIDC: true}
identityProviders:
  - name: staff
    type: oidc
    <include fields.yaml>
