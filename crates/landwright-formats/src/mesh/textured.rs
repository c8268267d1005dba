//! A binary glTF file with its normals, colours and textures.

use glam::{Affine2, Mat3, Vec2, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::material::AlphaMode;
use gltf::mesh::Semantic;

use super::{Shape, is_plain, parse, visit_shapes};
use crate::Error;

/// A vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    /// Metres.
    pub position: Vec3,
    /// A unit vector.
    pub normal: Vec3,
    /// Its place in the texture, from the top left.
    pub uv: Vec2,
    /// Linear RGB, by which the texture is multiplied.
    pub colour: Vec3,
}

/// The triangles of one material in one node.
#[derive(Clone, Debug)]
pub struct TexturedPart<'a> {
    /// Its vertices.
    pub corners: Vec<Corner>,
    /// Anticlockwise when seen from outside.
    pub triangles: Vec<[u32; 3]>,
    /// The base colour's picture file.
    pub colour: Option<&'a [u8]>,
    /// The normal map's.
    pub normal: Option<&'a [u8]>,
    /// The alpha below which it is cut away, unless it is opaque.
    pub cutoff: Option<f32>,
}

impl<'a> TexturedPart<'a> {
    /// Reads the scene of a GLB file.
    pub fn decode_all(bytes: &'a [u8]) -> Result<Vec<Self>, Error> {
        let (document, blob) = parse(bytes)?;
        let mut parts = Vec::new();
        visit_shapes(&document, blob, |shape| {
            parts.push(Self::new(&document, blob, shape)?);
            Ok(())
        })?;
        Ok(parts)
    }

    fn new(document: &gltf::Document, blob: &'a [u8], shape: Shape) -> Result<Self, String> {
        let Shape { primitive, transform, positions, triangles } = shape;
        let (material, reader) =
            (primitive.material(), primitive.reader(|buffer| (buffer.index() == 0).then_some(blob)));
        let (base, texture) =
            (material.pbr_metallic_roughness(), material.pbr_metallic_roughness().base_color_texture());
        let set = texture.as_ref().map_or(0, gltf::texture::Info::tex_coord);
        // The reader asserts that lists have the types that the standard gives them.
        let has = |semantic, types: &[DataType], sizes: &[Dimensions]| {
            primitive.get(&semantic).is_some_and(|list| {
                let is_standard = types.contains(&list.data_type()) && sizes.contains(&list.dimensions());
                is_plain(&list) && is_standard && list.count() == positions.len()
            })
        };
        let fractions = &[DataType::F32, DataType::U16, DataType::U8];
        let normals = has(Semantic::Normals, &[DataType::F32], &[Dimensions::Vec3]).then(|| reader.read_normals());
        let uvs = has(Semantic::TexCoords(set), fractions, &[Dimensions::Vec2]).then(|| reader.read_tex_coords(set));
        let colours =
            has(Semantic::Colors(0), fractions, &[Dimensions::Vec3, Dimensions::Vec4]).then(|| reader.read_colors(0));

        let colour = Vec3::from_slice(&base.base_color_factor());
        let corner = |position| Corner { position, normal: Vec3::ZERO, uv: Vec2::ZERO, colour };
        let mut corners: Vec<_> = positions.into_iter().map(corner).collect();
        let placing =
            texture.as_ref().and_then(gltf::texture::Info::texture_transform).map_or(Affine2::IDENTITY, |own| {
                // Its angles are anticlockwise in the picture, whose rows go down.
                Affine2::from_scale_angle_translation(own.scale().into(), -own.rotation(), own.offset().into())
            });
        let turn = Mat3::from_mat4(transform).inverse().transpose();
        for (corner, normal) in corners.iter_mut().zip(normals.flatten().into_iter().flatten()) {
            corner.normal = (turn * Vec3::from(normal)).normalize_or_zero();
        }
        for (corner, uv) in corners.iter_mut().zip(uvs.flatten().into_iter().flat_map(|uvs| uvs.into_f32())) {
            corner.uv = placing.transform_point2(uv.into());
        }
        for (corner, own) in corners.iter_mut().zip(colours.flatten().into_iter().flat_map(|all| all.into_rgb_f32())) {
            corner.colour *= Vec3::from(own);
        }
        let file = |texture: gltf::Texture| picture_file(document, blob, &texture);
        let part = Self {
            corners,
            triangles,
            colour: texture.map(|info| file(info.texture())).transpose()?,
            normal: material.normal_texture().map(|info| file(info.texture())).transpose()?,
            cutoff: (material.alpha_mode() != AlphaMode::Opaque).then(|| material.alpha_cutoff().unwrap_or(0.5)),
        };
        let lacks_normals =
            part.triangles.as_flattened().iter().any(|own| part.corners[*own as usize].normal == Vec3::ZERO);
        Ok(if lacks_normals { part.faceted() } else { part })
    }

    /// With a flat face wherever a normal is missing, as the standard asks of a mesh that has none.
    fn faceted(self) -> Self {
        let face = |triangle: &[u32; 3]| {
            let corners @ [a, b, c] = triangle.map(|corner| self.corners[corner as usize]);
            let normal = (b.position - a.position).cross(c.position - a.position).normalize_or(Vec3::Y);
            corners.map(|corner| Corner { normal: corner.normal.normalize_or(normal), ..corner })
        };
        let triangles = (0..self.triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner));
        Self { corners: self.triangles.iter().flat_map(face).collect(), triangles: triangles.collect(), ..self }
    }
}

fn picture_file<'a>(document: &gltf::Document, blob: &'a [u8], texture: &gltf::Texture) -> Result<&'a [u8], String> {
    let view = document.as_json().images[texture.source().index()].buffer_view;
    let view = view.and_then(|view| document.views().nth(view.value())).filter(|view| view.buffer().index() == 0);
    view.and_then(|view| blob.get(view.offset()..)?.get(..view.length()))
        .ok_or_else(|| "its texture is not in the file; export it with the images embedded".into())
}
