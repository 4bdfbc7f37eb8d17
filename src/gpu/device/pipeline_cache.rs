//! Keeps the driver's compiled pipelines in a file, between runs.
//!
//! Drivers trust such data, so it is passed on only if its checksum is right. The checksum also covers the adapter,
//! the driver and Touchup's version. No failure here fails a call.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use crate::base::file::draft_beside;

/// At most this much of a file is read.
const MAX_BYTES: u64 = 64 << 20;

pub(crate) struct PipelineCache {
    pub raw: wgpu::PipelineCache,
    /// The bytes of cached data that the driver was given.
    pub loaded_bytes: u64,
    file: PathBuf,
    /// A hasher that has been fed Touchup's version, the adapter and the driver. Every checksum starts from it.
    identity: DefaultHasher,
    /// The checksum of what the file holds.
    saved: Mutex<Option<u64>>,
}

impl PipelineCache {
    /// `None` if the device has no such cache.
    pub fn open(device: &wgpu::Device, folder: &Path) -> Option<Self> {
        if !device.features().contains(wgpu::Features::PIPELINE_CACHE) {
            log::info!("pipelines are not cached: this device cannot export them");
            return None;
        }
        let info = device.adapter_info();
        let mut identity = DefaultHasher::new();
        (crate::VERSION, info.vendor, info.device, &info.name, &info.driver, &info.driver_info)
            .hash(&mut identity);
        let file = folder.join(format!("touchup-{:04x}-{:04x}.pipelines", info.vendor, info.device));
        // The host may change its working folder before the file is written.
        let file = std::path::absolute(&file).unwrap_or(file);
        let bytes = read(&file).unwrap_or_default();
        let parts = bytes.split_first_chunk().map(|(sum, data)| (u64::from_le_bytes(*sum), data));
        let (sum, data) = parts.filter(|&(sum, data)| sum == checksum(&identity, data)).unzip();
        if data.is_none() && !bytes.is_empty() {
            log::info!("{} is damaged or from another driver, and will be replaced", file.display());
        }
        let descriptor = wgpu::PipelineCacheDescriptor { label: None, data, fallback: true };
        // SAFETY: by its checksum, the data is what `get_data` gave for this adapter and driver.
        let raw = unsafe { device.create_pipeline_cache(&descriptor) };
        let loaded_bytes = data.map_or(0, |data| data.len() as u64);
        Some(Self { raw, loaded_bytes, file, identity, saved: Mutex::new(sum) })
    }

    /// Writes the file, unless it is up to date.
    pub fn save(&self) {
        let mut saved = self.saved.lock();
        let Some(data) = self.raw.get_data() else { return };
        let sum = checksum(&self.identity, &data);
        if saved.replace(sum) != Some(sum)
            && let Err(cause) = replace(&self.file, &[&sum.to_le_bytes()[..], &data].concat())
        {
            log::warn!("pipelines cannot be cached in {}: {cause}", self.file.display());
        }
    }
}

fn checksum(identity: &DefaultHasher, data: &[u8]) -> u64 {
    let mut hasher = identity.clone();
    data.hash(&mut hasher);
    hasher.finish()
}

fn read(file: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // Opening a pipe would block.
    if file.metadata()?.is_file() {
        File::open(file)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// Renames a finished file into place, so that no other process reads half of one. Unlike `write_file`, it never
/// opens what is there, which may be a pipe, and does not wait for the disk.
fn replace(file: &Path, bytes: &[u8]) -> std::io::Result<()> {
    file.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let mut draft = draft_beside(file, 0o666)?;
    draft.as_file_mut().write_all(bytes)?;
    draft.persist(file)?;
    Ok(())
}
