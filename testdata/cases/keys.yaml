# The key set. One key that cannot be decoded spoils all the others.

rotated-away: {let: {keys: [<jwk rsa2048-next>]}, expect: rejected at signature, snapshot: true}
same-id-on-other-type-first: {let: {keys: [{<like>: <jwk p256>, kid: rsa2048}, <jwk>]}, expect: accepted}
private-key-published: {let: {keys: [<private-jwk>]}, expect: rejected at signature}
private-ec-key-published:
  signer: {alg: ES256, key: p256}
  let: {keys: [<private-jwk>]}
  expect: rejected at signature
operations-forbid-verifying: {let: {keys: [{<like>: <jwk>, key_ops: [encrypt]}]}, expect: accepted}
private-exponent-null: {let: {keys: [{<like>: <jwk>, d: null}]}, expect: accepted}
private-exponent-empty: {let: {keys: [{<like>: <jwk>, d: ''}]}, expect: rejected at keys}
exponent-with-leading-zero: {let: {keys: [{<like>: <jwk>, e: AAEAAQ}]}, expect: accepted}
exponent-wraps-at-64-bits: {let: {keys: [{<like>: <jwk>, e: AQAAAAAAAQAB}]}, expect: accepted}
exponent-empty: {let: {keys: [{<like>: <jwk>, e: ''}]}, expect: rejected at signature}
exponent-a-number: {let: {keys: [{<like>: <jwk>, e: 65537}]}, expect: rejected at keys}
exponent-with-line-break: {let: {keys: [{<like>: <jwk>, e: "AQ\r\nAB"}]}, expect: accepted}
modulus-empty: {let: {keys: [{<like>: <jwk>, n: ''}]}, expect: rejected at signature}
type-in-lower-case: {let: {keys: [{<like>: <jwk>, kty: rsa}]}, expect: rejected at keys}
type-name-in-upper-case: {let: {keys: [{<like>: <jwk>, kty: <drop>, KTY: RSA}]}, expect: rejected at keys}
id-a-number: {let: {keys: [{<like>: <jwk>, kid: 1}]}, expect: rejected at keys}
use-a-list: {let: {keys: [{<like>: <jwk>, use: [sig]}]}, expect: rejected at keys}
unused-coordinate-not-base64: {let: {keys: [{<like>: <jwk>, x: '!'}]}, expect: rejected at keys}
repeated-member: {jwks: {body-text: {'"kty"': '"kty":"RSA","kty"'}}, expect: rejected at keys}
repeated-unknown-member: {jwks: {body-text: {'"kty"': '"z":1,"z":1,"kty"'}}, expect: rejected at keys}
certificate-url: {let: {keys: [{<like>: <jwk>, x5u: <base>/chain}]}, expect: rejected at keys}
certificate-url-null: {let: {keys: [{<like>: <jwk>, x5u: null}]}, expect: accepted}
certificate-url-an-object: {let: {keys: [{<like>: <jwk>, x5u: {}}]}, expect: accepted}
chain-empty: {let: {keys: [{<like>: <jwk>, x5c: []}]}, expect: accepted}
chain-expired:
  site: {authorities: {signing: {key: rsa2048, days: [-9, -2]}}}
  let: {keys: [{<like>: <jwk>, x5c: [<der signing>]}]}
  expect: accepted
chain-with-negative-serial:
  accepted-until: 31
  site: {authorities: {signing: {key: rsa2048, serial: -5}}}
  let: {keys: [{<like>: <jwk>, x5c: [<der signing>]}]}
  expect: rejected at keys
chain-as-pem:
  site: {authorities: {signing: {key: rsa2048}}}
  let: {keys: [{<like>: <jwk>, x5c: [<pem signing>]}]}
  expect: rejected at keys
chain-without-modulus:
  site: {authorities: {signing: {key: rsa2048}}}
  let: {keys: [{kty: RSA, kid: rsa2048, x5c: [<der signing>]}]}
  expect: rejected at keys
thumbprint-of-other-certificate:
  site: {authorities: {signing: {key: rsa2048}}}
  let: {keys: [{<like>: <jwk>, x5c: [<der signing>], x5t: <repeat 27 A>}]}
  expect: rejected at keys
