# Go's rules for certificates and handshakes. The bundle is `<ca>`; the authority `root` signs unless told otherwise.

other-root:
  site: {authorities: {other: {issuer: other}}}
  let: {ca: <pem other>}
  expect: rejected at discovery
  because: unknown authority
  snapshot: true
intermediate-not-sent: {site: {authorities: {middle: {}}, leaf: {issuer: middle}}, expect: rejected at discovery}
leaf-expired: {site: {leaf: {days: [-30, -2]}}, expect: rejected at discovery, because: has expired}
unrelated-certificates-sent: {site: {authorities: {other: {issuer: other, days: [-9, -2]}}, sends: [other, leaf]}, expect: accepted}
leaf-outlives-year-2050: {site: {leaf: {days: [-1, 20000]}}, expect: accepted}

wildcard: {site: {host: sso.corp.test, leaf: {extensions: {subjectAltName: 'DNS:*.corp.test'}}}, expect: accepted}
wildcard-under-top-level: {site: {host: corp.test, leaf: {extensions: {subjectAltName: 'DNS:*.test'}}}, expect: accepted}
wildcard-two-labels-deep:
  site: {host: a.sso.corp.test, leaf: {extensions: {subjectAltName: 'DNS:*.corp.test'}}}
  expect: rejected at discovery
  because: certificate is valid for
wildcard-for-bare-domain:
  site: {host: corp.test, leaf: {extensions: {subjectAltName: 'DNS:*.corp.test'}}}
  expect: rejected at discovery
  because: certificate is valid for
wildcard-in-part-of-label:
  site: {host: sso.corp.test, leaf: {extensions: {subjectAltName: 'DNS:s*.corp.test'}}}
  expect: rejected at discovery
  because: certificate is valid for
host-with-underscore: {site: {host: my_sso.corp.test, leaf: {extensions: {subjectAltName: 'DNS:*.corp.test'}}}, expect: accepted}
host-with-trailing-dot: {site: {host: corp.test., leaf: {extensions: {subjectAltName: 'DNS:corp.test'}}}, expect: accepted}
name-with-trailing-dot:
  site: {host: corp.test, leaf: {extensions: {subjectAltName: 'DNS:corp.test.'}}}
  expect: rejected at discovery
  because: certificate is valid for
address-as-dns-name:
  site: {leaf: {extensions: {subjectAltName: 'DNS:127.0.0.1'}}}
  expect: rejected at discovery
  because: IP SANs
address-mapped-into-ipv6: {site: {leaf: {extensions: {subjectAltName: 'IP:::ffff:127.0.0.1'}}}, expect: accepted}

address-permitted: {site: {authorities: {root: {extensions: {nameConstraints: 'critical,permitted;IP:127.0.0.0/255.0.0.0'}}}}, expect: accepted}
address-not-permitted:
  site: {authorities: {root: {extensions: {nameConstraints: 'permitted;IP:10.0.0.0/255.0.0.0'}}}}
  expect: rejected at discovery
  because: not permitted
address-excluded:
  site: {authorities: {root: {extensions: {nameConstraints: 'excluded;IP:127.0.0.1/255.255.255.255'}}}}
  expect: rejected at discovery
  because: is excluded
only-ipv6-permitted:
  site: {authorities: {root: {extensions: {nameConstraints: 'permitted;IP:::/::'}}}}
  expect: rejected at discovery
  because: not permitted
unused-name-excluded:
  site: {authorities: {root: {extensions: {nameConstraints: 'excluded;DNS:localhost'}}}}
  expect: rejected at discovery
  because: is excluded
name-constraint-spares-addresses:
  site:
    authorities: {root: {extensions: {nameConstraints: 'permitted;DNS:corp.test'}}}
    leaf: {extensions: {subjectAltName: 'IP:127.0.0.1'}}
  expect: accepted
name-constraint-with-leading-dot:
  site:
    host: corp.test
    authorities: {root: {extensions: {nameConstraints: 'permitted;DNS:.corp.test'}}}
    leaf: {extensions: {subjectAltName: 'DNS:corp.test'}}
  expect: rejected at discovery
  because: not permitted
