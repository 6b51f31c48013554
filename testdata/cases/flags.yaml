# The --oidc-* flags, as pflag reads them.

defaults:
  let: {required: --oidc-issuer-url=<issuer> --oidc-client-id=kubernetes --oidc-ca-file=<file ca>}
  user: {username: <issuer>#u-42, groups: ['system:authenticated']}
  expect: accepted

only-required: {flags: <required>}
values-after-spaces:
  flags: <required> --oidc-username-claim email --oidc-groups-claim groups
  user: {username: mia@example.com, groups: [dev, qa, 'system:authenticated']}
underscores-for-dashes: {flags: '<required> --oidc_username_prefix=sso:', user: {username: 'sso:u-42'}}
flag-taken-as-value:
  flags: <required> --oidc-username-prefix --oidc-groups-claim=groups
  user: {username: --oidc-groups-claim=groupsu-42}
value-missing: {flags: <required> --oidc-groups-claim, expect: invalid-config, because: needs an argument}
misspelled: {flags: <required> --oidc-group-claim=groups, expect: invalid-config, because: unknown flag}
last-repeat-wins: {flags: <required> --oidc-username-prefix=a --oidc-username-prefix=-, user: {username: u-42}}
empty-prefix-is-the-default: {flags: <required> --oidc-username-prefix=}
empty-username-claim: {flags: <required> --oidc-username-claim=, expect: invalid-config, because: username}
groups-prefix-without-claim: {flags: '<required> --oidc-groups-prefix=sso:'}
email-unverified:
  flags: <required> --oidc-username-claim=email
  claims: {email_verified: false}
  expect: rejected at mapping
algorithms-replace-the-default: {flags: <required> --oidc-signing-algs=ES256, expect: rejected at signature}
algorithms-accumulate: {flags: <required> --oidc-signing-algs=PS256 --oidc-signing-algs=ES256, signer: {alg: PS256}}
algorithms-as-quoted-csv: {flags: "<required> '--oidc-signing-algs=\"ES256\",RS256'"}
algorithms-with-space: {flags: "<required> '--oidc-signing-algs=ES256, RS256'", expect: invalid-config, because: signing alg}
algorithms-with-trailing-comma: {flags: '<required> --oidc-signing-algs=RS256,', expect: invalid-config, because: signing alg}
algorithms-empty: {flags: <required> --oidc-signing-algs=}
algorithms-empty-is-not-all: {flags: <required> --oidc-signing-algs=, signer: {alg: PS256}, expect: rejected at signature}
required-claim-is-trimmed: {flags: "<required> '--oidc-required-claim= sub = u-42 '"}
required-claim-value-with-equals: {flags: <required> --oidc-required-claim=dn=cn=mia, claims: {dn: cn=mia}}
required-claim-last-repeat-wins: {flags: <required> --oidc-required-claim=sub=x --oidc-required-claim=sub=u-42}
required-claim-without-value: {flags: <required> --oidc-required-claim=sub, expect: invalid-config, because: malformed pair}
required-claim-without-name: {flags: <required> --oidc-required-claim==x, expect: invalid-config, because: claim}
client-id-empty: {flags: <required> --oidc-client-id=, expect: invalid-config, because: specified together}
issuer-with-query: {flags: '<required> --oidc-issuer-url=<base>?a=b', expect: invalid-config, because: query}
bundle-not-pem: {flags: <required>, let: {ca: hello}, expect: invalid-config, because: certificate}
bundle-empty-means-public-roots: {flags: <required>, let: {ca: ''}, expect: rejected at discovery, because: unknown authority}
beside-a-file:
  let: {config: "apiVersion: apiserver.config.k8s.io/v1\nkind: AuthenticationConfiguration\n"}
  flags: <required> --authentication-config=<file config>
  expect: invalid-config
  because: mutually exclusive
locked-gate-turned-off:
  flags: <required> --feature-gates=StructuredAuthenticationConfiguration=F
  expect: invalid-config
  because: locked to true
  findings: [feature-gate]
  accepted-until: 33
locked-gate-under-emulation:
  flags: <required> --feature-gates=StructuredAuthenticationConfiguration=false --emulated-version=1.33
locked-gate-set-again:
  flags: <required> --feature-gates=StructuredAuthenticationConfiguration=0,StructuredAuthenticationConfiguration=1
gate-neither-true-nor-false:
  {flags: <required> --feature-gates=AnonymousAuthConfigurableEndpoints=no, expect: invalid-config, because: ParseBool}
gate-off-with-its-whole-stage:
  let:
    config: |
      apiVersion: apiserver.config.k8s.io/v1
      kind: AuthenticationConfiguration
      jwt:
      - issuer: {url: <issuer>, audiences: [kubernetes], egressSelectorType: cluster}
        claimMappings: {username: {expression: claims.sub}}
  flags: --authentication-config=<file config> --feature-gates=AllBeta=false
  expect: invalid-config
  because: feature gate is disabled
  findings: [feature-gate]
