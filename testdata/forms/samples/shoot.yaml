apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: prod, namespace: garden-prod}
spec:
  kubernetes:
    version: 1.33.4
    kubeAPIServer:
      structuredAuthentication:
        configMapName: staff-login
