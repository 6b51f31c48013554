//! A CONNECT proxy that takes every host name to mean this machine.
//!
//! It does for the API server what `--resolve` does for tokenwhy, and keeps the server from reaching anything else.

use std::io::{self, BufReader, Write};
use std::net::{Ipv4Addr, Shutdown, TcpStream};
use std::thread;

use super::http::{Head, Listener};

pub fn start() -> Listener {
    Listener::start(|mut client| {
        let mut from_client = BufReader::new(client.try_clone()?);
        let request = Head::read(&mut from_client)?;
        let port = request.target().rsplit_once(':').and_then(|(_, port)| port.parse::<u16>().ok());
        let mut server = TcpStream::connect((Ipv4Addr::LOCALHOST, port.ok_or(io::ErrorKind::InvalidInput)?))?;
        let mut to_server = server.try_clone()?;
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        thread::spawn(move || {
            io::copy(&mut from_client, &mut to_server).ok();
            to_server.shutdown(Shutdown::Both)
        });
        io::copy(&mut server, &mut client)?;
        client.shutdown(Shutdown::Both)
    })
}
