//! A consumer that holds the streamer to its protocol.

use std::collections::{BTreeMap, BTreeSet};

use landwright::stream::{Content, Event, Ground, PieceId, Problem, Streamer, Viewer};
use landwright::{Collider, DVec3, Prop};

#[derive(Default)]
pub struct Consumer {
    pub pieces: BTreeMap<PieceId, Content>,
    pub shown: BTreeSet<PieceId>,
    pub unacknowledged: Vec<PieceId>,
    pub problems: Vec<Problem>,
    /// How many pieces it has been given.
    pub prepared: usize,
    ids: BTreeSet<PieceId>,
}

impl Consumer {
    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::Prepare(piece) => {
                assert!(self.ids.insert(piece.id), "an id came twice");
                self.pieces.insert(piece.id, piece.content.clone());
                self.unacknowledged.push(piece.id);
                self.prepared += 1;
            }
            Event::Commit { show, hide } => {
                assert!(self.unacknowledged.iter().all(|id| !show.contains(id)), "a commit came too soon");
                assert!(hide.iter().all(|id| self.shown.remove(id)), "it hid what was not shown");
                assert!(show.iter().all(|id| self.pieces.contains_key(id) && self.shown.insert(*id)));
            }
            Event::Drop(id) => {
                assert!(self.pieces.remove(id).is_some() && !self.shown.contains(id), "it dropped what it must not");
                self.unacknowledged.retain(|other| other != id);
            }
            Event::Problem(problem) => self.problems.push(problem.clone()),
        }
    }

    pub fn settle(&mut self, streamer: &mut Streamer, viewers: &[Viewer]) {
        self.unacknowledged.clear();
        streamer.settle(viewers, |event| {
            self.apply(&event);
            self.unacknowledged.clear();
        });
        assert!(self.pieces.keys().eq(&self.shown), "a piece was neither shown nor dropped");
    }

    fn contents(&self) -> impl Iterator<Item = &Content> {
        self.shown.iter().map(|id| &self.pieces[id])
    }

    /// By level and chunk.
    pub fn grounds(&self) -> BTreeMap<(u32, [i64; 3]), &Ground> {
        let mut grounds = BTreeMap::new();
        for content in self.contents() {
            if let Content::Ground(ground) = content {
                assert!(grounds.insert((ground.level(), ground.chunk()), ground).is_none(), "a chunk is shown twice");
            }
        }
        grounds
    }

    pub fn triangles(&self) -> Vec<[DVec3; 3]> {
        self.grounds().values().flat_map(|ground| ground.mesh().world_triangles().collect::<Vec<_>>()).collect()
    }

    pub fn colliders(&self) -> BTreeMap<[i64; 3], &Collider> {
        let colliders = self
            .contents()
            .filter_map(|content| if let Content::Collider(own) = content { Some(&**own) } else { None });
        colliders.map(|collider| (collider.chunk, collider)).collect()
    }

    pub fn forests(&self) -> BTreeMap<u64, Prop> {
        let tiles =
            self.contents().filter_map(|content| if let Content::Forest(tile) = content { Some(tile) } else { None });
        tiles.flat_map(|tile| &tile.props).map(|prop| (prop.site.id, *prop)).collect()
    }

    pub fn props(&self) -> BTreeMap<u64, Prop> {
        let tiles =
            self.contents().filter_map(|content| if let Content::Props(tile) = content { Some(tile) } else { None });
        tiles.flat_map(|tile| &tile.props).map(|prop| (prop.site.id, *prop)).collect()
    }
}

/// The chunks of the coarser levels that hold one.
pub fn ancestors((level, chunk): (u32, [i64; 3])) -> impl Iterator<Item = (u32, [i64; 3])> {
    (1..8).map(move |up| (level + up, chunk.map(|index| index >> up)))
}
