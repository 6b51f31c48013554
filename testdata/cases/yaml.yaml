# How the server decodes its file: YAML 1.1 to JSON, then strictly into Go's types.
# `<prefix>` is written, as it stands, after the username's `prefix:`.

defaults:
  let:
    head: "apiVersion: apiserver.config.k8s.io/v1\nkind: AuthenticationConfiguration"
    prefix: '"sso:"'
    issuer-block: '{url: "<issuer>", audiences: [kubernetes], certificateAuthority: <json ca>}'
    document:
      {apiVersion: apiserver.config.k8s.io/v1, kind: AuthenticationConfiguration, jwt: [<entry>]}
  file: |
    <head>
    jwt:
    - issuer: <issuer-block>
      claimMappings:
        groups: {claim: groups, prefix: "sso:"}
        username:
          claim: email
          prefix: <prefix>
  expect: invalid-config

sound: {expect: accepted}
unknown-field: {file-text: {claimMappings: claimMapping}, because: unknown field, snapshot: true}

boolean-on: {let: {prefix: 'on'}, because: unmarshal bool}
boolean-n: {let: {prefix: 'N'}, because: unmarshal bool}
boolean-in-mixed-case: {let: {prefix: 'oN'}, expect: accepted, user: {username: oNmia@example.com}}
null-tilde: {let: {prefix: '~'}, because: Required value}
null-capitalised: {let: {prefix: 'Null'}, because: Required value}
octal: {let: {prefix: '0755'}, because: unmarshal number}
octal-with-o: {let: {prefix: '0o17'}, because: unmarshal number}
octal-with-bad-digit: {let: {prefix: '089'}, because: unmarshal number}
hexadecimal: {let: {prefix: '0x1F'}, because: unmarshal number}
binary: {let: {prefix: '-0b11'}, because: unmarshal number}
underscores: {let: {prefix: '1_000'}, because: unmarshal number}
exponent: {let: {prefix: '12e03'}, because: unmarshal number}
exponent-overflows: {let: {prefix: '12e999'}, expect: accepted, user: {username: 12e999mia@example.com}}
infinity: {let: {prefix: .inf}, because: unsupported value}
not-a-number: {let: {prefix: .NaN}, because: unsupported value}
float-without-fraction: {let: {prefix: '1.'}, because: unmarshal number}
float-with-sign-and-no-digits-before: {let: {prefix: '+.5'}, because: unmarshal number}
trailing-underscores: {let: {prefix: '1__'}, because: unmarshal number}
leading-underscore: {let: {prefix: '_1'}, expect: accepted, user: {username: _1mia@example.com}}
hexadecimal-beyond-64-bits: {let: {prefix: 0x<repeat 17 f>}, expect: accepted, user: {username: 0x<repeat 17 f>mia@example.com}}
decimal-beyond-64-bits: {let: {prefix: <repeat 21 9>}, because: unmarshal number}
merge-indicator-as-value: {let: {prefix: '<<'}, expect: accepted, user: {username: <<mia@example.com}}
sexagesimal: {let: {prefix: '1:30'}, expect: accepted, user: {username: '1:30mia@example.com'}}
date: {let: {prefix: 2001-02-03}, expect: accepted, user: {username: 2001-02-03mia@example.com}}
equals-sign: {let: {prefix: '='}, expect: accepted, user: {username: =mia@example.com}}
lone-dash: {let: {prefix: '-'}, because: block sequence entries}
starts-with-at-sign: {let: {prefix: '@sso'}, because: cannot start any token}
hash-inside-plain: {let: {prefix: 'a#b #c'}, expect: accepted, user: {username: 'a#bmia@example.com'}}
comment-touches-quote: {let: {prefix: '"sso:"# why'}, expect: accepted}

tag-str: {let: {prefix: '!!str 12'}, expect: accepted, user: {username: 12mia@example.com}}
tag-int-on-quoted: {let: {prefix: '!!int "12"'}, because: unmarshal number}
tag-int-on-text: {let: {prefix: '!!int sso'}, because: cannot decode}
tag-binary: {let: {prefix: '!!binary c3NvOg=='}, expect: accepted}
tag-binary-not-base64: {let: {prefix: '!!binary "*"'}, because: invalid base64}
tag-binary-not-utf-8: {let: {prefix: '!!binary /w=='}, expect: accepted, user: {username: "\uFFFDmia@example.com"}}
tag-null-on-text: {let: {prefix: '!!null sso'}, because: cannot decode}
tag-str-on-nothing: {let: {prefix: '!!str'}, expect: accepted, user: {username: mia@example.com}}
tag-map-on-text: {let: {prefix: '!!map "sso:"'}, expect: accepted}
tag-str-on-list: {file-text: {'\[kubernetes': '!!str [kubernetes'}, expect: accepted}
tag-with-undeclared-handle: {let: {prefix: '!e!x "sso:"'}, because: undefined tag handle}
tag-unknown: {let: {prefix: '!vault 12'}, expect: accepted, user: {username: 12mia@example.com}}
tag-bare: {let: {prefix: '! 12'}, expect: accepted, user: {username: 12mia@example.com}}
tag-timestamp: {let: {prefix: '!!timestamp 2001-02-03'}, expect: accepted, user: {username: 2001-02-03mia@example.com}}

