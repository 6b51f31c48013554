//! A page of a case's provider.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::template::{Edits, as_text};
use crate::support::provider::{Delivery, Provider, Reply};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Route {
    status: Option<u16>,
    headers: Map<String, Value>,
    /// A string is sent as it is; anything else as JSON.
    body: Value,
    body_text: Edits,
    gzip: bool,
    bearer: Option<String>,
    delivery: Delivery,
    /// How many redirects lead to the page.
    redirects: usize,
}

impl Route {
    pub fn publish(&self, provider: &Provider, path: &str) {
        let mut path = path.to_owned();
        for _ in 0..self.redirects {
            let next = format!("{path}/on");
            provider.route(&path, Reply::new(302, "").header("Location", &next));
            path = next;
        }
        let mut reply = Reply {
            status: self.status.unwrap_or(200),
            body: self.body_text.apply(as_text(&self.body)).into(),
            bearer: self.bearer.clone(),
            delivery: self.delivery,
            ..Reply::json(&self.body)
        };
        if self.gzip {
            reply = Reply { body: gzip(&reply.body), ..reply }.header("Content-Encoding", "gzip");
        }
        let reply = self.headers.iter().fold(reply, |reply, (name, value)| reply.header(name, &as_text(value)));
        provider.route(&path, reply);
    }
}

/// A gzip member with one uncompressed block (RFC 1952; RFC 1951, 3.2.4).
fn gzip(data: &[u8]) -> Vec<u8> {
    const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
    const LAST_BLOCK_STORED: [u8; 1] = [1];
    let length = u16::try_from(data.len()).unwrap();
    let shift = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xedb8_8320);
    let crc = !data.iter().fold(!0, |crc, byte| (0..8).fold(crc ^ u32::from(*byte), shift));
    let block = [&LAST_BLOCK_STORED[..], &length.to_le_bytes(), &(!length).to_le_bytes(), data].concat();
    [&HEADER[..], &block, &crc.to_le_bytes(), &u32::from(length).to_le_bytes()].concat()
}
