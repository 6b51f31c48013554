# Groups that the token only points to (OpenID Connect Core, 5.6.2).

defaults:
  let: {answer: {<token>: {claims: {groups: [far]}}}}
  claims:
    groups: <drop>
    _claim_names: {groups: directory}
    _claim_sources: {directory: {endpoint: <base>/groups, access_token: let-me-in}}
  routes: {/groups: {body: <answer>, bearer: let-me-in}}
  user: {groups: ['sso:far', 'system:authenticated']}

resolved: {expect: accepted}
wrong-access-token: {routes: {/groups: {bearer: other}}, expect: rejected at mapping, because: 401 Unauthorized}
over-plain-http: {claims: {_claim_sources: {directory: {endpoint: <plain>/groups}}}, expect: accepted}
redirect-keeps-access-token: {routes: {/groups: {redirects: 1}}, expect: accepted}
redirect-to-other-port-keeps-access-token:
  claims: {_claim_sources: {directory: {endpoint: <base>/moved}}}
  routes: {/moved: {status: 307, headers: {Location: <plain>/groups}}}
  expect: accepted
redirect-to-other-host-drops-access-token:
  claims: {_claim_sources: {directory: {endpoint: <base>/moved}}}
  routes: {/moved: {status: 307, headers: {Location: 'https://localhost:<port>/groups'}}}
  expect: rejected at mapping
  because: 401 Unauthorized
status-226: {routes: {/groups: {status: 226}}, expect: accepted}
status-227: {routes: {/groups: {status: 227}}, expect: rejected at mapping}
answer-ends-in-newline: {routes: {/groups: {body: "<answer>\n"}}, expect: accepted}
answer-between-spaces: {routes: {/groups: {body: ' <answer> '}}, expect: accepted}
answer-in-quotes: {routes: {/groups: {body: '"<answer>"'}}, expect: rejected at mapping}
answer-expired: {let: {answer: {<token>: {claims: {exp: 1}}}}, expect: rejected at mapping, because: expired}
answer-by-unknown-key: {let: {answer: {<token>: {signer: {key: rsa2048-next}}}}, expect: rejected at mapping}
answer-about-someone-else: {let: {answer: {<token>: {claims: {sub: u-7}}}}, expect: accepted}
answer-with-numbers: {let: {answer: {<token>: {claims: {groups: [1]}}}}, expect: rejected at mapping}
answer-from-another-issuer:
  let: {answer: {<token>: {claims: {iss: <plain>/hr}}}}
  routes: {/hr/.well-known/openid-configuration: {body: {<like>: <discovery>, issuer: <plain>/hr}}}
  expect: accepted
answer-from-issuer-without-discovery:
  let: {answer: {<token>: {claims: {iss: <base>/hr}}}}
  expect: rejected at mapping
  because: verifier not initialized
endpoint-name-in-upper-case:
  claims: {_claim_sources: {directory: {endpoint: <drop>, ENDPOINT: <base>/groups}}}
  expect: accepted
endpoint-a-number: {claims: {_claim_sources: {directory: {endpoint: 1}}}, expect: rejected at token}
aggregated-answer-a-number: {claims: {_claim_sources: {directory: {JWT: 1}}}, expect: rejected at mapping}
source-null: {claims: {_claim_sources: {directory: null}}, expect: accepted, user: &no-groups {groups: ['system:authenticated']}}
source-name-empty: {claims: {_claim_names: {groups: ''}}, expect: rejected at token or mapping}
other-claim-names-unknown-source: {claims: {_claim_names: {address: nowhere}}, expect: rejected at token or mapping}
names-null-without-sources: {claims: {_claim_names: null, _claim_sources: <drop>}, expect: rejected at mapping}
names-a-list: {claims: {_claim_names: [groups]}, expect: rejected at token}
own-null-claim-wins: {claims: {groups: null}, expect: accepted, user: *no-groups}
not-resolved-for-an-expression:
  provider: {claimMappings: {groups: {claim: <drop>, prefix: <drop>, expression: claims.groups}}}
  expect: rejected at mapping
  because: no such key
resolved-groups-reach-claim-rules:
  provider: {claimValidationRules: [{expression: "'far' in claims.groups"}]}
  expect: accepted
