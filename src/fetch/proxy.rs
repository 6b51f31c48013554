//! `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`, as Go reads them.

use std::net::IpAddr;

use ipnet::IpNet;

use crate::replay::documents::Proxy;

pub struct Proxies {
    https: String,
    http: String,
    exceptions: String,
    is_local: bool,
}

impl Proxies {
    pub fn of_this_machine() -> Self {
        Self::read(|name| std::env::var(name).ok(), true)
    }

    pub fn of_pod(variables: &[(String, String)]) -> Self {
        Self::read(|name| variables.iter().rev().find(|(own, _)| own == name).map(|(_, value)| value.clone()), false)
    }

    fn read(variable: impl Fn(&str) -> Option<String>, is_local: bool) -> Self {
        let either = |name: &str| {
            variable(name)
                .filter(|value| !value.is_empty())
                .or_else(|| variable(&name.to_lowercase()))
                .unwrap_or_default()
        };
        Self {
            https: either("HTTPS_PROXY"),
            http: either("HTTP_PROXY"),
            exceptions: either("NO_PROXY").to_lowercase(),
            is_local,
        }
    }

    pub fn choose(&self, is_tls: bool, host: &str, port: u16) -> Option<Proxy> {
        let url = if is_tls { &self.https } else { &self.http };
        let address = host.parse::<IpAddr>().ok();
        let is_direct = host == "localhost"
            || address.is_some_and(|address| address.to_canonical().is_loopback())
            || self.exceptions.split(',').any(|exception| excepts(exception.trim(), host, address, port));
        (!url.is_empty() && !is_direct).then(|| Proxy { url: url.clone(), is_local: self.is_local })
    }
}

fn excepts(exception: &str, host: &str, address: Option<IpAddr>, port: u16) -> bool {
    if let Ok(network) = exception.parse::<IpNet>() {
        return address.is_some_and(|address| network.contains(&address));
    }
    let (name, only_port) = match exception.rsplit_once(':') {
        Some((name, port)) if exception.parse::<IpAddr>().is_err() => (name.trim_matches(['[', ']']), Some(port)),
        _ => (exception, None),
    };
    let matches_host = match (name.parse::<IpAddr>(), name.strip_prefix("*.").or(name.strip_prefix('.'))) {
        (Ok(own), _) => address == Some(own),
        _ if address.is_some() || name.is_empty() => false,
        (_, Some(parent)) => host.ends_with(&format!(".{parent}")),
        _ => host == name || host.ends_with(&format!(".{name}")),
    };
    exception == "*" || matches_host && only_port.is_none_or(|only| only == port.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exceptions_are_read_as_go_reads_them() {
        let variables =
            [("https_proxy", "p:1"), ("NO_PROXY", " A.example, .b.example,c.example:8443,10.0.0.0/8,[fd00::1]:443")];
        let proxies = Proxies::of_pod(&variables.map(|(name, value)| (name.to_owned(), value.to_owned())));
        let is_proxied = |host| proxies.choose(true, host, 443).is_some();
        for direct in ["a.example", "x.a.example", "x.b.example", "10.1.2.3", "fd00::1", "localhost", "127.0.0.2"] {
            assert!(!is_proxied(direct), "{direct}");
        }
        for proxied in ["xa.example", "b.example", "c.example", "11.0.0.1"] {
            assert!(is_proxied(proxied), "{proxied}");
        }
        assert_eq!(proxies.choose(false, "b.example", 80), None);
    }
}
