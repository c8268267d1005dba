//! Draws a graph without crossings, leaving out the edges that make that impossible.
//!
//! Faces are found as by Demoucron, Malgrange and Pertuiset, "Graphes planaires", 1964. Nodes are then placed
//! as by Tutte, "How to Draw a Graph", 1963.

use glam::Vec2;
use landwright_field::dice::{Dice, heading};
use petgraph::unionfind::UnionFind;

use crate::set_bits;

/// A bit for each node.
type Nodes = u128;
pub const MAX_NODES: usize = Nodes::BITS as usize;

/// A closed walk. It passes a cut node more than once.
type Face = Vec<usize>;

fn members(nodes: Nodes) -> impl Iterator<Item = usize> {
    set_bits(nodes as u64).chain(set_bits((nodes >> 64) as u64).map(|node| node + 64))
}

fn set_of(nodes: &[usize]) -> Nodes {
    nodes.iter().fold(0, |set, node| set | 1 << node)
}

/// The edges of a spanning tree, and the others. Made-up edges complete the tree, where the graph is in pieces.
fn tree_first(count: usize, edges: &[[usize; 2]]) -> [Vec<[usize; 2]>; 2] {
    let mut joined = UnionFind::new(count);
    let (mut tree, others): (Vec<_>, _) = edges.iter().partition(|[a, b]| joined.union(*a, *b));
    tree.extend((1..count).map(|node| [node, node - 1]).filter(|[a, b]| joined.union(*a, *b)));
    [tree, others]
}

/// Edges that can be drawn without crossings, so that no more can. Of those that compete, the earlier is kept.
///
/// Each edge names its lower node first, and none is a loop or a repeat.
pub fn planar_part(count: usize, edges: &[[usize; 2]]) -> Vec<[usize; 2]> {
    let [mut kept, others] = tree_first(count, edges);
    if faces(count, &[&kept[..], &others].concat()).is_some() {
        return edges.to_vec();
    }
    for edge in others {
        kept.push(edge);
        kept.truncate(kept.len() - usize::from(faces(count, &kept).is_none()));
    }
    kept.retain(|[a, b]| a < b);
    kept
}

/// A place in the unit disc for each node of a planar graph. The outer face has many of the `outer` nodes.
pub fn draw(count: usize, edges: &[[usize; 2]], outer: &[usize], dice: &mut Dice) -> Vec<Vec2> {
    let edges = tree_first(count, edges).concat();
    let faces = faces(count, &edges).expect("the graph is planar");
    let worth = |face: &Face| {
        (face.len() + 2 * (set_of(face) & set_of(outer)).count_ones() as usize) as f32 * dice.between(1.0, 1.3)
    };
    let worths: Vec<_> = faces.iter().map(worth).collect();
    let outer = (0..faces.len()).max_by_key(|face| worths[*face].to_bits()).expect("a graph has a face");
    spread(count, &edges, &faces, outer, dice.roll())
}

/// The faces of a connected graph, if it is planar.
fn faces(count: usize, edges: &[[usize; 2]]) -> Option<Vec<Face>> {
    let mut undrawn: Vec<Nodes> = vec![0; count];
    for [a, b] in edges {
        undrawn[*a] |= 1 << b;
        undrawn[*b] |= 1 << a;
    }
    let (mut faces, mut drawn) = (vec![vec![0]], 1);
    loop {
        let sets: Vec<_> = faces.iter().map(|face| set_of(face)).collect();
        let homes =
            |ends: Nodes| sets.iter().enumerate().filter(move |(_, set)| *set & ends == ends).map(|(index, _)| index);
        // What hangs from one node fits anywhere, so it waits; of the rest, that with the least choice goes first.
        let choice = |fragment: &Fragment| (fragment.ends.count_ones() < 2, homes(fragment.ends).count());
        let Some(fragment) = fragments(&undrawn, drawn).into_iter().min_by_key(choice) else { return Some(faces) };
        let (home, path) = (homes(fragment.ends).max_by_key(|face| faces[*face].len())?, fragment.path(&undrawn));
        for [a, b] in path.array_windows() {
            undrawn[*a] &= !(1 << b);
            undrawn[*b] &= !(1 << a);
        }
        let (face, last) = (&mut faces[home], path[path.len() - 1]);
        let start = face.iter().position(|node| *node == path[0]).expect("the face has the fragment's ends");
        face.rotate_left(start);
        match face.iter().position(|node| *node == last) {
            Some(end) => {
                let rest = [&face[end..], &path[..path.len() - 1]].concat();
                face.truncate(end);
                face.extend(path[1..].iter().rev());
                faces.push(rest);
            }
            None if face.len() == 1 => face.push(last),
            None => face.extend(&path),
        }
        drawn |= set_of(&path);
    }
}

/// A piece that is not yet drawn: one edge, or joined nodes with all their edges.
struct Fragment {
    inner: Nodes,
    /// The drawn nodes that it touches.
    ends: Nodes,
}

