apiVersion: v1
kind: ConfigMap
metadata: {name: staff-ca, namespace: openshift-config}
data:
  ca-bundle.crt: |
    <pem>