wildcard-covers-excluded-name:
  accepted-until: 33
  site:
    host: sso.corp.test
    authorities: {root: {extensions: {nameConstraints: 'excluded;DNS:sso.corp.test'}}}
    leaf: {extensions: {subjectAltName: 'DNS:*.corp.test'}}
  expect: rejected at discovery
  because: is excluded
wildcard-wider-than-permitted-name:
  site:
    host: sso.corp.test
    authorities: {root: {extensions: {nameConstraints: 'permitted;DNS:sso.corp.test'}}}
    leaf: {extensions: {subjectAltName: 'DNS:*.corp.test'}}
  expect: rejected at discovery
  because: not permitted
email-not-permitted:
  site:
    authorities: {root: {extensions: {nameConstraints: 'permitted;email:corp.test'}}}
    leaf: {extensions: {subjectAltName: 'IP:127.0.0.1,email:ops@other.test'}}
  expect: rejected at discovery
  because: not permitted
uri-not-permitted:
  site:
    authorities: {root: {extensions: {nameConstraints: 'permitted;URI:corp.test'}}}
    leaf: {extensions: {subjectAltName: 'IP:127.0.0.1,URI:spiffe://other.test/sso'}}
  expect: rejected at discovery
  because: not permitted
unknown-kind-of-constraint: {site: {authorities: {root: {extensions: {nameConstraints: 'permitted;RID:1.2.3'}}}}, expect: accepted}
unknown-kind-of-constraint-critical:
  site: {authorities: {root: {extensions: {nameConstraints: 'critical,permitted;RID:1.2.3'}}}}
  expect: rejected at discovery
  because: unhandled critical extension

intermediate-for-servers:
  site: {authorities: {middle: {extensions: {extendedKeyUsage: serverAuth}}}, leaf: {issuer: middle}, sends: [middle]}
  expect: accepted
intermediate-for-clients:
  site: {authorities: {middle: {extensions: {extendedKeyUsage: clientAuth}}}, leaf: {issuer: middle}, sends: [middle]}
  expect: rejected at discovery
  because: incompatible key usage
root-for-clients:
  site: {authorities: {root: {extensions: {extendedKeyUsage: clientAuth}}}}
  expect: rejected at discovery
  because: incompatible key usage
leaf-without-usage: {site: {leaf: {extensions: {extendedKeyUsage: <drop>}}}, expect: accepted}
leaf-with-unknown-usage:
  site: {leaf: {extensions: {extendedKeyUsage: 1.2.3.4}}}
  expect: rejected at discovery
  because: incompatible key usage
leaf-key-not-for-signing: {site: {leaf: {key: rsa2048, extensions: {keyUsage: 'critical,keyEncipherment'}}}, expect: accepted}
root-without-key-usage: {site: {authorities: {root: {extensions: {keyUsage: <drop>}}}}, expect: accepted}
root-with-unknown-critical-extension:
  site: {authorities: {root: {extensions: {1.2.3.4: 'critical,DER:0500'}}}}
  expect: rejected at discovery
  because: unhandled critical extension
leaf-with-critical-policies: {site: {leaf: {extensions: {2.5.29.32: 'critical,DER:3006300406022a03'}}}, expect: accepted}
intermediate-demands-a-policy:
  may-be-unknown: true
  site:
    authorities: {middle: {extensions: {policyConstraints: 'critical,requireExplicitPolicy:0'}}}
    leaf: {issuer: middle}
    sends: [middle]
  expect: rejected at discovery
  because: invalid policies
leaf-with-critical-key-identifier:
  accepted-until: 31
  site: {leaf: {extensions: {subjectKeyIdentifier: 'critical,hash'}}}
  expect: rejected at discovery
  because: failed to parse certificate
key-identifiers-disagree:
  site:
    authorities: {root: {extensions: {subjectKeyIdentifier: hash}}}
    leaf: {extensions: {2.5.29.35: 'DER:300480020102'}}
  expect: accepted