fn fragments(undrawn: &[Nodes], drawn: Nodes) -> Vec<Fragment> {
    let chords =
        members(drawn).flat_map(|a| members(undrawn[a] & drawn).filter(move |b| a < *b).map(move |b| set_of(&[a, b])));
    let (mut found, mut seen): (Vec<_>, _) = (chords.map(|ends| Fragment { inner: 0, ends }).collect(), drawn);
    for node in 0..undrawn.len() {
        let (mut new, mut fragment) = (1 << node & !seen, Fragment { inner: 0, ends: 0 });
        while new != 0 {
            (seen, fragment.inner) = (seen | new, fragment.inner | new);
            let around = members(new).fold(0, |around, node| around | undrawn[node]);
            (new, fragment.ends) = (around & !seen, fragment.ends | around & drawn);
        }
        found.extend((fragment.inner != 0).then_some(fragment));
    }
    found
}

impl Fragment {
    /// A way through it between two of its ends; or, if it has only one, the first edge from that.
    fn path(&self, undrawn: &[Nodes]) -> Vec<usize> {
        let first = self.ends.trailing_zeros() as usize;
        let goals = self.ends & !(1 << first);
        if self.inner == 0 || goals == 0 {
            return vec![first, if goals == 0 { undrawn[first] & self.inner } else { goals }.trailing_zeros() as usize];
        }
        let (mut paths, mut unseen) = (std::collections::VecDeque::from([vec![first]]), self.inner);
        loop {
            let path = paths.pop_front().expect("a fragment joins its ends");
            let around = undrawn[path[path.len() - 1]];
            if let Some(goal) = members(around & goals).next().filter(|_| path.len() > 1) {
                return [path, vec![goal]].concat();
            }
            paths.extend(members(around & unseen).map(|next| [&path[..], &[next]].concat()));
            unseen &= !around;
        }
    }
}

/// Puts each node at the mean of its neighbours. Each face is first lined with a ring of extra nodes round one more,
/// which makes a triangulation whatever the graph, and the outer face's ring is pinned to the circle.
fn spread(count: usize, edges: &[[usize; 2]], faces: &[Face], outer: usize, turn: f32) -> Vec<Vec2> {
    let (mut edges, mut places, mut pinned) = (edges.to_vec(), vec![Vec2::ZERO; count], 0..0);
    for (index, face) in faces.iter().enumerate() {
        let (ring, sides) = (places.len(), face.len());
        for (side, next) in (0..sides).map(|side| (side, (side + 1) % sides)) {
            edges.extend([face[side], face[next], ring + next, ring + sides].map(|other| [ring + side, other]));
            places.push(heading(turn + side as f32 / sides as f32));
        }
        places.push(Vec2::ZERO);
        pinned = if index == outer { ring..ring + sides } else { pinned };
    }
    let mut around = vec![Vec::new(); places.len()];
    for [a, b] in edges {
        around[a].push(b);
        around[b].push(a);
    }
    let free: Vec<_> = (0..places.len()).filter(|node| !pinned.contains(node)).collect();
    for node in (0..100 + 6 * count).flat_map(|_| &free) {
        let mean = around[*node].iter().map(|other| places[*other]).sum::<Vec2>() / around[*node].len() as f32;
        places[*node] = places[*node].lerp(mean, 1.5);
    }
    places.truncate(count);
    places
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::strategy::graph::ordered;
    use crate::strategy::layout::cross;

    fn kept_and_crossings(count: usize, edges: &[[usize; 2]], seed: u64) -> (usize, usize) {
        let kept = planar_part(count, &edges.iter().copied().map(ordered).collect::<Vec<_>>());
        let places = draw(count, &kept, &[], &mut Dice(seed));
        let pairs =
            kept.iter().flat_map(|a| kept.iter().map(move |b| (a, b))).filter(|(a, b)| set_of(*a) & set_of(*b) == 0);
        (kept.len(), pairs.filter(|(a, b)| cross(a.map(|node| places[node]), b.map(|node| places[node]))).count())
    }

    #[test]
    fn any_part_of_a_triangulated_grid_is_drawn_whole_and_uncrossed() {
        for seed in 0..200 {
            let (dice, mut names) = (&mut Dice(seed), Vec::from_iter(0..20));
            dice.shuffle(&mut names);
            let steps = (0..20).flat_map(|node| [1, 5, 6].map(|step| [node, node + step]));
            let grid = steps.filter(|[a, b]| *b < 20 && b % 5 >= a % 5 && dice.chance(0.75));
            let mut edges: Vec<_> = grid.map(|edge| edge.map(|node| names[node])).collect();
            dice.shuffle(&mut edges);
            assert_eq!(kept_and_crossings(20, &edges, seed), (edges.len(), 0), "seed {seed}");
        }
    }

    #[test]
    fn the_two_least_graphs_that_are_not_planar_lose_one_edge() {
        let pairs = |count| (0..count).flat_map(|a| (0..a).map(move |b| [a, b]));
        assert_eq!(kept_and_crossings(5, &Vec::from_iter(pairs(5)), 0), (9, 0));
        assert_eq!(kept_and_crossings(6, &Vec::from_iter(pairs(6).filter(|[a, b]| a % 2 != b % 2)), 0), (8, 0));
    }
}
