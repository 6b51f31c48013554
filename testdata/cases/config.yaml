# The server's validation of an AuthenticationConfiguration that it could decode.

defaults: {expect: invalid-config}

several-mistakes:
  provider: {issuer: {url: <plain>, audiences: []}, claimMappings: {username: {prefix: <drop>}}}
  because: scheme must be https
  snapshot: true
url-with-leading-space: {provider: {issuer: {url: ' <base>'}}, because: issuer.url}
url-with-trailing-newline: {provider: {issuer: {url: "<base>\n"}}, because: control character}
url-with-bad-port: {provider: {issuer: {url: <base>x}}, because: invalid port}
url-with-bad-escape: {provider: {issuer: {url: <base>/100%}}, because: invalid URL escape}
url-with-empty-user: {provider: {issuer: {url: 'https://@127.0.0.1:<port>'}}, because: username or password}
url-with-empty-query: {let: {issuer: '<base>/?'}, expect: rejected at discovery}
url-with-empty-fragment: {let: {issuer: '<base>/d#'}, routes: {/d: {body: <discovery>}}, expect: accepted}
url-without-host: {let: {issuer: 'https:127.0.0.1:<port>'}, expect: rejected at discovery}
url-with-port-out-of-range: {let: {issuer: 'https://127.0.0.1:99999'}, expect: rejected at discovery}
url-of-service-accounts:
  provider: {issuer: {url: 'https://kubernetes.default.svc'}}
  args: [--service-account-issuer, 'https://kubernetes.default.svc', --connect-to, 'kubernetes.default.svc:443:127.0.0.1:<port>']
  because: must not overlap
discovery-url-differs-by-slashes: {provider: {issuer: {discoveryURL: <base>//}}, because: must be different}
discovery-url-with-query: {provider: {issuer: {discoveryURL: '<base>/d?p=b2c'}}, because: must not contain a query}
discovery-url-empty-in-v1beta1: {provider: {issuer: {discoveryURL: ''}}, expect: accepted}
discovery-url-twice:
  others: [{<like>: <entry>, issuer: {url: <closed>, discoveryURL: <base>/d}}]
  provider: {issuer: {discoveryURL: <base>/d}}
  because: Duplicate value
audience-of-spaces: {provider: {issuer: {audiences: [' ']}}, claims: {aud: ' '}, expect: accepted}
policy-in-lower-case: {provider: {issuer: {audienceMatchPolicy: matchany}}, because: audienceMatchPolicy}
policy-empty: {provider: {issuer: {audienceMatchPolicy: ''}}, expect: accepted}
egress-without-selector: {provider: {issuer: {egressSelectorType: cluster}}, because: egress, may-be-unknown: true}

bundle-of-spaces: {let: {ca: ' '}, because: certificateAuthority}
bundle-with-crlf: {let: {ca: "-----BEGIN CERTIFICATE-----\r\n<der root>\r\n-----END CERTIFICATE-----\r\n"}, expect: accepted}
bundle-without-final-newline: {let: {ca: "-----BEGIN CERTIFICATE-----\n<der root>\n-----END CERTIFICATE-----"}, expect: accepted}
bundle-with-indented-body: {let: {ca: "-----BEGIN CERTIFICATE-----  \n \t<der root>\n-----END CERTIFICATE-----\n"}, expect: accepted}
bundle-joined-without-newline:
  let: {ca: "-----BEGIN CERTIFICATE-----\n<der leaf>\n-----END CERTIFICATE-----<pem root>"}
  because: certificateAuthority
bundle-of-trusted-certificate:
  let: {ca: "-----BEGIN TRUSTED CERTIFICATE-----\n<der root>\n-----END TRUSTED CERTIFICATE-----\n"}
  because: certificateAuthority
bundle-with-pem-headers:
  let: {ca: "-----BEGIN CERTIFICATE-----\nComment: root\n\n<der root>\n-----END CERTIFICATE-----\n"}
  because: certificateAuthority
bundle-skips-bad-base64: {let: {ca: "-----BEGIN CERTIFICATE-----\n!!!\n-----END CERTIFICATE-----\n<pem root>"}, expect: accepted}
bundle-skips-unfinished-block: {let: {ca: "-----BEGIN CERTIFICATE-----\nAAAA\n<pem root>"}, expect: accepted}
bundle-with-negative-serial:
  accepted-until: 31
  site: {authorities: {other: {serial: -5}}}
  let: {ca: <pem root><pem other>}
  because: negative serial
bundle-with-unsupported-curve:
  site: {authorities: {other: {key: secp256k1}}}
  let: {ca: <pem root><pem other>}
  because: unsupported elliptic curve

groups-empty: {provider: {claimMappings: {groups: {claim: <drop>, prefix: <drop>}}}, expect: accepted, user: {groups: ['system:authenticated']}}
groups-expression-with-empty-prefix:
  provider: {claimMappings: {groups: {claim: <drop>, prefix: '', expression: claims.groups}}}
  because: groups.prefix
email-expression-without-verification:
  provider: {claimMappings: {username: {claim: <drop>, prefix: <drop>, expression: claims.email}}}
  because: email_verified
extra-key-without-path: {provider: {claimMappings: {extra: [{key: example.com/, valueExpression: claims.sub}]}}, because: 'extra[0].key'}
extra-key-with-space: {provider: {claimMappings: {extra: [{key: example.com/a b, valueExpression: claims.sub}]}}, because: 'extra[0].key'}
extra-key-under-k8s-io: {provider: {claimMappings: {extra: [{key: x.k8s.io/a, valueExpression: claims.sub}]}}, because: reserved, accepted-until: 31, user: {extra: {x.k8s.io/a: [u-42]}}}
extra-key-resembles-k8s-io:
  provider: {claimMappings: {extra: [{key: x-k8s.io/a/b%20:c, valueExpression: claims.sub}]}}
  expect: accepted
  user: {extra: {x-k8s.io/a/b%20:c: [u-42]}}
extra-without-expression: {provider: {claimMappings: {extra: [{key: example.com/a}]}}, because: valueExpression}
rule-with-only-a-value: {provider: {claimValidationRules: [{requiredValue: x}]}, because: claimValidationRules}
rule-expression-twice: {provider: {claimValidationRules: [{expression: 'true'}, {expression: 'true'}]}, because: Duplicate value}
user-rule-twice: {provider: {userValidationRules: [{expression: 'true'}, {expression: 'true'}]}, because: Duplicate value}
user-rule-reads-claims: {provider: {userValidationRules: [{expression: "claims.sub != ''"}]}, because: undeclared reference}
user-rule-not-boolean: {provider: {userValidationRules: [{expression: user.username}]}, because: must evaluate to bool}
mistake-in-another-provider: {others: [{<like>: <entry>, issuer: {url: <plain>}}], because: 'jwt[0]'}
