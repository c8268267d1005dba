//! Makes parts of a map exact copies of each other.

use glam::{IVec2, Vec2};
use landwright_field::dice::heading;

use super::layout::Layout;
use crate::Plane;

/// How the players' parts of a map are related.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Symmetry {
    /// They have like zones and objects, and ground of their own.
    #[default]
    None,
    /// The west mirrors the east; and with 4 or 8 players, the north the south.
    Mirror,
    /// A half turn leaves the map as it was; with 4 or 8 players, a quarter turn does.
    Rotation,
}

impl Symmetry {
    /// Where a player has what the first one has at a point, round the origin.
    pub(super) fn sector_point(self, at: Vec2, player: usize, players: usize) -> Vec2 {
        let is_flipped = self == Self::Mirror && player % 2 == 1;
        let turn = heading((player + usize::from(is_flipped)) as f32 / players as f32);
        turn.rotate(if is_flipped { Vec2::new(-at.x, at.y) } else { at })
    }
}

/// One way to lay the map on itself.
pub struct Image {
    /// Where a step east and a step south go.
    axes: [IVec2; 2],
    last: IVec2,
    /// Where each zone goes.
    pub zones: Vec<usize>,
}

/// All such ways, but for leaving it as it is.
pub struct Images(pub Vec<Image>);

impl Image {
    pub fn tile(&self, at: IVec2) -> IVec2 {
        let from_middle = 2 * at - self.last;
        (self.axes[0] * from_middle.x + self.axes[1] * from_middle.y + self.last) / 2
    }
}

impl Images {
    pub fn new(symmetry: Symmetry, players: usize, side: i32, layout: &Layout) -> Self {
        let (x, y) = (IVec2::X, IVec2::Y);
        let all = match symmetry {
            Symmetry::None => return Self(Vec::new()),
            Symmetry::Mirror => [[-x, y], [x, -y], [-x, -y]],
            Symmetry::Rotation => [[-x, -y], [y, -x], [-y, x]],
        };
        let image = |axes: [IVec2; 2]| {
            let zone = |centre: &Vec2| {
                let at = axes[0].as_vec2() * centre.x + axes[1].as_vec2() * centre.y;
                (0..layout.centres.len()).min_by_key(|zone| layout.centres[*zone].distance(at).to_bits())
            };
            Image { axes, last: IVec2::splat(side - 1), zones: layout.centres.iter().filter_map(zone).collect() }
        };
        Self(all.into_iter().take(if players.is_multiple_of(4) { 3 } else { 1 }).map(image).collect())
    }

    /// A tile and its images.
    pub fn orbit(&self, at: IVec2) -> impl Iterator<Item = IVec2> {
        std::iter::once(at).chain(self.0.iter().map(move |image| image.tile(at)))
    }

    /// Whether a tile comes before all its images.
    pub fn is_original(&self, at: IVec2) -> bool {
        self.orbit(at).all(|other| [at.y, at.x] <= [other.y, other.x])
    }

    /// An earlier zone of which this one is an image.
    pub fn source_of(&self, zone: usize) -> Option<(usize, &Image)> {
        (0..zone).find_map(|source| Some((source, self.0.iter().find(|image| image.zones[source] == zone)?)))
    }

    /// Gives each tile's images its value, as `convert` changes it.
    pub fn copy<T>(&self, plane: &mut Plane<T>, convert: impl Fn(&T, &Image) -> T) {
        for at in plane.places().filter(|at| !self.0.is_empty() && self.is_original(*at)) {
            self.0.iter().for_each(|image| plane[image.tile(at)] = convert(&plane[at], image));
        }
    }

    pub fn copied<T: Copy>(&self, mut plane: Plane<T>) -> Plane<T> {
        self.copy(&mut plane, |value, _| *value);
        plane
    }
}
