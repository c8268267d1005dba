//! The triangles of a binary glTF file.

mod textured;

use std::borrow::Cow;

use glam::{Mat4, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::{Mode, Semantic};

pub use textured::{Corner, TexturedPart};

use crate::Error;

/// The most triangles that a mesh may have.
pub const MAX_TRIANGLES: usize = 4_000_000;

/// A file's scene as loose triangles. Y is up, and lengths are metres.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshFile {
    /// Anticlockwise when seen from outside.
    pub triangles: Vec<[Vec3; 3]>,
    /// For each triangle, its base colour in linear RGB. Textures are not read.
    pub colours: Vec<Vec3>,
}

impl MeshFile {
    /// Reads a GLB file.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        let ((document, blob), mut mesh) = (parse(bytes)?, Self::default());
        visit_shapes(&document, blob, |Shape { primitive, positions, triangles, .. }| {
            let colour = Vec3::from_slice(&primitive.material().pbr_metallic_roughness().base_color_factor());
            mesh.triangles.extend(triangles.iter().map(|triangle| triangle.map(|corner| positions[corner as usize])));
            mesh.colours.resize(mesh.triangles.len(), colour.clamp(Vec3::ZERO, Vec3::ONE));
            Ok(())
        })?;
        if mesh.triangles.is_empty() { Err(Error::Unusable("its scene has no triangles".into())) } else { Ok(mesh) }
    }

    /// The least and the greatest corner of the box around it.
    pub fn bounds(&self) -> [Vec3; 2] {
        let widen = |[low, high]: [Vec3; 2], point: &Vec3| [low.min(*point), high.max(*point)];
        self.triangles.as_flattened().iter().fold([Vec3::MAX, Vec3::MIN], widen)
    }
}

/// A primitive where its node puts it.
struct Shape<'a> {
    primitive: gltf::Primitive<'a>,
    transform: Mat4,
    positions: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

/// A file's description, and the bytes of its first buffer.
fn parse(bytes: &[u8]) -> Result<(gltf::Document, &[u8]), Error> {
    let length = bytes.strip_prefix(b"glTF").and_then(|rest| rest.get(4..8)?.try_into().ok()).map(u32::from_le_bytes);
    if length.is_none_or(|length| length < 20) {
        return Err(Error::Unusable("it is not binary glTF; export it as `glTF Binary (.glb)`".into()));
    }
    let file = gltf::Glb::from_slice(bytes).map_err(Error::damaged("glTF"))?;
    let document = gltf::Gltf::from_slice(&file.json).map_err(Error::damaged("glTF"))?.document;
    Ok((document, if let Some(Cow::Borrowed(blob)) = file.bin { blob } else { &[] }))
}

fn visit_shapes(
    document: &gltf::Document,
    blob: &[u8],
    mut visit: impl FnMut(Shape) -> Result<(), String>,
) -> Result<(), Error> {
    let scene = document.default_scene().or_else(|| document.scenes().next());
    let mut open: Vec<_> = scene.iter().flat_map(gltf::Scene::nodes).map(|node| (node, Mat4::IDENTITY)).collect();
    let (mut room, mut is_seen) = (MAX_TRIANGLES, vec![false; document.nodes().len()]);
    while let Some((node, parent)) = open.pop() {
        if std::mem::replace(&mut is_seen[node.index()], true) {
            return Err(Error::Unusable(format!("node {} has more than one parent", node.index())));
        }
        let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        open.extend(node.children().map(|child| (child, transform)));
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives).filter(|own| own.mode() == Mode::Triangles)
        {
            Shape::read(primitive, blob, transform, &mut room).and_then(&mut visit).map_err(|cause| {
                let name = node.name().map_or(node.index().to_string(), crate::text::excerpt);
                Error::Unusable(format!("the mesh of node {name}: {cause}"))
            })?;
        }
    }
    Ok(())
}

fn is_plain(list: &gltf::Accessor) -> bool {
    (1..=3 * MAX_TRIANGLES).contains(&list.count())
        && list.sparse().is_none()
        && list.view().is_some_and(|view| view.stride().is_none_or(|stride| stride >= list.size()))
}

impl<'a> Shape<'a> {
    /// Its triangles are taken from `room`.
    fn read(primitive: gltf::Primitive<'a>, blob: &[u8], transform: Mat4, room: &mut usize) -> Result<Self, String> {
        // The reader asserts that lists have the types that the standard gives them.
        let is_whole = |list: &gltf::Accessor| matches!(list.data_type(), DataType::U8 | DataType::U16 | DataType::U32);
        let is_readable = primitive.get(&Semantic::Positions).is_some_and(|list| {
            is_plain(&list) && (list.data_type(), list.dimensions()) == (DataType::F32, Dimensions::Vec3)
        }) && primitive
            .indices()
            .is_none_or(|list| is_plain(&list) && is_whole(&list) && list.dimensions() == Dimensions::Scalar);
        let reader = primitive.reader(|buffer| (buffer.index() == 0).then_some(blob));
        let positions = is_readable
            .then(|| reader.read_positions())
            .flatten()
            .ok_or("its points are compressed, missing or too many")?;
        let positions: Vec<_> = positions.map(|point| transform.transform_point3(point.into())).collect();
        let indices: Vec<_> = match primitive.indices() {
            Some(_) => reader.read_indices().ok_or("its indices are missing")?.into_u32().collect(),
            None => (0..positions.len() as u32).collect(),
        };
        *room = room.checked_sub(indices.len() / 3).ok_or(format!("the file has over {MAX_TRIANGLES} triangles"))?;
        let order = if transform.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        let triangles: Vec<_> = indices.as_chunks::<3>().0.iter().map(|own| order.map(|corner| own[corner])).collect();
        let is_point =
            |index: &u32| positions.get(*index as usize).is_some_and(|point| point.abs().cmplt(Vec3::splat(1e9)).all());
        if !triangles.as_flattened().iter().all(is_point) {
            return Err("a triangle has a corner that is not a point".into());
        }
        Ok(Self { primitive, transform, positions, triangles })
    }
}
