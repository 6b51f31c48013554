# Each case runs `tokenwhy explain ARGS` on files from samples/; tests/it/inputs/forms.rs describes the keys.

pod: {args: -c pod.yaml --root node, version: "1.33"}
pod-version-from-flag: {args: -c pod.yaml --root node --kubernetes-version 1.30, version: "1.30"}
pod-ca-stand-in: {args: -c pod.yaml --ca-file ca.crt}
pod-ca-not-at-hand: {args: -c pod.yaml, expect: unknown, finding: file-not-at-hand, at: --oidc-ca-file}
pod-unquoted-colon:
  {args: -c pod.yaml --root node, edit: {"'": ""}, expect: invalid-config, finding: wrong-type, at: groups-prefix}
pod-quotes-kept:
  args: -c pod.yaml --root node
  edit: {"username-prefix=sso:": 'username-prefix="sso:"'}
  username: '"sso:"mia@example.com'
  finding: quotes-in-value
  at: username-prefix
pod-ca-not-mounted:
  args: -c pod.yaml --root node
  edit: {=/etc/idp/: =/srv/idp/}
  expect: invalid-config
  finding: file-not-mounted
  at: --oidc-ca-file
pod-variable:
  args: -c pod.yaml --root node
  edit: {id=k8s-login: id=$(CLIENT), "    env:": "    env:\n    - {name: CLIENT, value: k8s-login}"}
  audience-at: $(CLIENT)
pod-client-flag:
  args: -c pod.yaml --root node
  edit: {--enable-bootstrap-token-auth=true: --oidc-client-secret=not-for-printing}
  expect: invalid-config
  finding: unknown-flag
  at: --oidc-client-secret
pod-started-by-a-shell: {args: -c pod-with-script.yaml --ca-file ca.crt}
pod-started-by-another-program:
  args: -c pod.yaml --root node
  edit: {"    - kube-apiserver\n": "    - /start.sh\n    - serve\n"}
pod-of-openshift:
  args: -c pod-with-file.yaml
  edit: {authentication-config: openshift-config}
  expect: unknown
  finding: file-not-at-hand
  at: openshift-config
pods-differ: {args: -c pods.yaml --root node, finding: servers-differ, at: "name: kube-apiserver,"}
pod-file-through-mount: {args: -c pod-with-file.yaml --root node, version: "1.34"}
pod-file-as-second-file: {args: -c pod-with-file.yaml -c auth.yaml}
pod-file-in-the-same-paste: {args: -c pod-with-file.yaml, edit: {"/srv/idp}}": "/srv/idp}}\n---\n<include auth.yaml>"}}
pod-excerpt-without-volumes: {args: -c pod-with-file.yaml -c auth.yaml, edit: {"  volumes:": "  unused:"}}
pod-file-not-at-hand: {args: -c pod-with-file.yaml, expect: unknown, finding: file-not-at-hand, at: authentication-config}
pod-file-from-named-config-map:
  args: -c pod-with-file.yaml -c other-config-map.yaml -c config-map.yaml
  edit: {"hostPath: {path: /srv/idp}": "configMap: {name: staff-login, items: [{key: config.yaml, path: auth.yaml}]}"}
pod-file-from-secret:
  args: -c pod-with-file.yaml -c other-config-map.yaml -c secret.yaml
  edit: {"hostPath: {path: /srv/idp}": "secret: {secretName: staff-login}"}
pod-file-among-config-maps:
  args: -c pod-with-file.yaml -c other-config-map.yaml -c config-map.yaml
  expect: unknown
  finding: file-not-at-hand
  at: authentication-config
pod-file-beside-flags:
  args: -c pod-with-file.yaml --root node
  edit: {--secure-port: --oidc-client-id}
  expect: invalid-config
  finding: conflicting-fields
  at: --oidc-client-id
