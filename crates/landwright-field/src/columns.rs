//! The field over one grid: where its surface can be, and its samples.

use std::collections::BTreeMap;

use crate::fold::Settled;
use crate::layer::Source;
use crate::math::max;
use crate::{
    Block, CHUNK_CELLS, CHUNK_SAMPLES, Coats, Grid, Ground, LandSolid, Layer, MaterialId, NO_EFFECT, REACH_CELLS, Rect,
    Samples, Span, Volume, VolumeBlend, vectorised,
};

/// A field with its 2D work done for one grid. All the blocks above and below share it.
pub struct Columns<'a> {
    layers: &'a [Layer],
    ground: Ground,
    land: Option<Settled<'a>>,
    has_walls: bool,
    limit: Rect,
    volumes: Vec<Prepared<'a>>,
    surface_spans: Vec<Span>,
}

struct Prepared<'a> {
    layer: Layer,
    blend: VolumeBlend,
    grid: Grid,
    volume: Volume<'a>,
    mask: Option<Vec<f32>>,
}

/// The topmost surface of a column, interpolated between samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Top {
    /// Metres.
    pub height: f32,
    /// The material of the volume that makes it, if that has one.
    pub material: Option<MaterialId>,
}

impl<'a> Columns<'a> {
    pub(crate) fn new(layers: &'a [Layer], limit: Rect, grid: Grid) -> Self {
        let layers = if grid.crop(limit).is_some() { layers } else { &[] };
        let (ground, land) = Ground::new(layers, grid, |_, _, _| {});
        let mut volumes = Vec::new();
        if let Some(Settled { index, sheets, body, .. }) = &land {
            volumes.extend(body.solids(sheets).into_iter().map(|LandSolid { grid, volume, blend, material }| {
                Prepared { layer: Layer { material, ..layers[*index].clone() }, blend, grid, volume, mask: None }
            }));
        }
        volumes.extend(layers.iter().filter_map(|layer| Prepared::new(layer, &ground)));
        volumes.sort_by_key(|prepared| prepared.blend != VolumeBlend::Displace);

        let walls = land.as_ref().and_then(|land| land.body.span(&land.sheets));
        let mut surface_spans = vec![ground.span().union(walls.unwrap_or(Span::EMPTY))];
        for Prepared { blend, volume, .. } in &volumes {
            match blend {
                VolumeBlend::Displace => surface_spans[0] = surface_spans[0].padded(volume.depth.into()),
                VolumeBlend::Add { .. } => surface_spans.push(volume.span),
                VolumeBlend::Subtract { .. } => {
                    // Carving shows only where something is solid.
                    let high = surface_spans.iter().fold(Span::EMPTY, |all, span| all.union(*span)).high;
                    surface_spans.push(volume.span.intersection(Span { high, ..Span::ALL }));
                }
            }
        }
        surface_spans.retain(|span| !span.is_empty());
        let is_bounded = |span: &Span| span.low.is_finite() && span.high.is_finite();
        assert!(surface_spans.iter().all(is_bounded), "a layer gave endless heights; see `Volume::span`");
        Self { layers, ground, land, has_walls: walls.is_some(), limit, volumes, surface_spans }
    }

    /// Where they lie.
    pub fn grid(&self) -> Grid {
        self.ground.grid
    }

    /// The paint over these columns: the same as [`Field::coats`](crate::Field::coats), but sooner.
    pub fn coats(&self) -> Coats {
        Coats::new(self.layers, self.ground.grid, self.land.as_ref())
    }

    /// The blocks that hold all of the surface, lowest first: one for each chunk that it may
    /// cross, trimmed to the planes that matter. The chunks left out are all air or all solid.
    pub fn surface_blocks(&self) -> Vec<Block> {
        self.surface_blocks_within(Span::ALL)
    }

    /// As [`Columns::surface_blocks`], for the surface between two heights and perhaps a little more.
    pub fn surface_blocks_within(&self, wanted: Span) -> Vec<Block> {
        let (grid, side) = (self.ground.grid, CHUNK_CELLS as i64);
        let mut planes_by_chunk = BTreeMap::new();
        for span in &self.surface_spans {
            // The slack covers the rounding of heights to f32.
            let span = span.padded(1e-3 * grid.spacing + 1e-6 * span.low.abs().max(span.high.abs()));
            let span = span.intersection(wanted.padded(grid.spacing));
            if span.is_empty() {
                continue;
            }
            let low = (span.low / grid.spacing).floor() as i64;
            let high = (span.high / grid.spacing).ceil() as i64 + 1;
            for chunk in low.div_euclid(side)..=(high - 2).div_euclid(side) {
                let (low, high) = (low.max(chunk * side), high.min(chunk * side + CHUNK_SAMPLES as i64 - 1));
                let planes = planes_by_chunk.entry(chunk).or_insert((low, high));
                *planes = (planes.0.min(low), planes.1.max(high));
            }
        }
        let block = |(low, high): (i64, i64)| Block { grid, bottom: low, planes: (high - low + 1) as usize };
        planes_by_chunk.into_values().map(block).collect()
    }

