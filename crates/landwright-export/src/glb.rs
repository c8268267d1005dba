//! Binary glTF 2.0, with plain float positions and no extensions, so that anything opens it.

mod part;

use std::collections::BTreeMap;
use std::io::{self, Write};

use landwright::{Prop, PropSite, Rect, Region, World};
use part::Part;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::View;

/// Cells along the side of a node: small enough to cull, and mostly within 16-bit indices.
const NODE_CELLS: usize = 128;

/// Levels with larger cells, in metres, have no props. At finer ones, those under half a cell are left out.
pub const MAX_PROP_CELL: f64 = 8.0;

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
    props: Vec<Prop>,
    /// The meshes of the props, by their places among the world's models.
    models: BTreeMap<usize, Part>,
    markers: Vec<Value>,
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
    pub fn of_region(world: &'a World, region: Region) -> Option<Self> {
        let squares: Vec<_> = region.ground_squares(world, NODE_CELLS).collect();
        let ground: Vec<_> = squares.into_par_iter().flat_map_iter(|square| Part::ground(world, square)).collect();
        let shows = |site: &PropSite| {
            let [low, high] = world.models()[site.model].bounds;
            f64::from(((high - low) * site.scale).max_element()) >= region.cell_size() / 2.0
        };
        let has_props = region.cell_size() <= MAX_PROP_CELL && !ground.is_empty();
        let sites = if has_props { world.prop_sites(region.area()) } else { Vec::new() };
        Self::new(
            world,
            region.area(),
            ground,
            sites.into_par_iter().filter(shows).filter_map(|site| world.seat(site)).collect(),
        )
    }

    pub fn of_view(world: &'a World, view: &View) -> Option<Self> {
        let area = view.grounds.iter().map(|ground| ground.cube().rect).fold(Rect::EMPTY, Rect::union);
        Self::new(world, area, Part::streamed(world, &view.grounds), view.props.clone())
    }

    fn new(world: &'a World, area: Rect, ground: Vec<Part>, props: Vec<Prop>) -> Option<Self> {
        if ground.is_empty() {
            return None;
        }
        let is_wet = |level: &f64| ground.iter().any(|part| part.origin.y + f64::from(part.bounds()[0][1]) < *level);
        let sea = area.intersection(world.field().extent());
        let water = world
            .settings()
            .water_level
            .filter(is_wet)
            .filter(|_| sea.is_finite())
            .map(|level| Part::water(sea, level));
        let mut models = BTreeMap::new();
        for model in props.iter().map(|prop| prop.site.model) {
            models.entry(model).or_insert_with(|| Part::model(&world.models()[model]));
        }
        let markers = world.markers(area).into_iter().filter(|marker| area.holds(marker.place.at));
        let markers = markers.filter_map(|marker| {
            Some(json!({ "name": format!("marker_{}", marker.name), "translation": world.position(marker.place)?.to_array() }))
        });
        Some(Self { world, ground, water, props, models, markers: markers.collect() })
    }

    pub fn triangles(&self) -> u64 {
        self.ground.iter().map(|part| part.index_count() as u64 / 3).sum()
    }

    /// Returns how many bytes it wrote.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<u64> {
        let mut document = Document::default();
        self.ground.iter().for_each(|part| document.add_node(part, 0));
        let names: Vec<_> = self.world.materials().list().iter().map(|material| &material.name).collect();
        let mut materials = vec![json!({
            "name": "terrain",
            "pbrMetallicRoughness": { "metallicFactor": 0.0, "roughnessFactor": 0.95 },
            "extras": { "materials": names },
        })];
        if let Some(water) = &self.water {
            document.add_node(water, 1);
            materials.push(json!({
                "name": "water",
                "alphaMode": "BLEND",
                "pbrMetallicRoughness": { "baseColorFactor": [0.03, 0.16, 0.27, 0.8], "metallicFactor": 0.0, "roughnessFactor": 0.15 },
            }));
        }
        let mut roots: Vec<_> = (0..document.nodes.len()).collect();
        let meshes: BTreeMap<_, _> =
            self.models.iter().map(|(model, part)| (model, document.add_mesh(part, materials.len()))).collect();
        if !meshes.is_empty() {
            materials.push(
                json!({ "name": "props", "pbrMetallicRoughness": { "metallicFactor": 0.0, "roughnessFactor": 0.9 } }),
            );
        }
        let props = self
            .props
            .iter()
            .map(|prop| prop_node(prop, &self.world.models()[prop.site.model].name, meshes[&prop.site.model]));
        roots.extend(document.add_group("props", props));
        roots.extend(document.add_group("markers", self.markers.iter().cloned()));
        let Document { nodes, meshes, accessors, views, data, length } = document;
        let mut text = serde_json::to_vec(&json!({
            "asset": { "version": "2.0", "generator": "Landwright" },
            "scene": 0,
            "scenes": [{ "nodes": roots }],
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

fn prop_node(Prop { site, position }: &Prop, model: &str, mesh: usize) -> Value {
    let (sin, cos) = libm::sincos(f64::from(site.turn).to_radians() / 2.0);
    let short = |value: f64, steps: f64| (value * steps).round() / steps;
    json!({
        "name": format!("prop_{model}_{:016x}", site.id),
        "mesh": mesh,
        "translation": position.to_array().map(|metres| short(metres, 1e3)),
        "rotation": [0.0, short(sin, 1e7), 0.0, short(cos, 1e7)],
        "scale": site.scale.to_array().map(|factor| short(factor.into(), 1e4)),
    })
}

impl<'a> Document<'a> {
    fn add_node(&mut self, part: &'a Part, material: usize) {
        let mesh = self.add_mesh(part, material);
        self.nodes.push(json!({ "name": part.name, "mesh": mesh, "translation": part.origin.to_array() }));
    }

    /// Adds some nodes under one more, whose index it returns, unless there are none.
    fn add_group(&mut self, name: &str, children: impl Iterator<Item = Value>) -> Option<usize> {
        let first = self.nodes.len();
        self.nodes.extend(children);
        let end = Some(self.nodes.len()).filter(|end| *end > first)?;
        self.nodes.push(json!({ "name": name, "children": (first..end).collect::<Vec<_>>() }));
        Some(end)
    }

    fn add_mesh(&mut self, part: &'a Part, material: usize) -> usize {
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
        self.meshes.push(json!({ "name": part.name, "primitives": [{ "attributes": attributes, "indices": indices, "material": material }] }));
        self.meshes.len() - 1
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
