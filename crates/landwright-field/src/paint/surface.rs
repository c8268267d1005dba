//! What a place on the surface is made of.

use glam::DVec3;

use crate::{MaterialId, vectorised};

/// Points are ranked this many at a time.
const LANES: usize = 16;

/// A place on the surface to be painted.
#[derive(Clone, Copy, Debug)]
pub struct SurfacePoint {
    /// Metres.
    pub position: DVec3,
    /// The y of the unit normal.
    pub uprightness: f32,
    /// The material of the volume that makes it, which covers all paint.
    pub material: Option<MaterialId>,
}

/// What a place on the surface is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Surface {
    /// Up to four materials. One whose weight is zero means nothing.
    pub materials: [MaterialId; 4],
    /// Their shares, which add up to 255.
    pub weights: [u8; 4],
    /// An sRGB colour over them, and its opacity.
    pub tint: [u8; 4],
}

impl Surface {
    /// One material alone.
    pub fn pure(material: MaterialId) -> Self {
        Self { materials: [material, 0, 0, 0], weights: [u8::MAX, 0, 0, 0], tint: [0; 4] }
    }

    /// The four strongest of `shares`, strongest first. None is negative, and one is positive.
    #[inline]
    pub fn strongest(shares: impl IntoIterator<Item = (MaterialId, f32)>) -> Self {
        let mut ranking = Ranking::EMPTY;
        shares.into_iter().for_each(|(material, share)| ranking.add(material, &[share]));
        let [surface] = ranking.surfaces();
        surface
    }

    /// The materials that are present, with their weights.
    pub fn shares(&self) -> impl Iterator<Item = (MaterialId, u8)> + use<> {
        self.materials.into_iter().zip(self.weights).filter(|(_, weight)| *weight > 0)
    }
}

/// The four strongest shares so far at some points, strongest first.
///
/// Positive floats sort as their bits do, so each share carries its material in its lowest byte,
/// and is sorted in without a branch. The lower material wins a tie.
struct Ranking<const N: usize>([[u32; N]; 4]);

impl<const N: usize> Ranking<N> {
    const EMPTY: Self = Self([[0xFF; N]; 4]);

    #[inline(always)]
    fn add(&mut self, material: MaterialId, shares: &[f32; N]) {
        for (lane, share) in shares.iter().enumerate() {
            let mut key = share.to_bits() & 0x7FFF_FF00 | u32::from(!material);
            for best in &mut self.0 {
                (best[lane], key) = (key.max(best[lane]), key.min(best[lane]));
            }
        }
    }

    #[inline(always)]
    fn surfaces(&self) -> [Surface; N] {
        let (mut materials, mut weights) = ([0; N], [0; N]);
        for lane in 0..N {
            let share = |rank: usize| f32::from_bits(self.0[rank][lane] & !0xFF);
            let scale = 255.0 / (share(0) + share(1) + share(2) + share(3));
            // Adding 2^23 leaves a whole number in the low bits, in any SIMD lane.
            let weight = |rank: usize| ((share(rank) * scale).floor() + 8_388_608.0).to_bits() & 0xFF;
            let material = |rank: usize| (!self.0[rank][lane] & 0xFF) << (8 * rank);
            let (second, third, fourth) = (weight(1), weight(2), weight(3));
            weights[lane] = 255_u32.wrapping_sub(second + third + fourth) | second << 8 | third << 16 | fourth << 24;
            materials[lane] = material(0) | material(1) | material(2) | material(3);
        }
        let mut surfaces = [Surface::default(); N];
        for lane in 0..N {
            (surfaces[lane].materials, surfaces[lane].weights) =
                (materials[lane].to_le_bytes(), weights[lane].to_le_bytes());
        }
        surfaces
    }
}

/// [`Surface::strongest`] at each point, from each material's shares of the points.
pub fn strongest_of_planes(mut planes: Vec<(MaterialId, Vec<f32>)>) -> Vec<Surface> {
    let count = planes[0].1.len();
    planes.iter_mut().for_each(|(_, shares)| shares.resize(count.next_multiple_of(LANES), 1.0));
    let mut surfaces = Vec::with_capacity(count.next_multiple_of(LANES));
    vectorised!(for batch in 0..count.div_ceil(LANES) {
        let mut ranking = Ranking::<LANES>::EMPTY;
        for (material, shares) in &planes {
            ranking.add(*material, &shares.as_chunks().0[batch]);
        }
        surfaces.extend_from_slice(&ranking.surfaces());
    });
    surfaces.truncate(count);
    surfaces
}
