//! A relief to draw on, whose sides wrap round.

use glam::{Vec2, Vec3};
use landwright_field::math::saturate;

use crate::{Texture, srgb_from_linear};

const SIDE: usize = 512;

#[derive(Clone, Copy)]
pub struct Texel {
    /// Linear RGB.
    pub colour: Vec3,
    /// As a share of the side. What is higher covers what is lower.
    pub height: f32,
    pub roughness: f32,
}

pub struct Canvas {
    texels: Vec<Texel>,
    /// The steepest slope that the normals show. Thin things that lie on each other would otherwise be all edge.
    steepest: f32,
}

/// The height of what foliage leaves bare.
const BARE: f32 = -1.0;

/// 0 at `from` and 1 at `to`, with a smooth step between.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    landwright_field::math::smoothstep(saturate((value - from) / (to - from)))
}

impl Canvas {
    pub fn new(steepest: f32, texel_at: impl Fn(Vec2) -> Texel) -> Self {
        let uv = |index: usize| (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32;
        Self { texels: (0..SIDE * SIDE).map(|index| texel_at(uv(index))).collect(), steepest }
    }

    /// For foliage. Its colour shows only at the fringes.
    pub fn bare(colour: Vec3) -> Self {
        Self::new(0.7, |_| Texel { colour, height: BARE, roughness: 0.7 })
    }

    /// Draws in the rectangle that reaches `along` and `half_width` from its middle. `shape` gets points from -1 to 1.
    pub fn stamp(&mut self, middle: Vec2, along: Vec2, half_width: f32, shape: impl Fn(Vec2) -> Option<Texel>) {
        let across = along.perp().normalize() * half_width;
        let reach = along.abs() + across.abs();
        let [first, last] = [middle - reach, middle + reach].map(|corner| (corner * SIDE as f32).floor().as_ivec2());
        let (along, across) = (along / along.length_squared(), across / across.length_squared());
        for row in first.y..=last.y {
            for column in first.x..=last.x {
                let offset = (Vec2::new(column as f32, row as f32) + 0.5) / SIDE as f32 - middle;
                let point = Vec2::new(offset.dot(along), offset.dot(across));
                let old = &mut self.texels[row as usize % SIDE * SIDE + column as usize % SIDE];
                let is_inside = point.abs().max_element() <= 1.0;
                *old = is_inside.then(|| shape(point)).flatten().filter(|new| new.height > old.height).unwrap_or(*old);
            }
        }
    }

    /// A blade that tapers, rises by `rise` and grows lighter from its root to its tip.
    pub fn blade(&mut self, root: Vec2, reach: Vec2, width: f32, rise: f32, texel: Texel) {
        self.stamp(root + reach / 2.0, reach / 2.0, width / 2.0, |point| {
            let share = 0.5 + 0.5 * point.x;
            let (colour, height) = (texel.colour * (0.7 + 0.5 * share), texel.height + rise * share);
            (point.y.abs() < 1.1 - share * share).then_some(Texel { colour, height, ..texel })
        });
    }

    /// A pointed leaf that is folded along its rib.
    pub fn leaf(&mut self, root: Vec2, reach: Vec2, width: f32, lean: f32, texel: Texel) {
        self.stamp(root + reach / 2.0, reach / 2.0, width / 2.0, |point| {
            let height = texel.height + width * (0.15 * point.y.abs() + 0.4 * lean * point.y);
            let colour = texel.colour * (1.0 + 0.12 * point.x + 0.08 * point.y.signum());
            (point.y.abs() < 1.0 - point.x * point.x).then_some(Texel { colour, height, ..texel })
        });
    }

    /// Darkens what lies lower than its surroundings, by up to `strength`.
    pub fn shade_hollows(mut self, reach: usize, depth: f32, strength: f32) -> Self {
        let mut means: Vec<_> = self.texels.iter().map(|texel| texel.height).collect();
        // Each pass blurs the rows and turns them into columns.
        for _ in 0..4 {
            let rows = means.clone();
            for (y, row) in rows.as_chunks::<SIDE>().0.iter().enumerate() {
                let mut sum: f32 = row[..2 * reach].iter().sum();
                for x in 0..SIDE {
                    sum += row[(x + 2 * reach) % SIDE];
                    means[(x + reach) % SIDE * SIDE + y] = sum / (2 * reach + 1) as f32;
                    sum -= row[x];
                }
            }
        }
        for (texel, mean) in self.texels.iter_mut().zip(means) {
            texel.colour *= 1.0 - strength * ramp(-0.5 * depth, depth, mean - texel.height);
        }
        self
    }

    pub fn finish(self, is_cut_out: bool) -> Texture {
        let heights = || self.texels.iter().map(|texel| texel.height);
        let mean = heights().sum::<f32>() / self.texels.len() as f32;
        let spread = heights().map(|height| (height - mean).abs()).sum::<f32>() / self.texels.len() as f32;
        let byte = |share: f32| (255.0 * share + 0.5) as u8;
        let colour = |texel: &Texel| {
            let [r, g, b] = srgb_from_linear(texel.colour);
            let alpha =
                if is_cut_out { f32::from(texel.height > BARE) } else { 0.5 + 0.16 * (texel.height - mean) / spread };
            [r, g, b, byte(alpha)]
        };
        let normal = |(index, texel): (usize, &Texel)| {
            let height = |right: usize, down: usize| {
                let other = self.texels[(index / SIDE + down) % SIDE * SIDE + (index + right) % SIDE].height;
                if other > BARE && texel.height > BARE { other } else { texel.height }
            };
            let fall = Vec2::new(height(SIDE - 1, 0) - height(1, 0), height(0, 1) - height(0, SIDE - 1));
            let normal = (fall * SIDE as f32 / 2.0).clamp_length_max(self.steepest).extend(1.0).normalize();
            (normal * 0.5 + 0.5).extend(texel.roughness).to_array().map(byte)
        };
        let normals = self.texels.iter().enumerate().map(normal).collect();
        Texture { side: SIDE, colours: self.texels.iter().map(colour).collect(), normals, is_cut_out }
    }
}
