apiVersion: k0s.k0sproject.io/v1beta1
kind: ClusterConfig
spec:
  storage: {type: kine, kine: {dataSource: "mysql://k0s:not-for-printing@db/k0s"}}
  api:
    extraArgs:
      <include flag-map.yaml>
    rawArgs:
    - --oidc-required-claim=sub=u-42
