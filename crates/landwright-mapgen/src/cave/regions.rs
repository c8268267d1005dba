//! The open regions of a board, found by joining the runs of each row to those of the row before.

use glam::IVec2;
use petgraph::unionfind::UnionFind;

use super::board::Board;
use crate::set_bits;

/// Open cells that are joined through their sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The westernmost cell of its northernmost row.
    pub first: IVec2,
    /// How many cells it has.
    pub cells: usize,
}

/// Open cells side by side in one row.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub row: u16,
    pub start: u16,
    pub end: u16,
    pub region: u32,
}

impl Board {
    /// Its open regions, in the order of their first cells.
    pub fn regions(&self) -> Vec<Region> {
        self.runs().1
    }

    /// The cells of the open region that has the most, in rows from the north.
    pub fn main_region(&self) -> impl Iterator<Item = IVec2> + use<> {
        let (runs, regions) = self.runs();
        let main = largest(&regions);
        let own = runs.into_iter().filter(move |run| Some(run.region as usize) == main);
        own.flat_map(|run| (run.start..run.end).map(move |column| IVec2::new(column.into(), run.row.into())))
    }

    pub(super) fn runs(&self) -> (Vec<Run>, Vec<Region>) {
        let (mut runs, mut joined, mut above, mut ends) = (Vec::new(), UnionFind::<u32>::new_empty(), 0, Vec::new());
        for row in 0..self.height {
            let (first, mut before) = (runs.len(), 0);
            ends.clear();
            for (index, open) in self.rock[self.row(row)].iter().map(|rock| !rock).chain([0]).enumerate() {
                ends.extend(set_bits(open ^ (open << 1 | before)).map(|bit| (64 * index + bit) as u16));
                before = open >> 63;
            }
            for &[start, end] in ends.as_chunks().0 {
                let own = joined.new_set();
                above += runs[above..first].iter().take_while(|run: &&Run| run.end <= start).count();
                for touching in runs[above..first].iter().take_while(|run| run.start < end) {
                    joined.union(touching.region, own);
                }
                runs.push(Run { row: row as u16, start, end, region: own });
            }
            above = first;
        }

        let (mut regions, mut numbers) = (Vec::new(), vec![u32::MAX; runs.len()]);
        for run in &mut runs {
            let number = &mut numbers[joined.find_mut(run.region) as usize];
            if *number == u32::MAX {
                *number = regions.len() as u32;
                regions.push(Region { first: IVec2::new(run.start.into(), run.row.into()), cells: 0 });
            }
            run.region = *number;
            regions[*number as usize].cells += usize::from(run.end - run.start);
        }
        (runs, regions)
    }
}

/// The first of the regions that have the most cells.
pub(super) fn largest(regions: &[Region]) -> Option<usize> {
    (0..regions.len()).rev().max_by_key(|index| regions[*index].cells)
}
