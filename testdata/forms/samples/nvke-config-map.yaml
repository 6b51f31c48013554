apiVersion: v1
kind: ConfigMap
metadata: {name: nvke-controller-config, namespace: nvke-system}
data:
  config.yaml: |
    <include nvke-values.yaml>
