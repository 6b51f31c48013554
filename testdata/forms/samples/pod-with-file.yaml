apiVersion: v1
kind: Pod
metadata: {name: kube-apiserver, namespace: kube-system}
spec:
  containers:
  - name: kube-apiserver
    image: example.com/kube-apiserver:v1.34.1
    command: [/go-runner, --log-file=/var/log/kube-apiserver.log, /usr/local/bin/kube-apiserver]
    args:
    - --secure-port
    - "6443"
    - --authentication-config=/etc/idp/auth.yaml
    volumeMounts:
    - {name: idp, mountPath: /etc/idp}
  volumes:
  - {name: idp, hostPath: {path: /srv/idp}}
