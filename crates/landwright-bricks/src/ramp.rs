//! Which edges have ramps, where those run, and how high they may be.

use glam::{DVec2, DVec3};
use landwright_field::math::mix;

use crate::bricks::Chance;
use crate::{Axis, Bricks, Cell, CellRect, Edge, EditError, Kit, Map, Ramp, SetId};

/// A ramp climbs this share of what a straight slope at the agent's limit would over one cell.
/// Its ends are rounded, which makes its middle a quarter steeper, and the rest is for the ground.
const RAMP_SHARE: f64 = 0.6;

/// A ramp, with nothing left to chance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RampSite {
    /// The edge that it follows.
    pub edge: Edge,
    /// The corners at its foot and its head.
    pub ends: [Cell; 2],
    /// Their sets.
    pub sets: [SetId; 2],
    /// How far east or south of the edge it crosses the cliff, in cells.
    pub position: f32,
    /// In cells.
    pub width: f32,
}

impl RampSite {
    /// How many cells east or south of its edge its middle lies, from 0 at one end to 1 at the other.
    pub(crate) fn swing(&self, along: f32) -> f32 {
        let bow = 4.0 * along * (1.0 - along);
        self.position * bow * bow
    }

    /// In kit metres, from 0 at its foot to 1 at its head: straight, with a fifth at each end rounded off.
    pub(crate) fn height(&self, kit: &Kit, along: f32) -> f32 {
        let from_end = along.min(1.0 - along);
        let climbed = if from_end < 0.2 { from_end * from_end / 0.32 } else { (from_end - 0.1) / 0.8 };
        mix(
            kit.set(self.sets[0]).height,
            kit.set(self.sets[1]).height,
            if along < 0.5 { climbed } else { 1.0 - climbed },
        )
    }
}

impl Bricks {
    /// The ramp on an edge, if it has a cliff that is passable.
    pub fn ramp(&self, edge: Edge) -> Option<RampSite> {
        let (mut ends, Ramp { position, width }) = (edge.ends(), wanted_ramp(&self.map, edge)?);
        let mut sets = [self.map.set(ends[0])?, self.map.set(ends[1])?];
        if sets[0] > sets[1] {
            (ends, sets) = ([ends[1], ends[0]], [sets[1], sets[0]]);
        }
        let tiers = sets.map(|set| self.kit.tier(set));
        let beside = edge.cells().map(|cell| self.map.corners(cell));
        if tiers[0] == tiers[1] || beside == [None; 2] {
            return None;
        }
        // It keeps away from the rim, and from a third tier, whose cliff must stay whole.
        let [before, after] = beside.map(|corners| {
            let is_free = corners.is_some_and(|corners| corners.iter().all(|set| tiers.contains(&self.kit.tier(*set))));
            if is_free { Ramp::MAX_POSITION } else { 0.0 }
        });
        let by_chance = (self.chance(edge.corner, Chance::Ramp(edge.axis)) % 257) as f32 / 1024.0 - 0.125;
        let usual = self.kit.transition(sets).ramp_width.map_or(1.0 / 7.0, |width| width / self.kit.cell_size());
        let in_cells = |metres: f32| metres / self.settings.cell_size as f32;
        Some(RampSite {
            edge,
            ends,
            sets,
            position: position.unwrap_or(by_chance).clamp(-before, after),
            width: width.map_or(usual, in_cells).max(in_cells(self.settings.least_ramp_width)).min(Ramp::MAX_WIDTH),
        })
    }

    /// Every ramp that touches `cells`, in rows from the north.
    pub fn ramps(&self, cells: CellRect) -> Vec<RampSite> {
        let sites = self.map.regions().into_iter().flat_map(|region| self.map.sites(region));
        let mut edges: Vec<_> = sites.flat_map(|(corner, _)| Edge::around_corner(corner)).collect();
        edges.retain(|edge| edge.cells().iter().any(|cell| cells.contains(*cell)));
        edges.sort_by_key(|edge| edge.order());
        edges.dedup();
        edges.into_iter().filter_map(|edge| self.ramp(edge)).collect()
    }

    /// Where the middle of a ramp lies, from 0 at its foot to 1 at its head, and how high that is
    /// before any other layer moves it.
    pub fn on_ramp(&self, ramp: &RampSite, along: f32) -> DVec3 {
        let [foot, head] = ramp.ends.map(|corner| self.position(corner));
        let across = if ramp.edge.axis == Axis::East { DVec2::Y } else { DVec2::X };
        let at = foot.lerp(head, along.into()) + across * f64::from(ramp.swing(along)) * self.settings.cell_size;
        DVec3::new(at.x, f64::from(ramp.height(&self.kit, along)) * self.scale(), at.y)
    }

    /// Refuses a ramp that is too narrow or too high for the agent, once other layers have stretched its rise by `stretch`.
    pub fn check_ramp(&self, ramp: &RampSite, stretch: f64) -> Result<(), EditError> {
        if self.settings.least_ramp_width > Ramp::MAX_WIDTH * self.settings.cell_size as f32 {
            let (edge, least) = (ramp.edge, self.settings.least_ramp_width);
            return Err(EditError::Invalid(format!(
                "the ramp on {edge} would have to be {least} m wide for the agent, and the cells are too small for that"
            )));
        }
        let slope = libm::tan(self.settings.agent_slope.min(60.0).to_radians());
        let (rise, most) = (
            stretch * f64::from(self.kit.rise(ramp.sets)) * self.scale(),
            RAMP_SHARE * slope * self.settings.cell_size,
        );
        if rise <= most {
            return Ok(());
        }
        let place = self.middle(ramp.edge).into();
        let sets = ramp.sets.map(|set| self.kit.set(set).name.clone());
        Err(EditError::RampTooHigh { edge: ramp.edge, place, sets, rise, most })
    }
}

/// The ramp that an edge gets if it has a cliff.
fn wanted_ramp(map: &Map, edge: Edge) -> Option<Ramp> {
    let [first, second] = edge.ends().map(|corner| map.site(corner));
    let [outwards, back] = edge.open_sides();
    first.edges[edge.axis as usize].ramp.or((first.open[outwards] || second.open[back]).then(Ramp::default))
}
