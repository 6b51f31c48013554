kind: Pod
spec:
  containers:
  - name: kube-apiserver
    command: [/bin/bash, -ec]
    args:
    - |
      echo waiting for etcd
      exec kube-apiserver --advertise-address=${HOST_IP} \
        --oidc-issuer-url=<issuer> --oidc-ca-file=/etc/idp/ca.crt \
        --oidc-client-id=k8s-login \
        --oidc-username-claim=email --oidc-username-prefix=sso: \
        --oidc-groups-claim=groups --oidc-groups-prefix=sso:
