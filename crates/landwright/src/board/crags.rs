//! A board's rock as heights to add: cliffs that cannot be climbed, and ridges where it is locked.

use landwright_field::math::{derive_seed, max, saturate, smoothstep};
use landwright_field::{Grid, HeightLayer, Heights, Noise, NoiseStyle, Rect, vectorised};

use super::Outline;

pub struct Crags {
    pub rock: Outline,
    pub locked: Outline,
    /// Of a usual cliff.
    pub height: f32,
    pub seed: u64,
}

impl HeightLayer for Crags {
    fn extent(&self) -> Rect {
        self.rock.area
    }

    fn heights(&self, grid: &Grid) -> Heights {
        let cell = self.rock.cell_size as f32;
        let noise = |salt, cells: f64, octaves, style| {
            Noise {
                seed: derive_seed(self.seed, salt),
                wavelength: cells * self.rock.cell_size,
                octaves,
                style,
                ..Noise::default()
            }
            .grid(grid)
        };
        let (depths, locked) = (self.rock.depths(grid), self.locked.depths(grid));
        if depths.iter().chain(&locked).all(|depth| *depth <= -0.6 * cell) {
            return Heights { metres: vec![0.0; grid.count()], coverage: Some(vec![0.0; grid.count()]) };
        }
        let (ragged, swell, ridges) = (
            noise(0, 1.3, 3, NoiseStyle::Fractal),
            noise(1, 4.0, 3, NoiseStyle::Fractal),
            noise(2, 9.0, 5, NoiseStyle::Ridged),
        );
        let (mut metres, mut coverage, run) =
            (vec![0.0; grid.count()], vec![0.0; grid.count()], max(0.2 * cell, grid.spacing as f32));
        vectorised!(for index in 0..grid.count() {
            // The foot only ever gives way to the open cells.
            let inside = depths[index] - 0.16 * cell * saturate(0.5 + 1.3 * ragged[index]);
            let dome = smoothstep(inside / cell / 1.6) * (0.45 + 0.6 * swell[index]);
            let spine = locked[index] / cell + 0.5 * ragged[index];
            let ridge = smoothstep(spine / 1.1 + 0.3) * (0.5 + 2.2 * ridges[index])
                + smoothstep(spine / 6.0) * 9.0 * ridges[index];
            coverage[index] = smoothstep(inside / run);
            metres[index] = self.height * (1.0 + 0.4 * swell[index] + dome + ridge);
        });
        Heights { metres, coverage: Some(coverage) }
    }
}
