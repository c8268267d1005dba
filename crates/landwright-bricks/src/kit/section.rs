//! From a transition's cross-section to the curves that the land is made of.
//!
//! ```text
//!            ,------  top: height by distance from the cut
//!            \
//!             |       wall: distance from the cut by height, so it may overhang
//!            /
//!   _____,--'         foot: height by distance from the cut
//! ```

use super::Curve;

/// The tangent of 55°, above which a part of a section is wall.
const WALL_SLOPE: f32 = 1.428;

/// Distances in cells, for sets that have no section of their own. It overhangs under the lip.
const DEFAULT_CLIFF: [[f32; 2]; 8] =
    [[-0.26, 0.0], [-0.12, 0.06], [-0.025, 0.2], [0.005, 0.5], [0.02, 0.74], [0.005, 0.97], [0.08, 1.02], [0.24, 1.0]];

#[derive(Clone, Debug)]
pub enum Profile {
    /// The share of the rise by distance, or `None` to follow the corners' weights.
    Slope(Option<Curve>),
    Cliff(Cliff),
}

/// Heights are shares of the rise.
#[derive(Clone, Debug)]
pub struct Cliff {
    /// Above the lower ground.
    pub foot: Curve,
    pub wall: Curve,
    /// Above the higher ground.
    pub top: Curve,
    /// The least and greatest distance of the wall.
    pub reach: [f32; 2],
    /// The distance of the wall's upper edge.
    pub lip: f32,
}

fn is_wall([[x0, y0], [x1, y1]]: [[f32; 2]; 2], rise: f32) -> bool {
    y1 > y0 && rise > 0.0 && (y1 - y0) * rise > WALL_SLOPE * (x1 - x0)
}

impl Profile {
    pub fn is_cliff(section: &[[f32; 2]], rise: f32) -> bool {
        section.array_windows().any(|pair| is_wall(*pair, rise))
    }

    pub fn new(section: &[[f32; 2]], is_cliff: bool, rise: f32, cell_size: f32) -> Self {
        if !is_cliff {
            return Self::Slope((!section.is_empty()).then(|| Curve::through(&ordered(section.iter().copied()), 3)));
        }
        // A low cliff is drawn in closer, so that it stays as steep.
        let across = cell_size.min(3.0 * rise);
        let default = DEFAULT_CLIFF.map(|[x, share]| [x * across, share]);
        let section = if section.is_empty() { &default } else { section };
        let mut walls = section.array_windows().map(|pair| is_wall(*pair, rise));
        let first = walls.clone().position(|is_wall| is_wall).expect("a cliff has a wall");
        let last = walls.rposition(|is_wall| is_wall).expect("a cliff has a wall") + 1;
        let wall = Curve::through(&ordered(section[first..=last].iter().map(|[x, share]| [*share, *x])), 1);
        Self::Cliff(Cliff {
            foot: Curve::through(&ordered(section[..=first].iter().copied()), 2),
            top: Curve::through(&ordered(section[last..].iter().map(|[x, share]| [*x, share - 1.0])), 2),
            reach: wall.range(),
            lip: section[last][0],
            wall,
        })
    }
}

/// Holds back any point that steps to the left.
fn ordered(points: impl Iterator<Item = [f32; 2]>) -> Vec<[f32; 2]> {
    let rightmost = |seen: &mut f32, [x, y]: [f32; 2]| {
        *seen = seen.max(x);
        Some([*seen, y])
    };
    points.scan(f32::MIN, rightmost).collect()
}
