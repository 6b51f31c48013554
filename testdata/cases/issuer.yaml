# How the server picks a provider: by the unverified `iss`, compared byte for byte.

trailing-slash-in-token: {claims: {iss: <base>/}, expect: rejected at issuer, snapshot: true}
scheme-in-upper-case: {claims: {iss: 'HTTPS://127.0.0.1:<port>'}, expect: rejected at issuer}
trailing-space: {claims: {iss: '<base> '}, expect: rejected at issuer}
is-null: {claims: {iss: null}, expect: rejected at issuer}
is-a-number: {claims: {iss: 1}, expect: rejected at token or issuer}
escaped-slashes: {claims-json: {'/': '\/'}, expect: accepted}
repeated-right-one-last: {claims-json: {'^\{': '{"iss":"<closed>",'}, expect: accepted}
repeated-wrong-one-last: {claims: {Iss: <closed>}, expect: rejected at issuer}
repeated-as-null: {claims: {ISS: null}, expect: accepted}
name-with-long-s: {claims: {iss: <drop>, iſſ: <issuer>}, expect: accepted}
with-a-path:
  let: {issuer: <base>/realms/staff}
  routes: {/realms/staff/.well-known/openid-configuration: {body: <discovery>}}
  expect: accepted
with-two-trailing-slashes:
  let: {issuer: <base>/a//}
  routes: {/a//.well-known/openid-configuration: {body: <discovery>}}
  expect: accepted
with-dot-segments:
  may-be-unknown: true
  let: {issuer: <base>/a/../b}
  routes: {/a/../b/.well-known/openid-configuration: {body: <discovery>}}
  expect: accepted
with-a-space-and-an-accent:
  let: {issuer: <base>/mon café}
  routes: {/mon%20caf%C3%A9/.well-known/openid-configuration: {body: <discovery>}}
  expect: accepted
upper-case-scheme-everywhere: {let: {issuer: 'HTTPS://127.0.0.1:<port>'}, expect: accepted}
second-provider-while-first-is-down: {others: [{<like>: <entry>, issuer: {url: <closed>}}], expect: accepted}
providers-differ-by-a-slash:
  others: [{<like>: <entry>, issuer: {url: <base>/}, claimMappings: {username: {prefix: 'other:'}}}]
  expect: accepted
