//! Where the bricks' props and markers stand in the world.

use glam::{DVec2, Vec2, Vec3};
use landwright_field::{Grid, Rect};

use crate::land::Frame;
use crate::land::layout::Layout;
use crate::{Brick, Bricks, Pin};

/// A brick's prop, in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedProp {
    /// Its place in the world's list of models.
    pub model: usize,
    /// Metres.
    pub at: DVec2,
    /// Metres above the land's top, which is negative under a cliff; `None` for the topmost ground.
    pub lift: Option<f64>,
    /// Degrees anticlockwise, seen from above.
    pub turn: f32,
    /// Its size along its own axes.
    pub scale: Vec3,
    /// If set, its x is stretched to this many metres.
    pub length: Option<f32>,
}

/// A brick's marker, in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedMarker {
    /// Its own name and its brick's north-west cell, as in `square@12,7`.
    pub name: String,
    /// Metres.
    pub at: DVec2,
    /// Metres above the land's top, which is negative under a cliff; `None` for the topmost ground.
    pub lift: Option<f64>,
}

impl Bricks {
    /// Each wanted brick whose interior may reach into `area`, once, in rows from the north.
    pub fn placements(&self, area: Rect, is_wanted: impl Fn(&Brick) -> bool) -> Vec<Pin> {
        let cells = self.cells_in(area.padded(self.settings.cell_size / 2.0));
        // A wide area may be mostly void.
        let cells: Vec<_> = match cells.count() {
            ..=4096 => cells.cells().collect(),
            _ => self.map.cells().filter(|cell| cells.contains(*cell)).collect(),
        };
        let pins = cells.into_iter().filter_map(|cell| self.solve(cell)?.brick);
        Pin::in_order(pins.filter(|pin| is_wanted(self.kit.brick(pin.brick))))
    }

    /// The props of a brick that lies in the map, in the brick's order.
    pub fn props(&self, pin: Pin) -> impl Iterator<Item = PlacedProp> {
        self.kit.brick(pin.brick).props.iter().map(move |prop| (prop, self.point_on(pin, prop.at))).map(
            move |(prop, at)| PlacedProp {
                model: prop.model,
                at,
                lift: prop.height.map(|height| self.lift(pin, at, height)),
                // A model is not mirrored. It faces, along its z, the way that its image would.
                turn: (if pin.pose.flip { -prop.turn } else { prop.turn } + 90.0 * f32::from(pin.pose.turn))
                    .rem_euclid(360.0),
                scale: prop.scale,
                length: prop.length.map(|length| length * self.scale() as f32),
            },
        )
    }

    /// The markers of a brick that lies in the map.
    pub fn markers(&self, pin: Pin) -> impl Iterator<Item = PlacedMarker> {
        self.kit.brick(pin.brick).markers.iter().map(move |marker| (marker, self.point_on(pin, marker.at))).map(
            move |(marker, at)| PlacedMarker {
                name: format!("{}@{},{}", marker.name, pin.at.x, pin.at.y),
                at,
                lift: marker.height.map(|height| self.lift(pin, at, height)),
            },
        )
    }

    fn lift(&self, pin: Pin, at: DVec2, height: f32) -> f64 {
        f64::from(self.above_top(self.kit.brick(pin.brick).set, &Grid::at(at))) + f64::from(height) * self.scale()
    }

    /// Where a point of a brick, in kit metres, comes to lie once the grid is bent.
    pub fn point_on(&self, pin: Pin, point: Vec2) -> DVec2 {
        let size = self.kit.brick(pin.brick).footprint.size.as_vec2() * self.kit.cell_size();
        let wanted = self.position(pin.at) + pin.pose.place(point, size).as_dvec2() * self.scale();
        let mut guess = wanted;
        for _ in 0..8 {
            let grid = Grid::at(guess);
            let Layout { bent, covered, .. } = Layout::new(Frame::new(self, &grid), &grid);
            let miss = wanted - self.position(bent.cells[0]) - bent.within(0).as_dvec2() * self.settings.cell_size;
            if !covered[0] || miss.length() < 2.0 * grid.spacing {
                break;
            }
            guess += miss;
        }
        guess
    }
}
