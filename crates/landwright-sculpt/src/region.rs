//! Part of a layer as bytes, for a player who joins late.

use std::sync::Arc;

use landwright_field::{Aabb, Rect, Span};

use crate::error::{Result, SculptError, refused};
use crate::file::FORMAT;
use crate::file::rows::{put, seal, take, take_rect, unseal};
use crate::node::{Link, Node};
use crate::sculpt::{Footprint, Sculpt};
use crate::texel::{Bounds, Height, Paint, Texel};
use crate::tree::Place;

/// Whether a node has a say in an area, on any lattice that reads it.
fn matters(place: Place, area: Rect) -> bool {
    !place.cube().rect.intersection(area).is_empty()
}

fn root(tree: usize, spacing: f64, index: [i64; 3]) -> Place {
    match tree {
        Bounds::TREE => Place::root::<Bounds>(spacing, index),
        Height::TREE => Place::root::<Height>(spacing, index),
        _ => Place::root::<Paint>(spacing, index),
    }
}

/// A run of sealed parts, each after its length: a header, and then the nodes, parents first.
pub fn write(sculpt: &Sculpt, area: Rect) -> Result<Vec<u8>> {
    fn add_part(out: &mut Vec<u8>, bytes: &[u8]) {
        let sealed = seal(0, bytes);
        put(out, sealed.len() as u32);
        out.extend(sealed);
    }
    fn add_node(out: &mut Vec<u8>, link: &Arc<Link>, place: Place, area: Rect) -> Result<()> {
        let node = link.node()?;
        let children = place.children().filter(|(_, part)| matters(*part, area));
        let children: Vec<_> =
            children.filter_map(|(slot, part)| Some((slot, node.children[slot].as_ref()?, part))).collect();
        let mut bytes = vec![children.iter().map(|(slot, ..)| 1 << slot).sum()];
        node.write_planes(&mut bytes);
        add_part(out, &bytes);
        children.into_iter().try_for_each(|(_, child, part)| add_node(out, child, part, area))
    }
    // Meshes and smoothing read a little beyond their own place.
    let (area, mut header, mut out) = (area.padded(8.0 * sculpt.spacing()), Vec::new(), Vec::new());
    let roots = sculpt.trees.iter().flatten().map(|(index, link)| (link, root(link.tree, sculpt.spacing(), *index)));
    let roots: Vec<_> = roots.filter(|(_, place)| matters(*place, area)).collect();
    put(&mut header, FORMAT);
    put(&mut header, sculpt.spacing());
    put(&mut header, [area.corners(), sculpt.added.corners()]);
    roots
        .iter()
        .for_each(|(link, Place { index, .. })| put(&mut header, [link.tree as i64, index.x, index.y, index.z]));
    add_part(&mut out, &header);
    roots.into_iter().try_for_each(|(link, place)| add_node(&mut out, link, place, area))?;
    Ok(out)
}

struct Merge<'a> {
    rest: &'a [u8],
    area: Rect,
    into: &'a Sculpt,
}

pub fn read(own: Sculpt, bytes: &[u8]) -> Result<Sculpt> {
    let mut merge = Merge { rest: bytes, area: Rect::EMPTY, into: &own };
    let header = merge.part()?;
    let mut header = &header[..];
    let (format, spacing): (i32, f64) = take(&mut header).zip(take(&mut header)).ok_or_else(broken)?;
    if format != FORMAT || spacing != own.spacing() {
        let own = own.spacing();
        return refused(format!(
            "the region is of format {format} and a lattice of {spacing} m, and this layer of format {FORMAT} and {own} m"
        ));
    }
    let (area, added) = take_rect(&mut header).zip(take_rect(&mut header)).ok_or_else(broken)?;
    merge.area = area;
    let mut state = own.clone();
    for roots in &mut state.trees {
        roots.retain(|index, link| !matters(root(link.tree, spacing, *index), area));
    }
    while let Some([tree, x, y, z]) = take::<[i64; 4]>(&mut header) {
        let is_sound = (0..3).contains(&tree) && [x, y, z].iter().all(|index| index.unsigned_abs() < 1 << 32);
        let (tree, index) = (is_sound.then_some(tree as usize).ok_or_else(broken)?, [x, y, z]);
        state.trees[tree].insert(index, merge.node(tree, own.trees[tree].get(&index), root(tree, spacing, index))?);
    }
    // The coarsest nodes reach far beyond the area.
    let footprint = Footprint { bounds: Aabb { rect: Rect::ALL, span: Span::ALL }, halo: 0.0 };
    Ok(Sculpt { added: own.added.union(added), footprint, ..state })
}

fn broken() -> SculptError {
    SculptError::Refused("the region's bytes are damaged or cut short".into())
}

impl Merge<'_> {
    fn part(&mut self) -> Result<Vec<u8>> {
        take::<u32>(&mut self.rest)
            .and_then(|length| unseal(0, self.rest.split_off(..length as usize)?))
            .ok_or_else(broken)
    }

    /// The next node, with those of `old`'s children that lie outside the area.
    fn node(&mut self, tree: usize, old: Option<&Arc<Link>>, place: Place) -> Result<Arc<Link>> {
        let (bytes, old) = (self.part()?, old.map(Link::node).transpose()?);
        let (present, mut planes) = bytes.split_first().ok_or_else(broken)?;
        let mut node = Node::read_planes(tree, &mut planes).ok_or_else(broken)?;
        for (slot, part) in place.children() {
            let own = old.as_ref().and_then(|old| old.children[slot].as_ref());
            node.children[slot] = match present >> slot & 1 {
                1 => Some(self.node(tree, own, part)?),
                _ => own.filter(|_| !matters(part, self.area)).cloned(),
            };
        }
        Ok(self.into.vault.add(tree, node))
    }
}