escapes: {let: {prefix: '"\x73\u0073\U0000006f:"'}, expect: accepted}
escaped-slash: {let: {prefix: '"a\/"'}, because: unknown escape}
escaped-single-quote: {let: {prefix: '"a\''"'}, expect: accepted, user: {username: "a'mia@example.com"}}
escaped-surrogates: {let: {prefix: '"\ud83e\udd80"'}, because: invalid Unicode}
folded-block-keeps-newline: {let: {prefix: ">\n        sso:"}, expect: accepted, user: {username: "sso:\nmia@example.com"}}
quoted-text-continues-unindented: {let: {prefix: "\"a\nb\""}, expect: accepted, user: {username: a bmia@example.com}}
flow-list-continues-unindented: {file-text: {'\[kubernetes\]': "[\nkubernetes,\n]"}, expect: accepted}
flow-plain-url: {file-text: {'url: "([^"]*)"': 'url: $1'}, expect: accepted}
flow-plain-with-question-mark: {file-text: {'claim: groups': 'claim: a?b'}, because: did not find expected}
flow-plain-ends-in-colon: {file-text: {'"sso:"\}': 'sso:}'}, expect: accepted}
flow-colon-without-space: {file-text: {'claim: groups': 'claim:groups'}, because: unknown field}
flow-colon-after-quoted-key: {file-text: {'claim: groups': '"claim":groups'}, expect: accepted}
flow-plain-starts-with-colon: {file-text: {'\[kubernetes': '[:a, kubernetes'}, because: did not find expected}
flow-plain-lone-dash: {file-text: {'\[kubernetes\]': '[kubernetes, -], audienceMatchPolicy: MatchAny'}, expect: accepted}
flow-key-on-two-lines: {file-text: {'claim: groups': "claim\n      : groups"}, because: did not find expected}
flow-comment-without-space: {file-text: {'\[kubernetes\]': "[kubernetes]# why\n   "}, expect: accepted}
key-without-name: {file-text: {'jwt:': ": a\njwt:"}, because: did not find expected}
tab-before-comment: {file-text: {'jwt:': "\t# why\njwt:"}, because: tab character}
byte-order-mark-inside: {file-text: {'jwt:': "\uFEFFjwt:"}, because: unknown field}
line-separator-ends-comment: {file-text: {'jwt:': "# \u2028jwt:"}, expect: accepted, may-be-unknown: true}
flow-key-after-question-mark: {file-text: {'claim: groups': '?claim: groups'}, expect: accepted, may-be-unknown: true}
text-on-the-line-of-document-end: {file-text: {'\z': "\n... why\n"}, expect: accepted, may-be-unknown: true}
tag-touches-comma: {file-text: {'\[kubernetes\]': '[!!null, kubernetes]'}, expect: accepted, may-be-unknown: true}
delete-character-in-quotes: {let: {prefix: "\"\x7F\""}, because: control characters}
tab-after-colon: {file-text: {'claim: email': "claim:\temail\t"}, expect: accepted}
tab-starts-a-block: {let: {prefix: "|\n        \tsso:"}, because: tab character}
tab-inside-a-block: {let: {prefix: "|-\n        a\n        \tb"}, expect: accepted, user: {username: "a\n\tbmia@example.com"}}
tab-between-brackets: {file-text: {'\[kubernetes\]': "[\n\tkubernetes,\n\t]"}, expect: accepted}
tab-after-plain-between-brackets: {file-text: {'\[kubernetes\]': "[kubernetes\n\t]"}, because: tab character}
tab-after-dash: {file-text: {'- issuer': "-\tissuer"}, because: cannot start any token}
tab-on-blank-line: {file-text: {'  claimMappings': "\t\n  claimMappings"}, because: cannot start any token}
control-character-in-comment: {file-text: {'jwt:': "jwt: # \x01"}, because: control characters}
next-line-character-ends-comment: {file-text: {'jwt:': "# \x85jwt:"}, expect: accepted, may-be-unknown: true}
carriage-returns-only: {file-text: {'\n': "\r"}, expect: accepted}

merge-key: {file-text: {'claim: email': '<<: {claim: email}'}, expect: accepted}
merge-of-a-list: {file-text: {'claim: email': '<<: [{claim: email}, {}]'}, expect: accepted}
merge-then-override: {file-text: {'groups: \{': 'groups: &g {', 'claim: email': "<<: *g\n      claim: email"}, because: already set}
merge-of-a-scalar: {file-text: {'claim: email': '<<: email'}, because: map merge requires}
merge-key-quoted: {file-text: {'claim: email': '"<<": {claim: email}'}, because: unknown field}
alias-undefined: {let: {prefix: '*nowhere'}, because: unknown anchor}
alias-to-itself: {let: {prefix: '&a [*a]'}, because: contains itself}
anchor-with-a-dot: {let: {prefix: '&a.b "sso:"'}, because: alphabetic or numeric}
anchor-redefined: {file-text: {'claim: groups': 'claim: &a groups', '"sso:"\}': '&a "sso:"}'}, let: {prefix: '*a'}, expect: accepted}
key-a-number: {file-text: {'jwt:': "1: a\njwt:"}, because: unknown field "1"}
key-null: {file-text: {'jwt:': "~: a\njwt:"}, because: unsupported map key}
key-a-list: {file-text: {'jwt:': "[a]: b\njwt:"}, because: invalid map key}
key-explicit: {file-text: {'claim: email': "? claim\n      : email"}, expect: accepted}
key-repeated-in-quotes: {file-text: {'claim: email': "claim: email\n      'claim': email"}, because: already set}
unknown-field-null: {file-text: {'jwt:': "extra:\njwt:"}, because: unknown field}
null-provider: {file-text: {'jwt:': "jwt:\n-"}, because: 'jwt[0].issuer.url'}
null-audience: {file-text: {'\[kubernetes\]': '[~]'}, because: 'audiences[0]'}
null-sections: {file-text: {'  claimMappings:': "  userValidationRules:\n  claimMappings:\n    uid:\n    extra: ~"}, expect: accepted}
providers-a-mapping: {file-text: {'- issuer': '  issuer'}, because: cannot unmarshal object}
anonymous-enabled-off: {file-text: {'jwt:': "anonymous: {enabled: off}\njwt:"}, expect: accepted}
anonymous-enabled-quoted: {file-text: {'jwt:': "anonymous: {enabled: 'false'}\njwt:"}, because: cannot unmarshal string}
discovery-url-empty-in-v1: {file-text: {'\{url': '{discoveryURL: "", url'}, expect: accepted}
kind-name-capitalised: {file-text: {'kind:': 'Kind:'}, because: unknown field}
version-without-group: {file-text: {'apiserver.config.k8s.io/': ''}, because: no kind}
version-of-old-group: {file-text: {'apiserver.config.k8s.io/v1': apiserver.k8s.io/v1beta1}, because: no kind}
version-internal: {file-text: {'/v1\n': "/__internal\n"}, because: unknown field}

comment-before-separator: {file-text: {'^': "# cluster\n---\n"}, expect: accepted}
empty-first-document: {file-text: {'^': "---\n---\n"}, because: Kind}
broken-second-document: {file-text: {'$': "---\nkey: [unclosed\n"}, expect: accepted}
text-after-document-end: {file-text: {'$': "...\nnot: [yaml\n"}, expect: accepted}
document-end-first: {file-text: {'^': "...\n---\n"}, because: did not find expected}
directive-unknown: {file-text: {'^': "%OTHER 1\n---\n"}, because: unknown directive}
directive-1-1: {file-text: {'^': "%YAML 1.1\n---\n"}, expect: accepted}
directive-1-2: {file-text: {'^': "%YAML 1.2\n---\n"}, because: incompatible YAML}
indented-throughout: {file-text: {'(?m)^(.)': '   $1'}, expect: accepted}
indented-then-not: {file-text: {'(?m)^(.)': '   $1', '$': "ignored: yes\n"}, expect: accepted}
utf-16-little-endian: {file-text: {'^': "\uFEFF"}, encoding: utf16le, expect: accepted}
utf-16-big-endian: {file-text: {'^': "\uFEFF"}, encoding: utf16be, expect: accepted}
latin-1-comment: {file-text: {'jwt:': 'jwt: # café au lait'}, encoding: latin1, because: UTF-8}

# A file that starts with a brace must be JSON.
json: {file: <json document>, expect: accepted}
json-indented-with-tabs: {file: <json document>, file-text: {',"': ",\n\t\""}, expect: accepted}
json-with-trailing-comma: {file: <json document>, file-text: {'\}$': ',}'}, because: json parse error}
json-with-escaped-slashes: {file: <json document>, file-text: {'https://': 'https:\/\/'}, expect: accepted}
json-with-repeated-key: {file: <json document>, file-text: {'"jwt"': '"jwt":[],"jwt"'}, because: jwt}
json-with-comment: {file: "<json document> # done", because: json parse error}
json-after-comment: {file: "# start\n<json document>", expect: accepted}
json-twice: {file: "<json document>\n{}", because: json parse error}
json-with-unquoted-key: {file: <json document>, file-text: {'"jwt":': 'jwt: '}, because: json parse error}
json-with-unquoted-key-after-separator: {file: "---\n<json document>", file-text: {'"jwt":': 'jwt: '}, expect: accepted}
json-with-name-in-other-case: {file: <json document>, file-text: {'"jwt"': '"JWT"'}, because: unknown field}
json-with-lone-surrogate:
  file: <json document>
  file-text: {'"email","prefix":"': '$0\ud83e'}
  expect: accepted
  user: {username: "\uFFFDsso:mia@example.com"}
