//! An HTTPS identity provider on the loopback interface, with keys that last only as long as the process.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};

use crate::replay::issuer::WELL_KNOWN;

pub const HOST: &str = "idp.example.com";
pub const ISSUER: &str = "https://idp.example.com";
const KEY_ID: &str = "7f3a";

pub type Error = Box<dyn std::error::Error>;

pub struct DemoProvider {
    pub port: u16,
    /// In PEM.
    pub root: String,
    key: EncodingKey,
}

fn named(name: &str, hosts: &[&str]) -> Result<CertificateParams, Error> {
    let mut parameters = CertificateParams::new(hosts.iter().map(|&host| host.to_owned()).collect::<Vec<_>>())?;
    parameters.distinguished_name.push(DnType::CommonName, name);
    let year = i32::from(jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::UTC).year());
    (parameters.not_before, parameters.not_after) =
        (rcgen::date_time_ymd(year - 1, 1, 1), rcgen::date_time_ymd(year + 2, 1, 1));
    Ok(parameters)
}

fn authority(name: &str) -> Result<CertifiedIssuer<'static, KeyPair>, Error> {
    let mut parameters = named(name, &[])?;
    parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    Ok(CertifiedIssuer::self_signed(parameters, KeyPair::generate()?)?)
}

pub fn unrelated_root() -> Result<String, Error> {
    Ok(authority("Old Corporate Root")?.pem())
}

impl DemoProvider {
    pub fn start() -> Result<Self, Error> {
        let (root, tls_key) = (authority("Example Root")?, KeyPair::generate()?);
        let certificate = named(HOST, &[HOST])?.signed_by(&tls_key, &root)?;
        let config = ServerConfig::builder_with_provider(rustls::crypto::aws_lc_rs::default_provider().into())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(
                vec![certificate.der().clone()],
                PrivatePkcs8KeyDer::from(tls_key.serialize_der()).into(),
            )?;
        let key = EncodingKey::from_ec_der(&KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?.serialize_der());
        let mut public = Jwk::from_encoding_key(&key, Algorithm::ES256)?;
        public.common.key_id = Some(KEY_ID.to_owned());
        let pages = [
            (WELL_KNOWN, json!({"issuer": ISSUER, "jwks_uri": format!("{ISSUER}/keys")})),
            ("/keys", json!({"keys": [public]})),
        ];

        let (listener, config) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?, Arc::new(config));
        let port = listener.local_addr()?.port();
        // A failed handshake is one of the things on show.
        std::thread::spawn(move || {
            listener.incoming().flatten().for_each(|socket| drop(answer(socket, &config, &pages)))
        });
        Ok(Self { port, root: root.pem(), key })
    }

    pub fn sign(&self, claims: &Value) -> Result<String, Error> {
        let mut header = Header::new(Algorithm::ES256);
        header.kid = Some(KEY_ID.to_owned());
        Ok(jsonwebtoken::encode(&header, claims, &self.key)?)
    }
}

fn answer(socket: TcpStream, config: &Arc<ServerConfig>, pages: &[(&str, Value)]) -> Result<(), Error> {
    socket.set_read_timeout(Some(Duration::from_secs(2)))?;
    socket.set_nodelay(true)?;
    let mut stream = StreamOwned::new(ServerConnection::new(config.clone())?, socket);
    let head: Vec<_> = BufReader::new((&mut stream).take(8192))
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let path = head.first().and_then(|line| line.split(' ').nth(1)).ok_or("no request")?;
    let (status, body) = pages
        .iter()
        .find(|(own, _)| *own == path)
        .map_or(("404 Not Found", String::new()), |(_, page)| ("200 OK", page.to_string()));
    let headers = format!("Content-Type: application/json\r\nContent-Length: {}\r\nConnection: close", body.len());
    stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}").as_bytes())?;
    stream.conn.send_close_notify();
    Ok(stream.flush()?)
}
