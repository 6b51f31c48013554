# The token's outer shape, and Go's reading of the JSON in its claims.

sound: {expect: accepted, snapshot: true}
one-part: {token-text: {'\..*': ''}, expect: rejected at token}
four-parts: {token-text: {'$': .AAAA}, expect: rejected at token}
trailing-dot: {token-text: {'$': .}, expect: rejected at token}
empty-claims-part: {token-text: {'\..*\.': ..}, expect: rejected at token}
empty-header-part: {token-text: {'^[^.]*': ''}, expect: rejected at signature, because: unsupported algorithm}
header-not-base64: {token-text: {'^e': '*'}, expect: rejected at token}
signature-not-base64: {token-text: {'.$': '+'}, expect: rejected at token}
signature-of-impossible-length: {token-text: {'.$': ''}, expect: rejected at token}
signature-cut-short: {token-text: {'.{6}$': ''}, expect: rejected at signature}

# The server decodes each part and encodes it again before it checks the signature.
slack-bits-in-header: {forgery: slack-in-header, expect: accepted}
slack-bits-in-claims: {forgery: slack-in-claims, expect: accepted}
slack-bits-in-signature: {forgery: slack-in-signature, expect: accepted}
slack-bits-signed: {forgery: signed-slack-in-claims, expect: rejected at signature}

claims-null: {claims-json: {'^.*$': 'null'}, expect: rejected at token or issuer}
claims-empty-object: {claims-json: {'^.*$': '{}'}, expect: rejected at issuer}
claims-padded-with-whitespace: {claims-json: {'^': "\r\n\t ", '\}$': "}\n"}, expect: accepted}
claims-after-byte-order-mark: {claims-json: {'^': "\uFEFF"}, expect: rejected at token}
claims-followed-by-more-json: {claims-json: {'\}$': '}{}'}, expect: rejected at token}
claims-with-trailing-comma: {claims-json: {'\}$': ',}'}, expect: rejected at token}
claims-with-raw-tab-in-string: {claims-json: {u-42: "u\t42"}, expect: rejected at token}
claims-with-leading-zero: {claims-json: {'\}$': ',"n":01}'}, expect: rejected at token}
unused-claim-overflows-a-float: {claims-json: {'\}$': ',"n":1e999}'}, expect: accepted, may-be-unknown: true}
unused-claim-9999-deep: {claims-json: {'\}$': ',"n":<repeat 9999 [><repeat 9999 ]>}'}, expect: accepted, may-be-unknown: true}
unused-claim-10000-deep: {claims-json: {'\}$': ',"n":<repeat 10000 [><repeat 10000 ]>}'}, expect: rejected at token, may-be-unknown: true}
escaped-claim-name: {claims-json: {'"email"': '"\u0065mail"'}, expect: accepted}
subject-null: {claims: {sub: null}, expect: accepted}
subject-a-list: {claims: {sub: [u-42]}, expect: rejected at token}
subject-mistyped-in-other-case: {claims: {SUB: 42}, expect: rejected at token}
subject-mistyped-under-long-s: {claims: {ſub: 42}, expect: rejected at token}
subject-mistyped-then-repeated: {claims-json: {'^\{': '{"sub":42,'}, expect: rejected at token}
access-token-hash-a-number: {claims: {at_hash: 7}, expect: rejected at token}
authorized-party-a-number: {claims: {azp: 7}, expect: accepted}
token-id-empty: {claims: {jti: ''}, expect: accepted}
token-id-in-upper-case: {claims: {JTI: abc}, expect: accepted}
token-id-kept-verbatim:
  claims: {jti: a b=c}
  expect: accepted
  user: {extra: {authentication.kubernetes.io/credential-id: [JTI=a b=c]}}