thumbprint-without-chain: {let: {keys: [{<like>: <jwk>, x5t#S256: <repeat 43 A>}]}, expect: accepted}
thumbprint-padded: {let: {keys: [{<like>: <jwk>, x5t#S256: <repeat 43 A>=}]}, expect: rejected at keys}

beside-null: {let: {keys: [null, <jwk>]}, expect: rejected at keys}
beside-empty-object: {let: {keys: [<jwk>, {}]}, expect: rejected at keys}
beside-symmetric: {let: {keys: [{kty: oct, k: c2VjcmV0}, <jwk>]}, expect: accepted}
beside-symmetric-without-secret: {let: {keys: [{kty: oct}, <jwk>]}, expect: rejected at keys}
beside-private-rsa: {let: {keys: [<private-jwk rsa2048-next>, <jwk>]}, expect: accepted}
beside-inconsistent-private-rsa:
  let: {keys: [{<like>: <private-jwk rsa2048-next>, p: AQAB}, <jwk>]}
  expect: rejected at keys
beside-private-ec: {let: {keys: [<private-jwk p384>, <jwk>]}, expect: accepted}
beside-private-ec-of-wrong-size: {let: {keys: [{<like>: <jwk p256>, d: AQAB}, <jwk>]}, expect: rejected at keys}
beside-point-off-curve: {let: {keys: [{<like>: <jwk p256>, y: <repeat 43 A>}, <jwk>]}, expect: rejected at keys}
beside-short-ed25519: {let: {keys: [{kty: OKP, crv: Ed25519, x: AQAB}, <jwk>]}, expect: accepted}
beside-ed448: {let: {keys: [{kty: OKP, crv: Ed448, x: <repeat 76 A>}, <jwk>]}, expect: rejected at keys}
beside-weak-rsa: {let: {keys: [<jwk rsa512>, <jwk>]}, expect: accepted}

list-name-in-upper-case: {jwks: {body: {keys: <drop>, Keys: <keys>}}, expect: accepted}
list-repeated-and-emptied: {jwks: {body: {KEYS: []}}, expect: rejected at signature}
list-null: {jwks: {body: {keys: null}}, expect: rejected at signature}
list-an-object: {jwks: {body: {keys: <jwk>}}, expect: rejected at keys}
document-null: {jwks: {body: 'null'}, expect: rejected at signature}
document-a-list: {jwks: {body: <keys>}, expect: rejected at keys}
document-empty: {jwks: {body: ''}, expect: rejected at keys}
gzip: {jwks: {gzip: true}, expect: accepted}
status-201: {jwks: {status: 201}, expect: rejected at keys}
behind-a-login: {jwks: {bearer: secret}, expect: rejected at keys, because: 401 Unauthorized}
closed-midway: {jwks: {delivery: close-midway}, expect: rejected at keys, because: unexpected EOF}
after-9-redirects: {jwks: {redirects: 9}, expect: accepted}
after-10-redirects: {jwks: {redirects: 10}, expect: rejected at keys, because: stopped after 10 redirects}
url-with-query-and-fragment:
  discovery: {body: {jwks_uri: '<base>/certs?tenant=a%20b#top'}}
  routes: {'/certs?tenant=a%20b': {body: {keys: <keys>}}}
  expect: accepted
url-with-dot-segments: {discovery: {body: {jwks_uri: <base>/x/../keys}}, expect: rejected at keys, because: 404 Not, may-be-unknown: true}
url-with-leading-space: {discovery: {body: {jwks_uri: ' <base>/keys'}}, expect: rejected at keys}
url-with-backslash: {discovery: {body: {jwks_uri: '<base>\keys'}}, expect: rejected at keys}
url-scheme-in-upper-case: {discovery: {body: {jwks_uri: 'HTTPS://127.0.0.1:<port>/keys'}}, expect: accepted}
url-with-credentials: {discovery: {body: {jwks_uri: 'https://me:pw@127.0.0.1:<port>/keys'}}, expect: accepted}
