apiVersion: v1
kind: Secret
metadata: {name: staff-login}
stringData:
  password: not-for-printing
data:
  auth.yaml: <base64 auth.yaml>
  ca.crt: <base64 ca.crt>
