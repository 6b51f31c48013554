# One configured audience is checked before the time and the signature; several are checked after them.

defaults:
  let:
    several: {url: <issuer>, certificateAuthority: <ca>, audiences: [ci, kubernetes], audienceMatchPolicy: MatchAny}

other: {claims: {aud: dashboard}, expect: rejected at audience, snapshot: true}
among-nulls: {claims: {aud: [null, kubernetes]}, expect: accepted}
nested-list: {claims: {aud: [[kubernetes]]}, expect: rejected at token}
an-object: {claims: {aud: {}}, expect: rejected at token}
trailing-space: {claims: {aud: 'kubernetes '}, expect: rejected at audience}
name-in-upper-case: {claims: {aud: <drop>, AUD: kubernetes}, expect: accepted}
repeated-as-null: {claims: {Aud: null}, expect: rejected at audience}
repeated-list-replaces: {claims: {aud: [x, kubernetes], Aud: [x]}, expect: rejected at audience}
only-authorized-party-matches: {claims: {aud: account, azp: kubernetes}, expect: rejected at audience}
one-with-match-any-comes-first:
  provider: {issuer: {audienceMatchPolicy: MatchAny}}
  claims: {aud: x, exp: <now -600>}
  expect: rejected at audience
several-and-one-matches: {provider: {issuer: <several>}, expect: accepted}
several-and-none-sent: {provider: {issuer: <several>}, claims: {aud: <drop>}, expect: rejected at audience}
several-come-after-signature:
  provider: {issuer: <several>}
  claims: {aud: x}
  header: {kid: other}
  expect: rejected at signature
several-come-after-keys: {provider: {issuer: <several>}, claims: {aud: x}, jwks: {status: 500}, expect: rejected at keys}
