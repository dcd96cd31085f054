//! The `sync:` service, behind `adb push` and `adb pull`.

use std::io;

use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

use super::Server;
use crate::adb::wire::{self, FAIL, MAX_FRAME, OKAY};
use crate::demo::shell::files;

const FILE_MODE: u32 = 0o100_644;
const FOLDER_MODE: u32 = 0o040_771;

pub async fn serve(server: &Server, socket: &mut TcpStream) -> io::Result<()> {
    loop {
        let (id, path) = wire::read_frame(socket).await?;
        let path = String::from_utf8_lossy(&path);
        let outcome = match &id {
            b"SEND" => receive(server, socket, path.rsplit_once(',').map_or(&path, |(path, _mode)| path)).await?,
            b"RECV" => send(server, socket, &path).await?,
            b"STAT" => Ok(socket.write_all(&status(server, &path)).await?),
            _ => return Ok(()),
        };
        if let Err(cause) = outcome {
            return wire::write_frame(socket, FAIL, cause.as_bytes()).await;
        }
    }
}

async fn receive(server: &Server, socket: &mut TcpStream, path: &str) -> io::Result<Result<(), String>> {
    let mut written = files::write(&mut server.system(), path, &[], false);
    while let (id, data) = wire::read_frame(socket).await?
        && id == *b"DATA"
    {
        written = written.and_then(|()| files::write(&mut server.system(), path, &data, true));
    }
    match written {
        Ok(()) => wire::write_frame(socket, OKAY, &[]).await?,
        Err(_) => drop(server.system().files.remove(path)),
    }
    Ok(written)
}

async fn send(server: &Server, socket: &mut TcpStream, path: &str) -> io::Result<Result<(), String>> {
    let content = match files::read(&server.system(), path) {
        Ok(content) => content,
        Err(cause) => return Ok(Err(cause)),
    };
    for chunk in content.chunks(MAX_FRAME) {
        wire::write_frame(socket, b"DATA", chunk).await?;
    }
    wire::write_frame(socket, b"DONE", &[]).await.map(Ok)
}

/// The mode, size and time of a path: all 0 when it is missing.
fn status(server: &Server, path: &str) -> Vec<u8> {
    let (mode, size) = match files::read(&server.system(), path) {
        Ok(content) => (FILE_MODE, content.len() as u32),
        Err(_) if files::is_folder(path) => (FOLDER_MODE, 0),
        Err(_) => (0, 0),
    };
    [*b"STAT", mode.to_le_bytes(), size.to_le_bytes(), [0; 4]].concat()
}
