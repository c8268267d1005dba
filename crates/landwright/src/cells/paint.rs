//! The materials of a grid: chequered floors, and another for each other kind of surface.

use glam::{DVec2, DVec3, Vec3Swizzles};
use landwright_field::{Band, Coat, Grid, MaterialId, PaintLayer, Pigment, Rect, VolumeLayer};
use landwright_mapgen::cells::Kind;

use super::solid::{CellSolid, Prism};

#[derive(Clone, Copy, Debug)]
pub struct CellMaterials {
    pub floors: [MaterialId; 2],
    pub slope: MaterialId,
    pub spikes: MaterialId,
    pub wall: MaterialId,
}

pub struct CellPaint {
    pub solid: CellSolid,
    pub materials: CellMaterials,
}

impl CellPaint {
    fn material(&self, Prism { at, cell, is_border }: Prism) -> MaterialId {
        match cell.kind {
            _ if is_border => self.materials.wall,
            Kind::Slope(_) => self.materials.slope,
            Kind::Spikes => self.materials.spikes,
            _ => self.materials.floors[((at.x + at.y) & 1) as usize],
        }
    }
}

impl PaintLayer for CellPaint {
    fn extent(&self) -> Rect {
        self.solid.bounds(0.0).rect
    }

    fn coats(&self, grid: &Grid) -> Vec<Coat> {
        // A sample stands for the square round it, and takes no share from the air.
        let quarters =
            [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(|corner| DVec2::from(corner) * grid.spacing / 4.0);
        let mut shares: Vec<(MaterialId, Vec<f32>)> = Vec::new();
        for (index, point) in grid
            .map(|point| self.solid.local(DVec3::new(point.x, 0.0, point.y), grid.spacing).xz())
            .into_iter()
            .enumerate()
        {
            let prisms = |reach: f64| {
                quarters
                    .into_iter()
                    .filter_map(move |quarter| self.solid.prism(self.solid.place_at(point + reach * quarter)))
            };
            for prism in prisms(if prisms(1.0).next().is_some() { 1.0 } else { 5.0 }) {
                let material = self.material(prism);
                let slot = shares.iter().position(|(own, _)| *own == material).unwrap_or_else(|| {
                    shares.push((material, vec![0.0; grid.count()]));
                    shares.len() - 1
                });
                shares[slot].1[index] += 1.0;
            }
        }
        shares.sort_by_key(|(material, _)| *material);
        let is_near =
            (0..grid.count()).map(|index| f32::from(shares.iter().any(|(_, own)| own[index] > 0.0))).collect();
        let walls = Coat {
            uprightness: Some(Band::of_slopes(Some(87.0), None, 2.0)),
            ..Coat::new(Pigment::Material(self.materials.wall), Some(is_near))
        };
        Coat::side_by_side(shares, true).into_iter().chain([walls]).collect()
    }
}
