//! What a Ligo map means: its bricks, where they lie, and the corners and cuts that they imply.
//!
//! Only a cell's name, part, turn and flip can be trusted, so corners are rebuilt from those.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec2;
use landwright_bricks::{Cell, Cut, Edge, Footprint, MAX_SETS, Pose, Shape};
use landwright_formats::ligo::{Land, LandCell};

/// The name of a brick whose name is blank.
const BLANK: &str = "unnamed";
/// The set of bricks whose own cannot be told.
const NO_SET: &str = "ground";

pub struct Layout {
    /// In lower case.
    pub sets: BTreeSet<String>,
    /// By their names in lower case.
    pub bricks: BTreeMap<String, StandIn>,
    pub placements: Vec<Placement>,
    pub corners: BTreeMap<[i32; 2], String>,
    pub cuts: Vec<(Edge, Cut)>,
}

pub struct StandIn {
    pub name: String,
    pub kind: Kind,
    /// How often it is placed.
    pub count: usize,
}

pub enum Kind {
    Plain { set: String, footprint: Footprint },
    Transition { sets: [String; 2], shape: Shape },
}

pub struct Placement {
    pub brick: String,
    pub at: Cell,
    pub pose: Pose,
}

/// The sets and shape in a name such as `foret-plateau-1-4`.
fn transition_of(name: &str) -> Option<([String; 2], Shape)> {
    let [a, b, _, .., number] = name.split('-').collect::<Vec<_>>()[..] else { return None };
    let shape = Shape::numbered(number.parse().ok().filter(|number| *number < 9)?)?;
    (a != b && !a.is_empty() && !b.is_empty()).then(|| ([a.into(), b.into()], shape))
}

fn pose_of(cell: &LandCell) -> Pose {
    Pose { turn: cell.turn, flip: cell.flip }
}

impl Layout {
    pub fn new(land: &Land) -> Result<Self, String> {
        let mut uses = BTreeMap::<_, Vec<_>>::new();
        for (index, cell) in land.cells.iter().enumerate() {
            let place = Cell::new((index % land.size[0]) as i32, (index / land.size[0]) as i32);
            let name = cell.name.as_deref().map(|name| if name.is_empty() { BLANK } else { name });
            name.into_iter().for_each(|name| uses.entry(name.to_lowercase()).or_default().push((name, place, cell)));
        }
        let noted = land.cells.iter().flat_map(|cell| cell.corners.iter().flatten()).map(|set| set.to_lowercase());
        let materials: BTreeSet<_> =
            noted.chain(uses.keys().filter_map(|name| transition_of(name)).flat_map(|own| own.0)).collect();

        let mut layout = Self {
            sets: BTreeSet::new(),
            bricks: BTreeMap::new(),
            placements: Vec::new(),
            corners: BTreeMap::new(),
            cuts: Vec::new(),
        };
        // For each corner and set: the votes of transitions, of bricks named after it, and of the editor's notes.
        let mut votes = BTreeMap::<[i32; 2], BTreeMap<String, [u8; 3]>>::new();
        for (key, uses) in &uses {
            let transition = transition_of(key);
            let named_set =
                key.split_once('-').map(|(set, _)| set).filter(|set| materials.contains(*set) && *set != "special");
            for (_, place, cell) in uses {
                let pattern = transition.as_ref().map(|(sets, shape)| (sets, shape.pattern(pose_of(cell))));
                for (corner, noted) in cell.corners.iter().enumerate() {
                    let ballot =
                        votes.entry((place + IVec2::new(corner as i32 % 2, corner as i32 / 2)).into()).or_default();
                    let implied = pattern.map(|(sets, (corners, _))| sets[usize::from(corners[corner])].clone());
                    let noted = noted.as_ref().map(|set| set.to_lowercase()).filter(|set| set != "special");
                    for (rank, set) in [implied, named_set.filter(|_| pattern.is_none()).map(String::from), noted]
                        .into_iter()
                        .enumerate()
                    {
                        set.into_iter().for_each(|set| ballot.entry(set).or_default()[rank] += 1);
                    }
                }
                let cuts =
                    pattern.into_iter().flat_map(|(_, (_, cuts))| Edge::around_cell(*place).into_iter().zip(cuts));
                layout.cuts.extend(cuts.filter_map(|(edge, cut)| Some((edge, cut?))));
            }
        }
        layout.elect(votes);
        for (key, uses) in &uses {
            let places: Vec<_> = uses.iter().map(|(_, place, cell)| (*place, *cell)).collect();
            let (kind, count) = match transition_of(key) {
                Some((sets, shape)) => (Kind::Transition { sets, shape }, layout.place_singly(key, &places)),
                None => {
                    let named = key.split_once('-').map(|(set, _)| set).filter(|set| layout.sets.contains(*set));
                    let set = named.unwrap_or(&layout.corners[&places[0].0.to_array()]).to_owned();
                    let (footprint, count) = layout.place_whole(key, &places);
                    (Kind::Plain { set, footprint }, count)
                }
            };
            if let Kind::Transition { sets, .. } = &kind {
                layout.sets.extend(sets.clone());
            }
            layout.bricks.insert(key.clone(), StandIn { name: uses[0].0.into(), kind, count });
        }
        match layout.sets.len() {
            ..=MAX_SETS => Ok(layout),
            count => Err(format!("it has {count} materials, and a kit can have {MAX_SETS} sets")),
        }
    }

