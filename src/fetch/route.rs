//! `--resolve` and `--connect-to`, as curl has them.

use std::net::IpAddr;

/// Sends connections for a host and port somewhere else. `None` matches any, or changes nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    host: Option<String>,
    port: Option<u16>,
    to_hosts: Vec<String>,
    to_port: Option<u16>,
    /// `--connect-to` is applied first, and `--resolve` to what comes of it.
    is_lookup: bool,
}

/// Splits at colons that are not inside brackets.
fn fields(text: &str, count: usize) -> Vec<&str> {
    let mut in_brackets = false;
    let splits = |c| {
        in_brackets = c == '[' || in_brackets && c != ']';
        c == ':' && !in_brackets
    };
    text.splitn(count, splits).collect()
}

fn host(text: &str) -> Option<String> {
    (!matches!(text, "" | "*")).then(|| text.trim_matches(['[', ']']).to_lowercase())
}

fn port(text: &str) -> Result<Option<u16>, String> {
    (!text.is_empty()).then(|| text.parse().map_err(|_| format!("{text:?} is not a port"))).transpose()
}

impl Route {
    /// `HOST:PORT:ADDRESS[,ADDRESS]`
    pub fn resolve(text: &str) -> Result<Self, String> {
        let [from, from_port, addresses] = fields(text.trim_start_matches('+'), 3)[..] else {
            return Err("expected HOST:PORT:ADDRESS".to_owned());
        };
        let to_hosts: Vec<_> = addresses.split(',').map(|address| host(address).unwrap_or_default()).collect();
        match to_hosts.iter().find(|address| address.parse::<IpAddr>().is_err()) {
            Some(other) => Err(format!("{other:?} is not an IP address")),
            None => Ok(Self { host: host(from), port: port(from_port)?, to_hosts, to_port: None, is_lookup: true }),
        }
    }

    /// `HOST:PORT:OTHER_HOST:OTHER_PORT`
    pub fn connect_to(text: &str) -> Result<Self, String> {
        let [from, from_port, to, to_port] = fields(text, 4)[..] else {
            return Err("expected HOST:PORT:OTHER_HOST:OTHER_PORT".to_owned());
        };
        let to_hosts = host(to).into_iter().collect();
        Ok(Self { host: host(from), port: port(from_port)?, to_hosts, to_port: port(to_port)?, is_lookup: false })
    }

    pub fn alias(name: &str, address: IpAddr) -> Self {
        Self { host: host(name), port: None, to_hosts: vec![address.to_string()], to_port: None, is_lookup: true }
    }
}

/// The hosts and the port to connect to, if any route applies.
pub fn follow<'a>(
    routes: impl Iterator<Item = &'a Route> + Clone,
    host: &str,
    port: u16,
) -> Option<(Vec<String>, u16)> {
    let mut target: Option<(Vec<String>, u16)> = None;
    for is_lookup in [false, true] {
        let (host, port) = target
            .as_ref()
            .and_then(|(hosts, port)| Some((hosts.first()?.clone(), *port)))
            .unwrap_or((host.to_owned(), port));
        let applies = |route: &&Route| {
            route.host.as_ref().is_none_or(|own| *own == host) && route.port.is_none_or(|own| own == port)
        };
        if let Some(route) = routes.clone().filter(|route| route.is_lookup == is_lookup).find(applies) {
            let hosts = if route.to_hosts.is_empty() { vec![host] } else { route.to_hosts.clone() };
            target = Some((hosts, route.to_port.unwrap_or(port)));
        }
    }
    target
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn connect_to_comes_before_resolve() {
        let routes = [Route::resolve("b:8443:[::1],127.0.0.1").unwrap(), Route::connect_to("A::b:8443").unwrap()];
        assert_eq!(follow(routes.iter(), "a", 443), Some((vec!["::1".into(), "127.0.0.1".into()], 8443)));
        assert_eq!(follow(routes.iter(), "b", 443), None);
        assert!(Route::resolve("a:443:b").is_err() && Route::connect_to("a:443").is_err());
    }
}
