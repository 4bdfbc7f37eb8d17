//! File descriptors that poll readable once a frame is complete.

use std::os::fd::OwnedFd;
use std::os::unix::net::UnixDatagram;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use super::Renderer;
use crate::base::error::{Result, error};
use crate::gpu::Device;

/// The thread sleeps on a fence for this long at a time, since wgpu holds a lock meanwhile.
const NAP: Duration = Duration::from_millis(2);

/// A frame, and the other end of its descriptor.
type Watched = (u64, UnixDatagram);

/// A thread that sleeps on the fences of watched frames. Dropping it waits for those.
pub(super) struct Watcher(Option<(Sender<Watched>, JoinHandle<()>)>);

impl Watcher {
    pub const IDLE: Self = Self(None);

    fn watch(&mut self, device: &Arc<Device>, watched: Watched) -> std::io::Result<()> {
        if self.0.is_none() {
            let device = Arc::clone(device);
            let (sender, receiver) = channel();
            let named = std::thread::Builder::new().name("touchup-fences".into());
            self.0 = Some((sender, named.spawn(move || run(&device, &receiver))?));
        }
        let sent = self.0.as_ref().and_then(|(sender, _)| sender.send(watched).ok());
        sent.ok_or_else(|| std::io::Error::other("its thread has ended"))
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            drop(thread.join());
        }
    }
}

fn run(device: &Device, requests: &Receiver<Watched>) {
    while let Ok(first) = requests.recv() {
        let mut watched = vec![first];
        while let Some(oldest) = watched.iter().map(|(id, _)| *id).min() {
            // On a lost device no frame completes. The host wakes, and its next call tells it.
            let is_over = device.nap(oldest, NAP).unwrap_or(true);
            for (_, socket) in watched.extract_if(.., |(id, _)| is_over && *id == oldest) {
                signal(&socket);
            }
            watched.extend(requests.try_iter());
        }
    }
}

/// Unlike a pipe, a datagram socket raises no signal if the host has closed its end, and reports no hang-up.
fn signal(socket: &UnixDatagram) {
    _ = socket.send(&[1]);
}

impl Renderer {
    /// A new descriptor that polls readable once a frame is complete or the device is lost, for an event loop.
    pub fn completion_fd(&self, submission_id: u64) -> Result<OwnedFd> {
        let is_complete = self.poll(submission_id)?;
        let failure = |cause| error!(Io, "the frame's file descriptor cannot be made: {cause}");
        let (hosts, own) = UnixDatagram::pair().map_err(failure)?;
        // Locked first, so that no recovery comes between finding the device and watching it.
        let mut watcher = self.0.watcher.lock();
        match self.device().filter(|_| !is_complete) {
            Some(device) => watcher.watch(&device, (submission_id, own)).map_err(failure)?,
            None => signal(&own),
        }
        Ok(hosts.into())
    }
}
