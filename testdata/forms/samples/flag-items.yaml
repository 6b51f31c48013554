- name: oidc-issuer-url
  value: <issuer>
- name: oidc-client-id
  value: k8s-login
- {name: oidc-ca-file, value: /etc/idp/ca.crt}
- {name: oidc-username-claim, value: email}
- {name: oidc-username-prefix, value: "sso:"}
- {name: oidc-groups-claim, value: groups}
- {name: oidc-groups-prefix, value: "sso:"}
