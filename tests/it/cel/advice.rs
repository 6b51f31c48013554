//! What tokenwhy says about an expression that fails, and what it offers instead.

use tokenwhy::cel::{self, Input, Slot, Slot::*};
use tokenwhy::version::Version;

use super::probe;

fn with_input<T>(slot: Slot, read: impl FnOnce(Input) -> T) -> T {
    if slot == UserRule {
        read(Input::User(&probe::user("0")))
    } else {
        read(Input::Claims(&probe::object(&probe::claims())))
    }
}

/// The underlined part and the remark, whether compiling or evaluating fails.
fn remark(text: &str, slot: Slot, version: Version) -> (&str, String) {
    let remark = match cel::compile(text, slot, version) {
        Ok(program) => with_input(slot, |input| program.explain(input)).unwrap(),
        Err(mut error) => error.problems.remove(0),
    };
    (&text[remark.span], remark.message)
}

#[test]
fn remarks_underline_the_fault_and_give_its_values() {
    for (slot, text, underlined, wording) in [
        (
            ClaimRule,
            "has(claims.sub) && claims.sub == 'root'",
            "claims.sub == 'root'",
            r#"is false: claims.sub is "u-42""#,
        ),
        (
            ClaimRule,
            "!('qa' in claims.groups)",
            "'qa' in claims.groups",
            r#"is true: claims.groups is ["dev", "qa", "ops"]"#,
        ),
        (
            ClaimRule,
            "claims.off == true || claims.level > 5",
            "claims.off == true || claims.level > 5",
            "claims.off is false, and claims.level is 3.0",
        ),
        (
            ClaimRule,
            "claims.below - claims.level > 0",
            "claims.below - claims.level > 0",
            "claims.below - claims.level is -10.0",
        ),
        (ClaimRule, "has(claims.realm.team)", "has(claims.realm.team)", r#"claims.realm has no "team", only roles"#),
        (
            ClaimRule,
            "claims.exists(k, k == 'sub')",
            "claims.exists(k, k == 'sub')",
            "sees their values, not their names",
        ),
        (
            UserRule,
            "user.groups.all(g, !g.startsWith('q'))",
            "g.startsWith('q')",
            r#"is true: g is "qa", from user.groups"#,
        ),
        (ClaimRule, "claims.?hd.orValue('') == 'a'", "claims.?hd.orValue('') == 'a'", "claims.?hd is absent"),
        (ClaimRule, "claims.level == '3'", "claims.level == '3'", "a double never equals a string"),
        (Text, "'x' + claims.labels.owner", "claims.labels.owner", r#"has no "owner", only a__b__c, team, tier"#),
        (Text, "claims.sub.id", "claims.sub.id", r#"claims.sub is a string, "u-42", so it has no "id""#),
        (ClaimRule, "claims.level + 1 == 4", "claims.level + 1", "claims.level is a double, 3.0, and 1 is an int"),
        (ClaimRule, "claims.groups.contains('qa')", "claims.groups.contains('qa')", "claims.groups is a list"),
        (ClaimRule, "claims.sub && true", "claims.sub", "a bool is needed, but claims.sub is a string"),
        (List, "dyn(claims.sub).map(x, x)", "dyn(claims.sub)", "a macro cannot work on this"),
        (Text, "claims.groups", "claims.groups", "must be a string, and it is a list"),
        (List, "claims.mixed", "claims.mixed", "a list that holds a double, 1.0"),
        (List, "'é' + claims.groups.map(g, g)[0]", "claims.groups", "write dyn(claims.groups)"),
        (Text, "claims.sub.toLowerCase()", "toLowerCase", "has no function toLowerCase()"),
        (UserRule, "user.name == ''", "name", "only username, uid, groups and extra"),
        (ClaimRule, "claims.sub.matches('(?!a)')", "'(?!a)'", "invalid or unsupported Perl syntax"),
        (Text, "claims.sub +", "+", "ends where a value should follow"),
    ] {
        let (part, message) = remark(text, slot, Version::NEWEST);
        assert!(part == underlined && message.contains(wording), "{text}: at {part}: {message}");
    }
}

#[test]
fn a_later_function_names_its_version() {
    assert!(remark("claims.groups.sort()", List, Version::OLDEST).1.contains("needs Kubernetes 1.34"));
    assert!(remark("[1].all(i, n, true)", ClaimRule, Version::OLDEST).1.contains("needs Kubernetes 1.32"));
    assert!(remark("format.uuid()", Text, Version::OLDEST).1.contains("needs Kubernetes 1.31"));
}

#[test]
fn common_mistakes_are_corrected() {
    for (slot, text, expected) in [
        (List, "claims.groups.map(g, 'sso:' + g)", "dyn(claims.groups).map(g, 'sso:' + g)"),
        (List, "claims.roles.map(r, r)", "dyn(claims.?roles.orValue([])).map(r, r)"),
        (List, "claims.csv.split(',')", "claims.csv.split(',').map(x, x)"),
        (
            List,
            "claims.?csv.optMap(c, c.split(',')).orValue([])",
            "claims.?csv.optMap(c, c.split(',')).orValue([]).map(x, x)",
        ),
        (List, "'sso:' + claims.groups", "dyn(claims.groups).map(x, 'sso:' + x)"),
        (List, "claims.groups + 'all'", "claims.groups + ['all']"),
        (List, "['all', claims.sub]", "['all', string(claims.sub)]"),
        (List, "[claims.sub, 'all']", "[string(claims.sub), 'all']"),
        (List, "claims.off ? 'a' : ['b']", "claims.off ? ['a'] : ['b']"),
        (List, "claims.access.app.roles", "claims.?access.app.roles.orValue([])"),
        (List, "claims.apps.k8s-cli.roles", "claims.apps['k8s-cli'].roles"),
        (List, "claims.email_verified", "string(claims.email_verified)"),
        (Text, "claims.upn", "claims.?upn.orValue(claims.sub)"),
        (Text, "claims.emial", "claims.email"),
        (Text, "claims.?sub", "claims.?sub.orValue('')"),
        (Text, "'sso:' + claims.?sub", "'sso:' + claims.?sub.orValue(claims.sub)"),
        (Text, "claims.level", "string(int(claims.level))"),
        (Text, "email", "claims.email"),
        (Text, "claim.sub.toLowerCase()", "claims.sub.lowerAscii()"),
        (Text, "'%s'.format([claims.sub])", "'%s'.format([dyn(claims.sub)])"),
        (Text, "claims.`example.com/org`.namespace", "claims['example.com/org'].namespace"),
        (ClaimRule, "claims.hd == 'example.com'", "claims.?hd.orValue('') == 'example.com'"),
        (ClaimRule, "claims.emailVerified", "claims.email_verified == true"),
        (ClaimRule, "claims.?off.orValue(true)", "claims.?off.orValue(true) == true"),
        (ClaimRule, "has(claims.access.roles)", "has(claims.?access.roles)"),
        (ClaimRule, "has(claims['a-b'])", "claims[?'a-b'].hasValue()"),
        (ClaimRule, "claims.level + 1 == 4", "int(claims.level) + 1 == 4"),
        (ClaimRule, "timestamp(claims.level) > timestamp(0)", "timestamp(int(claims.level)) > timestamp(0)"),
        (ClaimRule, "claims.sub = 'a' and claims.sub !== 'b'", "claims.sub == 'a' && claims.sub != 'b'"),
        (ClaimRule, "!claims.groups.contains('qa')", "!('qa' in claims.groups)"),
        (ClaimRule, "'sub' in claims", "has(claims.sub)"),
        (ClaimRule, r"claims.email.matches('\.com$')", r"claims.email.matches(r'\.com$')"),
        (UserRule, "!user.usrname.startswith('system:')", "!user.username.startsWith('system:')"),
        (UserRule, "user.groups.startsWith('x')", "user.groups.exists(x, x.startsWith('x'))"),
    ] {
        let suggestion = with_input(slot, |input| cel::suggest(text, slot, Version::NEWEST, Some(input)));
        assert_eq!(suggestion.map(|it| it.text).as_deref(), Some(expected), "{text}");
    }
}

#[test]
fn a_correction_states_its_premise_and_gives_no_two_users_one_name() {
    use cel::Premise::*;
    for (slot, text, expected, premise) in [
        (Text, "'ci:' + claims.project", "'ci:' + claims.?project.orValue(claims.sub)", Some(Dispensable)),
        (List, "'ci:' + claims.project", "has(claims.project) ? ['ci:' + claims.project] : []", Some(Dispensable)),
        (
            List,
            "has(claims.realm) ? claims.realm.teams : []",
            "has(claims.realm) ? claims.realm.?teams.orValue([]) : []",
            Some(Dispensable),
        ),
        (ClaimRule, "claims.emial != ''", "claims.email != ''", Some(OtherClaim)),
        (ClaimRule, "'u-42' in claims.sub", "claims.sub == 'u-42'", Some(SameType)),
        (List, "dyn(claims.sub).map(x, x)", "[dyn(claims.sub)].map(x, x)", Some(SameType)),
        (List, "claims.groups.split(',')", "dyn(claims.groups)", Some(SameType)),
        (List, "claims.labels", "dyn(claims.labels).map(key, key)", Some(SameType)),
        (List, "claims.?off", "string(claims.?off.orValue(''))", Some(SameType)),
        (ClaimRule, "'sub' in claims", "has(claims.sub)", None),
    ] {
        let suggestion = with_input(slot, |input| cel::suggest(text, slot, Version::NEWEST, Some(input)));
        assert_eq!(suggestion.map(|it| (it.text, it.premise)), Some((expected.to_owned(), premise)), "{text}");
    }
    let claims = probe::object(
        &serde_json::json!({"owner_name_id": "7", "role": "r", "may": {"admin": false}, "groups": ["a"]}),
    );
    let suggested =
        |text, slot| cel::suggest(text, slot, Version::NEWEST, Some(Input::Claims(&claims))).map(|it| it.text);
    assert_eq!(suggested("claims.owner_name != 'x'", ClaimRule).unwrap(), "claims.?owner_name.orValue('') != 'x'");
    assert_eq!(suggested("dyn(claims.groups).map(g, 'ci:' + g.name)", List), None);
    assert_eq!(suggested("claims.groups + ['team:' + claims.team]", List), None);
    assert_eq!(suggested("claims.may", List), None);
    assert_eq!(suggested("claims.groups + claims.?role.orValue([])", List), None);
}

#[test]
fn nothing_is_suggested_for_what_works_or_cannot_be_mended() {
    for text in ["claims.sub", "claims.realm", "base64.encode(b'a')", "user.username", "claims.sub +"] {
        assert!(with_input(Text, |input| cel::suggest(text, Text, Version::NEWEST, Some(input))).is_none(), "{text}");
    }
}

#[test]
fn only_a_dot_counts_as_selecting_a_claim() {
    let program =
        cel::compile("claims['a'] + claims.?b.c.orValue(claims.d__dot__e) + claims.b", Text, Version::NEWEST).unwrap();
    assert_eq!(["a", "b", "c"].map(|name| program.selects_claim(name)), [false, true, false]);
    assert_eq!(program.claims_read(), ["a", "b", "d.e"]);
}

#[test]
fn any_name_and_text_can_be_spelled() {
    let odd = "it's \\ \n \u{202e} \u{e0001} é";
    let claims = probe::object(&serde_json::json!({"in": {"a-b": {"ok": odd}}}));
    for text in [cel::string_literal(odd), cel::claim_path(&["in", "a-b", "ok"])] {
        let program = cel::compile(&text, Text, Version::NEWEST).unwrap();
        assert_eq!(program.eval_text(Input::Claims(&claims)).as_deref(), Ok(odd));
    }
}

#[test]
fn errors_are_in_the_servers_words() {
    let server = |text, slot| cel::compile(text, slot, Version::NEWEST).unwrap_err().server;
    assert_eq!(server("claims.off", ClaimRule), "must evaluate to bool");
    assert_eq!(
        server("true &&\n1 == 1.0", ClaimRule),
        "compilation failed: ERROR: <input>:2:3: found no matching overload for '_==_' applied to '(int, double)'\n \
         | 1 == 1.0\n | ..^"
    );
    let program = cel::compile("claims.upn", Text, Version::NEWEST).unwrap();
    assert_eq!(with_input(Text, |input| program.eval_text(input)), Err(cel::Failure::Error("no such key: upn".into())));
}
