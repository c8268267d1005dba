//! The bricks' solids, bent with the grid and standing on their set's ground.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Vec2, Vec3};
use landwright_field::math::{max, min};
use landwright_field::{Block, Grid, LandSolid, NO_EFFECT, REACH_CELLS, Span, Volume, VolumeBlend};

use super::layout::Layout;
use super::tiers::heights_of;
use super::weights::Weights;
use super::{Frame, Survey};
use crate::{Brick, BrickSolid, Form};

/// Levels with fewer samples to a cell show no solids.
const LEAST_SAMPLES: f32 = 6.0;

/// A column under a brick.
#[derive(Clone, Copy)]
struct Post {
    column: usize,
    /// In kit metres from the brick's north-west corner.
    place: Vec2,
    window: f32,
}

fn has_solids(frame: Frame, brick: &Brick) -> bool {
    !brick.solids.is_empty() && frame.grid.spacing as f32 * LEAST_SAMPLES <= frame.cell
}

/// The sheet that solids' heights count from, if there are any.
pub fn datum(frame: Frame, layout: &Layout, weights: &Weights) -> Option<Vec<f32>> {
    let (mut datum, mut heights) = (None, BTreeMap::new());
    for (run, plan) in weights.runs() {
        let brick = plan.solved.brick.map(|pin| frame.bricks.kit.brick(pin.brick));
        if let Some(brick) = brick.filter(|brick| has_solids(frame, brick)) {
            let heights = heights.entry(brick.set).or_insert_with(|| heights_of(frame, layout, weights, brick.set));
            let datum = datum.get_or_insert_with(|| frame.plane(0.0));
            run.for_each(|column| datum[column] = heights[column] * frame.scale);
        }
    }
    datum
}

pub fn place(survey: &Survey, datum: &[f32]) -> Vec<LandSolid> {
    let (frame, mut placed) = (survey.frame, BTreeMap::new());
    for (run, plan) in survey.weights.runs() {
        let interior = plan.interior(frame.bricks).filter(|(brick, _)| has_solids(frame, brick));
        let Some(((brick, on_brick), pin)) = interior.zip(plan.solved.brick) else { continue };
        let (_, posts) = placed.entry((pin.at.to_array(), pin.brick)).or_insert((brick, Vec::new()));
        posts.extend(run.map(|column| {
            let (place, window) = on_brick(survey.layout.bent.within(column));
            Post { column, place: place * frame.cell, window }
        }));
    }
    let solids = placed.values().flat_map(|(brick, posts)| brick.solids.iter().map(move |solid| (solid, posts)));
    solids.filter_map(|(solid, posts)| over_posts(survey, solid, posts, datum)).collect()
}

fn over_posts(survey: &Survey, solid: &BrickSolid, posts: &[Post], datum: &[f32]) -> Option<LandSolid> {
    let (frame, scale) = (survey.frame, survey.frame.scale);
    let (VolumeBlend::Add { fillet } | VolumeBlend::Subtract { fillet }) = solid.blend else { return None };
    let reach = (REACH_CELLS * frame.grid.spacing) as f32 + fillet;
    let bounds: Vec<_> = solid.forms.iter().map(|form| form.bounds((reach + solid.roughness).into())).collect();

    // Each form with a column that it reaches, the heights that it reaches there, and their datum.
    let (mut visits, mut span) = (Vec::new(), Span::EMPTY);
    let (width, mut first, mut last) = (frame.grid.size[0], [usize::MAX; 2], [0; 2]);
    for post in posts.iter().filter(|post| post.window > 0.0) {
        for (form, bounds) in
            bounds.iter().enumerate().filter(|(_, own)| own.rect.depth_of(post.place.as_dvec2()) >= 0.0)
        {
            let heights =
                DVec2::new(bounds.span.low, bounds.span.high) * f64::from(scale) + f64::from(datum[post.column]);
            let (heights, spot) =
                (Span { low: heights.x, high: heights.y }, [post.column % width, post.column / width]);
            (first, last) =
                ([0, 1].map(|axis| first[axis].min(spot[axis])), [0, 1].map(|axis| last[axis].max(spot[axis])));
            span = span.union(heights);
            visits.push((*post, form, heights, datum[post.column]));
        }
    }
    let size = (!visits.is_empty()).then(|| [0, 1].map(|axis| last[axis] - first[axis] + 1))?;
    let grid =
        Grid { spacing: survey.spacing, min: [0, 1].map(|axis| frame.grid.min[axis] + first[axis] as i64), size };

    let (solid, rock, fading) = (solid.clone(), frame.rock(), 0.5 * frame.cell);
    let (blend, material) = (solid.blend, solid.material);
    let fill = move |block: &Block, distances: &mut [f32]| {
        distances.fill(NO_EFFECT);
        let noise = rock.fill(block);
        for (Post { column, place, window }, form, heights, datum) in &visits {
            let Some(part) = block.crop(*heights) else { continue };
            let start = (column / width - first[1]) * size[0] + column % width - first[0];
            for plane in (0..part.planes).map(|plane| plane + (part.bottom - block.bottom) as usize) {
                let (y, index) = ((block.y(plane) as f32 - datum) / scale, plane * grid.count() + start);
                let own = match &solid.forms[*form] {
                    Form::Simple(form) => form.distance(DVec3::new(place.x.into(), y.into(), place.y.into())) as f32,
                    Form::Sampled(form) => form.distance(Vec3::new(place.x, y, place.y)),
                };
                let own = own
                    + solid.roughness * min(max(noise[index], -1.0), 1.0)
                    + (1.0 - window) * (1.0 - window) * (1.0 - window) * fading;
                let own = solid.floor.map_or(own, |floor| max(own, floor - y));
                distances[index] = min(distances[index], if own < reach { own * scale } else { NO_EFFECT });
            }
        }
    };
    let fillet = fillet * scale;
    let blend = if matches!(blend, VolumeBlend::Add { .. }) {
        VolumeBlend::Add { fillet }
    } else {
        VolumeBlend::Subtract { fillet }
    };
    Some(LandSolid { grid, volume: Volume { span, depth: NO_EFFECT, fill: Box::new(fill) }, blend, material })
}
