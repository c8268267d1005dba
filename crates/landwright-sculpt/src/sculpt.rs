//! One state of a layer.

use std::sync::Arc;

use landwright_field::{Aabb, Change, Rect, Span};

use crate::error::Result;
use crate::node::Link;
use crate::texel::BAND_CELLS;
use crate::tree::{Roots, level_for};
use crate::vault::Vault;

/// A layer of edits as it was at one time. Cloning is cheap, and its nodes are read from its file as they are needed.
#[derive(Clone)]
pub struct Sculpt {
    pub(crate) id: u64,
    pub(crate) vault: Arc<Vault>,
    pub(crate) trees: [Roots; 3],
    /// The area in which it has added shapes, which need no ground under them.
    pub(crate) added: Rect,
    /// What the stroke that led to it touched.
    pub(crate) footprint: Footprint,
}

/// Where some edits have an effect.
#[derive(Clone, Copy)]
pub struct Footprint {
    /// On the finest lattice that they were kept on.
    pub bounds: Aabb,
    /// How much farther their distances can reach on coarser ones, at most.
    pub halo: f64,
}

impl Footprint {
    pub const NONE: Self = Self { bounds: Aabb::EMPTY, halo: 0.0 };

    pub fn union(self, other: Self) -> Self {
        Self { bounds: self.bounds.union(other.bounds), halo: self.halo.max(other.halo) }
    }

    pub(crate) fn numbers(self) -> [f64; 7] {
        let (Aabb { rect, span }, halo) = (self.bounds, self.halo);
        [rect.min.x, rect.min.y, rect.max.x, rect.max.y, span.low, span.high, halo]
    }

    pub(crate) fn from_numbers([x0, z0, x1, z1, low, high, halo]: [f64; 7]) -> Self {
        Self {
            bounds: Aabb { rect: Rect { min: [x0, z0].into(), max: [x1, z1].into() }, span: Span { low, high } },
            halo,
        }
    }
}

impl Sculpt {
    pub(crate) fn blank(vault: Arc<Vault>) -> Self {
        Self { id: vault.next_id(), vault, trees: Default::default(), added: Rect::EMPTY, footprint: Footprint::NONE }
    }

    /// Metres between its finest lattice points, whatever the world's resolution is.
    pub fn spacing(&self) -> f64 {
        self.vault.spacing
    }

    /// Reads all of it, and gives the number of its nodes, or the first that is damaged.
    pub fn verify(&self) -> Result<usize> {
        fn count(link: &Arc<Link>) -> Result<usize> {
            link.node()?.children.iter().flatten().try_fold(1, |all, child| Ok(all + count(child)?))
        }
        self.trees.iter().flat_map(Roots::values).map(count).sum()
    }

    /// The change to a field in which this layer alters only a footprint.
    pub(crate) fn change(&self, Footprint { bounds, halo }: Footprint) -> Change {
        let finest = self.spacing();
        Change::new(move |spacing| {
            let own = finest * f64::from(1 << level_for(finest, spacing));
            // Another lattice than the layer's own reads between its texels.
            bounds.padded((BAND_CELLS * own).min(halo) + if own == spacing { 0.0 } else { own })
        })
    }
}
