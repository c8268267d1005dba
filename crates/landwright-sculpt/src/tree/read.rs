//! Reading a tree on any lattice.

use std::ops::Range;
use std::sync::Arc;

use landwright_field::{Block, Grid, Span};

use super::{Along, Place, Roots, interpolate, level_for, offset, texels};
use crate::error::Result;
use crate::node::Link;
use crate::sculpt::Sculpt;
use crate::texel::Texel;

/// Gets a node's texels, where they lie, and the part of that for which they speak.
type Visit<'a, T> = dyn FnMut(&[T], Place, Place) + 'a;

impl Sculpt {
    /// Calls `visit` for the samples of a block that may have been edited, with each one's index, its
    /// texel, and the spacing of the lattice that this is from. A flat kind needs a block of one plane.
    pub(crate) fn read<T: Texel>(&self, block: &Block, mut visit: impl FnMut(usize, T, f64)) -> Result<()> {
        let strides = block.strides();
        let touches = |place: Place| (0..3).all(|axis| !samples_in(block, place, axis).is_empty());
        self.walk(block.grid.spacing, &touches, &mut |texels: &[T], place, part| {
            let [xs, ys, zs] = [0, 1, 2].map(|axis| {
                let (ratio, cells) = (block.grid.spacing / place.spacing, T::CELLS[axis]);
                let along = |sample: usize| {
                    let at = ((block.min()[axis] + sample as i64) as f64 * ratio - place.first()[axis] as f64)
                        .clamp(0.0, cells as f64);
                    (sample * strides[axis], (at as usize, (at - f64::from(at as u32)) as f32))
                };
                samples_in(block, part, axis).map(along).collect::<Vec<(usize, Along)>>()
            });
            for (y, z) in ys.iter().flat_map(|y| zs.iter().map(move |z| (y, z))) {
                if block.grid.spacing == place.spacing {
                    let row = &texels[offset::<T>([xs[0].1.0, y.1.0, z.1.0])..][..xs.len()];
                    let edited = (xs[0].0 + y.0 + z.0..).zip(row).filter(|(_, texel)| **texel != T::NONE);
                    edited.for_each(|(index, texel)| visit(index, *texel, place.spacing));
                } else {
                    xs.iter().for_each(|x| visit(x.0 + y.0 + z.0, interpolate(texels, [x.1, y.1, z.1]), place.spacing));
                }
            }
        })
    }

    /// The heights at which some columns may have been edited, in order and apart.
    pub(crate) fn spans<T: Texel>(&self, grid: &Grid) -> Result<Vec<Span>> {
        let (block, mut spans) = (Block { grid: *grid, bottom: 0, planes: 1 }, Vec::<Span>::new());
        let touches = |place: Place| [0, 2].into_iter().all(|axis| !samples_in(&block, place, axis).is_empty());
        self.walk::<T>(grid.spacing, &touches, &mut |_, _, part| spans.push(part.cube().span))?;
        spans.sort_by(|a, b| a.low.total_cmp(&b.low));
        spans.dedup_by(|next, joined| {
            let meets = next.low <= joined.high;
            *joined = if meets { joined.union(*next) } else { *joined };
            meets
        });
        Ok(spans)
    }

    fn walk<T: Texel>(&self, spacing: f64, touches: &dyn Fn(Place) -> bool, visit: &mut Visit<T>) -> Result<()> {
        let (roots, level): (&Roots, _) = (&self.trees[T::TREE], level_for(self.spacing(), spacing));
        let roots = roots.iter().map(|(index, link)| (link, Place::root::<T>(self.spacing(), *index)));
        roots
            .filter(|(_, place)| touches(*place))
            .try_for_each(|(link, place)| descend(link, place, level, touches, visit))
    }
}

fn descend<T: Texel>(
    link: &Arc<Link>,
    place: Place,
    level: u32,
    touches: &dyn Fn(Place) -> bool,
    visit: &mut Visit<T>,
) -> Result<()> {
    let node = link.node()?;
    if place.level == level {
        texels(&node.view).into_iter().for_each(|view| visit(view, place, place));
        return Ok(());
    }
    let has_edits = |(slot, _): &(usize, Place)| node.base.is_some() || node.children[*slot].is_some();
    for (slot, part) in place.children().filter(has_edits).filter(|(_, part)| touches(*part)) {
        match &node.children[slot] {
            Some(child) => descend(child, part, level, touches, visit)?,
            None => texels(&node.base).into_iter().for_each(|base| visit(base, place, part)),
        }
    }
    Ok(())
}

/// Those of a block's samples along one axis that lie in a node. Each lies in just one.
fn samples_in(block: &Block, place: Place, axis: usize) -> Range<usize> {
    let (count, ratio) = (block.size()[axis], block.grid.spacing / place.spacing);
    let from = |point: i64| ((point as f64 / ratio).ceil() as i64 - block.min()[axis]).clamp(0, count as i64) as usize;
    let (first, cells) = (place.first()[axis], place.cells[axis]);
    if cells == 0 { 0..count } else { from(first)..from(first + cells) }
}
