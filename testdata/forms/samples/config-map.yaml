apiVersion: v1
kind: ConfigMap
metadata: {name: staff-login, namespace: garden-prod}
data:
  notes: not-for-printing
  config.yaml: |
    <include auth.yaml>
