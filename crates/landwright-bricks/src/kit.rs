//! Sets, the transitions between them, and bricks.

mod brick;
mod curve;
mod patch;
mod section;
mod shape;
mod voxels;

pub use brick::{Brick, BrickMarker, BrickProp, BrickSolid, Footprint, Form, MAX_BRICK_SIDE, Stroke};
pub(crate) use curve::Curve;
use landwright_field::layers::{NoiseHeights, PaintRule};
use landwright_field::{Mask, MaterialId};
use landwright_formats::text::unknown;
pub use patch::Patch;
use rustc_hash::FxHashMap;
pub(crate) use section::{Cliff, Profile};
pub use shape::Shape;
pub use voxels::Voxels;

/// A set's place in [`Kit::sets`]. A higher set has a higher id.
pub type SetId = u8;
/// A brick's place in [`Kit::bricks`].
pub type BrickId = u32;

/// The most sets that a kit can have.
pub const MAX_SETS: usize = 62;

/// Sets without a transition that differ by less than this share of a cell are joined by a slope.
const GENTLE_RISE: f32 = 0.1;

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
    /// [`Kit::find_set`], for sets that are not yet a kit.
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
    /// The two sets. Their order names the bricks, and says which is which in a [`Shape`].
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

/// Why some sets and transitions make no kit.
#[derive(Debug, thiserror::Error)]
#[error("this is a cliff, but the kit's slopes already span every height between its two sets")]
pub struct KitError {
    /// The cliff's place among the transitions.
    pub transition: usize,
}

/// Everything that a map can be painted with.
#[derive(Clone, Debug)]
pub struct Kit {
    cell_size: f32,
    sets: Vec<Set>,
    /// For each set. Sets that slopes join share one, and cliffs part the rest.
    tiers: Vec<u8>,
    /// For each pair of sets, at [`pair_index`].
    joins: Vec<Join>,
    bricks: Vec<Brick>,
    ids_by_name: FxHashMap<String, BrickId>,
    /// For each set, what is painted when no filter is given.
    generic: Vec<Vec<BrickId>>,
}

/// A transition, ready for use.
#[derive(Clone, Debug)]
pub(crate) struct Join {
    pub transition: Transition,
    pub is_given: bool,
    pub profile: Profile,
    /// For each shape.
    pub variants: [Vec<BrickId>; Shape::COUNT],
}

fn pair_index([a, b]: [SetId; 2]) -> usize {
    let (low, high) = (usize::from(a.min(b)), usize::from(a.max(b)));
    high * (high - 1) / 2 + low
}

impl Kit {
    /// A kit with only its generated bricks: each set's bare template, and each transition's shapes.
    /// Pairs of sets that `transitions` leaves out get a default one, of `default_materials`.
    ///
    /// # Panics
    /// Unless there are 1 to [`MAX_SETS`] sets in order of height, and each transition joins two.
    pub fn new(
        cell_size: f32,
        sets: Vec<Set>,
        transitions: Vec<Transition>,
        default_materials: [MaterialId; 3],
    ) -> Result<Self, KitError> {
        assert!((1..=MAX_SETS).contains(&sets.len()) && sets.is_sorted_by(|a, b| a.height <= b.height));
        let (tiers, generic) = (Vec::new(), vec![Vec::new(); sets.len()]);
        let (joins, bricks) = (Vec::new(), Vec::new());
        let mut kit = Self { cell_size, sets, tiers, joins, bricks, ids_by_name: FxHashMap::default(), generic };
        kit.tiers = kit.find_tiers(&transitions)?;
        for sets in (0..kit.sets.len() as SetId).flat_map(|high| (0..high).map(move |low| [low, high])) {
            let given = transitions.iter().find(|transition| pair_index(transition.sets) == pair_index(sets));
            let default = Transition {
                sets,
                section: Vec::new(),
                roughness: 1.0,
                materials: default_materials,
                ramp_width: None,
            };
            let transition = given.cloned().unwrap_or(default);
            let is_cliff = kit.tier(sets[0]) != kit.tier(sets[1]);
            let profile = Profile::new(&transition.section, is_cliff, kit.rise(sets), cell_size);
            kit.joins.push(Join { transition, is_given: given.is_some(), profile, variants: Default::default() });
        }
        for set in 0..kit.sets.len() {
            kit.add(Brick { weight: 0.0, ..Brick::new(kit.sets[set].name.clone(), set as SetId, Footprint::single()) });
        }
        for (join, shape) in (0..kit.joins.len()).flat_map(|join| Shape::all().map(move |shape| (join, shape))) {
            let sets = kit.joins[join].transition.sets;
            kit.add(Brick::of_transition(format!("{}-1-{}", kit.pair_name(sets), shape.number()), sets, shape));
        }
        Ok(kit)
    }

