//! A board's open cells as a cave: a level floor, rough walls and a vault that rises where there is room.

use landwright_field::math::{max, saturate, smooth_min};
use landwright_field::{Aabb, Block, Ground, Noise, Span, Volume, VolumeLayer, vectorised};

use super::Outline;

/// A volume to subtract. Levels too coarse to show it have none.
pub struct Grotto {
    pub outline: Outline,
    pub floor: f64,
    /// Of the highest vaults.
    pub height: f64,
    pub seed: u64,
}

impl VolumeLayer for Grotto {
    fn bounds(&self, reach: f64) -> Aabb {
        Aabb { rect: self.outline.area, span: Span { low: self.floor, high: self.floor + self.height } }.padded(reach)
    }

    fn prepare(&self, Ground { grid, .. }: Ground, _reach: f64) -> Option<Volume<'_>> {
        let (cell, height) = (self.outline.cell_size as f32, self.height as f32);
        if grid.spacing > self.height.min(self.outline.cell_size) {
            return None;
        }
        let depths = self.outline.depths(&grid);
        let noise = Noise {
            seed: self.seed,
            wavelength: 1.5 * self.outline.cell_size,
            octaves: 3,
            gain: 0.6,
            flatten: 1.4,
            ..Noise::default()
        };
        let fill = move |block: &Block, values: &mut [f32]| {
            noise.fill(block, values);
            vectorised!(for (index, plane) in values.chunks_exact_mut(depths.len()).enumerate() {
                let above = (block.y(index) - self.floor) as f32;
                // The walls lean in, and are rough, only over the agent's head; and they only ever gain on the open cells.
                let upper = saturate(above / height * 2.5 - 0.5);
                for (value, depth) in plane.iter_mut().zip(&depths) {
                    let rough = saturate(0.5 + 1.2 * *value);
                    let wall = depth + cell * rough * (0.08 + 0.14 * upper);
                    let vault = above - height * (0.68 + 0.32 * saturate(-depth / cell / 2.5) - 0.2 * rough);
                    *value = max(-smooth_min(-wall, -vault, 0.45 * height), -above);
                }
            });
        };
        Some(Volume { span: Span::ALL, depth: height, fill: Box::new(fill) })
    }
}
