//! The messages between the judge and a launcher: a length, then JSON, with descriptors attached.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    self, RecvAncillaryBuffer, RecvAncillaryMessage, SendAncillaryBuffer, SendAncillaryMessage,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Facts, Launch, Policy};

/// The name under which this executable acts as a launcher. `pkill -9 judge` must not match it.
pub const LAUNCHER_NAME: &str = "case-launcher";

/// This variable holds a launcher's scratch folder, and so tells its programs from all other processes.
pub const LAUNCHER_VARIABLE: &str = "JUDGE_LAUNCHER";

#[derive(Serialize, Deserialize)]
pub enum Instruction {
    /// The launcher is to run a program on the three attached streams, and to send one [`RunReport`]. A policy holds
    /// until the next one comes.
    Run { launch: Box<Launch>, fast_start: bool, policy: Option<Policy> },
    /// The launcher is to stop its program, unless that has ended already.
    Stop,
}

/// The facts of a run, or the reason why the program could not be started.
pub type RunReport = Result<Facts, String>;

type AncillarySpace = [MaybeUninit<u8>; rustix::cmsg_space!(ScmRights(3))];

pub fn send(mut socket: &UnixStream, message: &impl Serialize, streams: &[BorrowedFd]) -> io::Result<()> {
    let body = serde_json::to_vec(message)?;
    let frame = [&(body.len() as u32).to_ne_bytes(), &body[..]].concat();
    let mut space: AncillarySpace = [MaybeUninit::uninit(); _];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    if !streams.is_empty() {
        attached.push(SendAncillaryMessage::ScmRights(streams));
    }
    let slices = [IoSlice::new(&frame)];
    let sent = retry_on_intr(|| net::sendmsg(socket, &slices, &mut attached, net::SendFlags::empty()))?;
    socket.write_all(&frame[sent..])
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = [0; 4];
    let mut space: AncillarySpace = [MaybeUninit::uninit(); _];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let flags = super::os::RECEIVE_FLAGS;
    let got =
        retry_on_intr(|| net::recvmsg(socket, &mut [IoSliceMut::new(&mut length)], &mut attached, flags))?;
    socket.read_exact(&mut length[got.bytes..])?;
    let mut streams = Vec::new();
    for message in attached.drain() {
        if let RecvAncillaryMessage::ScmRights(descriptors) = message {
            streams.extend(descriptors);
        }
    }
    if flags.is_empty() {
        streams.iter().try_for_each(|stream| fcntl_setfd(stream, FdFlags::CLOEXEC))?;
    }
    let mut body = vec![0; u32::from_ne_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((serde_json::from_slice(&body)?, streams))
}
