//! Mistakes that keep kubectl from sending a token that is itself sound.

use crate::finding::words::q;
use crate::yaml::Node;

/// Each is worded to follow "because".
pub fn in_context(user: &Node, cluster: Option<&Node>) -> Option<String> {
    let has = |path: &str| !user.str(path).is_empty() || user.find(path).is_some_and(Node::is_map);
    let (provider, arguments) = (user.str("auth-provider.name"), user.all("exec.args.*"));
    let lacking = ["idp-issuer-url", "client-id"].into_iter().find(|key| !has(&format!("auth-provider.config.{key}")));
    Some(match (has("auth-provider"), lacking) {
        _ if cluster.is_some_and(|it| it.str("server").starts_with("http://")) => {
            "the server's URL is plain http".into()
        }
        _ if has("token") && (has("username") || has("password")) => "the user also has a username or password".into(),
        _ if arguments.iter().any(|it| it.as_str().is_none() && !it.is_null()) => {
            "an item of args lacks its quotes".into()
        }
        (true, _) if has("exec") => "the user has both auth-provider and exec".into(),
        (true, _) if provider != "oidc" => format!("it has no auth-provider {}", q(provider)),
        (true, Some(key)) => format!("the auth-provider has no {key}"),
        _ => return None,
    })
}

pub fn in_file(file: &Node) -> Option<String> {
    ["users", "contexts", "clusters"].into_iter().find_map(|list| {
        let mut seen = std::collections::HashSet::new();
        let repeated = file.get(list)?.items().iter().map(|item| item.str("name")).find(|name| !seen.insert(*name))?;
        Some(format!("two {list} in one file are named {}", q(repeated)))
    })
}
