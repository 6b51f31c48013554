# Changes to a token's claims that are hard to print as kubectl does. `email` becomes the username, `sub` the uid
# and `notes` the value of several extras.

bare: {sub: '', groups: []}
empty-username: {email: '', groups: ['']}
extras: {jti: id-1, notes: [one, two words]}
unicode: {email: zoë@例え.test, sub: 🦀, groups: [équipe, 開発, "e\u0301", "a\u00A0b", "\uFFFD"], notes: [ü]}
booleans-and-nulls: {email: 'yes', sub: 'null', groups: ['y', 'N', 'on', 'Off', 'oN', 'true', '~', 'NULL', '<<', '=']}
numbers:
  email: '123'
  sub: '110169484474386276334'
  groups: ['0755', '089', '0x1F', '0o17', '0b1', '1_000', '1e3', '12e999', '1.5', '.5', '.inf', '+1', '1:30', '1.2.3']
dates: {sub: '2001-02-03', groups: ['2001-2-3', '2001-02-03T04:05:06Z', '2001-02-03 04:05:06', '2001-13-40']}
indicators:
  email: 'a: b'
  sub: 'sso:'
  groups: ['-', '- a', '-a', '? a', ':a', 'a #b', 'a#b', '#a', '@a', '*a', '&a', '!a', '%a', '|', '>', '[a]', '{a}', 'a,b', '---', '...a', '`a']
quotes: {email: "o'brien", sub: '"q"', groups: ["'a'", 'CORP\dev', "'", ' a', 'a ', ' ']}
markup: {email: <&>, groups: ['R&D', '<b>']}
tabs: {email: "a\tb", sub: "\t", groups: ["long cell\tx\ty", z], notes: ["n\to"]}
line-breaks: {email: "a\nb", sub: "end\n", groups: ["a\n\n", " a\nb", "a \nb", "\n", "a\r\nb"]}
control-characters: {email: "a\e[31mb", sub: "a\0b", groups: ["\a", "a\bb", "a\vb", "a\fb"]}
long-values:
  email: a name that goes on and on with many spaces in it until it is well past the eightieth column of the page and further
  sub: 'quoted: a value that goes on and on with many spaces in it until  it is well past the eightieth column of the page'
  groups:
    - CN=Platform Engineering On Call,OU=Security Groups,OU=Head Office,OU=Europe Middle East and Africa,DC=example,DC=com
    - one-unbroken-word-that-is-longer-than-eighty-columns-and-so-cannot-be-folded-anywhere-at-all
    - "escaped\t and then it goes on and on with many spaces in it until it is well past  the  eightieth  column  of  the  page"
  notes: [an extra that goes on and on with many spaces in it until it is well past the eightieth column of the page]
invisible: {groups: ["\uFEFFa", "a\u2028b"]}
