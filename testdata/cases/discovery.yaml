# Fetching and reading the discovery document.

defaults:
  routes: {/moved: {body: <discovery>}}

not-found: {discovery: {status: 404, body: no such realm}, expect: rejected at discovery, snapshot: true}
connection-refused: {let: {issuer: <closed>}, expect: rejected at discovery}
comes-before-a-malformed-header: {discovery: {status: 500}, header: {kid: 1}, expect: rejected at discovery}
no-content: {discovery: {status: 204, body: ''}, expect: rejected at discovery}
connection-kept-open: {discovery: {delivery: keep-open}, expect: accepted}
chunked: {discovery: {delivery: chunked}, expect: accepted}
closed-midway: {discovery: {delivery: close-midway}, expect: rejected at discovery}
gzip: {discovery: {gzip: true}, expect: accepted}
gzip-named-in-upper-case: {discovery: {gzip: true, headers: {Content-Encoding: GZIP}}, expect: accepted, may-be-unknown: true}
gzip-undeclared: {discovery: {gzip: true, headers: {Content-Encoding: identity}}, expect: rejected at discovery}
gzip-declared-falsely: {discovery: {headers: {Content-Encoding: gzip}}, expect: rejected at discovery}
other-encoding-declared-falsely: {discovery: {headers: {Content-Encoding: br}}, expect: accepted}
charset-is-ignored: {discovery: {headers: {Content-Type: application/json; charset=utf-16}}, expect: accepted}

document-null: {discovery: {body: 'null'}, expect: rejected at discovery}
text-after-document: {discovery: {body-text: {'\}$': '} ok'}}, expect: rejected at discovery}
names-in-upper-case: {discovery: {body-text: {issuer: ISSUER, jwks_uri: JWKS_URI}}, expect: accepted}
name-with-kelvin-sign: {discovery: {body-text: {jwks_uri: "jw\u212As_uri"}}, expect: accepted}
issuer-repeated-wrongly: {discovery: {body: {Issuer: <base>/x}}, expect: rejected at discovery, because: did not match}
issuer-missing: {discovery: {body: {issuer: <drop>}}, expect: rejected at discovery}
token-endpoint-a-number: {discovery: {body: {token_endpoint: 1}}, expect: rejected at discovery}
authorization-endpoint-a-list: {discovery: {body: {authorization_endpoint: []}}, expect: rejected at discovery}
userinfo-endpoint-false: {discovery: {body: {userinfo_endpoint: false}}, expect: rejected at discovery}
device-endpoint-a-number: {discovery: {body: {device_authorization_endpoint: 1}}, expect: accepted}
algorithms-hold-a-number: {discovery: {body: {id_token_signing_alg_values_supported: [1]}}, expect: rejected at discovery}
algorithms-null: {discovery: {body: {id_token_signing_alg_values_supported: null}}, expect: accepted}
key-set-url-null: {discovery: {body: {jwks_uri: null}}, expect: rejected at keys}

redirect-300: {discovery: {status: 300, headers: {Location: /moved}}, expect: rejected at discovery}
redirect-301: {discovery: {status: 301, headers: {Location: <base>/moved}}, expect: accepted}
redirect-303: {discovery: {status: 303, headers: {Location: /moved}}, expect: accepted}
redirect-307: {discovery: {status: 307, headers: {Location: /moved}}, expect: accepted}
redirect-308: {discovery: {status: 308, headers: {Location: /moved}}, expect: accepted}
redirect-relative: {discovery: {status: 302, headers: {Location: ../moved}}, expect: accepted}
redirect-without-scheme: {discovery: {status: 302, headers: {Location: '//127.0.0.1:<port>/moved'}}, expect: accepted}
redirect-with-dot-segments: {discovery: {status: 302, headers: {Location: <base>/x/../moved}}, expect: accepted}
redirect-with-bad-escape:
  discovery: {status: 302, headers: {Location: /100%}}
  routes: {/100%: {body: <discovery>}}
  expect: rejected at discovery
  because: failed to parse Location
redirect-to-other-scheme:
  discovery: {status: 302, headers: {Location: 'ftp://127.0.0.1:<port>/moved'}}
  expect: rejected at discovery
  because: unsupported protocol scheme
redirect-without-location: {discovery: {status: 302}, expect: rejected at discovery}
after-9-redirects: {discovery: {redirects: 9}, expect: accepted}
after-10-redirects: {discovery: {redirects: 10}, expect: rejected at discovery}
after-11-redirects: {discovery: {redirects: 11}, expect: rejected at discovery}

own-url: {let: {issuer: <closed>}, provider: {issuer: {discoveryURL: <base>/moved}}, expect: accepted}
own-url-is-the-usual-one: {provider: {issuer: {discoveryURL: <base>/.well-known/openid-configuration}}, expect: accepted}

# The server swaps the URL inside its transport, so a relative redirect is resolved against the issuer's.
own-url-redirects-relatively:
  let: {issuer: <closed>}
  provider: {issuer: {discoveryURL: <base>/start}}
  routes: {/start: {status: 302, headers: {Location: /moved}}}
  expect: rejected at discovery

# The swap compares the issuer as written with a URL that Go has normalised.
own-url-ignored-for-upper-case-scheme:
  let: {issuer: 'HTTPS://127.0.0.1:<port>/a'}
  provider: {issuer: {discoveryURL: <base>/moved}}
  expect: rejected at discovery
own-url-ignored-for-issuer-with-space:
  let: {issuer: <base>/a b}
  provider: {issuer: {discoveryURL: <base>/moved}}
  expect: rejected at discovery

# Silence seen from this machine proves nothing about what the server would get.
stalls: {discovery: {delivery: stall}, args: [--timeout, '1'], documented: true, expect: unknown}
drips: {discovery: {delivery: drip}, args: [--timeout, '1'], documented: true, expect: unknown}