pod-file-that-no-flag-names: {args: -c pod.yaml -c auth.yaml --root node, finding: ignored-settings}
pod-beside-another-form: {args: -c pod.yaml -c kubeadm.yaml --root node, finding: ignored-settings}
described-pod: {args: -c described-pod.txt --root node, version: "1.32"}
described-pod-quotes-kept:
  args: -c described-pod.txt --root node
  edit: {"username-prefix=sso:": 'username-prefix="sso:"'}
  username: '"sso:"mia@example.com'
  finding: quotes-in-value
  at: username-prefix

ps: {args: -c ps.txt --root node}
grep-manifest: {args: -c grep-manifest.txt --root node}
grep-manifest-unquoted-colon:
  {args: -c grep-manifest.txt --root node, edit: {"'": ""}, expect: invalid-config, finding: wrong-type, at: groups-prefix}
grep-arguments: {args: -c grep-arguments.txt --root node}
grep-kubeadm: {args: -c grep-kubeadm.txt --root node}
grep-names-without-values:
  {args: -c flag-items.yaml, edit: {value: other, "- {name: oidc": "# "}, expect: unknown, finding: unread-setting}
unit: {args: -c kube-apiserver.service --root node}
unit-variable:
  {args: -c kube-apiserver.service --root node, edit: {k8s-login: $CLIENT}, expect: unknown, finding: placeholder, at: $CLIENT}
unit-variable-in-lower-case:
  {args: -c kube-apiserver.service --root node, edit: {k8s-login: $client}, expect: unknown, finding: placeholder}
unit-variable-in-a-gate:
  args: -c kube-apiserver.service --root node
  edit: {--v=2: --feature-gates=StructuredAuthenticationConfiguration=$ON}
  expect: unknown
  finding: placeholder
unit-variable-in-issuer:
  {args: -c kube-apiserver.service --root node, edit: {<issuer>: "https://${HOST}"}, expect: unknown, finding: placeholder}
unit-flags-all-in-a-variable:
  args: -c inline-list.yaml
  edit: {"extraArgs: [": "kube-apiserver --service-account-issuer=https://own.test $ARGS #"}
  expect: unknown
  finding: placeholder
  at: $ARGS
unit-variable-with-leading-words: {args: -c kube-apiserver.service --root node, edit: {GROUPS=--: "GROUPS= serve --"}}
unit-variable-with-inner-quotes: {args: -c kube-apiserver.service --root node, edit: {'prefix=sso:"': "prefix='sso:'\""}}
unit-password-is-no-variable:
  args: -c inline-list.yaml
  edit: {"extraArgs: [": "kube-apiserver --service-account-issuer=https://own.test\nhtpasswd '$Anot-for-printing' #"}
  expect: rejected
  finding: no-provider
inline-list: {args: -c inline-list.yaml --root node}
client-named-after-a-program:
  {args: -c grep-fields.txt --root node, edit: {'"oidc-client-id": "k8s-login"': "oidc-client-id: kubelogin"}, expect: rejected, finding: wrong-audience}
inline-list-unquoted: {args: -c inline-list.yaml --root node, edit: {'"': ""}}
ps-beside-a-login-proxy:
  args: -c ps.txt --root node
  edit: {"kubelet --anonymous-auth=false": "oauth2-proxy --oidc-issuer-url=https://other.test"}
described-pod-with-another-container:
  args: -c described-pod.txt --root node
  edit: {"Tolerations:": "  proxy:\n    Image: proxy\n    Args:\n      --oidc-client-id=web\nTolerations:"}
minikube-after-grep: {args: -c minikube.sh --root node, edit: {minikube start: minikube status | grep -q Run || minikube start}}
pod-script-with-arguments:
  args: -c pod-with-script.yaml --ca-file ca.crt
  edit: {"--oidc-groups-prefix=sso:": "\"$@\"\n    - sh\n    - '--oidc-groups-prefix=sso:'"}
