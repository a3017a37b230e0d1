//! Finds an object in one pack, and unpacks it by way of its bases.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use gix::odb::pack::Bundle;
use gix::odb::pack::data::Entry;
use gix::odb::pack::data::entry::Header;
use libdeflater::Decompressor;

use super::delta;
use super::object::{MAX_OBJECT_BYTES, UnpackedObject};
use super::object_cache::{ObjectCache, PackPosition};

/// Git makes no longer chain of deltas. A damaged pack may have one that goes in a circle.
const MAX_DELTAS: usize = 4095;
/// Keeping every object of a long chain would crowd other chains out of the cache. So only one in
/// this many is kept, counted from the one that was asked for.
const DELTAS_PER_KEPT_OBJECT: usize = 8;

thread_local! {
    static DECOMPRESSOR: RefCell<Decompressor> = RefCell::new(Decompressor::new());
}

pub(super) struct Pack {
    files: Bundle,
    /// Tells its objects from those of other packs in the cache.
    number: usize,
}

impl Pack {
    pub fn open(index_file: &Path, hash: gix::hash::Kind, number: usize) -> Result<Pack> {
        let files = Bundle::at(index_file, hash)?;
        Ok(Pack { files, number })
    }

    /// Where the pack has an object, if it does.
    pub fn offset_of(&self, id: &gix::oid) -> Option<u64> {
        let index = &self.files.index;
        Some(index.pack_offset_at_index(index.lookup(id)?))
    }

    /// Goes down the chain of deltas to an object that is whole or in the cache, and back up.
    pub fn unpack(&self, mut offset: u64, cache: &ObjectCache) -> Result<UnpackedObject> {
        let mut deltas: Vec<Entry> = Vec::new();
        let mut object = loop {
            if let Some(object) = cache.get(self.position(offset)) {
                break object;
            }
            let entry = self.files.pack.entry(offset)?;
            if let Some(kind) = entry.header.as_kind() {
                let bytes = Arc::new(self.inflate(&entry)?);
                let object = UnpackedObject { kind, bytes };
                cache.insert(self.position(offset), &object);
                break object;
            }
            ensure!(deltas.len() < MAX_DELTAS, "its deltas have no end");
            offset = self.offset_of_base(&entry)?;
            deltas.push(entry);
        };
        while let Some(entry) = deltas.pop() {
            object.bytes = Arc::new(delta::apply(&object.bytes, &self.inflate(&entry)?)?);
            if deltas.len().is_multiple_of(DELTAS_PER_KEPT_OBJECT) {
                cache.insert(self.position(entry.pack_offset()), &object);
            }
        }
        Ok(object)
    }

    fn position(&self, offset: u64) -> PackPosition {
        PackPosition {
            pack: self.number,
            offset,
        }
    }

    fn offset_of_base(&self, delta: &Entry) -> Result<u64> {
        let offset = match delta.header {
            Header::OfsDelta { base_distance } => delta.checked_base_pack_offset(base_distance),
            Header::RefDelta { base_id } => self.offset_of(&base_id),
            Header::Commit | Header::Tree | Header::Blob | Header::Tag => bail!("it is no delta"),
        };
        offset.context("its base is not in the pack")
    }

    fn inflate(&self, entry: &Entry) -> Result<Vec<u8>> {
        ensure!(
            entry.decompressed_size <= MAX_OBJECT_BYTES as u64,
            "it is large"
        );
        let pack = &self.files.pack;
        let rest_of_pack = pack
            .entry_slice(entry.data_offset..pack.data_len() as u64)
            .context("the pack is cut short")?;
        let mut bytes = vec![0; entry.decompressed_size as usize];
        let length = DECOMPRESSOR.with_borrow_mut(|decompressor| {
            decompressor.zlib_decompress(rest_of_pack, &mut bytes)
        })?;
        ensure!(length == bytes.len(), "it is shorter than the pack says");
        Ok(bytes)
    }
}
