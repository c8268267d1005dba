//! The field over one grid: where its surface can be, and its samples.

use crate::finite::assert_finite;
use crate::fold::Settled;
use crate::layer::Source;
use crate::math::max;
use crate::{
    Aabb, Block, Clamps, Coats, EditLayer, Grid, Ground, LandSolid, Layer, MaterialId, NO_EFFECT, REACH_CELLS, Samples,
    Span, Volume, VolumeBlend, vectorised,
};

/// A field with its 2D work done for one grid. All the blocks above and below share it.
pub struct Columns<'a> {
    layers: &'a [Layer],
    ground: Ground,
    land: Option<Settled<'a>>,
    has_walls: bool,
    limit: Aabb,
    volumes: Vec<Prepared<'a>>,
    /// The layers of edits that have clamps here, with the heights of those.
    edits: Vec<(&'a Layer, &'a dyn EditLayer, Vec<Span>)>,
    /// The ground's own comes first, even if it is empty.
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
    pub(crate) fn new(layers: &'a [Layer], limit: Aabb, grid: Grid) -> Self {
        let layers = if grid.crop(limit.rect).is_some() { layers } else { &[] };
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
        let edits = layers.iter().filter_map(|layer| match &layer.source {
            Source::Edits(source) => {
                Some((layer, &**source, source.spans(&grid))).filter(|(.., spans)| !spans.is_empty())
            }
            _ => None,
        });
        let edits: Vec<_> = edits.collect();
        surface_spans.extend(edits.iter().flat_map(|(.., spans)| spans).map(|span| span.padded(grid.spacing)));
        for span in surface_spans.iter_mut().filter(|span| !span.is_empty()) {
            assert!(span.low.is_finite() && span.high.is_finite(), "a layer gave endless heights; see `Volume::span`");
            *span = Span { low: limit.span.clamp(span.low), high: limit.span.clamp(span.high) };
        }
        Self { layers, ground, land, has_walls: walls.is_some(), limit, volumes, edits, surface_spans }
    }

    /// Where they lie.
    pub fn grid(&self) -> Grid {
        self.ground.grid
    }

    /// The same with only the ground and its walls: nothing is added, carved or clamped.
    #[must_use]
    pub fn without_volumes(mut self) -> Self {
        self.surface_spans.truncate(1);
        Self { volumes: Vec::new(), edits: Vec::new(), ..self }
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
        self.grid()
            .blocks_over(self.surface_spans.iter().map(|span| span.intersection(wanted.padded(self.grid().spacing))))
    }

    /// The heights outside which the columns have no surface.
    pub fn surface_spans(&self) -> impl Iterator<Item = Span> {
        self.surface_spans.iter().copied().filter(|span| !span.is_empty())
    }

    /// The heights at which a chunk may have surface, or need faces that close it against the
    /// next coarser level, whose columns over the same area are `coarser`.
    pub fn seam_spans(&self, coarser: &Self) -> Vec<Span> {
        // Between the two grounds, one level is solid and the other is air.
        let between = self.surface_spans[0].union(coarser.surface_spans[0]);
        let spans = self.surface_spans[1..].iter().chain(&coarser.surface_spans[1..]).copied().chain([between]);
        let cell = self.grid().spacing;
        let padded = |Span { low, high }| Span { low: low - 3.0 * cell, high: high + cell };
        spans.filter(|span| !span.is_empty()).map(padded).collect()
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
        for (layer, source, spans) in &self.edits {
            let near = spans.iter().map(|span| span.intersection(block.span())).filter(|span| !span.is_empty());
            if let Some(part) = block.crop(near.fold(Span::EMPTY, Span::union).padded(0.5 * block.grid.spacing)) {
                let mut clamps = Clamps {
                    least: vec![-NO_EFFECT; part.count()],
                    most: vec![NO_EFFECT; part.count()],
                    materials: Vec::new(),
                };
                source.clamps(&part, &mut clamps);
                samples.clamp(layer, part, &clamps);
            }
        }
        samples.flatten_outside(self.limit.span);
        samples.uncover_outside(self.limit.rect);
    }

    /// The topmost surface of each column, where there is one.
    pub fn tops(&self, samples: &mut Samples) -> Vec<Option<Top>> {
        let Ground { grid, heights, covered } = &self.ground;
        if self.volumes.is_empty()
            && self.edits.is_empty()
            && !self.has_walls
            && grid.crop(self.limit.rect) == Some(*grid)
        {
            let top = |(&height, covered): (&f32, &bool)| {
                covered.then_some(Top { height: self.limit.span.clamp(height.into()) as f32, material: None })
            };
            return heights.iter().zip(covered).map(top).collect();
        }
        let mut tops = vec![None; grid.count()];
        let has_solids = !self.edits.is_empty()
            || self.volumes.iter().any(|prepared| matches!(prepared.blend, VolumeBlend::Add { .. }));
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
                        // The nearer sample's, as in a mesh.
                        Top { height, material: samples.material(if rise < 0.5 { under } else { over }) }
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
        assert_finite(distances, "a distance", &part.grid);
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