volume-named-after-a-flag: {args: -c kubeadm.yaml --root node, edit: {"name: idp": "name: oidc-required-claim"}}
script-with-documents: {args: -c install.sh --root node}
script-named-after-microk8s: {args: -c microk8s-setup.sh --root node}
k3d-command: {args: -c k3d.sh --root node}
quoted-names: {args: -c grep-fields.txt --root node}
minikube-then-another-command:
  {args: -c minikube.sh --root node, edit: {"groups-prefix=sso:'": "groups-prefix=sso:'; echo done"}}
minikube-then-kubelogin:
  args: -c minikube.sh --root node
  edit: {"groups-prefix=sso:'": "groups-prefix=sso:'\nkubectl oidc-login setup \\\n  --oidc-extra-scope=email"}
flag-map-templated:
  args: -c flag-map.yaml --ca-file ca.crt
  edit: {"claim: email": "claim: {{ claim }}"}
  expect: unknown
  finding: unread-setting
  at: oidc-username-claim
structured-unfilled: {args: -c auth.yaml, edit: {k8s-login: "'${CLIENT}'"}, expect: rejected, finding: placeholder}
flag-map: {args: -c flag-map.yaml --ca-file ca.crt}
structured: {args: -c auth.yaml}

k3s-appended: {args: -c k3s.yaml -c k3s-labels.yaml -c k3s-groups.yaml --root node}
k3s-replaced:
  args: -c k3s.yaml -c k3s-groups.yaml --root node
  edit: {arg+: arg}
  expect: invalid-config
  finding: ignored-settings
  at: kube-apiserver-arg
k3s-misspelt-key:
  {args: -c k3s.yaml, edit: {"-arg:": "-args:"}, expect: rejected, finding: ignored-settings, at: kube-apiserver-args}
k3s-unquoted-colon: {args: -c k3s.yaml, edit: {'"': ""}, expect: invalid-config, finding: wrong-type, at: username-prefix}
k3s-unit: {args: -c k3s.service --root node, finding: anonymous-enabled, at: authentication-config}
k3d: {args: -c k3d.yaml --root node, finding: anonymous-enabled, at: authentication-config}

kubeadm: {args: -c kubeadm.yaml --root node, version: "1.31"}
kubeadm-v1beta3: {args: -c kubeadm.yaml --root node, edit: {v1beta4: v1beta3, <include flag-items: "  <include flag-map"}}
kubeadm-list-in-v1beta3:
  {args: -c kubeadm.yaml --root node, edit: {v1beta4: v1beta3}, expect: invalid-config, finding: wrong-type, at: extraArgs}
kubeadm-repeat:
  args: -c kubeadm.yaml --root node
  edit: {"- name: oidc-client-id": "- {name: oidc-client-id, value: retired}\n- name: oidc-client-id"}
  finding: flag-repeated
  at: retired
kubeadm-no-volume:
  args: -c kubeadm.yaml --root node
  edit: {extraVolumes: unused}
  expect: invalid-config
  finding: file-not-mounted
  at: oidc-ca-file
kubeadm-certificates-folder:
  args: -c kubeadm.yaml --root node
  edit: {extraVolumes: unused, /etc/idp/: /srv/idp/, /etc/kubernetes/pki: /srv/idp}
kubeadm-excerpt:
  args: -c cluster-configuration.yaml --ca-file ca.crt
  edit: {extraVolumes: unused, "kind: ClusterConfiguration": ""}
kubeadm-config-map: {args: -c kubeadm-config.yaml --root node, version: "1.31"}
kubeadm-described-config-map: {args: -c described-config-map.txt --root node, version: "1.31"}

kind: {args: -c kind.yaml --root node, version: "1.33"}
kind-patch-skipped:
  args: -c kind.yaml --root node
  edit: {"# The provider": "apiVersion: kubeadm.k8s.io/v1beta4", "oidc-client-id: retired": "v: '2'"}
  expect: rejected
  finding: ignored-settings
  at: v1beta4
