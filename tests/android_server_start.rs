//! Starting a missing adb server, with a script in the place of adb.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use epiweave::adb::{AdbError, Address, Client, wire};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpSocket;

fn script(folder: &Path, name: &str, body: &str) -> PathBuf {
    let path = folder.join(name);
    fs::write(&path, format!("#!/bin/sh\ncd \"$(dirname \"$0\")\"\n{body}\n")).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path
}

/// One test, since a script cannot run while a process forked by another test still has it open for writing.
#[tokio::test]
async fn starts_a_server_only_where_adb_would() {
    let folder = tempfile::tempdir().unwrap();
    let (asked, ready) = (folder.path().join("asked"), folder.path().join("ready"));
    assert!(Command::new("mkfifo").args([&asked, &ready]).status().unwrap().success());
    let working = script(folder.path(), "working", "echo \"$@\" > asked; cat ready");
    let failing = script(folder.path(), "failing", "exit 1");

    // Bound, so that the port stays ours, but not yet listening.
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = Address::from(socket.local_addr().unwrap());
    let (port, patience) = (address.port, Duration::from_secs(10));
    let named = Client::new(address.clone(), patience);
    let local = Client::new(Address { startable: true, ..address }, patience);

    assert!(matches!(named.ensure_server(&failing).await, Err(AdbError::NoServer(_))));
    let cause = async |adb: &Path| local.ensure_server(adb).await.unwrap_err().to_string();
    assert_eq!(cause(&folder.path().join("absent")).await, "adb is not on PATH");
    assert!(cause(&failing).await.starts_with("`adb start-server` failed"));

    let server = tokio::spawn(async move {
        let arguments = tokio::task::spawn_blocking(|| fs::read_to_string(asked)).await.unwrap().unwrap();
        let listener = socket.listen(8).unwrap();
        tokio::task::spawn_blocking(|| fs::write(ready, "")).await.unwrap().unwrap();
        for _ in 0..2 {
            let (mut client, _) = listener.accept().await.unwrap();
            assert_eq!(wire::read_text(&mut client).await.unwrap(), "host:version");
            client.write_all(b"OKAY00040029").await.unwrap();
        }
        arguments
    });
    local.ensure_server(&working).await.unwrap();
    local.ensure_server(&failing).await.expect("a running server is left alone");
    assert_eq!(server.await.unwrap(), format!("-P {port} start-server\n"));
}
