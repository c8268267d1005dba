//! `.ligomat` and `.ligotrans`: the ground along a cell's edge.

use super::stream::leaves;
use crate::{Error, text};

/// Metres along an edge and metres up, for each point. The first may step back, under an overhang.
pub type Profile = Vec<[f64; 2]>;

/// The edge that all of a material's bricks share.
pub fn material_edge(bytes: &[u8]) -> Result<Profile, Error> {
    edges(bytes, "1414352716").map(|[edge]| edge)
}

/// A transition's edges: all A, all B, and A to B cut at a third and at two thirds.
pub fn transition_edges(bytes: &[u8]) -> Result<[Profile; 4], Error> {
    edges(bytes, "1398032204")
}

fn edges<const N: usize>(bytes: &[u8], check: &str) -> Result<[Profile; N], Error> {
    let leaves = leaves(bytes)?;
    if leaves.first().is_none_or(|first| first.name != "CHECK" || first.text != check) {
        return Err(Error::Unusable("it is not the kind of NeL Ligo profile that its name says".into()));
    }
    let mut edges = Vec::new();
    for vertices in leaves.chunk_by(|a, b| a.name == b.name).filter(|run| run[0].name == "VERTICES") {
        let point = |leaf: &super::stream::Leaf| {
            let number = |field| text::number(field).filter(|metres| metres.abs() <= 10_000.0);
            match leaf.text.split_whitespace().map(number).collect::<Vec<_>>()[..] {
                [Some(x), Some(_), Some(z)] if vertices.len() > 1 => Ok([x, z]),
                _ => Err(Error::Line {
                    line: leaf.line,
                    cause: "an edge is two or more points of three numbers within ±10,000".into(),
                }),
            }
        };
        edges.push(vertices.iter().map(point).collect::<Result<_, _>>()?);
    }
    let count = edges.len();
    edges.try_into().map_err(|_| Error::Unusable(format!("it has {count} edges, and must have {N}")))
}
