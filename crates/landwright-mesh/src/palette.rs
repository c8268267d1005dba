//! Makes each triangle's vertices name the same four materials, as a shader needs.

use landwright_field::{MaterialId, Surface, vectorised};
use rustc_hash::FxHashMap;

use crate::Mesh;

/// A set of materials, one bit each.
#[derive(Clone, Copy, Default, PartialEq)]
struct Set([u64; 4]);

impl Set {
    fn of(surface: &Surface) -> Self {
        let mut set = Self::default();
        for (material, weight) in surface.materials.into_iter().zip(surface.weights) {
            set.0[usize::from(material / 64)] |= u64::from(weight > 0) << (material % 64);
        }
        set
    }

    fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    fn fits_a_triangle(self) -> bool {
        self.0.iter().map(|word| word.count_ones()).sum::<u32>() <= 4
    }
}

/// The materials of a set in order, and where each material's weight goes.
struct Palette {
    materials: [MaterialId; 4],
    /// 4 for a material that is not in it.
    slots: [u8; 256],
}

impl Palette {
    fn new(set: Set) -> Self {
        let mut palette = Self { materials: [0; 4], slots: [4; 256] };
        let members =
            (0..=MaterialId::MAX).filter(|material| set.0[usize::from(material / 64)] >> (material % 64) & 1 == 1);
        for (slot, material) in (0..4).zip(members) {
            (palette.materials[usize::from(slot)], palette.slots[usize::from(material)]) = (material, slot);
        }
        palette
    }

    /// Puts a surface in this palette's order. Weight that has no slot goes to the strongest.
    fn express(&self, surface: &mut Surface) {
        let shifted = |weight: u8, material: MaterialId| u64::from(weight) << (8 * self.slots[usize::from(material)]);
        let packed: u64 = surface
            .weights
            .into_iter()
            .zip(surface.materials)
            .map(|(weight, material)| shifted(weight, material))
            .sum();
        let homeless = shifted((packed >> 32) as u8, surface.materials[0]);
        (surface.materials, surface.weights) = (self.materials, ((packed + homeless) as u32).to_le_bytes());
    }
}

/// Takes a surface for each vertex, with its strongest material first, and rewrites them so that
/// the vertices of each triangle list the same materials in the same order.
///
/// Vertices are split where that cannot be done otherwise. A triangle on which more than four
/// materials meet keeps each vertex's strongest, and the next strongest overall.
pub fn share_materials(mesh: &mut Mesh, surfaces: &mut Vec<Surface>) {
    if let Some(materials) = at_most_four(surfaces) {
        return express_all(surfaces, materials);
    }

    let own_sets: Vec<_> = surfaces.iter().map(Set::of).collect();
    let (mut sets, mut set_of, mut copies) = (Vec::<Set>::new(), vec![None; surfaces.len()], FxHashMap::default());
    for index in 0..mesh.triangles.len() {
        let corners = mesh.triangles[index].map(|vertex| vertex as usize);
        let needed = own_sets[corners[0]].union(own_sets[corners[1]]).union(own_sets[corners[2]]);
        // A set that a corner already uses spares a split.
        let in_use = corners
            .into_iter()
            .find_map(|vertex| set_of[vertex].filter(|set: &usize| sets[*set].union(needed) == sets[*set]));
        let chosen = in_use.unwrap_or_else(|| {
            let needed =
                if needed.fits_a_triangle() { needed } else { strongest_four(corners.map(|vertex| &surfaces[vertex])) };
            let roomy = sets.iter().position(|set| set.union(needed).fits_a_triangle()).unwrap_or(sets.len());
            sets.resize(sets.len().max(roomy + 1), needed);
            sets[roomy] = sets[roomy].union(needed);
            roomy
        });
        for (corner, vertex) in corners.into_iter().enumerate() {
            if *set_of[vertex].get_or_insert(chosen) != chosen {
                mesh.triangles[index][corner] = *copies.entry((vertex, chosen)).or_insert_with(|| {
                    surfaces.push(surfaces[vertex]);
                    set_of.push(Some(chosen));
                    mesh.split_vertex(vertex as u32)
                });
            }
        }
    }
    let palettes: Vec<_> = sets.into_iter().map(Palette::new).collect();
    for (surface, set) in surfaces.iter_mut().zip(set_of) {
        set.inspect(|set| palettes[*set].express(surface));
    }
}

/// All the materials that have any weight, in order, if they are four or fewer.
fn at_most_four(surfaces: &[Surface]) -> Option<Vec<MaterialId>> {
    let mut found = Vec::new();
    loop {
        let from = found.last().map_or(0, |last| u32::from(*last) + 1);
        let next = vectorised!(surfaces.iter().fold(u32::MAX, |least, surface| {
            let (materials, weights) = (u32::from_le_bytes(surface.materials), u32::from_le_bytes(surface.weights));
            // Materials below `from` wrap round to great numbers.
            let steps = |shift: u32| {
                if weights >> shift & 255 == 0 { u32::MAX } else { (materials >> shift & 255).wrapping_sub(from) }
            };
            least.min(steps(0).min(steps(8)).min(steps(16).min(steps(24))))
        }));
        match MaterialId::try_from(next.saturating_add(from)) {
            Ok(_) if found.len() == 4 => return None,
            Ok(material) => found.push(material),
            Err(_) => return Some(found),
        }
    }
}

/// [`Palette::express`] for many surfaces that have no other materials.
fn express_all(surfaces: &mut [Surface], present: Vec<MaterialId>) {
    let slots = [0, 1, 2, 3].map(|slot| present.get(slot).map_or(u32::MAX, |material| u32::from(*material)));
    let listed = [0, 1, 2, 3].map(|slot| present.get(slot).copied().unwrap_or(0));
    let mut moved = vec![0_u32; surfaces.len()];
    vectorised!(for (moved, surface) in moved.iter_mut().zip(&*surfaces) {
        let (materials, weights) = (u32::from_le_bytes(surface.materials), u32::from_le_bytes(surface.weights));
        let shifted = |shift: u32| {
            let slot = slots[..3].iter().map(|own| u32::from(materials >> shift & 255 > *own)).sum::<u32>();
            (weights >> shift & 255) << (8 * slot)
        };
        *moved = shifted(0) | shifted(8) | shifted(16) | shifted(24);
    });
    surfaces
        .iter_mut()
        .zip(moved)
        .for_each(|(surface, weights)| (surface.materials, surface.weights) = (listed, weights.to_le_bytes()));
}

fn strongest_four(corners: [&Surface; 3]) -> Set {
    let mut scores = [0.0; 256];
    for surface in corners {
        scores[usize::from(surface.materials[0])] += 1000.0;
        surface.shares().for_each(|(material, weight)| scores[usize::from(material)] += f32::from(weight));
    }
    Set::of(&Surface { weights: [1; 4], ..Surface::strongest((0..=MaterialId::MAX).zip(scores)) })
}