    /// Gives each corner the set with the best votes. Those with none take a neighbour's.
    fn elect(&mut self, votes: BTreeMap<[i32; 2], BTreeMap<String, [u8; 3]>>) {
        for (corner, ballot) in &votes {
            self.corners.extend(ballot.iter().max_by_key(|(_, votes)| **votes).map(|(set, _)| (*corner, set.clone())));
        }
        let mut open: std::collections::VecDeque<_> = self.corners.keys().copied().collect();
        while let Some(corner) = open.pop_front() {
            for next in Edge::around_corner(corner.into()).into_iter().flat_map(Edge::ends).map(<[i32; 2]>::from) {
                if votes.contains_key(&next) && !self.corners.contains_key(&next) {
                    self.corners.insert(next, self.corners[&corner].clone());
                    open.push_back(next);
                }
            }
        }
        votes.keys().for_each(|corner| _ = self.corners.entry(*corner).or_insert_with(|| NO_SET.into()));
        self.sets = self.corners.values().cloned().collect();
        self.cuts.retain(|(edge, _)| matches!(edge.ends().map(|end| &self.corners[&end.to_array()]), [a, b] if a != b));
    }

    fn place_singly(&mut self, brick: &str, cells: &[(Cell, &LandCell)]) -> usize {
        self.placements.extend(cells.iter().map(|(at, cell)| Placement {
            brick: brick.into(),
            at: *at,
            pose: pose_of(cell),
        }));
        cells.len()
    }

    /// Gathers cells into copies of one large brick, and returns its footprint and how many there
    /// are. If any copy is incomplete, each cell becomes a brick of its own, so that none is lost.
    fn place_whole(&mut self, brick: &str, cells: &[(Cell, &LandCell)]) -> (Footprint, usize) {
        let part_of = |cell: &LandCell| IVec2::new(cell.part[0].into(), -i32::from(cell.part[1]));
        let parts: BTreeSet<_> = cells.iter().map(|(_, cell)| part_of(cell).to_array()).collect();
        let [first, last] = [IVec2::min, IVec2::max]
            .map(|pick| cells.iter().map(|(_, cell)| part_of(cell)).reduce(pick).unwrap_or_default());
        let size = last - first + 1;
        let mut copies = BTreeMap::<_, usize>::new();
        for (place, cell) in cells {
            let at = place - pose_of(cell).place_cell(part_of(cell) - first, size);
            *copies.entry((at.to_array(), cell.turn, cell.flip)).or_default() += 1;
        }
        if copies.values().any(|count| *count != parts.len()) {
            return (Footprint::single(), self.place_singly(brick, cells));
        }
        let placed = |(at, turn, flip): &([i32; 2], _, _)| Placement {
            brick: brick.into(),
            at: (*at).into(),
            pose: Pose { turn: *turn, flip: *flip },
        };
        self.placements.extend(copies.keys().map(placed));
        let covered = (0..size.element_product())
            .map(|index| parts.contains(&[first.x + index % size.x, first.y + index / size.x]));
        (Footprint { size, covered: covered.collect() }, copies.len())
    }
}
