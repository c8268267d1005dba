//! Materials, and the one function that turns a surface into a colour.

use glam::Vec3;
use landwright_field::{MaterialId, Surface};
use landwright_look::{Pattern, linear_from_srgb};

use crate::Finish;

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
pub struct Materials {
    list: Vec<Material>,
    finishes: Vec<Finish>,
}

impl Default for Materials {
    fn default() -> Self {
        let material =
            |(name, colour, _): (&str, u32, _)| Material { name: name.into(), colour: linear_from_srgb(colour) };
        Self {
            list: Self::STARTERS.map(material).into(),
            finishes: Self::STARTERS.map(|(.., pattern)| Finish::of(pattern)).into(),
        }
    }
}

impl Materials {
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.list().iter().map(|material| material.name.as_str())
    }

    /// The materials that every world has, with their sRGB colours.
    pub(crate) const STARTERS: [(&str, u32, Pattern); 9] = [
        ("grass", 0x607C3E, Pattern::Grass),
        ("meadow", 0x80884A, Pattern::Meadow),
        ("forest", 0x4A5832, Pattern::Litter),
        ("heath", 0x7A7452, Pattern::Heath),
        ("dirt", 0x7C6850, Pattern::Dirt),
        ("sand", 0xB8A47E, Pattern::Sand),
        ("gravel", 0x8C867A, Pattern::Gravel),
        ("rock", 0x6E6C67, Pattern::Rock),
        ("snow", 0xECF0F4, Pattern::Snow),
    ];

    /// The most that a world can have.
    pub const LIMIT: usize = MaterialId::MAX as usize;

    /// All of them, in order of id.
    pub fn list(&self) -> &[Material] {
        &self.list
    }

    /// What each looks like from near by, in order of id.
    pub fn finishes(&self) -> &[Finish] {
        &self.finishes
    }

    /// Changes what a material looks like from near by.
    ///
    /// # Panics
    /// If there is no such material.
    pub fn set_finish(&mut self, id: MaterialId, finish: Finish) {
        self.finishes[usize::from(id)] = finish;
    }

    /// The id of the material with this name, in any letter case.
    pub fn find(&self, name: &str) -> Option<MaterialId> {
        self.list.iter().position(|material| material.name.eq_ignore_ascii_case(name)).map(|id| id as MaterialId)
    }

    /// Adds a material, or recolours the one of its name. `None` if the list is full.
    pub fn define(&mut self, material: Material) -> Option<MaterialId> {
        let id = self.find(&material.name).map_or(self.list.len(), usize::from);
        (id < Self::LIMIT).then(|| {
            self.list.splice(id..self.list.len().min(id + 1), [material]);
            self.finishes.resize_with(self.list.len(), Finish::default);
            id as MaterialId
        })
    }

    /// The unlit colour of a surface, in linear RGB. An id that is not in the list shows as magenta.
    #[inline]
    pub fn colour(&self, surface: &Surface) -> Vec3 {
        let own = |id: MaterialId| {
            self.list.get(usize::from(id)).map_or(Vec3::new(1.0, 0.0, 1.0), |material| material.colour)
        };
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
