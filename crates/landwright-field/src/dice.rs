//! Random numbers that are the same on every machine.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::math::{derive_seed, fraction, mix};

/// A stream of them, from a seed.
#[derive(Clone, Debug)]
pub struct Dice(pub u64);

impl Dice {
    /// Any 64 bits, such as for the seed of something else.
    pub fn bits(&mut self) -> u64 {
        self.0 = derive_seed(self.0, 1);
        self.0
    }

    /// From 0 up to 1.
    pub fn roll(&mut self) -> f32 {
        fraction(self.bits())
    }

    /// True with a probability.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.roll() < probability
    }

    /// From `low` up to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        mix(low, high, self.roll())
    }

    /// From 0 up to `count`, which is under 2²⁴.
    pub fn below(&mut self, count: usize) -> usize {
        (self.roll() * count as f32) as usize
    }

    /// One of some choices, of which there must be one at least.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Puts a list in any order.
    pub fn shuffle<T>(&mut self, list: &mut [T]) {
        (1..list.len()).rev().for_each(|last| list.swap(last, self.below(last + 1)));
    }

    /// In the unit square.
    pub fn point(&mut self) -> Vec2 {
        Vec2::new(self.roll(), self.roll())
    }

    /// On the unit circle.
    pub fn heading(&mut self) -> Vec2 {
        heading(self.roll())
    }

    /// On the unit sphere.
    pub fn direction(&mut self) -> Vec3 {
        let y = self.between(-1.0, 1.0);
        let flat = self.heading() * (1.0 - y * y).sqrt();
        Vec3::new(flat.x, y, flat.y)
    }
}

/// The unit vector that lies some whole turns from the x axis.
pub fn heading(turns: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(TAU * turns);
    Vec2::new(cos, sin)
}
