//! IP addresses and CIDR ranges.

use std::net::IpAddr;

use ipnet::IpNet;

use super::{Function, Signature, define, function, method};
use crate::cel::fault::{Fault, Outcome};
use crate::cel::types::shapes::*;
use crate::cel::types::{Class, Shape};
use crate::cel::value::Value;
use crate::go::quote;
use crate::version::Feature;

const IP: Shape = object(Class::Ip);
const CIDR: Shape = object(Class::Cidr);
const TEXT_TEST: &[Signature] = &[function(&[STRING], BOOL)];
const ADDRESS_TEST: &[Signature] = &[method(&[IP], BOOL)];

pub const FUNCTIONS: &[Function] = &[
    define("ip", &[function(&[STRING], IP), method(&[CIDR], IP)], |args, _| match &args[0] {
        Value::Cidr(network) => Ok(Value::Ip(network.addr())),
        other => address(other).map(Value::Ip),
    }),
    define("isIP", TEXT_TEST, |args, _| Ok(address(&args[0]).is_ok().into())),
    define("ip.isCanonical", TEXT_TEST, |args, _| Ok((address(&args[0])?.to_string() == args[0].text()?).into())),
    define("family", &[method(&[IP], INT)], |args, _| Ok(Value::Int(if args[0].ip()?.is_ipv4() { 4 } else { 6 }))),
    define("isUnspecified", ADDRESS_TEST, |args, _| test(args, IpAddr::is_unspecified)),
    define("isLoopback", ADDRESS_TEST, |args, _| test(args, IpAddr::is_loopback)),
    define("isLinkLocalMulticast", ADDRESS_TEST, |args, _| test(args, is_link_local_multicast)),
    define("isLinkLocalUnicast", ADDRESS_TEST, |args, _| test(args, is_link_local_unicast)),
    define("isGlobalUnicast", ADDRESS_TEST, |args, _| test(args, is_global_unicast)),
    define("cidr", &[function(&[STRING], CIDR)], |args, _| network(&args[0]).map(Value::Cidr)),
    define("isCIDR", TEXT_TEST, |args, _| Ok(network(&args[0]).is_ok().into())),
    define("containsIP", &[method(&[CIDR, STRING], BOOL), method(&[CIDR, IP], BOOL)], |args, _| {
        Ok(args[0].cidr()?.contains(&address(&args[1])?).into())
    }),
    define("containsCIDR", &[method(&[CIDR, STRING], BOOL), method(&[CIDR, CIDR], BOOL)], |args, context| {
        let (outer, inner) = (args[0].cidr()?, network(&args[1])?);
        let is_found = context.version.has(Feature::CelContainsAnySubnet) || inner.addr() == outer.network();
        Ok((is_found && outer.contains(&inner)).into())
    }),
    define("masked", &[method(&[CIDR], CIDR)], |args, _| Ok(Value::Cidr(args[0].cidr()?.trunc()))),
    define("prefixLength", &[method(&[CIDR], INT)], |args, _| Ok(Value::Int(args[0].cidr()?.prefix_len().into()))),
    define("string", &[function(&[IP], STRING), function(&[CIDR], STRING)], |args, _| Ok(args[0].printed().into())),
];

/// Kubernetes refuses an IPv4 address in IPv6 form.
fn parse_address(text: &str) -> Option<IpAddr> {
    text.parse().ok().filter(|address: &IpAddr| address.to_canonical() == *address)
}

fn address(value: &Value) -> Result<IpAddr, Fault> {
    let Value::Text(text) = value else { return value.ip().copied() };
    let refusal = || Fault::error(format!("IP Address {} parse error during conversion from string", quote(text)));
    parse_address(text).ok_or_else(refusal)
}

fn network(value: &Value) -> Result<IpNet, Fault> {
    let Value::Text(text) = value else { return value.cidr().copied() };
    let parsed = text.split_once('/').and_then(|(address, length)| {
        let length = length.parse().ok().filter(|number: &u8| number.to_string() == length)?;
        IpNet::new(parse_address(address)?, length).ok()
    });
    parsed.ok_or_else(|| {
        Fault::error(format!("network address parse error during conversion from string: {}", quote(text)))
    })
}

fn test<'a>(args: &[Value], holds: fn(&IpAddr) -> bool) -> Outcome<'a> {
    Ok(holds(args[0].ip()?).into())
}

fn is_link_local_multicast(address: &IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.octets().starts_with(&[224, 0, 0]),
        IpAddr::V6(address) => address.segments()[0] & 0xff0f == 0xff02,
    }
}

fn is_link_local_unicast(address: &IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    }
}

fn is_global_unicast(address: &IpAddr) -> bool {
    let is_broadcast = matches!(address, IpAddr::V4(address) if address.is_broadcast());
    !(is_broadcast
        || address.is_unspecified()
        || address.is_loopback()
        || address.is_multicast()
        || is_link_local_unicast(address))
}
