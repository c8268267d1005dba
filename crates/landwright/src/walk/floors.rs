//! The floors that the agent can stand on.

use glam::I64Vec2;

use super::crossings::{Crossing, Face, crossings};
use crate::World;

/// Ground that faces up, over one column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Floor {
    pub height: f32,
    /// Centimetres to the roof above, or [`Floor::OPEN_SKY`].
    pub room: u16,
    /// Floors of a tile that are joined within it share one. Before that is known, it is [`GENTLE`] or not.
    pub region: u16,
}

const GENTLE: u16 = 1;
/// A column keeps only this many floors, the highest, so that 16 bits count a tile's.
const MAX_FLOORS: usize = 60;

/// North, south, west and east.
pub const SIDES: [I64Vec2; 4] = [I64Vec2::NEG_Y, I64Vec2::Y, I64Vec2::NEG_X, I64Vec2::X];

/// The floors of a square of columns.
#[derive(Clone)]
pub struct Floors {
    pub first: I64Vec2,
    side: i64,
    /// For each column, where its floors start; and where the last one's end.
    starts: Vec<u32>,
    /// Highest first in each column.
    pub list: Vec<Floor>,
}

/// How the agent gets from one floor to the next.
#[derive(Clone, Copy)]
pub struct Stride {
    pub climb: f32,
    pub height: f32,
}

impl Floor {
    pub const OPEN_SKY: u16 = u16::MAX;

    pub fn is_topmost(self) -> bool {
        self.room == Self::OPEN_SKY
    }
}

impl Stride {
    /// Whether the agent can pass between floors of neighbouring columns, either way.
    #[inline]
    pub fn joins(self, a: Floor, b: Floor) -> bool {
        let (lower, rise) = if a.height < b.height { (a, b.height - a.height) } else { (b, a.height - b.height) };
        rise <= self.climb && (lower.is_topmost() || f32::from(lower.room) * 0.01 - rise >= self.height)
    }
}

impl Floors {
    /// Those that are dry, gentle and high enough, with the agent's radius of such floor around them.
    pub fn measure(world: &World, first: I64Vec2, side: i64, stride: Stride) -> Self {
        let (agent, spacing) = (world.settings.agent, world.cell_size(0));
        // A column stands for the ground up to half a cell around it.
        let rings = (agent.radius / spacing - 0.5).ceil().max(0.0) as i64;
        let has_steps = agent.step > agent.rise_over(spacing);
        let margin = rings + if has_steps { 2 } else { 0 };
        let mut floors = Self::from_crossings(world, first - margin, side + 2 * margin, has_steps);
        if has_steps {
            floors =
                floors.kept(|column, floor| floor.region == GENTLE || floors.is_step(column, floor, agent.step as f32));
        }
        for ring in 0..rings {
            let corners = [I64Vec2::ONE, I64Vec2::NEG_ONE, I64Vec2::new(1, -1), I64Vec2::new(-1, 1)];
            // Sides alone would wear away a diamond, and corners every time a square.
            let around = SIDES.into_iter().chain(corners.into_iter().filter(move |_| ring % 2 == 1));
            floors = floors.kept(|column, floor| {
                around.clone().all(|step| {
                    let stride = Stride { climb: stride.climb * step.abs().element_sum() as f32, ..stride };
                    floors.at(column + step).iter().any(|next| stride.joins(floor, *next))
                })
            });
        }
        if margin > 0 { floors.part(first, side, |_, _| true) } else { floors }
    }

    /// Where a column's floors are in the list; nowhere if it is outside.
    #[inline]
    pub fn range(&self, column: I64Vec2) -> std::ops::Range<usize> {
        let within = column - self.first;
        if within.min_element() < 0 || within.max_element() >= self.side {
            return 0..0;
        }
        let index = (within.y * self.side + within.x) as usize;
        self.starts[index] as usize..self.starts[index + 1] as usize
    }

    #[inline]
    pub fn at(&self, column: I64Vec2) -> &[Floor] {
        &self.list[self.range(column)]
    }

    pub fn columns(&self) -> impl Iterator<Item = I64Vec2> + use<> {
        square(self.first, self.side)
    }

    pub fn kept(&self, keeps: impl Fn(I64Vec2, Floor) -> bool) -> Self {
        self.part(self.first, self.side, keeps)
    }

    fn part(&self, first: I64Vec2, side: i64, keeps: impl Fn(I64Vec2, Floor) -> bool) -> Self {
        let (mut starts, mut list) =
            (Vec::with_capacity((side * side + 1) as usize), Vec::with_capacity(self.list.len()));
        starts.push(0);
        square(first, side).for_each(|column| {
            list.extend(self.at(column).iter().filter(|floor| keeps(column, **floor)));
            starts.push(list.len() as u32);
        });
        list.shrink_to_fit();
        Self { first, side, starts, list }
    }

    /// Whether a steep floor is only the face of a ledge that the agent can step up.
    fn is_step(&self, column: I64Vec2, floor: Floor, step: f32) -> bool {
        let landing = |side: I64Vec2| {
            let near = [1, 2].into_iter().flat_map(|cells| self.at(column + side * cells));
            near.filter(|next| next.region == GENTLE)
                .map(|next| next.height)
                .find(|height| (height - floor.height).abs() <= step)
        };
        let is_low =
            |axis: &I64Vec2| landing(*axis).zip(landing(-*axis)).is_some_and(|(a, b)| (a - b).abs() <= step * 1.001);
        [I64Vec2::X, I64Vec2::Y].iter().any(is_low)
    }

    fn from_crossings(world: &World, first: I64Vec2, side: i64, keeps_steep: bool) -> Self {
        let (agent, spacing) = (world.settings.agent, world.cell_size(0));
        let water = world.settings.water_level.map_or(f32::MIN, |level| level as f32);
        let crossings = crossings(world, first, side);
        let (mut starts, mut list) =
            (Vec::with_capacity((side * side + 1) as usize), Vec::with_capacity(crossings.len()));
        for column in crossings.chunk_by(|a, b| a.column == b.column) {
            let (start, mut roof) = (list.len(), None);
            starts.resize(column[0].column as usize + 1, start as u32);
            for &Crossing { height, face, .. } in column.iter().filter(|crossing| crossing.face != Face::NearSteep) {
                let room = roof.replace(height).map(|roof| roof - height);
                if face != Face::Roof && height >= water && room.is_none_or(|room| f64::from(room) >= agent.height) {
                    let is_near = |other: &Crossing| {
                        other.face == Face::NearSteep && (other.height - height).abs() < 0.5 * spacing as f32
                    };
                    let is_gentle = face == Face::Gentle && !column.iter().any(is_near);
                    let room = room.map_or(Floor::OPEN_SKY, |room| ((100.0 * room) as u16).min(Floor::OPEN_SKY - 1));
                    if is_gentle || keeps_steep {
                        list.push(Floor { height, room, region: u16::from(is_gentle) });
                    }
                }
            }
            list.truncate(start + MAX_FLOORS);
        }
        starts.resize((side * side + 1) as usize, list.len() as u32);
        Self { first, side, starts, list }
    }
}

pub fn square(first: I64Vec2, side: i64) -> impl Iterator<Item = I64Vec2> {
    (0..side).flat_map(move |z| (0..side).map(move |x| first + I64Vec2::new(x, z)))
}
