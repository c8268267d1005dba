//! The triangles of a binary glTF file.

use glam::{Mat4, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::{Mode, Semantic};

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
        let length =
            bytes.strip_prefix(b"glTF").and_then(|rest| rest.get(4..8)?.try_into().ok()).map(u32::from_le_bytes);
        if length.is_none_or(|length| length < 20) {
            return Err(Error::Unusable("it is not binary glTF; export it as `glTF Binary (.glb)`".into()));
        }
        let file = gltf::Gltf::from_slice(bytes).map_err(Error::damaged("glTF"))?;
        let scene = file.default_scene().or_else(|| file.scenes().next());
        let mut open: Vec<_> = scene.iter().flat_map(gltf::Scene::nodes).map(|node| (node, Mat4::IDENTITY)).collect();
        let (mut mesh, mut is_seen) = (Self::default(), vec![false; file.nodes().len()]);
        while let Some((node, parent)) = open.pop() {
            if std::mem::replace(&mut is_seen[node.index()], true) {
                return Err(Error::Unusable(format!("node {} has more than one parent", node.index())));
            }
            let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
            open.extend(node.children().map(|child| (child, transform)));
            for primitive in
                node.mesh().iter().flat_map(gltf::Mesh::primitives).filter(|own| own.mode() == Mode::Triangles)
            {
                let place = |cause| {
                    Error::Unusable(format!(
                        "the mesh of node {}: {cause}",
                        node.name().map_or(node.index().to_string(), crate::text::excerpt)
                    ))
                };
                mesh.add(&primitive, file.blob.as_deref(), transform).map_err(place)?;
            }
        }
        if mesh.triangles.is_empty() { Err(Error::Unusable("its scene has no triangles".into())) } else { Ok(mesh) }
    }

    /// The least and the greatest corner of the box around it.
    pub fn bounds(&self) -> [Vec3; 2] {
        let widen = |[low, high]: [Vec3; 2], point: &Vec3| [low.min(*point), high.max(*point)];
        self.triangles.as_flattened().iter().fold([Vec3::MAX, Vec3::MIN], widen)
    }

    fn add(&mut self, primitive: &gltf::Primitive, blob: Option<&[u8]>, transform: Mat4) -> Result<(), String> {
        // The reader asserts that lists have the types that the standard gives them.
        let is_plain = |list: &gltf::Accessor| {
            list.count() > 0
                && list.count() <= 3 * MAX_TRIANGLES
                && list.sparse().is_none()
                && list.view().is_some_and(|view| view.stride().is_none_or(|stride| stride >= list.size()))
        };
        let is_whole = |list: &gltf::Accessor| matches!(list.data_type(), DataType::U8 | DataType::U16 | DataType::U32);
        let is_readable = primitive.get(&Semantic::Positions).is_some_and(|list| {
            is_plain(&list) && (list.data_type(), list.dimensions()) == (DataType::F32, Dimensions::Vec3)
        }) && primitive
            .indices()
            .is_none_or(|list| is_plain(&list) && is_whole(&list) && list.dimensions() == Dimensions::Scalar);
        let reader = primitive.reader(|buffer| blob.filter(|_| buffer.index() == 0));
        let positions = is_readable
            .then(|| reader.read_positions())
            .flatten()
            .ok_or("its points are compressed, missing or too many")?;
        let positions: Vec<_> = positions.map(|point| transform.transform_point3(point.into())).collect();
        let indices: Vec<_> = match primitive.indices() {
            Some(_) => reader.read_indices().ok_or("its indices are missing")?.into_u32().collect(),
            None => (0..positions.len() as u32).collect(),
        };
        if self.triangles.len() + indices.len() / 3 > MAX_TRIANGLES {
            return Err(format!("the file has over {MAX_TRIANGLES} triangles"));
        }
        let order = if transform.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        let colour = Vec3::from_slice(&primitive.material().pbr_metallic_roughness().base_color_factor());
        for triangle in indices.as_chunks::<3>().0 {
            let corner = |corner: usize| {
                positions
                    .get(triangle[order[corner]] as usize)
                    .copied()
                    .filter(|point| point.abs().cmplt(Vec3::splat(1e9)).all())
            };
            let [Some(a), Some(b), Some(c)] = [0, 1, 2].map(corner) else {
                return Err("a triangle has a corner that is not a point".into());
            };
            self.triangles.push([a, b, c]);
            self.colours.push(colour.clamp(Vec3::ZERO, Vec3::ONE));
        }
        Ok(())
    }
}
