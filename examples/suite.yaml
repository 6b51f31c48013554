config: auth-config.yaml
claims: {iss: "https://idp.example.com", aud: kubernetes, email_verified: true}
cases:
- name: a developer gets the prefixed group
  claims: {email: dev@example.com, groups: [dev]}
  verdict: accepted
  user: {username: "idp:dev@example.com", groups: ["idp:dev"]}
- name: a new starter has no groups yet
  claims: {email: new@example.com}
  verdict: accepted
  user: {groups: []}
- name: a guest is kept out
  claims: {email: guest@example.org}
  verdict: rejected
  step: claim-rules
- name: an unverified address is kept out
  claims: {email: dev@example.com, email_verified: false}
  verdict: rejected