leaf-with-critical-issuer-address:
  accepted-until: 31
  site: {leaf: {extensions: {authorityInfoAccess: 'critical,caIssuers;URI:https://127.0.0.1/ca'}}}
  expect: rejected at discovery
  because: failed to parse certificate
leaf-with-critical-revocation-list: {site: {leaf: {extensions: {crlDistributionPoints: 'critical,URI:https://127.0.0.1/crl'}}}, expect: accepted}
leaf-with-repeated-extension:
  site: {leaf: {extensions: {2.5.29.37: 'DER:300a06082b06010505070301'}}}
  expect: rejected at discovery
  because: duplicate extension
leaf-with-accent-in-unused-name:
  site: {leaf: {extensions: {subjectAltName: 'IP:127.0.0.1,DNS:café.test'}}}
  expect: rejected at discovery
  because: dNSName is malformed
leaf-with-empty-label-in-unused-name: {site: {leaf: {extensions: {subjectAltName: 'IP:127.0.0.1,DNS:a..test'}}}, expect: accepted}
empty-label-under-a-constraint:
  site:
    authorities: {root: {extensions: {nameConstraints: 'permitted;IP:127.0.0.0/255.0.0.0'}}}
    leaf: {extensions: {subjectAltName: 'IP:127.0.0.1,DNS:a..test'}}
  expect: rejected at discovery
  because: cannot parse dnsName
name-of-intermediate-not-permitted:
  site:
    authorities:
      root: {extensions: {nameConstraints: 'permitted;DNS:localhost'}}
      middle: {extensions: {subjectAltName: 'DNS:ca.other.test'}}
    leaf: {issuer: middle}
    sends: [middle]
  expect: rejected at discovery
  because: not permitted
root-with-empty-key-usage: {site: {authorities: {root: {extensions: {keyUsage: 'DER:030100'}}}}, expect: accepted}
leaf-in-bundle-for-other-name:
  site: {leaf: {extensions: {subjectAltName: 'DNS:other.test'}}}
  let: {ca: <pem leaf>}
  expect: rejected at discovery
  because: IP SANs
leaf-in-bundle-for-clients:
  site: {leaf: {extensions: {extendedKeyUsage: clientAuth}}}
  let: {ca: <pem leaf>}
  expect: rejected at discovery
  because: incompatible key usage
self-issued-certificate-counts-toward-length:
  site:
    authorities: {root: {extensions: {basicConstraints: 'CA:TRUE,pathlen:0'}}, rekeyed: {subject: root}}
    leaf: {issuer: rekeyed}
    sends: [rekeyed]
  expect: rejected at discovery
  because: too many intermediates
path-length-just-enough:
  site:
    authorities: {root: {extensions: {basicConstraints: 'CA:TRUE,pathlen:1'}}, middle: {}}
    leaf: {issuer: middle}
    sends: [middle]
  expect: accepted
eight-intermediates:
  site:
    authorities: {a: {}, b: {issuer: a}, c: {issuer: b}, d: {issuer: c}, e: {issuer: d}, f: {issuer: e}, g: {issuer: f}, h: {issuer: g}}
    leaf: {issuer: h}
    sends: [h, g, f, e, d, c, b, a]
  expect: accepted

cross-signed-by-trusted-root:
  site:
    authorities: {new: {issuer: new}, cross: {subject: new, key: p256-new}}
    leaf: {issuer: new}
    sends: [new, cross]
  expect: accepted
expired-cross-certificate-not-needed:
  site:
    authorities: {new: {issuer: new}, cross: {subject: new, key: p256-new, days: [-9, -2]}}
    leaf: {issuer: new}
    sends: [cross]
  let: {ca: <pem root><pem new>}
  expect: accepted
authorities-sign-each-other:
  site:
    authorities: {a: {issuer: a}, b: {issuer: a}, a-by-b: {subject: a, key: p256-a, issuer: b}}
    leaf: {issuer: a}
    sends: [a-by-b, b]
  expect: rejected at discovery
  because: unknown authority
