# NVKE's values. tokenwhy is handed `dialect`; the real server gets `provider`, which is what NVKE renders from it.
# `documented` cases stop in NVKE's chart or controller, before there is a server to ask.

defaults:
  let:
    fleet:
      name: staff
      issuerURL: <issuer>
      audiences: [kubernetes]
      usernameClaim: email
      usernamePrefix: 'sso:'
      groupsClaim: groups
      groupsPrefix: 'sso:'
      caBundle: <ca>
    second: {<like>: <fleet>, name: partners, issuerURL: <closed>}
    values: {oidc: {providers: [<fleet>]}}
    reserved-username:
      message: username uses a reserved prefix
      expression: >-
        !user.username.startsWith("system:") && !user.username.startsWith("kubeadm:") &&
        !user.username.startsWith("nke:") && !user.username.startsWith("nvke:") && !user.username.startsWith("nvidia:")
    reserved-groups:
      message: groups use a reserved prefix
      expression: >-
        user.groups.all(group, !group.startsWith("system:") && !group.startsWith("kubeadm:") &&
        !group.startsWith("nke:") && !group.startsWith("nvke:") && !group.startsWith("nvidia:"))
    trust-domain-username:
      message: username uses a reserved prefix
      expression: '!user.username.startsWith("spiffe://fleet.test/")'
    trust-domain-groups:
      message: groups use a reserved prefix
      expression: 'user.groups.all(group, !group.startsWith("spiffe://fleet.test/"))'
  dialect: <values>
  provider:
    issuer: {audienceMatchPolicy: MatchAny}
    userValidationRules: [<reserved-username>, <reserved-groups>]

sound: {expect: accepted, snapshot: true}
second-provider: {let: {values: {oidc: {providers: [<second>, <fleet>]}}}, expect: accepted}
among-other-values: {let: {values: {replicaCount: 2, image: {tag: v1}}}, expect: accepted}
config-map:
  dialect: {apiVersion: v1, kind: ConfigMap, metadata: {name: nvke-controller-config}, data: {config.yaml: <yaml values>}}
  expect: accepted
any-algorithm: {signer: {alg: ES384, key: p384}, expect: accepted}
email-unverified: {claims: {email_verified: false}, expect: rejected at mapping}
wrong-bundle: {site: {authorities: {other: {issuer: other}}}, let: {ca: <pem other>}, expect: rejected at discovery}
required-claim-holds:
  let: {fleet: {requiredClaims: {sub: u-42}}}
  provider: {claimValidationRules: [{claim: sub, requiredValue: u-42}]}
  expect: accepted
reserved-group:
  let: {fleet: {groupsPrefix: <drop>}}
  provider: {claimMappings: {groups: {prefix: ''}}}
  claims: {groups: [dev, 'kubeadm:cluster-admins']}
  expect: rejected at user-rules
  because: groups use a reserved prefix
  findings: [reserved-group]
  snapshot: true
authenticated-group-is-reserved:
  let: {fleet: {groupsPrefix: <drop>}}
  provider: {claimMappings: {groups: {prefix: ''}}}
  claims: {groups: 'system:authenticated'}
  expect: rejected at user-rules
reserved-word-without-colon:
  let: {fleet: {usernamePrefix: nvidia}}
  provider: {claimMappings: {username: {prefix: nvidia}}}
  expect: accepted
  user: {username: nvidiamia@example.com}
claim-supplies-the-colon:
  let: {fleet: {usernamePrefix: nvidia}}
  provider: {claimMappings: {username: {prefix: nvidia}}}
  claims: {email: ':mia'}
  expect: rejected at user-rules
  because: username uses a reserved prefix
prefix-inside-trust-domain:
  let: {fleet: {groupsPrefix: 'spiffe://fleet.test/'}, values: {spiffe: {enabled: true, trustDomain: fleet.test}}}
  provider:
    claimMappings: {groups: {prefix: 'spiffe://fleet.test/'}}
    userValidationRules: &with-trust-domain
      [<reserved-username>, <reserved-groups>, <trust-domain-username>, <trust-domain-groups>]
  expect: rejected at user-rules
name-only-starts-like-trust-domain:
  let: {fleet: {usernamePrefix: 'spiffe://fleet.test'}}
  args: [--trust-domain, fleet.test]
  provider: {claimMappings: {username: {prefix: 'spiffe://fleet.test'}}, userValidationRules: *with-trust-domain}
  expect: accepted
  user: {username: 'spiffe://fleet.testmia@example.com'}
bound-user-with-quotes:
  args: [--trust-domain, fleet.test, --reserved-user, 'sso:"mia"\']
  provider:
    userValidationRules:
      - <reserved-username>
      - <reserved-groups>
      - <trust-domain-username>
      - <trust-domain-groups>
      - {expression: 'user.username != "sso:\"mia\"\\"', message: username uses a reserved prefix}
      - {expression: 'user.groups.all(group, group != "sso:\"mia\"\\")', message: groups use a reserved prefix}
  claims: {email: '"mia"\'}
  expect: rejected at user-rules

# The controller lets these through, and the server then refuses them.
audience-twice:
  let: {fleet: {audiences: [kubernetes, kubernetes]}}
  provider: {issuer: {audiences: [kubernetes, kubernetes]}}
  expect: invalid-config
  because: Duplicate value
bundle-in-base64:
  let: {fleet: {caBundle: <base64 ca>}}
  provider: {issuer: {certificateAuthority: <base64 ca>}}
  expect: invalid-config
  because: certificateAuthority
issuer-with-leading-space: {let: {issuer: ' <base>'}, expect: invalid-config, because: issuer.url}

name-of-spaces: {let: {fleet: {name: '  '}}, documented: true, expect: invalid-config}
names-equal-when-trimmed:
  let: {second: {name: ' staff '}, values: {oidc: {providers: [<fleet>, <second>]}}}
  documented: true
  expect: invalid-config
username-claim-missing: {let: {fleet: {usernameClaim: <drop>}}, documented: true, expect: invalid-config}
audience-of-spaces: {let: {fleet: {audiences: [kubernetes, ' ']}}, documented: true, expect: invalid-config}
reserved-prefix-without-claim:
  let: {fleet: {groupsClaim: <drop>, groupsPrefix: 'nke:x'}}
  documented: true
  expect: invalid-config
discovery-url-is-the-issuer: {let: {fleet: {discoveryURL: <issuer>/}}, documented: true, expect: invalid-config}
discovery-url-with-trailing-space: {let: {fleet: {discoveryURL: '<base>/d '}}, documented: true, expect: invalid-config}
old-key-for-shared-provider: {let: {values: {nkeOIDCAuth: {enabled: true}}}, documented: true, expect: invalid-config}
config-map-with-unknown-key:
  let: {fleet: {groupPrefix: 'sso:'}}
  dialect: {apiVersion: v1, kind: ConfigMap, metadata: {name: nvke-controller-config}, data: {config.yaml: <yaml values>}}
  documented: true
  expect: invalid-config
required-claim-unquoted:
  {let: {fleet: {requiredClaims: {object_id: 7}}}, documented: true, expect: unknown, findings: [wrong-type]}