kind-list-before-1-36:
  {args: -c kind.yaml --root node, edit: {flag-map: flag-items}, expect: invalid-config, finding: wrong-type, at: extraArgs}
kind-list-from-1-36:
  args: -c kind.yaml --root node
  edit: {"# The provider": "apiVersion: kubeadm.k8s.io/v1beta4", flag-map: flag-items, v1.33.1: v1.36.0}
  finding: flag-repeated
kind-json-patch:
  args: -c kind.yaml --root node
  edit: {"nodes:": "kubeadmConfigPatchesJSON6902:\n- patch: '[{op: add, path: /apiServer/extraArgs/oidc-required-claim}]'\nnodes:"}
  expect: unknown
  finding: unread-setting
  at: oidc-required-claim
kind-lists-append-from-1-36:
  args: -c kind.yaml --root node
  edit:
    "oidc-client-id: retired": "oidc-required-claim: sub=u-7"
    flag-map: flag-items
    v1.33.1: v1.36.0
  expect: rejected
  finding: required-claim
kind-no-node-mount:
  {args: -c kind.yaml --root node, edit: {extraMounts: unused}, expect: invalid-config, finding: file-not-mounted, at: ca-file}

eks: {args: -c eks.json --ca-file ca.crt, finding: what-if}
eks-private-ca: {args: -c eks.json, expect: rejected, finding: ca-missing}
eks-default-prefix:
  args: -c eks.json --ca-file ca.crt
  edit: {'"email"': '"sub"', '"usernamePrefix": "sso:",': ""}
  username: <issuer>#u-42
  finding: what-if
eks-no-prefix:
  args: -c eks.json --ca-file ca.crt
  edit: {'"email"': '"sub"', '"usernamePrefix": "sso:"': '"usernamePrefix": "-"'}
  username: u-42
  finding: what-if
eks-required-claim: {args: -c eks.json --ca-file ca.crt, edit: {u-42: u-7}, expect: rejected, finding: required-claim, at: u-7}
eks-system-prefix:
  {args: -c eks.json, edit: {"sso:": "system:"}, expect: invalid-config, finding: reserved-prefix, at: usernamePrefix}
eks-not-active:
  {args: -c eks.json --ca-file ca.crt, edit: {ACTIVE: CREATING}, expect: unknown, finding: provider-not-in-effect, at: status}
eksctl: {args: -c eksctl.yaml --ca-file ca.crt, version: "1.30", finding: what-if}
eksctl-other-spelling: {args: -c eksctl.yaml --ca-file ca.crt, edit: {URL: Url, clientID: clientId}, finding: what-if}
eksctl-two-providers:
  args: -c eksctl.yaml
  edit: {"identityProviders:": "identityProviders:\n  - {name: partner, type: oidc}"}
  expect: invalid-config
  finding: too-many-providers
  at: "name: staff"

talos: {args: -c talos.yaml, version: "1.32"}
talos-patched: {args: -c talos.yaml -c talos-patch.yaml, username: "staff:mia@example.com"}
talos-list-value: {args: -c talos.yaml, edit: {u-42: u-7}, expect: rejected, finding: required-claim, at: u-7}
talos-documents: {args: -c talos-documents.yaml, version: "1.33"}
talos-documents-embedded-text: {args: -c talos-documents.yaml, edit: {"configuration:": "configuration: |"}}
talos-documents-other-flags:
  args: -c talos-documents.yaml
  edit: {'audit-log-maxage: "7"': "service-account-issuer: <issuer>"}
  expect: invalid-config
  finding: invalid-url
talos-documents-refuse-flags:
  args: -c talos-documents.yaml
  edit: {audit-log-maxage: oidc-client-id}
  expect: invalid-config
  finding: platform-refuses
  at: oidc-client-id

minikube: {args: -c minikube.sh --root node, version: "1.31"}
minikube-old-spelling:
  args: -c minikube.sh --root node
  edit: {apiserver.oidc-: apiserver.Authentication.OIDC.}
  expect: rejected
  finding: ignored-settings
  at: Authentication.OIDC.issuer-url

