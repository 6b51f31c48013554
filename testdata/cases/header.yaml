# The JOSE header. Unlike the claims, it is read case-sensitively and may not repeat a name.

repeated-algorithm: {header-json: {'\}$': ',"alg":"RS256"}'}, expect: rejected at token}
repeated-unknown-name: {header-json: {'\}$': ',"x":1,"x":1}'}, expect: rejected at token}
repeated-name-inside-a-value: {header-json: {'\}$': ',"x":{"y":1,"y":2}}'}, expect: rejected at token}
algorithm-name-in-upper-case: {header: {alg: <drop>, ALG: RS256}, expect: rejected at signature}
algorithm-null: {header: {alg: null}, expect: rejected at signature}
algorithm-a-list: {header: {alg: [RS256]}, expect: rejected at token}
is-null: {header-json: {'^.*$': 'null'}, expect: rejected at signature}
is-a-list: {header-json: {'^.*$': '[]'}, expect: rejected at token}
key-id-null: {header: {kid: null}, expect: accepted}
key-id-empty: {header: {kid: ''}, expect: accepted}
key-id-a-number: {header: {kid: 1}, expect: rejected at token}
key-id-name-in-upper-case: {header: {kid: <drop>, KID: other}, expect: accepted}
key-id-in-other-case: {header: {kid: RSA2048}, expect: rejected at signature}
nonce-a-number: {header: {nonce: 1}, expect: rejected at token}
type-a-number: {header: {typ: 1}, expect: accepted}
value-overflows-a-float: {header-json: {'\}$': ',"x":1e999}'}, expect: rejected at token}
compression-is-ignored: {header: {zip: DEF}, expect: accepted}
key-set-url-is-ignored: {header: {jku: <closed>/keys, x5u: <closed>/chain}, expect: accepted}

critical-b64: {header: {crit: [b64], b64: true}, expect: accepted}
critical-b64-absent: {header: {crit: [b64]}, expect: accepted}
critical-empty: {header: {crit: []}, expect: accepted}
critical-null: {header: {crit: null}, expect: accepted}
critical-a-string: {header: {crit: b64}, expect: rejected at signature}
critical-holds-null: {header: {crit: [null]}, expect: rejected at signature}
b64-false-signed-encoded: {header: {b64: false}, expect: rejected at signature}
b64-false-signed-unencoded: {header: {b64: false}, forgery: signed-unencoded-claims, expect: accepted}
b64-a-string: {header: {b64: 'false'}, expect: accepted}
b64-null: {header: {b64: null}, expect: accepted}

embedded-key-is-ignored: {header: {jwk: <jwk p256>}, expect: accepted}
embedded-key-is-not-trusted: {header: {jwk: <jwk>}, let: {keys: [<jwk p256>]}, expect: rejected at signature}
embedded-key-null: {header: {jwk: null}, expect: accepted}
embedded-key-empty: {header: {jwk: {}}, expect: rejected at token}
embedded-key-private: {header: {jwk: <private-jwk p256>}, expect: rejected at token}
embedded-key-symmetric: {header: {jwk: {kty: oct, k: c2VjcmV0}}, expect: rejected at token}
embedded-key-with-zero-exponent: {header: {jwk: {<like>: <jwk>, e: AA}}, expect: rejected at token}
embedded-key-ed25519: {header: {jwk: <jwk ed25519>}, expect: accepted}
chain-is-ignored: {header: {x5c: [<der leaf>, <der root>]}, expect: accepted}
chain-empty: {header: {x5c: []}, expect: accepted}
chain-a-string: {header: {x5c: <der leaf>}, expect: rejected at token}
chain-not-certificates: {header: {x5c: [AAAA]}, expect: rejected at token}
