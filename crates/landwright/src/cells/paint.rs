//! The materials of a grid: chequered floors, and another for each other kind of surface.

use glam::{DVec2, IVec2, Vec3Swizzles};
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

impl PaintLayer for CellPaint {
    fn extent(&self) -> Rect {
        self.solid.bounds(0.0).rect
    }

    fn coats(&self, grid: &Grid) -> Vec<Coat> {
        let (solid, CellMaterials { floors, slope, spikes, wall }) = (&self.solid, self.materials);
        // The places of the prisms at the corners of a square round each sample, whose half side is in samples.
        let around = |reach: f64| {
            let corners = [[-reach, -reach], [reach, -reach], [-reach, reach], [reach, reach]].map(DVec2::from);
            grid.map(|point| {
                corners.map(|corner| {
                    solid.place_at(solid.local((point + corner * grid.spacing).extend(0.0).xzy(), 0.0).xz())
                })
            })
        };
        let (under, near) = (around(0.25), around(1.25));
        let share = |places: &[[IVec2; 4]], is_meant: &dyn Fn(Prism) -> bool, full: f32| {
            let count = |places: &[IVec2; 4]| {
                places.iter().filter_map(|at| solid.prism(*at)).filter(|prism| is_meant(*prism)).count()
            };
            Some(places.iter().map(|places| (count(places) as f32 / full).min(1.0)).collect())
        };
        let coat = |material, opacity| Coat::new(Pigment::Material(material), opacity);
        // A face's own vertices have its normal, so its slope parts it from the floor more crisply than its place can.
        let steeper = |degrees: f64, material, is_meant: &dyn Fn(&Kind) -> bool| Coat {
            uprightness: Some(Band::of_slopes(Some(degrees), None, 0.5)),
            ..coat(material, share(&near, &|prism| is_meant(&prism.cell.kind), 1.0))
        };
        let incline = solid.incline();
        vec![
            coat(floors[0], share(&near, &|_| true, 1.0)),
            coat(floors[1], share(&under, &|prism| prism.at.element_sum() % 2 != 0, 4.0)),
            coat(wall, share(&under, &|prism| prism.is_border, 4.0)),
            steeper(incline / 2.0, slope, &|kind| matches!(kind, Kind::Slope(_))),
            steeper(incline + 1.0, spikes, &|kind| *kind == Kind::Spikes),
            steeper(89.0, wall, &|_| true),
        ]
    }
}