    /// Adds a brick, in place of any with its name. Add them in order of name, since that decides
    /// what is picked where.
    pub fn add(&mut self, brick: Brick) {
        let id = *self.ids_by_name.entry(brick.name.to_lowercase()).or_insert(self.bricks.len() as BrickId);
        if let Some(list) = self.bricks.get(id as usize).cloned().and_then(|earlier| self.list_for(&earlier)) {
            list.retain(|listed| *listed != id);
        }
        self.list_for(&brick).into_iter().for_each(|list| list.push(id));
        self.bricks.splice(id as usize..self.bricks.len().min(id as usize + 1), [brick]);
    }

    /// The side of a cell, in kit metres.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// Its sets, lowest first.
    pub fn sets(&self) -> &[Set] {
        &self.sets
    }

    /// Its bricks. The first are the sets' templates, which have their sets' ids.
    pub fn bricks(&self) -> &[Brick] {
        &self.bricks
    }

    /// One set.
    pub fn set(&self, id: SetId) -> &Set {
        &self.sets[usize::from(id)]
    }

    /// One brick.
    pub fn brick(&self, id: BrickId) -> &Brick {
        &self.bricks[id as usize]
    }

    /// The set with a name, in any letter case, or else a sentence that offers the nearest.
    pub fn find_set(&self, name: &str) -> Result<SetId, String> {
        Set::find(&self.sets, name)
    }

    /// The brick with a name, in any letter case.
    pub fn brick_named(&self, name: &str) -> Option<BrickId> {
        self.ids_by_name.get(&name.to_lowercase()).copied()
    }

    /// As [`Kit::find_set`], for a brick.
    pub fn find_brick(&self, name: &str) -> Result<BrickId, String> {
        let names = || self.bricks.iter().rev().map(|brick| brick.name.as_str()).collect::<Vec<_>>();
        self.brick_named(name).ok_or_else(|| unknown("brick", name, &names()))
    }

    /// A number that two sets share unless a cliff parts them. It grows with height.
    pub fn tier(&self, set: SetId) -> u8 {
        self.tiers[usize::from(set)]
    }

    /// The transition between two different sets.
    pub fn transition(&self, sets: [SetId; 2]) -> &Transition {
        &self.join(sets).transition
    }

    /// Such as `plain-plateau`.
    pub fn pair_name(&self, [a, b]: [SetId; 2]) -> String {
        format!("{}-{}", self.set(a).name, self.set(b).name)
    }

    /// How far apart two sets' heights are.
    pub fn rise(&self, [a, b]: [SetId; 2]) -> f32 {
        (self.set(a).height - self.set(b).height).abs()
    }

    pub(crate) fn join(&self, sets: [SetId; 2]) -> &Join {
        &self.joins[pair_index(sets)]
    }

    pub(crate) fn generic(&self, set: SetId) -> &[BrickId] {
        &self.generic[usize::from(set)]
    }

    /// The list from which a brick is picked without being asked for.
    fn list_for(&mut self, brick: &Brick) -> Option<&mut Vec<BrickId>> {
        match brick.transition {
            _ if brick.weight == 0.0 => None,
            Some((sets, shape)) => Some(&mut self.joins[pair_index(sets)].variants[usize::from(shape.number())]),
            None if brick.is_paintable() && brick.has_tag("generic") => Some(&mut self.generic[usize::from(brick.set)]),
            None => None,
        }
    }

    /// Walks up the sets, and starts a tier at each gap that no slope spans.
    fn find_tiers(&self, transitions: &[Transition]) -> Result<Vec<u8>, KitError> {
        let (cliffs, slopes): (Vec<_>, Vec<_>) = (transitions.iter().filter(|own| !own.section.is_empty()))
            .partition(|own| Profile::is_cliff(&own.section, self.rise(own.sets)));
        let gaps = |own: &Transition| {
            let [a, b] = own.sets.map(usize::from);
            a.min(b)..a.max(b)
        };
        let mut is_sloped = vec![false; self.sets.len() - 1];
        slopes.iter().for_each(|slope| is_sloped[gaps(slope)].fill(true));
        let lost = |is_sloped: &[bool]| cliffs.iter().find(|cliff| !is_sloped[gaps(cliff)].contains(&false));
        if let Some(cliff) = lost(&is_sloped) {
            let transition = transitions.iter().position(|own| own.sets == cliff.sets).expect("it is one of them");
            return Err(KitError { transition });
        }
        let rise_at = |gap: usize| self.sets[gap + 1].height - self.sets[gap].height;
        let mut small: Vec<_> =
            (0..is_sloped.len()).filter(|gap| rise_at(*gap) < GENTLE_RISE * self.cell_size).collect();
        small.sort_by(|a, b| rise_at(*a).total_cmp(&rise_at(*b)));
        for gap in small {
            is_sloped[gap] = true;
            is_sloped[gap] = lost(&is_sloped).is_none();
        }
        Ok((0..self.sets.len()).map(|set| is_sloped[..set].iter().filter(|sloped| !**sloped).count() as u8).collect())
    }
}
