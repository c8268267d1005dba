//! Binary glTF 2.0, with plain float positions and no extensions, so that anything opens it.

mod part;

use std::io::{self, Write};

use landwright::{Region, World};
use part::Part;
use rayon::prelude::*;
use serde_json::{Value, json};

/// Cells along the side of a node: small enough to cull, and mostly within 16-bit indices.
const NODE_CELLS: usize = 128;

const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// The nodes of one file.
pub struct Scene<'a> {
    world: &'a World,
    ground: Vec<Part>,
    water: Option<Part>,
}

/// The document's lists, and the data that its one buffer will hold.
#[derive(Default)]
struct Document<'a> {
    nodes: Vec<Value>,
    meshes: Vec<Value>,
    accessors: Vec<Value>,
    views: Vec<Value>,
    data: Vec<&'a [u8]>,
    length: usize,
}

impl<'a> Scene<'a> {
    /// `None` if the region has no ground.
    pub fn new(world: &'a World, region: Region) -> Option<Self> {
        let squares: Vec<_> = region.squares(NODE_CELLS).collect();
        let ground: Vec<_> = squares.into_par_iter().flat_map_iter(|(_, square)| Part::ground(world, square)).collect();
        let is_wet = |level: &f64| ground.iter().any(|part| part.origin.y + f64::from(part.bounds()[0][1]) < *level);
        let area = region.area().intersection(world.field().extent());
        let water = world
            .settings()
            .water_level
            .filter(is_wet)
            .filter(|_| area.is_finite())
            .map(|level| Part::water(area, level));
        (!ground.is_empty()).then_some(Self { world, ground, water })
    }

    pub fn triangles(&self) -> u64 {
        self.ground.iter().map(|part| part.index_count() as u64 / 3).sum()
    }

    /// Returns how many bytes it wrote.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<u64> {
        let mut document = Document::default();
        self.ground.iter().for_each(|part| document.add(part, 0));
        let names: Vec<_> = self.world.materials().list().iter().map(|material| &material.name).collect();
        let mut materials = vec![json!({
            "name": "terrain",
            "pbrMetallicRoughness": { "metallicFactor": 0.0, "roughnessFactor": 0.95 },
            "extras": { "materials": names },
        })];
        if let Some(water) = &self.water {
            document.add(water, 1);
            materials.push(json!({
                "name": "water",
                "alphaMode": "BLEND",
                "pbrMetallicRoughness": { "baseColorFactor": [0.03, 0.16, 0.27, 0.8], "metallicFactor": 0.0, "roughnessFactor": 0.15 },
            }));
        }
        let Document { nodes, meshes, accessors, views, data, length } = document;
        let mut text = serde_json::to_vec(&json!({
            "asset": { "version": "2.0", "generator": "Landwright" },
            "scene": 0,
            "scenes": [{ "nodes": (0..nodes.len()).collect::<Vec<_>>() }],
            "nodes": nodes,
            "meshes": meshes,
            "materials": materials,
            "accessors": accessors,
            "bufferViews": views,
            "buffers": [{ "byteLength": length }],
        }))?;
        text.resize(text.len().next_multiple_of(4), b' ');

        let total = u32::try_from(28 + text.len() + length)
            .map_err(|_| io::Error::other("a GLB file cannot hold over 4 GB"))?;
        out.write_all([*b"glTF", 2_u32.to_le_bytes(), total.to_le_bytes()].as_flattened())?;
        out.write_all([(text.len() as u32).to_le_bytes(), *b"JSON"].as_flattened())?;
        out.write_all(&text)?;
        out.write_all([(length as u32).to_le_bytes(), *b"BIN\0"].as_flattened())?;
        for bytes in data {
            out.write_all(bytes)?;
            out.write_all(&[0; 3][..bytes.len().next_multiple_of(4) - bytes.len()])?;
        }
        Ok(total.into())
    }
}

impl<'a> Document<'a> {
    fn add(&mut self, part: &'a Part, material: usize) {
        let ([min, max], count) = (part.bounds(), part.positions.len());
        let lists = [
            (
                "POSITION",
                bytemuck::cast_slice(&part.positions),
                json!({ "type": "VEC3", "componentType": FLOAT, "min": min, "max": max }),
            ),
            ("NORMAL", bytemuck::cast_slice(&part.normals), json!({ "type": "VEC3", "componentType": FLOAT })),
            (
                "COLOR_0",
                bytemuck::cast_slice(&part.colours),
                json!({ "type": "VEC4", "componentType": UNSIGNED_SHORT, "normalized": true }),
            ),
            ("_MATERIALS", part.materials.as_flattened(), json!({ "type": "VEC4", "componentType": UNSIGNED_BYTE })),
            (
                "_WEIGHTS",
                part.weights.as_flattened(),
                json!({ "type": "VEC4", "componentType": UNSIGNED_BYTE, "normalized": true }),
            ),
        ];
        let mut attributes = json!({});
        for (name, bytes, accessor) in lists.into_iter().filter(|(_, bytes, _)| !bytes.is_empty()) {
            attributes[name] = self.accessor(bytes, ARRAY_BUFFER, count, accessor).into();
        }
        let (bytes, component) = match &part.indices {
            part::Indices::Short(indices) => (bytemuck::cast_slice(indices), UNSIGNED_SHORT),
            part::Indices::Long(indices) => (bytemuck::cast_slice(indices), UNSIGNED_INT),
        };
        let indices = self.accessor(
            bytes,
            ELEMENT_ARRAY_BUFFER,
            part.index_count(),
            json!({ "type": "SCALAR", "componentType": component }),
        );
        self.nodes.push(json!({ "name": part.name, "mesh": self.meshes.len(), "translation": part.origin.to_array() }));
        self.meshes.push(json!({ "name": part.name, "primitives": [{ "attributes": attributes, "indices": indices, "material": material }] }));
    }

    fn accessor(&mut self, bytes: &'a [u8], target: u32, count: usize, mut accessor: Value) -> usize {
        const { assert!(cfg!(target_endian = "little"), "glTF data is written straight from memory") };
        (accessor["bufferView"], accessor["count"]) = (self.views.len().into(), count.into());
        self.views.push(json!({ "buffer": 0, "byteOffset": self.length, "byteLength": bytes.len(), "target": target }));
        self.data.push(bytes);
        self.length += bytes.len().next_multiple_of(4);
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }
}
