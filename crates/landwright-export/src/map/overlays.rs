//! What a designer can have drawn over a map.

use landwright::{DVec2, Regions};
use rayon::prelude::*;

use super::Map;

/// The digits and the minus sign, as five rows of three bits.
const GLYPHS: [u16; 11] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717, 0o00700];
/// Pixels along the side of one of a glyph's bits.
const DOT: usize = 2;

impl Map {
    /// Tints each walkable region, the largest green, and darkens all other ground.
    pub fn overlay(&mut self, regions: &Regions) {
        const LARGEST: [u8; 3] = [70, 220, 90];
        const OTHERS: [[u8; 3]; 7] = [
            [255, 200, 40],
            [70, 150, 255],
            [255, 90, 200],
            [40, 225, 220],
            [255, 120, 50],
            [175, 120, 255],
            [255, 255, 255],
        ];
        let grid = self.grid;
        self.pixels.par_iter_mut().enumerate().for_each(|(index, pixel)| {
            let tint = match regions.at(DVec2::new(grid.x(index % grid.size[0]), grid.z(index / grid.size[0]))) {
                Some(0) => LARGEST,
                Some(region) => OTHERS[(region - 1) % OTHERS.len()],
                None => [0; 3],
            };
            pixel.iter_mut().zip(tint).for_each(|(channel, tint)| *channel = channel.midpoint(tint));
        });
    }

    /// Draws the lines between cells, or as many of them as there is room to number.
    pub fn draw_grid(&mut self, cell_size: f64) {
        let grid = self.grid;
        let digits = grid.rect().corners().map(|metres| ((metres / cell_size) as i64).to_string().len());
        let room = (4 * DOT * digits.into_iter().fold(1, usize::max) + 8) as f64 * grid.spacing;
        let strides = (0..18).flat_map(|power| [1, 2, 5].map(|step| step * 10_i64.pow(power)));
        let stride = strides.into_iter().find(|stride| *stride as f64 * cell_size >= room).unwrap_or(1);
        let lines = [0, 1].map(|axis| {
            let line_before = |pixel: i64| {
                (((grid.min[axis] + pixel) as f64 + 0.5) * grid.spacing / cell_size / stride as f64).floor() as i64
            };
            let crossed = (0..grid.size[axis] as i64).filter(|pixel| line_before(*pixel) != line_before(pixel - 1));
            crossed.map(|pixel| (pixel as usize, line_before(pixel) * stride)).collect::<Vec<_>>()
        });
        lines[0].iter().for_each(|(x, _)| self.shade([*x, 0], [1, grid.size[1]], u8::MAX));
        lines[1].iter().for_each(|(y, _)| self.shade([0, *y], [grid.size[0], 1], u8::MAX));
        lines[0].iter().for_each(|(x, column)| self.write([x + 1, 1], *column));
        lines[1].iter().filter(|(y, _)| *y > 7 * DOT).for_each(|(y, row)| self.write([1, y + 1], *row));
    }

    fn write(&mut self, [x, y]: [usize; 2], number: i64) {
        let text = number.to_string();
        (0..2).for_each(|_| self.shade([x, y], [(4 * text.len() + 1) * DOT, 7 * DOT], 0));
        for (place, letter) in text.chars().enumerate() {
            let glyph = GLYPHS[letter.to_digit(10).unwrap_or(10) as usize];
            for bit in (0..15).filter(|bit| glyph >> (14 - bit) & 1 == 1) {
                (0..5).for_each(|_| {
                    self.shade([x + (4 * place + 1 + bit % 3) * DOT, y + (1 + bit / 3) * DOT], [DOT; 2], u8::MAX)
                });
            }
        }
    }

    /// Takes a rectangle halfway to a grey.
    fn shade(&mut self, [x, y]: [usize; 2], [width, height]: [usize; 2], grey: u8) {
        for row in self.pixels.chunks_exact_mut(self.grid.size[0]).skip(y).take(height) {
            for pixel in row.iter_mut().skip(x).take(width) {
                *pixel = [grey.midpoint(pixel[0]), grey.midpoint(pixel[1]), grey.midpoint(pixel[2]), u8::MAX];
            }
        }
    }
}
