apiVersion: v1
kind: ConfigMap
metadata: {name: auth-config, namespace: openshift-config-managed}
data:
  auth-config.json: '<json auth.yaml>'
