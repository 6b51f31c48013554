//! What the text report draws: certificate chains, and the part of an expression that is at fault.

use openssl::hash::MessageDigest;
use serde_json::json;

use super::scene::{Report, explain, sign, structured, with_token};
use crate::support::pki::{Certificate, Profile, ROOT};
use crate::support::provider::{Handshake, Provider};

fn fingerprint(certificate: &Certificate) -> String {
    let digest = certificate.x509.digest(MessageDigest::sha256()).unwrap();
    digest[..8].iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(":")
}

fn explain_chain(chain: &[Certificate]) -> Report {
    let provider = Provider::start(chain, &Handshake::default());
    explain(&structured(&provider, &json!({})), &sign(&provider.url(), &json!({})))
}

fn drawing<'a>(report: &'a Report, id: &str) -> Vec<&'a str> {
    report.finding(id)["chain"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect()
}

fn breaks<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    lines.iter().copied().filter(|line| line.contains('✗')).collect()
}

#[test]
fn the_chain_is_drawn_beside_the_bundle_and_never_offered_as_the_fix() {
    let root = Profile::authority("Other Root").self_signed();
    let middle = Profile::authority("Other Issuing CA").issued_by(&root);
    let chain = [Profile::server("sso").issued_by(&middle), middle, root];
    let report = explain_chain(&chain);
    report
        .ends("rejected at discovery")
        .says("ca-missing", &["\"Other Root\"", "\"Test Root\"", "not from this connection"]);
    let lines = drawing(&report, "ca-missing");
    assert_eq!([lines[0], lines[7]], ["127.0.0.1 sent, unverified:", "certificateAuthority holds:"]);
    for (line, certificate) in [(1, &chain[0]), (3, &chain[1]), (5, &chain[2]), (8, &*ROOT)] {
        assert!(lines[line].contains(&fingerprint(certificate)), "{lines:#?}");
    }
    assert_eq!(breaks(&lines), [lines[6]]);
    assert!(!report.output.stdout.contains("BEGIN CERTIFICATE"));
}

#[test]
fn the_break_is_marked_where_it_is() {
    let middle = Profile { days: (-30, -2), ..Profile::authority("Old Issuing CA") }.issued_by(&ROOT);
    let chain = [Profile::server("sso").issued_by(&middle), middle];
    let expired = explain_chain(&chain);
    let lines = drawing(&expired, "certificate-expired");
    assert!(matches!(breaks(&lines)[..], [line] if line.starts_with("  \"Old Issuing CA\"")), "{lines:#?}");

    let unsent = explain_chain(&chain[..1]);
    unsent.says("ca-missing", &["\"Old Issuing CA\"", "full chain"]);
    assert_eq!(breaks(&drawing(&unsent, "ca-missing")), ["  └ signed by \"Old Issuing CA\"  ✗ the chain breaks here"]);
}

#[test]
fn the_faulty_part_of_an_expression_is_underlined_however_it_is_written() {
    let provider = Provider::working();
    let (sound, token) = (structured(&provider, &json!({})), sign(&provider.url(), &json!({})));
    for (written, underlined) in [
        ("claims.sub != 'é' && claims.hd == 'a'", "claims.hd"),
        ("|\n      claims.sub != '' &&\n        claims.hd == 'a'", "claims.hd"),
        (">-\n      claims.sub != ''\n\n      && claims.aud == 'web'", "claims.aud == 'web'"),
        (r#""claims.sub != \"\u00e9\\\\\" &&\n claims.aud == \"web\"""#, r#"claims.aud == \"web\""#),
        ("'claims.sub != '''' && claims.aud == ''web'''", "claims.aud == ''web''"),
        ("|\n      claims.sub != '' &&\n      nobody == 'a'", "nobody"),
    ] {
        let settings = format!("{sound}  claimValidationRules:\n  - expression: {written}\n");
        let text = with_token("explain", &settings, &token).output().stdout;
        let lines: Vec<_> = text.lines().collect();
        let at = lines.iter().position(|line| line.ends_with('^')).unwrap_or_else(|| panic!("{text}"));
        let marked = lines[at - 1].chars().zip(lines[at].chars()).filter(|(_, mark)| *mark == '^');
        assert_eq!(marked.map(|(letter, _)| letter).collect::<String>(), underlined, "{text}");

        let place = &explain(&settings, &token).json["findings"][0]["location"];
        let [line, column] = ["line", "column"].map(|key| place[key].as_u64().unwrap() as usize - 1);
        let rest: String = settings.lines().nth(line).unwrap().chars().skip(column).collect();
        assert!(rest.starts_with(underlined), "{place}: {rest}");
    }
}

#[test]
fn a_note_says_when_another_version_differs() {
    let provider = Provider::working();
    let token = sign(&provider.url(), &json!({"level": 3}));
    let on = |version, rule: &str| {
        let settings = structured(&provider, &json!({"claimValidationRules": [{"expression": rule}]}));
        Report::of(with_token("explain", &settings, &token).args(&["--kubernetes-version", version]))
    };
    let sum = "claims.level + 1 == 4";
    on("1.33", sum).ends("accepted").says("version-differs", &["is true on Kubernetes 1.33, but fails on 1.34"]);
    on("1.34", sum).ends("rejected at claim-rules").says("version-differs", &["but is true on 1.33"]);
    assert_eq!(on("1.34", "claims.level == 3").json["findings"], json!([]));
}