config-map: {args: -c config-map.yaml}
config-map-mistake:
  {args: -c config-map.yaml, edit: {"groups: {": "group: {"}, expect: invalid-config, finding: unknown-field, at: "group: {"}
config-map-with-flags: {args: -c flags-config-map.yaml --root node}
secret: {args: -c secret.yaml}
secret-string-data: {args: -c config-map.yaml, edit: {ConfigMap: Secret, "\ndata:": "\nstringData:"}}

kops: {args: -c kops.yaml, version: "1.32"}
kops-file:
  args: -c kops.yaml
  edit: {"    oidc": "    # oidc", "auditLogMaxAge: 10": "authenticationConfigFile: /srv/kubernetes/kube-apiserver/auth.yaml"}
kops-required-claim: {args: -c kops.yaml, edit: {u-42: u-7}, expect: rejected, finding: required-claim, at: u-7}
kops-webhook:
  args: -c kops.yaml
  edit: {"auditLogMaxAge: 10": "authenticationTokenWebhookConfigFile: /srv/hook", "URL: <issuer>": "URL: <issuer>/other"}
  expect: unknown
  finding: other-authenticator
kops-v1alpha3: {args: -c kops-v1alpha3.yaml --root node}
kops-v1alpha3-joins-claims:
  {args: -c kops-v1alpha3.yaml --root node, edit: {"[groups]": "[roles, groups]"}, groups: [], finding: no-groups}

microk8s: {args: -c microk8s.txt --root node, files: {node/var/snap/microk8s/current/certs/idp.crt: ca.crt}}
microk8s-space-splits:
  args: -c microk8s.txt --root node
  edit: {'"k8s-login"': '"k8s login"'}
  expect: invalid-config
  finding: unknown-flag
  at: k8s login

gardener: {args: -c shoot.yaml -c other-config-map.yaml -c config-map.yaml, version: "1.33"}
gardener-bare-file: {args: -c shoot.yaml -c auth.yaml}
gardener-alone: {args: -c shoot.yaml -c other-config-map.yaml, expect: unknown, finding: file-not-at-hand, at: configMapName}
gardener-other-key:
  args: -c shoot.yaml -c config-map.yaml
  edit: {config.yaml: auth.yaml}
  expect: invalid-config
  finding: missing-field
  at: configMapName
gardener-oidc-config: {args: -c shoot-oidc-config.yaml, version: "1.31"}
gardener-algorithms: {args: -c shoot-oidc-config.yaml, edit: {"RS256, ": ""}, expect: rejected, finding: algorithm, at: ES256}
gardener-oidc-config-from-1-32:
  {args: -c shoot-oidc-config.yaml, edit: {1.31.4: 1.32.0}, expect: invalid-config, finding: platform-refuses, at: oidcConfig}

openshift: {args: -c openshift.yaml -c openshift-ca.yaml}
openshift-ca-not-at-hand: {args: -c openshift.yaml, expect: unknown, finding: file-not-at-hand, at: staff-ca}
openshift-no-prefix:
  args: -c openshift.yaml -c openshift-ca.yaml
  edit: {'Prefix, prefix: {prefixString: "sso:"}': NoPrefix, "claim: email": "claim: sub"}
  username: u-42
openshift-default-prefix:
  args: -c openshift.yaml -c openshift-ca.yaml
  edit: {'email, prefixPolicy: Prefix, prefix: {prefixString: "sso:"}': sub}
  username: <issuer>#u-42
  finding: implicit-prefix
openshift-required-claim:
  {args: -c openshift.yaml -c openshift-ca.yaml, edit: {u-42: u-7}, expect: rejected, finding: required-claim, at: u-7}
openshift-expression:
  {args: -c openshift.yaml -c openshift-ca.yaml, edit: {.com: .org}, expect: rejected, finding: claim-rule-false, at: .org}
