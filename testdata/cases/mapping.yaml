# Claims to a user. Here, unlike in the standard claims, names are case-sensitive.

username-missing: {claims: {email: <drop>}, expect: rejected at mapping, snapshot: true}
username-in-other-case: {claims: {email: <drop>, Email: mia@example.com}, expect: rejected at mapping}
username-boolean: {claims: {email: true}, expect: rejected at mapping}
username-repeated-as-null: {claims-json: {'\}$': ',"email":null}'}, expect: accepted, user: {username: 'sso:'}}
username-mistyped-then-repeated: {claims-json: {'^\{': '{"email":1,'}, expect: accepted}
username-keeps-spaces-and-nul: {claims: {email: " mia\0 "}, expect: accepted, user: {username: "sso: mia\0 "}}
username-with-surrogates:
  claims-json: {'mia@example.com': '\ud83e\udd80\udd80\ud83e'}
  expect: accepted
  user: {username: "sso:🦀\uFFFD\uFFFD"}
email-unverified: {claims: {email_verified: false}, expect: rejected at mapping, because: email not verified}
email-verified-in-other-case: {claims: {email_verified: <drop>, Email_Verified: false}, expect: accepted}
email-unverified-as-uid:
  provider: {claimMappings: {username: {claim: sub}, uid: {claim: email}}}
  claims: {email_verified: false}
  expect: accepted
  user: {username: 'sso:u-42', uid: mia@example.com}
anonymous-is-not-authenticated:
  provider: {claimMappings: {username: {prefix: 'system:'}}}
  claims: {email: anonymous}
  expect: accepted
  user: {username: 'system:anonymous', groups: ['sso:dev', 'sso:qa']}
groups-absent:
  claims: {groups: <drop>, roles: [dev]}
  expect: accepted
  user: {groups: ['system:authenticated']}
  snapshot: true
groups-boolean: {claims: {groups: false}, expect: rejected at mapping}
groups-nested: {claims: {groups: [[dev]]}, expect: rejected at mapping}
groups-json-in-a-string:
  claims: {groups: '["dev"]'}
  expect: accepted
  user: {groups: ['sso:["dev"]', 'system:authenticated']}
groups-empty-names-are-kept:
  provider: {claimMappings: {groups: {prefix: ''}}}
  claims: {groups: ['', null]}
  expect: accepted
  user: {groups: ['', '', 'system:authenticated']}
groups-prefix-completes-authenticated:
  provider: {claimMappings: {groups: {prefix: 'system:'}}}
  claims: {groups: [authenticated, dev]}
  expect: accepted
  user: {groups: ['system:authenticated', 'system:dev']}
uid-null: {provider: {claimMappings: {uid: {claim: oid}}}, claims: {oid: null}, expect: accepted}
uid-a-list: {provider: {claimMappings: {uid: {claim: groups}}}, expect: rejected at mapping}
by-expressions:
  provider:
    claimMappings:
      username: {claim: <drop>, prefix: <drop>, expression: "'id:' + claims.sub"}
      groups: {claim: <drop>, prefix: <drop>, expression: "dyn(claims.groups).map(g, 'team-' + g)"}
      uid: {expression: claims.sub}
      extra: [{key: example.com/teams, valueExpression: claims.groups}, {key: example.com/none, valueExpression: "''"}]
  expect: accepted
  user:
    username: 'id:u-42'
    uid: u-42
    groups: [team-dev, team-qa, 'system:authenticated']
    extra: {example.com/teams: [dev, qa]}
expression-gives-empty-username:
  provider: {claimMappings: {username: {claim: <drop>, prefix: <drop>, expression: "''"}}}
  expect: rejected at mapping
expression-reads-missing-claim:
  provider: {claimMappings: {uid: {expression: claims.oid}}}
  expect: rejected at mapping
  because: no such key
