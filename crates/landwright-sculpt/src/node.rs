//! The nodes of a layer's trees. They never change, so a state is just its roots.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::Result;
use crate::texel::PLANE_BYTES;
use crate::vault::Vault;

/// A node's texels, with one more along each axis than it has cells. `None` where all leave the ground alone.
pub type Plane = Option<Arc<[u32]>>;

#[derive(Clone, Default)]
pub struct Node {
    /// What its own level reads.
    pub view: Plane,
    /// What finer levels read where it has no child: the edits that were too large to be kept more finely.
    pub base: Plane,
    pub children: [Option<Arc<Link>>; 8],
}

/// A node, which is in memory or in the layer's file. There is one link for each id.
pub struct Link {
    pub id: u64,
    pub tree: usize,
    vault: Arc<Vault>,
    slot: Mutex<Slot>,
    /// Whether it has been read since the cache last looked.
    pub was_used: AtomicBool,
}

struct Slot {
    node: Option<Arc<Node>>,
    is_in_file: bool,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Node {
    pub fn is_blank(&self) -> bool {
        self.view.is_none() && self.base.is_none() && self.children.iter().all(Option::is_none)
    }

    /// About the memory that it takes.
    pub fn bytes(&self) -> usize {
        256 + [&self.view, &self.base].into_iter().flatten().map(|plane| size_of_val(&**plane)).sum::<usize>()
    }

    /// A byte that tells which planes it has, and those planes.
    pub fn write_planes(&self, out: &mut Vec<u8>) {
        const { assert!(cfg!(target_endian = "little"), "texels are written straight from memory") };
        out.push(u8::from(self.view.is_some()) | u8::from(self.base.is_some()) << 1);
        [&self.view, &self.base].into_iter().flatten().for_each(|plane| out.extend(bytemuck::cast_slice(plane)));
    }

    /// Takes what [`Node::write_planes`] wrote from the front of `bytes`.
    pub fn read_planes(tree: usize, bytes: &mut &[u8]) -> Option<Self> {
        let present = *bytes.split_off_first()?;
        let mut plane = |bit: u8| match present & bit {
            0 => Some(None),
            _ => Some(Some(bytemuck::pod_collect_to_vec(bytes.split_off(..PLANE_BYTES[tree])?).into())),
        };
        Some(Self { view: plane(1)?, base: plane(2)?, children: Default::default() })
    }
}

impl Link {
    /// With no node, it is one that is in the file.
    pub fn new(vault: &Arc<Vault>, id: u64, tree: usize, node: Option<Node>) -> Arc<Self> {
        let slot = Mutex::new(Slot { is_in_file: node.is_none(), node: node.map(Arc::new) });
        Arc::new(Self { id, tree, vault: vault.clone(), slot, was_used: AtomicBool::new(false) })
    }

    pub fn node(self: &Arc<Self>) -> Result<Arc<Node>> {
        self.was_used.store(true, Relaxed);
        self.load(false)
    }

    /// Keeps it in memory from now on, for the older states that will outlive its row.
    pub fn take_from_file(self: &Arc<Self>) -> Result<Arc<Node>> {
        self.load(true)
    }

    /// The node, if it still has to be written.
    pub fn unsaved(&self) -> Option<Arc<Node>> {
        let slot = lock(&self.slot);
        slot.node.clone().filter(|_| !slot.is_in_file)
    }

    pub fn mark_saved(&self) {
        lock(&self.slot).is_in_file = true;
    }

    /// Frees the node, if it can be read again.
    pub fn evict(&self) {
        let mut slot = lock(&self.slot);
        let node = if slot.is_in_file { slot.node.take() } else { None };
        drop(slot);
        drop(node);
    }

    fn load(self: &Arc<Self>, leaves_file: bool) -> Result<Arc<Node>> {
        let mut slot = lock(&self.slot);
        let (node, is_fresh) = match &slot.node {
            Some(node) => (node.clone(), false),
            None => (slot.node.insert(Arc::new(self.vault.read(self.id, self.tree)?)).clone(), true),
        };
        slot.is_in_file &= !leaves_file;
        drop(slot);
        if is_fresh {
            self.vault.cache(self, node.bytes());
        }
        Ok(node)
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.vault.forget(self.id);
    }
}
