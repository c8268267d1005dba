//! A function of one variable, as a table.

use landwright_field::math::{max, min};

const SAMPLES: usize = 64;

/// Straight between its samples, and exactly constant beyond both ends.
#[derive(Clone, Debug)]
pub struct Curve {
    first: f32,
    samples_per_unit: f32,
    /// Each sample, and the step to the next.
    steps: Box<[[f32; 2]; SAMPLES]>,
}

impl Curve {
    /// The line through `points`, which run from left to right, with its bends rounded.
    pub fn through(points: &[[f32; 2]], rounding: usize) -> Self {
        let (first, last) = (points[0][0], points[points.len() - 1][0]);
        // Spare samples at each end keep the rounding from moving the constant parts.
        let step = max(last - first, 1e-3) / (SAMPLES - 1 - 2 * rounding) as f32;
        let first = first - rounding as f32 * step;
        let value_at = |x: f32| match points.iter().position(|point| point[0] > x) {
            Some(0) => points[0][1],
            Some(next) => {
                let ([x0, y0], [x1, y1]) = (points[next - 1], points[next]);
                y0 + (y1 - y0) * (x - x0) / (x1 - x0)
            }
            None => points[points.len() - 1][1],
        };
        let mut values: [f32; SAMPLES] = std::array::from_fn(|index| value_at(first + index as f32 * step));
        (values[0], values[SAMPLES - 1]) = (points[0][1], points[points.len() - 1][1]);
        for _ in 0..rounding {
            let rough = values;
            (1..SAMPLES - 1).for_each(|i| values[i] = 0.5 * rough[i] + 0.25 * (rough[i - 1] + rough[i + 1]));
        }
        let steps = std::array::from_fn(|i| [values[i], values[(i + 1).min(SAMPLES - 1)] - values[i]]);
        Self { first, samples_per_unit: 1.0 / step, steps: Box::new(steps) }
    }

    #[inline(always)]
    pub fn at(&self, x: f32) -> f32 {
        let place = min(max((x - self.first) * self.samples_per_unit, 0.0), (SAMPLES - 1) as f32);
        // Adding 1.5 × 2^23 leaves the whole number in the low bits, with no checked cast.
        let whole = (place - 0.499_99) + 12_582_912.0;
        let [value, step] = self.steps[whole.to_bits() as usize % SAMPLES];
        value + step * (place - (whole - 12_582_912.0))
    }

    /// Its least and greatest value.
    pub fn range(&self) -> [f32; 2] {
        self.steps.iter().fold([f32::MAX, f32::MIN], |[low, high], [value, _]| [low.min(*value), high.max(*value)])
    }
}
