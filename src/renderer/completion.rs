//! File descriptors that poll readable once a frame is complete.

use std::os::unix::net::UnixDatagram;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::Instant;

use crate::gpu::Device;

/// A submission's id, and the socket that makes the host's descriptor readable.
type Watched = (u64, UnixDatagram);

/// A thread that polls the fences of watched frames. Dropping the watcher waits for those frames.
pub(super) struct Watcher(Option<(Sender<Watched>, JoinHandle<()>)>);

impl Watcher {
    pub const IDLE: Self = Self(None);

    pub fn watch(&mut self, device: &Arc<Device>, watched: Watched) -> std::io::Result<()> {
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
        let mut since = Instant::now();
        while let Some(oldest) = watched.iter().map(|(id, _)| *id).min() {
            // On a lost device no frame completes, so wake the host. Its next call reports the loss.
            let is_over = device.nap(oldest, since.elapsed()).unwrap_or(true);
            for (_, socket) in watched.extract_if(.., |(id, _)| is_over && *id == oldest) {
                signal(&socket);
                since = Instant::now();
            }
            watched.extend(requests.try_iter());
        }
    }
}

/// Unlike a pipe, a datagram socket raises no signal if the host has closed its end, and reports no hang-up.
pub(super) fn signal(socket: &UnixDatagram) {
    _ = socket.send(&[1]);
}
