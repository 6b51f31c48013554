#![no_main]

use std::sync::Arc;

use tokenwhy::trust::bundle;
use tokenwhy::trust::certificate::Certificate;
use tokenwhy::trust::chain::Verifier;
use tokenwhy::version::Version;

// The input is read as a PEM bundle, and as certificates in DER, each after two bytes of length: leaf first, root last.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let version = Version::nearest(30 + bytes.len() as u32 % 5);
    let _ = bundle::parse(&String::from_utf8_lossy(bytes), version);
    let (mut certificates, mut rest) = (Vec::new(), bytes);
    while let Some((length, tail)) = rest.split_first_chunk() {
        let (der, tail) = tail.split_at(tail.len().min(u16::from_be_bytes(*length).into()));
        certificates.extend(Certificate::parse(der, version).map(Arc::new));
        rest = tail;
    }
    let Some((leaf, others)) = certificates.split_first() else { return };
    let roots = &certificates[others.len()..];
    for host in ["localhost", "127.0.0.1"] {
        if let Ok(path) = (Verifier { roots, intermediates: others, now: leaf.not_before, version }).verify(leaf, host)
        {
            assert_eq!(path.last().map(|root| &root.der), Some(&roots[0].der));
        }
    }
});
