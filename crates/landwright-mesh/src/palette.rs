//! Makes each triangle's vertices name the same four materials, as a shader needs.

use std::collections::HashMap;

use landwright_field::{MaterialId, Surface};

use crate::Mesh;

/// Up to four materials. It only ever grows, so slots never move.
#[derive(Clone, Copy, Default)]
struct Palette {
    materials: [MaterialId; 4],
    count: usize,
}

impl Palette {
    #[inline]
    fn slot(&self, material: MaterialId) -> Option<usize> {
        self.materials[..self.count].iter().position(|own| *own == material)
    }

    /// This palette with `materials` added, if they fit.
    #[inline]
    fn with(mut self, materials: impl IntoIterator<Item = MaterialId>) -> Option<Self> {
        for material in materials {
            if self.slot(material).is_none() {
                *self.materials.get_mut(self.count)? = material;
                self.count += 1;
            }
        }
        Some(self)
    }

    /// The same surface in this palette's order. Weight that has no slot goes to the strongest.
    #[inline]
    fn express(&self, surface: &Surface) -> Surface {
        let (mut weights, mut homeless) = ([0; 4], 0);
        for (material, weight) in surface.shares() {
            *self.slot(material).map_or(&mut homeless, |slot| &mut weights[slot]) += weight;
        }
        if homeless > 0 {
            *weights.iter_mut().max().expect("there are four weights") += homeless;
        }
        Surface { materials: self.materials, weights, tint: surface.tint }
    }
}

/// Takes a surface for each vertex, with its strongest material first, and rewrites them so that
/// the vertices of each triangle list the same materials in the same order.
///
/// Vertices are split where that cannot be done otherwise. A triangle on which more than four
/// materials meet keeps each vertex's strongest, and the next strongest overall.
pub fn share_materials(mesh: &mut Mesh, surfaces: &mut Vec<Surface>) {
    let all = surfaces.iter().flat_map(|surface| surface.shares().map(|(material, _)| material));
    if let Some(palette) = Palette::default().with(all) {
        return surfaces.iter_mut().for_each(|surface| *surface = palette.express(surface));
    }

    let mut palettes: Vec<Palette> = Vec::new();
    let mut palette_of: Vec<Option<usize>> = vec![None; surfaces.len()];
    let mut copies = HashMap::new();
    for index in 0..mesh.triangles.len() {
        let triangle = mesh.triangles[index];
        let needed = needed_materials(triangle.map(|vertex| &surfaces[vertex as usize]));
        let in_use = triangle.into_iter().filter_map(|vertex| palette_of[vertex as usize]);
        let fitting = in_use.chain(0..palettes.len()).find_map(|candidate| {
            Some((
                candidate,
                palettes[candidate].with(needed.materials.into_iter().take(needed.count))?,
            ))
        });
        let (chosen, palette) = fitting.unwrap_or((palettes.len(), needed));
        palettes.resize(palettes.len().max(chosen + 1), palette);
        palettes[chosen] = palette;

        mesh.triangles[index] = triangle.map(|vertex| {
            if *palette_of[vertex as usize].get_or_insert(chosen) == chosen {
                return vertex;
            }
            *copies.entry((vertex, chosen)).or_insert_with(|| {
                surfaces.push(surfaces[vertex as usize]);
                palette_of.push(Some(chosen));
                mesh.split_vertex(vertex)
            })
        });
    }
    for (surface, palette) in surfaces.iter_mut().zip(palette_of) {
        *surface = palette.map_or(*surface, |palette| palettes[palette].express(surface));
    }
}

fn needed_materials(corners: [&Surface; 3]) -> Palette {
    let shares = || corners.into_iter().flat_map(Surface::shares);
    Palette::default().with(shares().map(|(material, _)| material)).unwrap_or_else(|| {
        let total = |material| {
            shares()
                .filter(|share| share.0 == material)
                .map(|share| u32::from(share.1))
                .sum::<u32>()
        };
        let mut ranked: Vec<_> = shares().map(|(material, _)| material).collect();
        ranked.sort_by_key(|material| (std::cmp::Reverse(total(*material)), *material));
        let in_order = corners.map(|surface| surface.materials[0]).into_iter().chain(ranked);
        in_order.fold(Palette::default(), |palette, material| {
            palette.with([material]).unwrap_or(palette)
        })
    })
}
