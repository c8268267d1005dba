//! Caves made of noise, in a band that follows the ground.

use crate::math::{derive_seed, max, saturate};
use crate::{Block, Ground, NO_EFFECT, Noise, Span, Volume, VolumeLayer, vectorised};

/// What kind of space a [`Caves`] layer opens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CaveStyle {
    /// Winding tubes, where two noises are both near zero.
    Tunnels {
        /// About half their width, in metres.
        radius: f32,
    },
    /// Chambers, where one noise is high.
    Caverns {
        /// The noise value at their walls: lower opens more.
        threshold: f32,
    },
}

/// Endless caves, to be subtracted. Levels too coarse to show them have none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Caves {
    /// Their course.
    pub noise: Noise,
    /// Their kind.
    pub style: CaveStyle,
    /// Metres of rock left above them; `None` lets them open to the sky.
    pub roof: Option<f32>,
    /// Metres below the ground at which they end.
    pub depth: f32,
}

impl VolumeLayer for Caves {
    fn prepare(&self, ground: Ground, reach: f64) -> Option<Volume<'_>> {
        let spacing = ground.grid.spacing;
        let clarity = self.noise.clarity(spacing);
        let metres = 1.0 / self.noise.steepness();
        let (style, deepest) = match self.style {
            // Filtering pulls a noise towards zero, which would widen tunnels without end.
            CaveStyle::Tunnels { radius } if clarity == 1.0 => {
                let radius = radius * saturate(2.0 - spacing as f32 / radius);
                (CaveStyle::Tunnels { radius }, radius)
            }
            CaveStyle::Caverns { threshold } if clarity > 0.0 => (self.style, (1.0 - threshold) * metres),
            _ => return None,
        };
        let deepest = deepest.min(self.depth);
        if deepest <= 0.0 {
            return None;
        }
        let (depth, roof, reach) = (self.depth, self.roof.unwrap_or(-NO_EFFECT), reach as f32);
        let heights = ground.full_span();
        let (lowest, highest) = (heights.low as f32, heights.high as f32);
        // One more cell than the cut-off below, so that rounding cannot matter.
        let span = Span { low: heights.low - f64::from(depth + reach) - spacing, ..Span::ALL };

        let fill = Box::new(move |block: &Block, values: &mut [f32]| {
            self.noise.fill(block, values);
            let (scale, offset) = match style {
                CaveStyle::Caverns { threshold } => (-metres, threshold * metres),
                CaveStyle::Tunnels { radius } => {
                    let mut second = vec![0.0; values.len()];
                    Noise { seed: derive_seed(self.noise.seed, u64::MAX / 2), ..self.noise }.fill(block, &mut second);
                    vectorised!(values.iter_mut().zip(&second).for_each(|(a, b)| *a = (*a * *a + b * b).sqrt()));
                    (metres, -radius)
                }
            };
            vectorised!(for (index, plane) in values.chunks_exact_mut(ground.heights.len()).enumerate() {
                let y = block.y(index) as f32;
                let open = |value: f32| max(value * scale + offset, -deepest);
                // Well clear of floor and roof, they cannot change a value.
                if max(highest - y - depth, roof - (lowest - y)) < -deepest {
                    plane.iter_mut().for_each(|value| *value = open(*value));
                    continue;
                }
                for (value, height) in plane.iter_mut().zip(&ground.heights) {
                    let under = height - y;
                    let floor = if under - depth > reach { NO_EFFECT } else { under - depth };
                    *value = max(open(*value), max(floor, roof - under));
                }
            });
        });
        Some(Volume { span, depth: deepest, fill })
    }
}
