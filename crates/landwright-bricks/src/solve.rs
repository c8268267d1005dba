//! Which brick lies in a cell. The answer depends on the map near it, and never on history.

use glam::IVec2;
use landwright_field::math::derive_seed;

use crate::bricks::Chance;
use crate::cells::{EDGE_ENDS, SIDES};
use crate::{BrickId, Bricks, Cell, Cut, Edge, Kit, Pick, Pin, Pose, SetId, Shape};

/// What lies in one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solved {
    /// The sets on its NW, NE, SW and SE corners.
    pub corners: [SetId; 4],
    /// The cuts on those of its north, south, west and east edges whose corners differ.
    pub cuts: [Option<Cut>; 4],
    /// Its brick. A junction, where three or four sets meet, has none.
    pub brick: Option<Pin>,
    /// Whether the map names that brick.
    pub is_pinned: bool,
}

impl Solved {
    /// Its brick's name. A junction is named after its sets, as in `canyon+plain+plateau`.
    pub fn name(&self, kit: &Kit) -> String {
        if let Some(pin) = self.brick {
            return kit.brick(pin.brick).name.clone();
        }
        let mut sets = self.corners.to_vec();
        sets.sort();
        sets.dedup();
        sets.into_iter().map(|set| kit.set(set).name.as_str()).collect::<Vec<_>>().join("+")
    }
}

impl Bricks {
    /// The pinned bricks whose corners are no longer the ones that placing them would paint.
    pub fn misfits(&self) -> Vec<Pin> {
        let mut pins = self.map.pins(self.map.regions());
        pins.retain(|pin| self.corners_of(*pin).any(|(corner, set)| self.map.set(corner) != Some(set)));
        pins
    }

    /// What lies in a cell, if it has ground.
    pub fn solve(&self, cell: Cell) -> Option<Solved> {
        let corners = self.map.corners(cell)?;
        let edges = Edge::around_cell(cell);
        let cuts = std::array::from_fn(|edge| {
            let [from, to] = EDGE_ENDS[edge];
            (corners[from] != corners[to]).then(|| self.cut(edges[edge]))
        });
        let pin = self.map.site(cell).pin;
        let brick = pin.or_else(|| {
            let (brick, pose) = match corners.iter().find(|set| **set != corners[0]) {
                None => (self.pick(cell, corners[0]), self.pose(cell)),
                Some(other) => self.fit(cell, [corners[0], *other], corners, cuts)?,
            };
            Some(Pin { brick, at: cell, pose })
        });
        Some(Solved { corners, cuts, brick, is_pinned: pin.is_some() })
    }

    /// The brick of the transition between `sets` that has these corners and cuts.
    fn fit(
        &self,
        cell: Cell,
        sets: [SetId; 2],
        corners: [SetId; 4],
        cuts: [Option<Cut>; 4],
    ) -> Option<(BrickId, Pose)> {
        if !corners.iter().all(|set| sets.contains(set)) {
            return None;
        }
        let join = self.kit.join(sets);
        let [first, second] = join.transition.sets;
        // In a saddle the lower ground is joined, so that a valley stays open.
        let (shape, poses) = Shape::fitting((corners.map(|set| set == second), cuts), usize::from(second < first));
        let brick = self.draw(cell, join.variants[usize::from(shape.number())].iter().copied())?;
        Some((brick, poses[self.chance(cell, Chance::Pose) as usize % poses.len()]))
    }

    /// Half of the cells, as on a chessboard, choose freely. The others keep clear of those.
    fn pick(&self, cell: Cell, set: SetId) -> BrickId {
        let (bricks, pick) = self.candidates(cell, set);
        if bricks.len() > 1 && *pick == Pick::Cycle {
            let count = bricks.len() as i32;
            return bricks[cell.dot(IVec2::new(1, count / 2)).rem_euclid(count) as usize];
        }
        let mut taken = [None; 4];
        if bricks.len() > 1 && cell.element_sum() & 1 == 1 {
            taken = SIDES.map(|side| match self.map.site(cell + side).pin {
                Some(pin) => Some(pin.brick),
                None => (self.map.corners(cell + side) == Some([set; 4])).then(|| self.pick(cell + side, set)),
            });
        }
        let uses = |brick: &BrickId| taken.iter().filter(|taken| **taken == Some(*brick)).count();
        let fewest = bricks.iter().map(uses).min();
        self.draw(cell, bricks.iter().copied().filter(|brick| Some(uses(brick)) == fewest)).unwrap_or(set.into())
    }

    fn candidates(&self, cell: Cell, set: SetId) -> (&[BrickId], &Pick) {
        let Some(brush) = &self.map.site(cell).brush else { return (self.kit.generic(set), &Pick::Random) };
        let own = &brush.bricks[usize::from(set)];
        (if own.is_empty() { self.kit.generic(set) } else { own }, &brush.brush.pick)
    }

    /// One of some bricks, by weight. Each runs a race of its own (rendezvous hashing), so a new
    /// brick takes cells from the others and moves none between them.
    fn draw(&self, cell: Cell, bricks: impl Iterator<Item = BrickId>) -> Option<BrickId> {
        let bits = self.chance(cell, Chance::Brick);
        let time = |brick: BrickId| {
            let share = ((derive_seed(bits, self.kit.salt(brick)) >> 40) + 1) as f32 / (1 << 24) as f32;
            (-libm::logf(share) / self.kit.brick(brick).weight.max(1e-9), brick)
        };
        bricks.map(time).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, brick)| brick)
    }

    fn pose(&self, cell: Cell) -> Pose {
        let (bits, brush) = (self.chance(cell, Chance::Pose), self.map.site(cell).brush.as_ref());
        Pose {
            turn: brush.and_then(|own| own.brush.turn).unwrap_or(bits as u8) % 4,
            flip: brush.and_then(|own| own.brush.flip).unwrap_or(bits & 4 != 0),
        }
    }
}
