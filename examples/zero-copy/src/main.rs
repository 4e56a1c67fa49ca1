//! Sends a record that holds a 64 MiB array over a loopback socket. The sender hands the array's
//! own memory to the kernel, and the receiver uses it where it arrived.

use std::io::{self, Read};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;

use avro_runtime::Result;
use avro_runtime::prelude::*;

mod schemas {
    avro_runtime::include_schemas!();
}
use schemas::ml::TensorRef;

fn send(socket: TcpStream) -> Result<()> {
    let pixels = vec![0x7F_u8; 4096 * 4096 * 4];
    let tensor = TensorRef { name: "image", shape: vec![4096, 4096, 4], data: &pixels };

    let segments = tensor.encode_segments()?;
    assert!(segments.iter().any(|segment| std::ptr::eq(segment, &*pixels)));
    println!("sending  {segments:?}");
    Ok(segments.write_to(socket)?)
}

/// What arrives is an ordinary datum, which any Avro reader could read.
fn receive(mut socket: TcpStream) -> Result<()> {
    let mut datum = Vec::new();
    socket.read_to_end(&mut datum)?;

    let TensorRef { name, shape, data } = TensorRef::decode(&datum)?;
    assert!(datum.as_ptr_range().contains(&data.as_ptr()));
    println!("received {name} of shape {shape:?}, {} bytes", data.len());
    Ok(())
}

fn main() -> Result<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let socket = TcpStream::connect(listener.local_addr()?)?;
    let sender = thread::spawn(|| send(socket));
    receive(listener.accept()?.0)?;
    sender.join().map_err(|_| io::Error::other("the sender panicked"))?
}
