# Required claims, claim rules and user rules, in that order.

defaults:
  provider: {claimValidationRules: [{claim: hd, requiredValue: example.com}]}
  claims: {hd: example.com}

required-holds: {expect: accepted}
required-differs: {claims: {hd: example.org}, expect: rejected at claim-rules, snapshot: true}
required-value-in-other-case: {claims: {hd: Example.com}, expect: rejected at claim-rules}
required-name-in-other-case: {claims: {hd: <drop>, HD: example.com}, expect: rejected at claim-rules}
required-value-escaped: {claims-json: {'"hd":"e': '"hd":"\u0065'}, expect: accepted}
required-number: {provider: {claimValidationRules: [{claim: hd, requiredValue: '1'}]}, claims: {hd: 1}, expect: rejected at claim-rules}
required-without-value-needs-empty: {provider: {claimValidationRules: [{claim: hd}]}, claims: {hd: ''}, expect: accepted}
required-comes-before-expressions:
  provider: {claimValidationRules: [{expression: 'false'}, {claim: tier, requiredValue: gold}]}
  expect: rejected at claim-rules
  because: required claim tier
claim-rule-holds: {provider: {claimValidationRules: [{expression: "claims.hd.endsWith('.com')"}]}, expect: accepted}
claim-rule-comes-before-user-rule:
  provider: {claimValidationRules: [{expression: 'false'}], userValidationRules: [{expression: 'false'}]}
  expect: rejected at claim-rules
user-rule-sees-prefixes: {provider: {userValidationRules: [{expression: "'sso:dev' in user.groups"}]}, expect: accepted}
user-rule-precedes-authenticated-group:
  provider: {userValidationRules: [{expression: "'system:authenticated' in user.groups"}]}
  expect: rejected at user-rules
