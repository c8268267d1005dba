//! Sets, and how they meet.

use landwright_field::layers::{NoiseHeights, PaintRule};
use landwright_field::{Mask, MaterialId};
use landwright_formats::text::unknown;

use super::SetId;

/// One kind of land, and the template of its bricks.
#[derive(Clone, Debug, Default)]
pub struct Set {
    /// What the map calls it.
    pub name: String,
    /// What stands for it in the map's files, if that is not left to its name.
    pub symbol: Option<char>,
    /// The height of its corners.
    pub height: f32,
    /// Heights above that along each edge, evenly spaced: a palindrome that starts with 0, or empty.
    pub border: Vec<f32>,
    /// Whether it keeps its height under layers that add hills, as the sea and its shore must.
    pub is_anchored: bool,
    /// What it is made of where nothing is painted.
    pub material: MaterialId,
    /// Hills that run across its bricks.
    pub relief: Vec<Relief>,
    /// Paint that runs across its bricks, lowest first.
    pub paint: Vec<SetPaint>,
}

impl Set {
    /// The set with a name, in any letter case, or else a sentence that offers the nearest.
    pub fn find(sets: &[Self], name: &str) -> Result<SetId, String> {
        let names: Vec<_> = sets.iter().map(|set| set.name.as_str()).collect();
        let found = names.iter().position(|own| own.to_lowercase() == name.to_lowercase());
        found.map(|id| id as SetId).ok_or_else(|| unknown("set", name, &names))
    }
}

/// Noise added to the height of a [`Set`].
#[derive(Clone, Debug)]
pub struct Relief {
    /// Its heights.
    pub heights: NoiseHeights,
    /// Whether it grows from the set's edge over three cells, as a range of mountains does.
    pub inland: bool,
}

/// A rule that paints a [`Set`]. Its altitudes are heights in the world, in kit metres.
#[derive(Clone, Debug)]
pub struct SetPaint {
    /// What goes where.
    pub rule: PaintRule,
    /// Limits it to patches.
    pub mask: Option<Mask>,
}

/// How two sets meet.
#[derive(Clone, Debug)]
pub struct Transition {
    /// The two sets. Their order names the bricks, and says which is which in a [`Shape`](super::Shape).
    pub sets: [SetId; 2],
    /// The ground across it, from the lower set to the higher: metres from the cut, and the share
    /// of the rise. It is a cliff if any part is steeper than 55°. Empty means the default.
    pub section: Vec<[f32; 2]>,
    /// How ragged a cliff is; 1 is usual.
    pub roughness: f32,
    /// What a cliff's wall, its foot and its ramps are made of.
    pub materials: [MaterialId; 3],
    /// The usual width of a ramp, or `None` for a seventh of a cell.
    pub ramp_width: Option<f32>,
}
