//! Framing that the client and the demo phone's server share.

use std::io;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

pub const OKAY: &[u8; 4] = b"OKAY";
pub const FAIL: &[u8; 4] = b"FAIL";

/// Channel ids of the shell v2 protocol.
pub mod channel {
    pub const STDOUT: u8 = 1;
    pub const STDERR: u8 = 2;
    pub const EXIT: u8 = 3;
}

/// adbd never sends a larger shell packet.
pub const MAX_PACKET: usize = 1 << 20;

/// Nor a larger sync frame.
pub const MAX_FRAME: usize = 64 << 10;

fn invalid(cause: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}

/// Writes four hex digits of length, then the text.
pub async fn write_text(stream: &mut (impl AsyncWrite + Unpin), text: &str) -> io::Result<()> {
    if text.len() > 0xffff {
        return Err(invalid(format!("a message of {} bytes does not fit adb's limit of 65535", text.len())));
    }
    stream.write_all(format!("{:04x}{text}", text.len()).as_bytes()).await
}

/// Reads four hex digits of length, then the text.
pub async fn read_text(stream: &mut (impl AsyncRead + Unpin)) -> io::Result<String> {
    let mut digits = [0; 4];
    stream.read_exact(&mut digits).await?;
    let digits = String::from_utf8_lossy(&digits);
    let length = usize::from_str_radix(&digits, 16).map_err(|_| invalid(format!("{digits:?} is not an adb length")))?;
    let mut text = vec![0; length];
    stream.read_exact(&mut text).await?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// Writes `data` as shell v2 packets on one channel.
pub async fn write_packets(stream: &mut (impl AsyncWrite + Unpin), channel: u8, data: &[u8]) -> io::Result<()> {
    for chunk in data.chunks(MAX_PACKET) {
        let mut packet = Vec::with_capacity(chunk.len() + 5);
        packet.push(channel);
        packet.extend((chunk.len() as u32).to_le_bytes());
        packet.extend(chunk);
        stream.write_all(&packet).await?;
    }
    Ok(())
}

/// Reads one shell v2 packet: its channel and data.
pub async fn read_packet(stream: &mut (impl AsyncRead + Unpin)) -> io::Result<(u8, Vec<u8>)> {
    let channel = stream.read_u8().await?;
    let length = stream.read_u32_le().await? as usize;
    if length > MAX_PACKET {
        return Err(invalid(format!("a shell packet of {length} bytes is larger than adb allows")));
    }
    let mut data = vec![0; length];
    stream.read_exact(&mut data).await?;
    Ok((channel, data))
}

/// Writes a sync frame: its id, the length of its data, and the data.
pub async fn write_frame(stream: &mut (impl AsyncWrite + Unpin), id: &[u8; 4], data: &[u8]) -> io::Result<()> {
    stream.write_all(&[id, &(data.len() as u32).to_le_bytes(), data].concat()).await
}

/// Reads a sync frame: its id and data.
pub async fn read_frame(stream: &mut (impl AsyncRead + Unpin)) -> io::Result<([u8; 4], Vec<u8>)> {
    let mut id = [0; 4];
    stream.read_exact(&mut id).await?;
    let number = stream.read_u32_le().await? as usize;
    // The number after DONE is the file's time.
    let length = if id == *b"DONE" { 0 } else { number };
    if length > MAX_FRAME {
        return Err(invalid(format!("a sync frame of {length} bytes is larger than adb allows")));
    }
    let mut data = vec![0; length];
    stream.read_exact(&mut data).await?;
    Ok((id, data))
}
