//! A kit: its sets in tiers, a transition for each pair of them, and its bricks.

mod brick;
mod curve;
mod footprint;
mod patch;
mod section;
mod set;
mod shape;
mod tiers;
mod voxels;

pub use brick::{Brick, BrickMarker, BrickProp, BrickSolid, Form, MAX_BRICK_SIDE, Stroke};
pub(crate) use curve::Curve;
pub use footprint::Footprint;
use landwright_field::MaterialId;
use landwright_field::math::named_seed;
use landwright_formats::text::unknown;
pub use patch::Patch;
use rustc_hash::FxHashMap;
pub(crate) use section::{Cliff, Profile};
pub use set::{Relief, Set, SetPaint, Transition};
pub use shape::Shape;
pub use tiers::KitError;
pub use voxels::Voxels;

/// A set's place in [`Kit::sets`]. A higher set has a higher id.
pub type SetId = u8;
/// A brick's place in [`Kit::bricks`].
pub type BrickId = u32;

/// The most sets that a kit can have.
pub const MAX_SETS: usize = 62;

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
    /// For each brick, a hash of its name.
    salts: Vec<u64>,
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
        let mut kit = Self {
            cell_size,
            sets,
            tiers,
            joins,
            bricks,
            salts: Vec::new(),
            ids_by_name: FxHashMap::default(),
            generic,
        };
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

    /// Adds a brick, in place of any with its name. A brush that cycles takes them in the order of adding.
    pub fn add(&mut self, brick: Brick) {
        let id = *self.ids_by_name.entry(brick.name.to_lowercase()).or_insert(self.bricks.len() as BrickId);
        if let Some(list) = self.bricks.get(id as usize).cloned().and_then(|earlier| self.list_for(&earlier)) {
            list.retain(|listed| *listed != id);
        }
        self.salts.resize(self.salts.len().max(id as usize + 1), named_seed(0, &brick.name.to_lowercase()));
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

    /// The most cells along any brick's side.
    pub fn longest_side(&self) -> i32 {
        self.bricks.iter().map(|brick| brick.footprint.size.max_element()).fold(1, i32::max)
    }

    pub(crate) fn join(&self, sets: [SetId; 2]) -> &Join {
        &self.joins[pair_index(sets)]
    }

    pub(crate) fn salt(&self, brick: BrickId) -> u64 {
        self.salts[brick as usize]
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
}
