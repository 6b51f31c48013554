# `exp` has no leeway and `nbf` has a minute. Go counts seconds from the year 1 in 64 bits, which wrap.

expired: {claims: {iat: <now -10800>, exp: <now -7200>}, expect: rejected at time, snapshot: true}
expired-a-moment-ago: {claims: {exp: <now -2>}, expect: rejected at time}
expired-comes-before-algorithm: {claims: {exp: 1}, header: {alg: none}, expect: rejected at time}
expiry-zero: {claims: {exp: 0}, expect: rejected at time}
expiry-negative: {claims: {exp: -1}, expect: rejected at time}
expiry-with-exponent: {claims-json: {'"exp":\d+': '"exp":4E+9'}, expect: accepted}
expiry-string-with-exponent: {claims: {exp: '4e9'}, expect: accepted}
expiry-string-with-space: {claims: {exp: ' 4000000000'}, expect: rejected at token}
expiry-string-with-plus: {claims: {exp: '+4000000000'}, expect: rejected at token}
expiry-string-empty: {claims: {exp: ''}, expect: rejected at token}
expiry-true: {claims: {exp: true}, expect: rejected at token}
expiry-after-year-9999: {claims: {exp: 253402300800}, expect: accepted}
expiry-in-nanoseconds: {claims: {exp: 4000000000000000000}, expect: accepted}
expiry-last-before-wrapping: {claims: {exp: 9223371974719179007}, expect: accepted}
expiry-first-to-wrap: {claims: {exp: 9223371974719179008}, expect: rejected at time}
expiry-largest-integer: {claims: {exp: 9223372036854775807}, expect: rejected at time}
expiry-beyond-integers: {claims: {exp: 1e30}, expect: rejected at time}
expiry-overflows-a-float: {claims-json: {'"exp":\d+': '"exp":1e999'}, expect: rejected at token, may-be-unknown: true}
expiry-repeated-in-other-case: {claims: {Exp: 1}, expect: rejected at time}
not-before-within-leeway: {claims: {nbf: <now +55>}, expect: accepted}
not-before-in-an-hour: {claims: {nbf: <now +3600>}, expect: rejected at time}
not-before-null: {claims: {nbf: null}, expect: accepted}
not-before-cleared-by-null: {claims: {nbf: <now +3600>, NBF: null}, expect: accepted}
not-before-a-string: {claims: {nbf: '4000000000'}, expect: rejected at time}
not-before-in-milliseconds: {claims: {nbf: <now -60>000}, expect: rejected at time}
not-before-wraps-to-the-past: {claims: {nbf: 9223372036854775807}, expect: accepted}
issued-at-null: {claims: {iat: null}, expect: rejected at token}
issued-after-expiry: {claims: {iat: <now +9000>}, expect: accepted}
