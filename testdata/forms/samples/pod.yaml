apiVersion: v1
kind: Pod
metadata:
  annotations:
    kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: 192.0.2.10:6443
    kubernetes.io/config.source: file
  creationTimestamp: "2026-03-02T09:14:05Z"
  labels:
    component: kube-apiserver
    tier: control-plane
  name: kube-apiserver-cp1
  namespace: kube-system
  ownerReferences:
  - apiVersion: v1
    controller: true
    kind: Node
    name: cp1
    uid: 5b1e7a52-0c0e-4a57-9d0e-6d2f6f1c0a11
spec:
  containers:
  - command:
    - kube-apiserver
    - --advertise-address=192.0.2.10
    - --authorization-mode=Node,RBAC
    - --enable-bootstrap-token-auth=true
    - --oidc-ca-file=/etc/idp/ca.crt
    - --oidc-client-id=k8s-login
    - --oidc-groups-claim=groups
    - '--oidc-groups-prefix=sso:'
    - --oidc-issuer-url=<issuer>
    - --oidc-username-claim=email
    - '--oidc-username-prefix=sso:'
    - --service-account-issuer=https://kubernetes.default.svc.cluster.local
    env:
    - name: AUDIT_SINK_KEY
      value: not-for-printing
    image: example.com/kube-apiserver:v1.33.4
    livenessProbe:
      httpGet: {host: 192.0.2.10, path: /livez, port: 6443, scheme: HTTPS}
    name: kube-apiserver
    volumeMounts:
    - mountPath: /etc/kubernetes/pki
      name: k8s-certs
      readOnly: true
    - mountPath: /etc/idp
      name: idp
      readOnly: true
  hostNetwork: true
  volumes:
  - hostPath: {path: /etc/kubernetes/pki, type: DirectoryOrCreate}
    name: k8s-certs
  - hostPath: {path: /srv/idp, type: Directory}
    name: idp
status:
  containerStatuses:
  - image: example.com/kube-apiserver:v1.33.4
    name: kube-apiserver
    ready: true
  phase: Running
