//! Just enough HTTP/1 for the test servers, and for talking to the API server.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use openssl::ssl::{SslConnector, SslMethod};
use serde_json::Value;

use super::pki::ROOT;

/// A request, or the head of a response.
#[derive(Clone, Debug)]
pub struct Head {
    first_line: String,
    headers: Vec<(String, String)>,
}

impl Head {
    pub fn read(stream: &mut impl BufRead) -> io::Result<Self> {
        let mut lines = stream.lines();
        let first_line = lines.next().ok_or(io::ErrorKind::UnexpectedEof)??;
        let headers = lines
            .map_while(|line| line.ok()?.split_once(':').map(|(name, value)| (name.into(), value.trim().into())))
            .collect();
        Ok(Self { first_line, headers })
    }

    /// A request's path and query; a response's status.
    pub fn target(&self) -> &str {
        self.first_line.split(' ').nth(1).unwrap_or_default()
    }

    pub fn header(&self, wanted: &str) -> Option<&str> {
        self.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.as_str())
    }
}

/// A loopback port that gives each connection a thread, until it is dropped.
pub struct Listener {
    pub address: SocketAddr,
    closed: Arc<AtomicBool>,
}

impl Listener {
    pub fn start(serve: impl Fn(TcpStream) -> io::Result<()> + Send + Sync + 'static) -> Self {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let listener = Self { address: socket.local_addr().unwrap(), closed: Arc::default() };
        let (serve, closed) = (Arc::new(serve), listener.closed.clone());
        thread::spawn(move || {
            for stream in socket.incoming().flatten().take_while(|_| !closed.load(Ordering::SeqCst)) {
                let serve = serve.clone();
                // Clients hang up on purpose in many tests, so an error here means nothing.
                thread::spawn(move || stream.set_nodelay(true).and_then(|()| serve(stream)).ok());
            }
        });
        listener
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.closed.store(true, Ordering::SeqCst);
        // Wakes the accepting thread, so that it sees the flag.
        TcpStream::connect(self.address).ok();
    }
}

/// One exchange of JSON with a loopback server certified by [`ROOT`].
pub fn exchange(port: u16, method: &str, path: &str, bearer: &str, body: &Value) -> io::Result<(u16, Value)> {
    let mut connector = SslConnector::builder(SslMethod::tls_client())?;
    connector.cert_store_mut().add_cert(ROOT.x509.clone())?;
    let socket = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    socket.set_nodelay(true)?;
    socket.set_read_timeout(Some(Duration::from_secs(120)))?;
    let mut stream = connector.build().connect("localhost", socket).map_err(io::Error::other)?;

    // HTTP/1.0, so that the answer is not chunked.
    let body = body.to_string();
    let request = format!(
        "{method} {path} HTTP/1.0\r\nAuthorization: Bearer {bearer}\r\nContent-Type: application/json\r\n\
         Content-Length: {}\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(request.as_bytes())?;

    let mut stream = BufReader::new(stream);
    let status = Head::read(&mut stream)?.target().parse().map_err(io::Error::other)?;
    let mut answer = String::new();
    stream.read_to_string(&mut answer)?;
    Ok((status, serde_json::from_str(&answer).unwrap_or(Value::String(answer))))
}
