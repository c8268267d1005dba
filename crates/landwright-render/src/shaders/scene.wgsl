// What every pass reads. Points are *local*: metres from the eye, along the world's axes.
//
// Direct3D's older compiler cannot store to a vector's component by a variable index, so no shader does.

override DEBUG_VIEW: u32;
override HAS_CLIPMAPS: bool;
override HAS_DETAIL_SHEET: bool;

const TAU = 6.2831853;
const UP = vec3f(0.0, 1.0, 0.0);

struct View {
    clip_from_local: mat4x4f,
    // Towards the source of parallel rays; zero for the camera.
    towards: vec3f,
}

// A view along parallel rays, as it was last drawn.
struct Survey {
    clip_from_local: mat4x4f,
    // How far from the eye it serves; 0 if it is not in use.
    reach: f32,
    texel: f32,
    // The local height of its middle.
    height: f32,
}

// One image of a clipmap. Texels are counted from the one under the eye.
struct Window {
    valid: vec4f,
    within: vec2f,
    address: vec2f,
    texels_per_metre: f32,
    reach: f32,
    size: f32,
}

struct Frame {
    local_from_clip: mat4x4f,
    // The eye's place in the world, less whole periods of all that repeats.
    wrapped_eye: vec3f,
    seconds: f32,
    sun: vec3f,
    // Pixels for each unit of tangent.
    focal: f32,
    sunlight: vec3f,
    haze: f32,
    detail_fade: vec2f,
    view_distance: f32,
    prop_distance: f32,
    forest_distance: f32,
    grass_distance: f32,
    variation: f32,
    height_blend: f32,
    clouds: f32,
    exposure: f32,
    // Local, or far below if there is none.
    water_height: f32,
    eye_height: f32,
    finest_cell: f32,
    first_distance: f32,
    walkable_uprightness: f32,
    lamp: f32,
    macro_layers: u32,
    detail_layers: u32,
    near: f32,
    // Where the sun's ray through the eye meets a height of 0, less whole periods.
    eye_under_clouds: vec3f,
    cascades: array<Survey, CASCADES>,
    overheads: array<Survey, 2>,
    turf: Survey,
    detail_sheet: Window,
    macro_windows: array<Window, MOST_LAYERS>,
    detail_windows: array<Window, MOST_LAYERS>,
}

struct Chunk {
    // In the finest cells from an anchor near the eye, so that sums are exact and neighbours meet to the bit.
    corner: vec3f,
    cells_per_step: f32,
    anchor: vec3f,
    finest_cell: f32,
    // Where morphing starts and one over its length, for this level and the next.
    morph: vec4f,
    // Random, and the same for as long as it is shown.
    name: f32,
}

struct Material {
    colour: vec3f,
    layer: u32,
    // Turns the texture's mean into the colour.
    gain: vec3f,
    repeats_per_metre: f32,
    grass: f32,
    is_shuffled: u32,
}

struct Model {
    middle: vec3f,
    radius: f32,
    // Of the upright cylinder round it.
    half_size: vec2f,
    // It is a mesh up to this many of its sizes away, for each pixel of `Frame.focal`.
    mesh_reach: f32,
    has_crown: u32,
}

@group(0) @binding(0) var<uniform> view: View;

@group(1) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(1) var repeating: sampler;
@group(1) @binding(2) var clamped: sampler;
@group(1) @binding(3) var smooth_repeating: sampler;
@group(1) @binding(4) var<storage> materials: array<Material>;
@group(1) @binding(5) var ground_colours: texture_2d_array<f32>;
@group(1) @binding(6) var ground_normals: texture_2d_array<f32>;
@group(1) @binding(7) var noises: texture_2d_array<f32>;
@group(1) @binding(8) var<storage> models: array<Model>;
@group(1) @binding(9) var prop_colours: texture_2d_array<f32>;
@group(1) @binding(10) var prop_normals: texture_2d_array<f32>;
@group(1) @binding(11) var impostor_colours: texture_2d_array<f32>;
@group(1) @binding(12) var impostor_normals: texture_2d_array<f32>;
@group(1) @binding(13) var<storage> chunks: array<Chunk>;
// Each tile's local origin, and 1 for a forest.
@group(1) @binding(14) var<storage> tiles: array<vec4f>;
@group(1) @binding(15) var detail_sheet: texture_2d_array<u32>;
@group(1) @binding(16) var macro_sheets: texture_2d_array<u32>;

// What earlier passes have drawn.
@group(2) @binding(0) var shadows: texture_depth_2d_array;
@group(2) @binding(1) var comparing: sampler_comparison;
@group(2) @binding(2) var cover: texture_2d_array<f32>;
@group(2) @binding(3) var detail_colours: texture_2d_array<f32>;
@group(2) @binding(4) var detail_normals: texture_2d_array<f32>;

fn project(local: vec3f) -> vec4f {
    return view.clip_from_local * vec4f(local, 1.0);
}

// Its place in the survey's texture, and its depth there.
fn surveyed(survey: Survey, local: vec3f) -> vec3f {
    return (survey.clip_from_local * vec4f(local, 1.0)).xyz * vec3f(0.5, -0.5, 1.0) + vec3f(0.5, 0.5, 0.0);
}

// Two noises from -1 to 1 and the slope of a third, with eight waves to `size` metres, which is a power of two.
// `pixel` is how many metres one covers.
fn noise(at: vec2f, size: f32, pixel: f32) -> vec4f {
    let level = log2(max(pixel * f32(NOISE_SIDE) / size, 1.0));
    return 2.0 * textureSampleLevel(noises, smooth_repeating, at / size, 0, level) - 1.0;
}

// Four numbers from 0 to 1 (Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020).
fn random(seed: vec2u) -> vec4f {
    var bits = vec4u(seed, seed.yx ^ vec2u(0x9e3779b9u)) * 1664525u + 1013904223u;
    bits += bits.yzxy * bits.wxyz;
    bits ^= bits >> vec4u(16u);
    bits += bits.yzxy * bits.wxyz;
    return vec4f(bits >> vec4u(8u)) / 16777216.0;
}

// From 0 to 1, and evenly spread over any few pixels (Jimenez, 2014).
fn dither(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
}

// 0 at `start` and 1 at `end`, either way round.
fn ramp(start: f32, end: f32, value: f32) -> f32 {
    let share = saturate((value - start) / (end - start));
    return share * share * (3.0 - 2.0 * share);
}

fn linear_from_srgb(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}

// A colour, and how craggy it is.
fn unpack_colour(bits: u32) -> vec4f {
    let bytes = unpack4x8unorm(bits);
    return vec4f(linear_from_srgb(bytes.rgb), bytes.a);
}

fn unpack_bytes(bits: u32) -> vec4u {
    return (vec4u(bits) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u);
}

struct Screen {
    @builtin(position) clip: vec4f,
    @location(0) at: vec2f,
}

// One triangle over the whole target, as far away as can be.
@vertex
fn screen_vertex(@builtin(vertex_index) index: u32) -> Screen {
    let at = 4.0 * vec2f(vec2u(index & 1u, index >> 1u)) - 1.0;
    return Screen(vec4f(at, 0.0, 1.0), at);
}

fn local_at(at: vec2f, depth: f32) -> vec3f {
    let point = frame.local_from_clip * vec4f(at, depth, 1.0);
    return point.xyz / point.w;
}