    /// Samples a block of these columns, reusing the memory of `samples`.
    ///
    /// # Panics
    /// If the block has other columns.
    pub fn sample(&self, block: Block, samples: &mut Samples) {
        assert_eq!(block.grid, self.ground.grid, "the block must have the prepared columns");
        let parts: Vec<_> = self
            .volumes
            .iter()
            .filter_map(|prepared| Some((prepared, Block { grid: prepared.grid, ..block }.crop(prepared.volume.span)?)))
            .collect();
        let keep_exact = parts.iter().any(|(prepared, _)| prepared.layer.sharp().is_some());
        samples.start(block, &self.ground.covered, keep_exact, |density| match &self.land {
            Some(land) if self.has_walls => land.body.fill(&land.sheets, &block, density),
            _ => self.ground.fill(&block, density),
        });
        for (prepared, part) in parts {
            samples.blend(&prepared.layer, prepared.blend, part, |distances| prepared.fill(&part, distances));
        }
        samples.uncover_outside(self.limit);
    }

    /// The topmost surface of each column, where there is one.
    pub fn tops(&self, samples: &mut Samples) -> Vec<Option<Top>> {
        let Ground { grid, heights, covered } = &self.ground;
        if self.volumes.is_empty() && !self.has_walls && grid.crop(self.limit) == Some(*grid) {
            let top = |(&height, covered): (_, &bool)| covered.then_some(Top { height, material: None });
            return heights.iter().zip(covered).map(top).collect();
        }
        let mut tops = vec![None; grid.count()];
        let has_solids = self.volumes.iter().any(|prepared| matches!(prepared.blend, VolumeBlend::Add { .. }));
        for block in self.surface_blocks().into_iter().rev() {
            self.sample(block, samples);
            let density = samples.density();
            for (column, top) in tops.iter_mut().enumerate().filter(|(_, top)| top.is_none()) {
                *top = (0..block.planes - 1).rev().find_map(|plane| {
                    let (under, over) = (plane * grid.count() + column, (plane + 1) * grid.count() + column);
                    let crosses = density[under] < 0.0 && density[over] >= 0.0;
                    (crosses && samples.is_covered(under) && samples.is_covered(over)).then(|| {
                        let rise = density[under] / (density[under] - density[over]);
                        let height = (block.y(plane) + f64::from(rise) * grid.spacing) as f32;
                        Top { height, material: samples.material(under) }
                    })
                });
            }
            if tops.iter().zip(covered).all(|(top, covered)| top.is_some() || !(*covered || has_solids)) {
                break;
            }
        }
        tops
    }
}

impl<'a> Prepared<'a> {
    fn new(layer: &'a Layer, ground: &Ground) -> Option<Self> {
        let Source::Volume(source, blend) = &layer.source else { return None };
        let spacing = ground.grid.spacing;
        let influence = layer.influence(spacing);
        let grid = ground.grid.crop(influence.rect)?;
        let mask = layer.mask_weights(&grid);
        if mask.as_ref().is_some_and(|mask| mask.iter().all(|weight| *weight == 0.0)) {
            return None;
        }
        let mut volume = source.prepare(ground.crop(grid), REACH_CELLS * spacing + f64::from(blend.fillet()))?;
        volume.span = volume.span.intersection(influence.span);
        Some(Self { layer: layer.clone(), blend: *blend, grid, volume, mask })
    }

    fn fill(&self, part: &Block, distances: &mut [f32]) {
        (self.volume.fill)(part, distances);
        let Some(mask) = &self.mask else { return };
        // A fading mask shrinks a shape until nothing of it, or of its fillet, is left.
        let shrink = self.volume.depth + self.blend.fillet();
        for plane in distances.chunks_exact_mut(mask.len()) {
            let pairs = plane.iter_mut().zip(mask);
            if self.blend == VolumeBlend::Displace {
                vectorised!(pairs.for_each(|(distance, weight)| *distance *= weight));
            } else {
                vectorised!(pairs.for_each(|(distance, &weight)| {
                    let floor = if weight > 0.0 { -NO_EFFECT } else { NO_EFFECT };
                    *distance = max(*distance + (1.0 - weight) * shrink, floor);
                }));
            }
        }
    }
}
