apiVersion: v1
kind: ConfigMap
metadata: {name: nvke-rbac, namespace: nvke-system}
data:
  manifest.yaml: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: operators}
    roleRef: {kind: ClusterRole, name: cluster-admin}
    subjects:
    - {kind: User, name: "sso:mia@example.com"}
