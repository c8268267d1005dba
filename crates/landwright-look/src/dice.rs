//! Random numbers that are the same on every machine.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use landwright_field::math::{derive_seed, fraction, mix};

pub struct Dice(pub u64);

impl Dice {
    /// From 0 up to 1.
    pub fn roll(&mut self) -> f32 {
        self.0 = derive_seed(self.0, 1);
        fraction(self.0)
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        mix(low, high, self.roll())
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.roll() * choices.len() as f32) as usize]
    }

    pub fn point(&mut self) -> Vec2 {
        Vec2::new(self.roll(), self.roll())
    }

    pub fn heading(&mut self) -> Vec2 {
        heading(self.roll())
    }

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
