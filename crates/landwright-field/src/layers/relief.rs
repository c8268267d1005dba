//! Ground from nothing: a plane, hills and overhangs.

use crate::math::{max, min};
use crate::{Grid, Ground, HeightLayer, Heights, Noise, Span, Volume, VolumeLayer, vectorised};

/// Endless level ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flat {
    /// Metres.
    pub height: f32,
}

impl HeightLayer for Flat {
    fn heights(&self, grid: &Grid) -> Heights {
        Heights { metres: vec![self.height; grid.count()], coverage: None }
    }
}

/// Endless hills or mountains: `height + amplitude × noise`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NoiseHeights {
    /// Their shape.
    pub noise: Noise,
    /// Metres for a noise of 1.
    pub amplitude: f32,
    /// Metres for a noise of 0.
    pub height: f32,
}

impl HeightLayer for NoiseHeights {
    fn heights(&self, grid: &Grid) -> Heights {
        let mut metres = self.noise.grid(grid);
        metres.iter_mut().for_each(|value| *value = self.height + self.amplitude * *value);
        Heights { metres, coverage: None }
    }
}

/// 3D noise that pushes the ground in and out, for [`VolumeBlend::Displace`](crate::VolumeBlend).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overhangs {
    /// Their shape.
    pub noise: Noise,
    /// The most that the ground rises or sinks, in metres; not negative.
    pub amplitude: f32,
}

impl VolumeLayer for Overhangs {
    fn prepare(&self, _ground: Ground, _reach: f64) -> Option<Volume<'_>> {
        let scale = -self.amplitude;
        let fill = Box::new(move |block: &_, values: &mut [f32]| {
            self.noise.fill(block, values);
            vectorised!(values.iter_mut().for_each(|value| *value = scale * min(max(*value, -1.0), 1.0)));
        });
        Some(Volume { span: Span::ALL, depth: self.amplitude, fill })
    }
}
