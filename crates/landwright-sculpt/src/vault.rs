//! Where a layer's nodes come from: its file, through a cache.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::file::Reader;
use crate::node::{Link, Node, lock};

const USUAL_CACHE_BYTES: usize = 64 << 20;

pub struct Vault {
    /// Metres between the layer's finest lattice points.
    pub spacing: f64,
    pub reader: Reader,
    /// The greatest id of a node or a state so far.
    pub last_id: AtomicU64,
    /// The links whose nodes are in the file.
    links: Mutex<FxHashMap<u64, Weak<Link>>>,
    cache: Mutex<Cache>,
    /// The ids of the states that worlds hold.
    watched: Mutex<Vec<Weak<u64>>>,
}

/// The nodes that are both in memory and in the file, oldest first.
struct Cache {
    queue: VecDeque<(Weak<Link>, usize)>,
    bytes: usize,
    limit: usize,
}

impl Vault {
    pub fn new(reader: Reader, spacing: f64, last_id: u64) -> Arc<Self> {
        let cache = Mutex::new(Cache { queue: VecDeque::new(), bytes: 0, limit: USUAL_CACHE_BYTES });
        Arc::new(Self {
            spacing,
            reader,
            last_id: last_id.into(),
            links: Mutex::default(),
            cache,
            watched: Mutex::default(),
        })
    }

    pub fn next_id(&self) -> u64 {
        self.last_id.fetch_add(1, Relaxed) + 1
    }

    pub fn add(self: &Arc<Self>, tree: usize, node: Node) -> Arc<Link> {
        Link::new(self, self.next_id(), tree, Some(node))
    }

    /// The link of a node in the file.
    pub fn link(self: &Arc<Self>, id: u64, tree: usize) -> Arc<Link> {
        let mut links = lock(&self.links);
        links.get(&id).and_then(Weak::upgrade).unwrap_or_else(|| {
            let link = Link::new(self, id, tree, None);
            links.insert(id, Arc::downgrade(&link));
            link
        })
    }

    pub fn read(self: &Arc<Self>, id: u64, tree: usize) -> Result<Node> {
        let (children, node) = self.reader.node(id, tree)?;
        Ok(Node { children: children.map(|id| (id != 0).then(|| self.link(id, tree))), ..node })
    }

    /// Notes that a node has been written, after which it may be evicted.
    pub fn saved(&self, link: &Arc<Link>, bytes: usize) {
        lock(&self.links).insert(link.id, Arc::downgrade(link));
        link.mark_saved();
        self.cache(link, bytes);
    }

    pub fn forget(&self, id: u64) {
        let mut links = lock(&self.links);
        if links.get(&id).is_some_and(|link| link.strong_count() == 0) {
            links.remove(&id);
        }
    }

    /// A state stays readable while the result is held, even once it has left the file.
    pub fn watch(&self, state: u64) -> Arc<u64> {
        let (token, mut watched) = (Arc::new(state), lock(&self.watched));
        watched.retain(|token| token.strong_count() > 0);
        watched.push(Arc::downgrade(&token));
        token
    }

    pub fn watched(&self) -> Vec<u64> {
        lock(&self.watched).iter().filter_map(|token| token.upgrade().map(|id| *id)).collect()
    }

    pub fn set_cache_bytes(&self, bytes: usize) {
        lock(&self.cache).limit = bytes;
    }

    /// Makes room by the clock rule: a node that has been used since its last turn gets another.
    pub fn cache(&self, link: &Arc<Link>, bytes: usize) {
        let (mut cache, mut victims) = (lock(&self.cache), Vec::new());
        cache.queue.push_back((Arc::downgrade(link), bytes));
        cache.bytes += bytes;
        while cache.bytes > cache.limit
            && let Some((oldest, bytes)) = cache.queue.pop_front()
        {
            match oldest.upgrade() {
                Some(link) if link.was_used.swap(false, Relaxed) => cache.queue.push_back((oldest, bytes)),
                link => {
                    cache.bytes -= bytes;
                    victims.extend(link);
                }
            }
        }
        drop(cache);
        victims.iter().for_each(|link| link.evict());
    }
}
