//! Kubernetes' rules for DNS names and label keys, with the server's complaints.

const LABEL_PATTERN: &str = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const NAME_PATTERN: &str = "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]";
const NAME_RULE: &str =
    "consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character";

fn is_label(text: &str) -> bool {
    is_name(text) && !text.contains(|c: char| c.is_ascii_uppercase() || c == '_' || c == '.')
}

fn is_subdomain(text: &str) -> bool {
    text.split('.').all(is_label)
}

fn is_name(text: &str) -> bool {
    let alphanumeric = |c: char| c.is_ascii_alphanumeric();
    text.starts_with(alphanumeric)
        && text.ends_with(alphanumeric)
        && text.chars().all(|c| alphanumeric(c) || "-_.".contains(c))
}

fn mismatch(rule: &str, examples: &[&str], pattern: &str) -> String {
    let quoted: Vec<_> = examples.iter().map(|example| format!("'{example}', ")).collect();
    let lead = if examples.is_empty() { "" } else { "e.g. " };
    format!("{rule} ({lead}{}regex used for validation is '{pattern}')", quoted.join(" or "))
}

fn complaints(text: &str, limit: usize, about_form: Option<String>) -> Vec<String> {
    let about_length = (text.len() > limit).then(|| format!("must be no more than {limit} characters"));
    about_length.into_iter().chain(about_form).collect()
}

pub fn dns_label_errors(text: &str) -> Vec<String> {
    let rule = "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', \
                and must start and end with an alphanumeric character";
    let about_form = (!is_label(text)).then(|| match is_subdomain(text) {
        true => "must not contain dots".to_owned(),
        false => mismatch(rule, &["my-name", "123-abc"], LABEL_PATTERN),
    });
    complaints(text, 63, about_form)
}

pub fn dns_1035_label_errors(text: &str) -> Vec<String> {
    let rule = "a DNS-1035 label must consist of lower case alphanumeric characters or '-', \
                start with an alphabetic character, and end with an alphanumeric character";
    let sound = is_label(text) && text.starts_with(|c: char| c.is_ascii_lowercase());
    complaints(text, 63, (!sound).then(|| mismatch(rule, &["my-name", "abc-123"], "[a-z]([-a-z0-9]*[a-z0-9])?")))
}

pub fn dns_subdomain_errors(text: &str) -> Vec<String> {
    let rule = "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', \
                and must start and end with an alphanumeric character";
    let about_form = || mismatch(rule, &["example.com"], &format!(r"{LABEL_PATTERN}(\.{LABEL_PATTERN})*"));
    complaints(text, 253, (!is_subdomain(text)).then(about_form))
}

pub fn label_value_errors(text: &str) -> Vec<String> {
    let about_form = || {
        let rule = format!("a valid label must be an empty string or {NAME_RULE}");
        mismatch(&rule, &["MyValue", "my_value", "12345"], &format!("({NAME_PATTERN})?"))
    };
    complaints(text, 63, (!text.is_empty() && !is_name(text)).then(about_form))
}

pub fn qualified_name_errors(text: &str) -> Vec<String> {
    let about_form = || mismatch(&format!("must {NAME_RULE}"), &["MyName", "my.name", "123-abc"], NAME_PATTERN);
    let if_empty = |part: &str| part.is_empty().then(|| "must be non-empty".to_owned());
    let (about_prefix, name) = match text.split_once('/') {
        None => (Vec::new(), text),
        Some((_, name)) if name.contains('/') => {
            let prefix = "with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')";
            return vec![format!("a qualified name {} {prefix}", about_form())];
        }
        Some((prefix, name)) => (if_empty(prefix).map_or_else(|| dns_subdomain_errors(prefix), |it| vec![it]), name),
    };
    let about_name = if_empty(name).into_iter().chain(complaints(name, 63, (!is_name(name)).then(about_form)));
    let about_prefix = about_prefix.into_iter().map(|error| format!("prefix part {error}"));
    about_prefix.chain(about_name.map(|error| format!("name part {error}"))).collect()
}

/// What is wrong with a key such as `example.com/team`: each offending value, with the server's message.
pub fn domain_prefixed_path_errors(key: &str) -> Vec<(String, String)> {
    let Some((host, path)) = key.split_once('/').filter(|(host, path)| !host.is_empty() && !path.is_empty()) else {
        return vec![(key.to_owned(), r#"must be a domain-prefixed path (such as "acme.io/foo")"#.to_owned())];
    };
    let mut errors: Vec<_> = dns_subdomain_errors(host).into_iter().map(|error| (host.to_owned(), error)).collect();
    if !path.chars().all(|c| c.is_ascii_alphanumeric() || "/-._~%!$&'()*+,;=:".contains(c)) {
        errors.push((path.to_owned(), mismatch("Invalid path", &[], r"[A-Za-z0-9/\-._~%!$&'()*+,;=:]+")));
    }
    errors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_bad_part_of_a_key_is_named() {
        let offenders = |key| domain_prefixed_path_errors(key).into_iter().map(|(value, _)| value).collect::<Vec<_>>();
        assert!(offenders("example.com/a/b:c").is_empty());
        assert_eq!(offenders("tenant"), ["tenant"]);
        assert_eq!(offenders("example.com/"), ["example.com/"]);
        assert_eq!(offenders("Example.com/a b"), ["Example.com", "a b"]);
        assert_eq!(offenders("a..b/c"), ["a..b"]);
    }
}
