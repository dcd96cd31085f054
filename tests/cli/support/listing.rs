//! An adb server that only lists devices.

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};

/// Serves until the tests end.
pub fn serve(devices: &'static str) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().flatten().for_each(|socket| drop(answer(socket, devices))));
    address
}

fn answer(mut socket: TcpStream, devices: &str) -> io::Result<()> {
    let mut length = [0; 4];
    socket.read_exact(&mut length)?;
    let mut request = vec![0; usize::from_str_radix(&String::from_utf8_lossy(&length), 16).map_err(io::Error::other)?];
    socket.read_exact(&mut request)?;
    let (verdict, text) = match request.as_slice() {
        b"host:version" => ("OKAY", "0029"),
        b"host:devices" | b"host:devices-l" => ("OKAY", devices),
        _ => ("FAIL", "unknown host service"),
    };
    write!(socket, "{verdict}{:04x}{text}", text.len())
}
