//! Materials, and the one function that turns a surface into a colour.

use std::sync::LazyLock;

use glam::Vec3;
use landwright_field::{MaterialId, Surface};

/// One kind of ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// What `world.toml` calls it.
    pub name: String,
    /// Linear RGB.
    pub colour: Vec3,
}

/// A world's materials. A [`MaterialId`] is a place in this list.
#[derive(Clone, Debug, PartialEq)]
pub struct Materials(Vec<Material>);

impl Default for Materials {
    fn default() -> Self {
        let material = |(name, colour): (&str, u32)| Material { name: name.into(), colour: linear_from_srgb(colour) };
        Self(Self::STARTERS.map(material).into())
    }
}

impl Materials {
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.list().iter().map(|material| material.name.as_str())
    }

    /// The materials that every world has, with their sRGB colours.
    pub(crate) const STARTERS: [(&str, u32); 9] = [
        ("grass", 0x7A9558),
        ("meadow", 0x9CA368),
        ("forest", 0x547449),
        ("heath", 0x918B68),
        ("dirt", 0x8A6F4D),
        ("sand", 0xD8C898),
        ("gravel", 0xA39C8E),
        ("rock", 0x85817B),
        ("snow", 0xF2F4F6),
    ];

    /// The most that a world can have.
    pub const LIMIT: usize = MaterialId::MAX as usize;

    /// All of them, in order of id.
    pub fn list(&self) -> &[Material] {
        &self.0
    }

    /// The id of the material with this name, in any letter case.
    pub fn find(&self, name: &str) -> Option<MaterialId> {
        self.0.iter().position(|material| material.name.eq_ignore_ascii_case(name)).map(|id| id as MaterialId)
    }

    /// Adds a material, or replaces the one of its name. `None` if the list is full.
    pub fn define(&mut self, material: Material) -> Option<MaterialId> {
        let id = self.find(&material.name).map_or(self.0.len(), usize::from);
        (id < Self::LIMIT).then(|| {
            self.0.splice(id..self.0.len().min(id + 1), [material]);
            id as MaterialId
        })
    }

    /// The unlit colour of a surface, in linear RGB. An id that is not in the list shows as magenta.
    #[inline]
    pub fn colour(&self, surface: &Surface) -> Vec3 {
        let own =
            |id: MaterialId| self.0.get(usize::from(id)).map_or(Vec3::new(1.0, 0.0, 1.0), |material| material.colour);
        let part = |slot: usize| own(surface.materials[slot]) * f32::from(surface.weights[slot]);
        let mixed = (part(0) + part(1) + part(2) + part(3)) * (1.0 / 255.0);
        match surface.tint {
            [.., 0] => mixed,
            [r, g, b, opacity] => {
                mixed.lerp(linear_from_srgb(u32::from_be_bytes([0, r, g, b])), f32::from(opacity) / 255.0)
            }
        }
    }
}

/// Linear RGB from an sRGB colour written as `0xRRGGBB`.
pub fn linear_from_srgb(colour: u32) -> Vec3 {
    static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| match byte as f32 / 255.0 {
            value if value <= 0.04045 => value / 12.92,
            value => libm::powf((value + 0.055) / 1.055, 2.4),
        })
    });
    let [_, r, g, b] = colour.to_be_bytes().map(|byte| LINEAR[usize::from(byte)]);
    Vec3::new(r, g, b)
}

/// The sRGB bytes of a linear colour, which is clipped to white.
pub fn srgb_from_linear(colour: Vec3) -> [u8; 3] {
    const STEPS: usize = 8192;
    static BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let encode = |value: f32| {
            if value <= 0.003_130_8 { 12.92 * value } else { 1.055 * libm::powf(value, 1.0 / 2.4) - 0.055 }
        };
        (0..=STEPS).map(|step| (255.0 * encode(step as f32 / STEPS as f32) + 0.5) as u8).collect()
    });
    colour.to_array().map(|value| BYTES[((value * STEPS as f32 + 0.5) as usize).min(STEPS)])
}
