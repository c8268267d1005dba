//! The nine bricks of a transition, and its two saddles.

use std::sync::LazyLock;

use glam::IVec2;
use rustc_hash::FxHashMap;

use crate::cells::{CORNERS, EDGE_ENDS};
use crate::{Cut, Pose};

/// One way for two sets to share a cell. The numbers and poses of 0 to 8 are those of NeL Ligo.
///
/// With A for the transition's first set and B for its second, and north up:
///
/// ```text
///    0     1     2     3     4     5     6     7     8     9    10
///   B B   B B   A A   B B   A A   A A   A A   A A   A A   B A   B A
///   A B   A B   B B   A B   B A   B A   B B   B B   B A   A B   A B
/// ```
///
/// They differ in their cuts. In 9 the two corners of A are joined, and in 10 those of B.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape(u8);

/// Whether each corner has the second set, and the cut on each mixed edge.
type Pattern = ([bool; 4], [Option<Cut>; 4]);

const A: bool = false;
const B: bool = true;
const NEAR: Option<Cut> = Some(Cut::Near);
const FAR: Option<Cut> = Some(Cut::Far);

const PATTERNS: [Pattern; Shape::COUNT] = [
    ([B, B, A, B], [None, FAR, NEAR, None]),
    ([B, B, A, B], [None, FAR, FAR, None]),
    ([A, A, B, B], [None, None, NEAR, NEAR]),
    ([B, B, A, B], [None, NEAR, FAR, None]),
    ([A, A, B, A], [None, FAR, FAR, None]),
    ([A, A, B, A], [None, NEAR, FAR, None]),
    ([A, A, B, B], [None, None, FAR, FAR]),
    ([A, A, B, B], [None, None, FAR, NEAR]),
    ([A, A, B, A], [None, FAR, NEAR, None]),
    ([B, A, A, B], [None; 4]),
    ([B, A, A, B], [None; 4]),
];

impl Shape {
    /// How many there are.
    pub const COUNT: usize = 11;

    /// All of them.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// The shape with a number.
    pub fn numbered(number: u8) -> Option<Self> {
        Self::all().nth(number.into())
    }

    /// From 0 to 10.
    pub fn number(self) -> u8 {
        self.0
    }

    /// For a saddle, which of the transition's sets is joined across it.
    pub fn joined_set(self) -> Option<usize> {
        usize::from(self.0).checked_sub(9)
    }

    /// Whether its NW, NE, SW and SE corners have the second set, and the cuts on its north, south,
    /// west and east edges. A saddle takes any cuts.
    pub fn pattern(self, pose: Pose) -> Pattern {
        let (corners, cuts) = PATTERNS[usize::from(self.0)];
        let mut posed = ([false; 4], [None; 4]);
        for (corner, is_second) in CORNERS.into_iter().zip(corners) {
            let IVec2 { x, y } = pose.place_corner(corner, IVec2::ONE);
            posed.0[(x + 2 * y) as usize] = is_second;
        }
        // A cut is a point on a cell of three by three.
        let point = |edge: usize, cut: Cut| {
            let [from, to] = EDGE_ENDS[edge].map(|corner| CORNERS[corner]);
            3 * from + (to - from) * cut as i32
        };
        for (edge, cut) in (0..4).filter_map(|edge| Some((edge, cuts[edge]?))) {
            let moved = pose.place_corner(point(edge, cut), IVec2::splat(3));
            let mut all = (0..4).flat_map(|edge| [(edge, Cut::Near), (edge, Cut::Far)]);
            let (edge, cut) = all.find(|(edge, cut)| point(*edge, *cut) == moved).expect("cuts stay on edges");
            posed.1[edge] = Some(cut);
        }
        posed
    }

    /// The shape that has a pattern of both sets, and each pose in which it does.
    pub(crate) fn fitting((corners, cuts): Pattern, joined_set: usize) -> (Self, &'static [Pose]) {
        static FITS: LazyLock<FxHashMap<Pattern, (Shape, Vec<Pose>)>> = LazyLock::new(|| {
            let mut fits = FxHashMap::default();
            for (shape, pose) in (0..10).flat_map(|number| Pose::all().map(move |pose| (Shape(number), pose))) {
                fits.entry(shape.pattern(pose)).or_insert((shape, Vec::new())).1.push(pose);
            }
            fits
        });
        let is_saddle = cuts.iter().all(Option::is_some);
        let (shape, poses) = &FITS[&(corners, if is_saddle { [None; 4] } else { cuts })];
        (Self(shape.0 + if is_saddle { joined_set as u8 } else { 0 }), poses)
    }
}