root-name-in-other-case:
  site: {authorities: {twin: {subject: ROOT, key: p256-root, issuer: twin}}}
  let: {ca: <pem twin>}
  expect: rejected at discovery
  because: unknown authority

sha1-leaf: {site: {leaf: {digest: sha1}}, expect: rejected at discovery, because: insecure algorithm}
sha1-root: {site: {authorities: {root: {digest: sha1}}}, expect: accepted}
sha512-leaf-by-p256-root: {site: {leaf: {digest: sha512}}, expect: accepted}
version-1-root: {site: {authorities: {root: {version: 1}}}, expect: accepted}
version-1-intermediate:
  site: {authorities: {middle: {version: 1}}, leaf: {issuer: middle}, sends: [middle]}
  expect: rejected at discovery
  because: not authorized to sign
serial-zero: {site: {leaf: {serial: 0}}, expect: accepted}
serial-negative: {site: {leaf: {serial: -5}}, expect: rejected at discovery, because: negative serial, accepted-until: 31}
serial-negative-in-unused-certificate:
  accepted-until: 31
  site: {authorities: {other: {serial: -5}}, sends: [other]}
  expect: rejected at discovery
  because: negative serial
root-rsa-512: {site: {authorities: {root: {key: rsa512}}}, expect: rejected at discovery, because: insecure, accepted-until: 32}
root-rsa-exponent-3: {site: {authorities: {root: {key: rsa2048e3}}}, expect: accepted}
root-p224: {site: {authorities: {root: {key: p224}}}, expect: accepted, may-be-unknown: true}
leaf-rsa-512:
  accepted-until: 32
  site: {leaf: {key: rsa512}, handshake: {version: TLSv1.2, signatures: RSA+SHA256}}
  expect: rejected at discovery
  because: insecure
  may-be-unknown: true

# Where rustls cannot finish a handshake, tokenwhy may not know whether Go would have.
version-1-3-only: {site: {handshake: {version: TLSv1.3}}, expect: accepted}
version-1-1-only:
  site: {handshake: {version: TLSv1.1}}
  expect: rejected at discovery
  because: protocol version
  may-be-unknown: true
chacha-only: {site: {handshake: {version: TLSv1.2, ciphers: ECDHE-ECDSA-CHACHA20-POLY1305}}, expect: accepted}
cbc-only: {site: {handshake: {version: TLSv1.2, ciphers: ECDHE-ECDSA-AES128-SHA}}, expect: accepted, may-be-unknown: true}
cbc-sha256-only:
  site: {handshake: {version: TLSv1.2, ciphers: ECDHE-ECDSA-AES128-SHA256}}
  expect: rejected at discovery
  because: handshake failure
  may-be-unknown: true
rsa-key-exchange-only:
  site: {leaf: {key: rsa2048}, handshake: {version: TLSv1.2, ciphers: AES128-GCM-SHA256}}
  expect: rejected at discovery
  because: handshake failure
  may-be-unknown: true
ccm-only:
  site: {handshake: {version: TLSv1.3, suites: TLS_AES_128_CCM_SHA256}}
  expect: rejected at discovery
  because: handshake failure
  may-be-unknown: true
p384-exchange-only: {site: {handshake: {groups: P-384}}, expect: accepted}
p521-exchange-only: {site: {handshake: {groups: P-521}}, expect: accepted, may-be-unknown: true}
post-quantum-exchange-only: {site: {handshake: {groups: X25519MLKEM768}}, expect: accepted, may-be-unknown: true}
sha1-handshake-signature:
  site: {leaf: {key: rsa2048}, handshake: {version: TLSv1.2, signatures: RSA+SHA1}}
  expect: accepted
  may-be-unknown: true
sha384-handshake-signature-by-p256: {site: {handshake: {version: TLSv1.2, signatures: ECDSA+SHA384}}, expect: accepted}
client-certificate-demanded:
  site: {handshake: {version: TLSv1.2, demands-client-certificate: true}}
  expect: rejected at discovery
  may-be-unknown: true
