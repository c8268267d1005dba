//! Changing a tree. Every level is edited from the brush itself, so none is a copy of another's errors.
//!
//! A brush is kept only as finely as a bounded number of texels allows. Finer levels interpolate
//! that, so a brush of 500 m costs no more than one of 50, but for the finer edits that it meets.

use std::sync::Arc;

use glam::{DVec3, I64Vec3};
use landwright_field::Aabb;

use super::{Place, interpolate, offset, texels};
use crate::error::{Result, refused};
use crate::node::{Link, Node, Plane};
use crate::sculpt::Sculpt;
use crate::texel::{Texel, plane_count};
use crate::vault::Vault;

/// The most nodes of earlier edits that one brush may go through, which bounds its time and memory.
const MOST_REVISITED: usize = 10_000;

/// What an edit has met so far.
struct Tally {
    revisited: usize,
    refined: Aabb,
}

/// What an edit does within a node.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Nothing,
    Some,
    /// It makes every texel the same, whatever it was.
    Overwrites,
}

pub trait Edit<T: Texel> {
    /// The box outside which it changes no texel on a lattice of `spacing`.
    fn bounds(&self, spacing: f64) -> Aabb;

    /// The finest level for which it makes nodes.
    fn finest_level(&self) -> u32;

    /// It is within [`Edit::bounds`].
    fn reach(&self, _place: Place) -> Reach {
        Reach::Some
    }

    fn apply(&self, texel: T, point: DVec3, spacing: f64) -> T;
}

impl Sculpt {
    /// Gives the box in which an earlier, coarsely kept edit got finer nodes, which may round it otherwise.
    pub(crate) fn edit<T: Texel>(&mut self, edit: &impl Edit<T>) -> Result<Aabb> {
        let mut tally = Tally { revisited: 0, refined: Aabb::EMPTY };
        let origin = Place::root::<T>(self.spacing(), [0; 3]);
        let (width, rank) = (origin.cells.x as f64 * origin.spacing, I64Vec3::from(origin.cells.cmpgt(I64Vec3::ZERO)));
        let [low, high] = edit.bounds(origin.spacing).corners();
        let [first, last] = [low - origin.spacing, high].map(|corner| (corner / width).floor().as_i64vec3() * rank);
        let rows = (first.y..=last.y).flat_map(|y| (first.z..=last.z).map(move |z| (y, z)));
        for index in rows.flat_map(|(y, z)| (first.x..=last.x).map(move |x| [x, y, z])) {
            let (place, roots) = (Place::root::<T>(self.spacing(), index), &mut self.trees[T::TREE]);
            match edit_node(&self.vault, edit, roots.get(&index), place, &None, &mut tally)? {
                Some(link) => roots.insert(index, link),
                None => roots.remove(&index),
            };
        }
        Ok(tally.refined)
    }
}

/// The node that is to take the place of `old`. `above` is the base of its parent.
fn edit_node<T: Texel>(
    vault: &Arc<Vault>,
    edit: &impl Edit<T>,
    old: Option<&Arc<Link>>,
    place: Place,
    above: &Plane,
    tally: &mut Tally,
) -> Result<Option<Arc<Link>>> {
    // The finer levels reach no farther than this one.
    let bounds = edit.bounds(place.spacing);
    let reach = if place.cube().meets(bounds) { edit.reach(place) } else { Reach::Nothing };
    if reach == Reach::Nothing {
        return Ok(old.cloned());
    }
    tally.revisited += usize::from(old.is_some());
    if tally.revisited > MOST_REVISITED {
        return refused("the brush would rewrite too many finer edits at once; use a smaller one");
    }
    let before = match old {
        Some(link) => link.node()?,
        None => {
            let view = texels::<T>(above).and_then(|above| refined(above, place));
            Arc::new(Node { base: view.clone().filter(|_| place.level > 0), view, children: Default::default() })
        }
    };
    let is_last = place.level <= edit.finest_level() || reach == Reach::Overwrites;
    let mut node = Node { view: applied(edit, &before.view, place, bounds), ..Node::default() };
    node.base = match &before.base {
        _ if place.level == 0 => None,
        base if !is_last => base.clone(),
        base if is_same(base, &before.view) => node.view.clone(),
        base => applied(edit, base, place, bounds),
    };
    for (slot, part) in place.children().filter(|_| reach != Reach::Overwrites) {
        let child = before.children[slot].as_ref();
        if child.is_some() || !is_last {
            node.children[slot] = edit_node(vault, edit, child, part, &before.base, tally)?;
        }
    }
    let has_same_children = node.children.iter().zip(&before.children).all(|(new, old)| is_same(new, old));
    if has_same_children && is_same(&node.view, &before.view) && is_same(&node.base, &before.base) {
        return Ok(old.cloned());
    }
    if old.is_none() && above.is_some() {
        tally.refined = tally.refined.union(place.cube());
    }
    // A blank node is needed to hide its parent's base.
    Ok((!node.is_blank() || above.is_some()).then(|| vault.add(T::TREE, node)))
}

fn is_same<T: ?Sized>(a: &Option<Arc<T>>, b: &Option<Arc<T>>) -> bool {
    a.as_ref().map(Arc::as_ptr).map(<*const T>::addr) == b.as_ref().map(Arc::as_ptr).map(<*const T>::addr)
}

/// A plane after an edit: the very same one, if nothing changes.
fn applied<T: Texel>(edit: &impl Edit<T>, plane: &Plane, place: Place, bounds: Aabb) -> Plane {
    let [low, high] = bounds.corners().map(|corner| corner / place.spacing - place.first().as_dvec3());
    let (first, last) = (low.ceil().as_i64vec3().max(I64Vec3::ZERO), high.floor().as_i64vec3().min(place.cells));
    let (old, mut new) = (texels::<T>(plane), Vec::new());
    for (y, z) in (first.y..=last.y).flat_map(|y| (first.z..=last.z).map(move |z| (y, z))) {
        for x in first.x..last.x + 1 {
            let index = offset::<T>([x as usize, y as usize, z as usize]);
            let before = old.map_or(T::NONE, |old| old[index]);
            let after =
                edit.apply(before, (place.first() + I64Vec3::new(x, y, z)).as_dvec3() * place.spacing, place.spacing);
            if after != before {
                if new.is_empty() {
                    new = old.map_or_else(|| vec![T::NONE; plane_count::<T>()], <[T]>::to_vec);
                }
                new[index] = after;
            }
        }
    }
    if new.is_empty() { plane.clone() } else { plane_of(&new) }
}

/// A node's part of its parent's texels, on its own lattice.
fn refined<T: Texel>(above: &[T], place: Place) -> Plane {
    let along = |axis: usize| {
        let start = (place.index[axis] & 1) as usize * T::CELLS[axis];
        (start..=start + T::CELLS[axis]).map(|halves| (halves / 2, (halves % 2) as f32 / 2.0))
    };
    let points = along(1).flat_map(|y| along(2).flat_map(move |z| along(0).map(move |x| [x, y, z])));
    plane_of(&points.map(|point| interpolate(above, point).refined()).collect::<Vec<_>>())
}

fn plane_of<T: Texel>(texels: &[T]) -> Plane {
    texels.iter().any(|texel| *texel != T::NONE).then(|| bytemuck::cast_slice(texels).into())
}
