//! From the cells that are shown to pieces, and to what has changed among those.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use glam::I64Vec3;
use landwright_mesh::{Neighbours, Seams};
use rustc_hash::{FxHashMap, FxHashSet};

use super::load::Goods;
use super::scene::{Cell, Kind, Scene, enclosing};
use super::store::Store;
use super::{Content, Ground, Piece, PieceId};

/// The pieces that the consumer will have once it has taken every swap so far.
#[derive(Default)]
pub struct Display {
    /// A chunk that has no triangle with its present seams has no id.
    pieces: FxHashMap<usize, Entry>,
}

/// It is keyed by its goods' address, which the weak pointer keeps from being used again.
type Entry = (Seams, Option<PieceId>, Weak<dyn Send + Sync>);

impl Display {
    /// The pieces to show and to hide. `filled` are those of the `shown` cells that have goods.
    pub fn change_to(
        &mut self,
        scene: &Scene,
        store: &Store,
        filled: &[Cell],
        shown: &FxHashSet<Cell>,
        last_id: &mut u64,
    ) -> (VecDeque<Piece>, Vec<PieceId>) {
        let room = FxHashMap::with_capacity_and_hasher(self.pieces.len(), Default::default());
        let (mut before, mut show, mut hide) = (std::mem::replace(&mut self.pieces, room), VecDeque::new(), Vec::new());
        let mut place = |goods: Weak<dyn Send + Sync>, seams: Seams, content: &dyn Fn() -> Option<Content>| {
            let identity = goods.as_ptr().addr();
            let id = match before.remove(&identity) {
                Some((old_seams, id, _)) if old_seams == seams => id,
                old => {
                    hide.extend(old.and_then(|(_, id, _)| id));
                    content().map(|content| {
                        *last_id += 1;
                        show.push_back(Piece { id: PieceId(*last_id), content });
                        PieceId(*last_id)
                    })
                }
            };
            self.pieces.insert(identity, (seams, id, goods));
        };
        for (cell, goods) in filled.iter().filter_map(|cell| Some((cell, store.get(*cell)?))) {
            match (goods, cell.kind) {
                (Goods::Collider(own), _) => {
                    place(weak(own), Seams::default(), &|| Some(Content::Collider(own.clone())))
                }
                (Goods::Props(own), Kind::Forest) => {
                    place(weak(own), Seams::default(), &|| Some(Content::Forest(own.clone())))
                }
                (Goods::Props(own), _) => place(weak(own), Seams::default(), &|| Some(Content::Props(own.clone()))),
                (Goods::Brood(chunks), Kind::Brood(level)) => {
                    for (chunk, nested) in chunks {
                        let Some(neighbours) = neighbours(scene, shown, level, *chunk) else { continue };
                        let seams = nested.seams(neighbours);
                        let ground = || Content::Ground(Ground { level, nested: nested.clone(), seams });
                        place(weak(nested), seams, &|| nested.has_triangles(seams).then(ground));
                    }
                }
                _ => {}
            }
        }
        hide.extend(before.into_values().filter_map(|(_, id, _)| id));
        (show, hide)
    }
}

fn weak<T: Send + Sync + 'static>(goods: &Arc<T>) -> Weak<dyn Send + Sync> {
    Arc::<T>::downgrade(goods)
}

/// `None` if the chunk's own brood is shown in its place.
fn neighbours(scene: &Scene, shown: &FxHashSet<Cell>, level: u32, chunk: I64Vec3) -> Option<Neighbours> {
    let is_split = |chunk: I64Vec3| level > 0 && shown.contains(&Cell::brood(level - 1, chunk));
    let is_coarser = |parent: I64Vec3| level < scene.top_level() && !shown.contains(&Cell::brood(level, parent));
    (!is_split(chunk)).then(|| Neighbours {
        coarser: enclosing(chunk).zip(0..).skip(1).map(|(parent, bit)| u8::from(is_coarser(parent)) << bit).sum(),
        finer: I64Vec3::AXES.into_iter().zip(0..).map(|(step, bit)| u8::from(is_split(chunk - step)) << bit).sum(),
    })
}
