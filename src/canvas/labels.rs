//! What a host reads back from its chunks, and what it notes on them. None of it changes a pixel.

use super::tree::{Content, ROOT};
use super::{ChunkId, Chunks};
use crate::base::error::Result;
use crate::scene::Scene;

impl Chunks {
    pub fn children(&self, parent: Option<ChunkId>) -> Result<Vec<ChunkId>> {
        Ok(match &self.tree[parent.map_or(Ok(ROOT), |id| self.find(id, "parent"))?].content {
            Content::Group(children) => children.in_order().map(|child| self.id_of(child)).collect(),
            Content::Scene(_) => Vec::new(),
        })
    }

    pub fn scene(&self, chunk: ChunkId) -> Result<Option<Scene>> {
        Ok(match &self.tree[self.find(chunk, "chunk")?].content {
            Content::Scene(scene) => Some(Scene::of(scene.recording.clone())),
            Content::Group(_) => None,
        })
    }

    pub fn host_id(&self, chunk: ChunkId) -> Result<u64> {
        Ok(self.tree[self.find(chunk, "chunk")?].host_id)
    }

    pub fn set_host_id(&mut self, chunk: ChunkId, id: u64) -> Result<()> {
        self.find(chunk, "chunk").map(|index| self.tree[index].host_id = id)
    }

    pub fn is_hittable(&self, chunk: ChunkId) -> Result<bool> {
        Ok(self.tree[self.find(chunk, "chunk")?].is_hittable)
    }

    pub fn set_hittable(&mut self, chunk: ChunkId, is_hittable: bool) -> Result<()> {
        self.find(chunk, "chunk").map(|index| self.tree[index].is_hittable = is_hittable)
    }
}
