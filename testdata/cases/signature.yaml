# Algorithms, and the keys that each will verify with.

rs384: {signer: {alg: RS384}, expect: accepted}
rs512: {signer: {alg: RS512}, expect: accepted}
ps256: {signer: {alg: PS256}, expect: accepted}
ps384: {signer: {alg: PS384}, expect: accepted}
ps512: {signer: {alg: PS512}, expect: accepted}
es256: {signer: {alg: ES256, key: p256}, expect: accepted}
es384: {signer: {alg: ES384, key: p384}, expect: accepted}
es512: {signer: {alg: ES512, key: p521}, expect: accepted}
eddsa: {signer: {alg: EdDSA, key: ed25519}, expect: rejected at signature, because: unsupported algorithm}
public-key-as-hmac-secret: {signer: {alg: HS256}, expect: rejected at signature, because: unsupported algorithm}
unsigned: {header: {alg: none}, token-text: {'[^.]*$': ''}, expect: rejected at signature}
header-names-other-hash: {header: {alg: RS384}, expect: rejected at signature}
header-names-other-padding: {header: {alg: PS256}, expect: rejected at signature}
header-names-ecdsa-for-rsa-key: {header: {alg: ES256}, expect: rejected at signature}
pss-without-salt: {signer: {alg: PS256, salt: 0}, expect: accepted}
pss-with-short-salt: {signer: {alg: PS512, salt: 20}, expect: accepted}
pss-with-1024-bits: {signer: {alg: PS256, key: rsa1024}, expect: accepted}
rsa-512-bits: {signer: {key: rsa512}, expect: rejected at signature, accepted-until: 32}
rsa-1016-bits: {signer: {key: rsa1016}, expect: rejected at signature, accepted-until: 32}
rsa-1031-bits: {signer: {key: rsa1031}, expect: accepted}
rsa-2047-bits: {signer: {alg: PS384, key: rsa2047}, expect: accepted}
rsa-exponent-3: {signer: {key: rsa2048e3}, expect: accepted}
rsa-exponent-of-31-bits: {signer: {key: rsa2048e2147483647}, expect: accepted}
rsa-exponent-of-33-bits: {signer: {key: rsa2048e4294967297}, expect: rejected at signature, accepted-until: 32}
rsa-signature-with-leading-zeros: {token-text: {'\.([^.]*)$': '.AAAA$1'}, expect: rejected at signature}

# The algorithm fixes the hash and the signature's length, but not the curve.
es384-with-p256-key: {signer: {alg: ES384, key: p256}, expect: accepted}
es512-with-p384-key: {signer: {alg: ES512, key: p384}, expect: accepted}
ecdsa-all-zeros:
  signer: {alg: ES256, key: p256}
  token-text: {'[^.]*$': <repeat 86 A>}
  expect: rejected at signature
