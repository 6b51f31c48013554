apiVersion: v1
kind: ConfigMap
metadata: {name: partner-login}
data:
  config.yaml: "apiVersion: apiserver.config.k8s.io/v1beta1\nkind: AuthenticationConfiguration\njwt: []\n"