openshift-other-type:
  {args: -c openshift.yaml, edit: {"type: OIDC": "type: None"}, expect: rejected, finding: ignored-settings, at: None}
openshift-rendered: {args: -c openshift-rendered.yaml}

cluster-api: {args: -c cluster-api.yaml, version: "1.32"}
cluster-api-v1beta2:
  args: -c cluster-api.yaml
  edit: {x-k8s.io/v1beta1: x-k8s.io/v1beta2, "authentication-config: /": "- name: authentication-config\n            value: /"}
cluster-api-map-in-v1beta2:
  {args: -c cluster-api.yaml, edit: {x-k8s.io/v1beta1: x-k8s.io/v1beta2}, expect: invalid-config, finding: wrong-type, at: extraArgs}
cluster-api-base64:
  args: -c cluster-api.yaml
  edit: {"content: |\n        <include": "encoding: base64\n      content: <base64"}
cluster-api-gzip:
  args: -c cluster-api.yaml
  edit: {"content: |\n        <include": "encoding: gzip+base64\n      content: <gzip"}
cluster-api-secret-not-at-hand:
  args: -c cluster-api.yaml
  edit: {"content: |\n        <include auth.yaml>": "contentFrom: {secret: {name: staff-login, key: auth.yaml}}"}
  expect: unknown
  finding: file-not-at-hand
  at: authentication-config
cluster-api-content-from-secret:
  args: -c cluster-api.yaml -c other-config-map.yaml -c secret.yaml
  edit: {"content: |\n        <include auth.yaml>": "contentFrom: {secret: {name: staff-login, key: auth.yaml}}"}

k0s: {args: -c k0s.yaml --ca-file ca.crt}
k0s-raw-args: {args: -c k0s.yaml --ca-file ca.crt, edit: {u-42: u-7}, expect: rejected, finding: required-claim, at: u-7}
k0sctl: {args: -c k0sctl.yaml --ca-file ca.crt, version: "1.33"}

nvke-later-list-wins: {args: -c nvke-site.yaml -c nvke-values.yaml}
nvke-later-list-empty: {args: -c nvke-values.yaml -c nvke-site.yaml, expect: rejected, finding: no-provider}
nvke-config-map: {args: -c nvke-config-map.yaml}
nvke-bound-user:
  {args: -c nvke-config-map.yaml -c nvke-rbac.yaml --trust-domain site.example, expect: rejected, finding: reserved-username}
nvke-shared-secret:
  {args: -c nvke-shared.yaml -c secret.yaml --cluster-name k8s-login, username: u-42, groups: [], audience-at: ""}
gke: {args: -c client-config.yaml}

node-kubeadm:
  args: --root node
  files: {node/etc/kubernetes/manifests/kube-apiserver.yaml: pod.yaml, node/etc/rancher/k3s/config.yaml: k3s.yaml}
  version: "1.33"
node-nvke: {args: --root node, files: {node/etc/kubernetes/oidc/auth-config.yaml: auth.yaml}}
node-rke2: {args: --root node, files: {node/var/lib/rancher/rke2/agent/pod-manifests/kube-apiserver.yaml: pod.yaml}}
node-k3s-drop-ins:
  args: --root node
  files:
    node/etc/rancher/k3s/config.yaml: k3s-labels.yaml
    node/etc/rancher/k3s/config.yaml.d/20-groups.yaml: k3s-groups.yaml
    node/etc/rancher/k3s/config.yaml.d/10-login.yaml: k3s.yaml
node-k3s-unit:
  args: --root node
  files: {node/etc/systemd/system/k3s.service: k3s.service, node/etc/rancher/k3s/config.yaml: k3s.yaml}
  finding: anonymous-enabled
node-microk8s:
  args: --root node
  files: {node/var/snap/microk8s/current/args/kube-apiserver: microk8s.txt, node/var/snap/microk8s/current/certs/idp.crt: ca.crt}
