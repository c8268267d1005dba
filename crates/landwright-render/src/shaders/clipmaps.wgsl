// The ground from above. A *sheet* is an image that was sampled from the world: each texel has a plain colour
// and the height of the topmost ground, and in the detail sheet four materials and their weights too.

// The detail clipmap keeps the roots of colours that are up to this many times the plain one.
const BRIGHTEST = 6.0;

struct Quad {
    texels: array<vec4u, 4>,
    weights: vec4f,
}

fn texel_under(window: Window, local: vec3f) -> vec2f {
    return window.within + local.xz * window.texels_per_metre;
}

// How much a window has to say about a point, which falls to 0 at its reach, and is 0 where it is still loading.
fn window_share(window: Window, local: vec3f) -> f32 {
    let texel = texel_under(window, local);
    let is_valid = all(texel >= window.valid.xy) && all(texel < window.valid.zw);
    return select(0.0, ramp(window.reach, 0.8 * window.reach, length(local)), is_valid);
}

fn read_quad(sheet: texture_2d_array<u32>, layer: u32, first: vec2f, within: vec2f) -> Quad {
    let size = i32(textureDimensions(sheet).x);
    var texels: array<vec4u, 4>;
    for (var corner = 0; corner < 4; corner++) {
        let step = vec2i(corner & 1, corner >> 1u);
        texels[corner] = textureLoad(sheet, vec2u(vec2i(first) + step + size) % u32(size), layer, 0);
    }
    let shares = vec4f(1.0 - within, within);
    return Quad(texels, shares.xzxz * shares.yyww);
}

fn quad_under(sheet: texture_2d_array<u32>, layer: u32, window: Window, local: vec3f) -> Quad {
    let texel = texel_under(window, local);
    return read_quad(sheet, layer, window.address + floor(texel), fract(texel));
}

fn quad_colour(quad: Quad) -> vec4f {
    let texels = quad.texels;
    let bits = vec4u(texels[0].x, texels[1].x, texels[2].x, texels[3].x);
    let colours = mat4x4f(unpack_colour(bits.x), unpack_colour(bits.y), unpack_colour(bits.z), unpack_colour(bits.w));
    return colours * quad.weights;
}

// 1 if a point is the ground that a quad shows, and 0 if it lies under that or the quad spans a cliff.
fn quad_fit(quad: Quad, window: Window, local: vec3f) -> f32 {
    let heights = bitcast<vec4f>(vec4u(quad.texels[0].y, quad.texels[1].y, quad.texels[2].y, quad.texels[3].y));
    let cell = frame.finest_cell * max(1.0, 2.0 * length(local) / frame.first_distance);
    let slack = max(cell, 1.0 / window.texels_per_metre);
    let misses = abs(heights - frame.eye_height - local.y);
    let worst = max(max(misses.x, misses.y), max(misses.z, misses.w));
    return ramp(1.8 * slack, 1.2 * slack, worst);
}

// Four materials among those of a quad. A fifth takes the place of the weakest, if it is stronger.
fn quad_paint(quad: Quad) -> Paint {
    var texels = quad.texels;
    var paint = Paint(vec4u(CRAGS), vec4f(0.0));
    for (var index = 0; index < 16; index++) {
        let material = unpack_bytes(texels[index / 4].z)[index % 4];
        let weight = unpack4x8unorm(texels[index / 4].w)[index % 4] * quad.weights[index / 4];
        let weakest = min(min(paint.weights.x, paint.weights.y), min(paint.weights.z, paint.weights.w));
        let is_known = paint.materials == vec4u(material);
        if any(is_known) {
            paint.weights += select(vec4f(0.0), vec4f(weight), is_known);
        } else if weight > weakest {
            let slots = vec4u(0u, 1u, 2u, 3u);
            let slot = firstTrailingBit(dot(vec4u(paint.weights == vec4f(weakest)), vec4u(1u) << slots));
            paint.materials = select(paint.materials, vec4u(material), slots == vec4u(slot));
            paint.weights = select(paint.weights, vec4f(weight), slots == vec4u(slot));
}
    }
    return paint;
}

struct Cached {
    colour: vec4f,
    // The layer that gave most, or -1.
    layer: i32,
}

// The plain colour from the finest layers that have it, and `own` where they do not.
fn macro_clipmap(own: vec4f, spot: Spot, local: vec3f) -> Cached {
    var cached = Cached(own, -1);
    var left = 1.0;
    let levelness = ramp(0.62, 0.78, spot.normal.y);
    for (var layer = 0u; layer < frame.macro_layers && left * levelness > 0.0; layer++) {
        let window = frame.macro_windows[layer];
        let share = left * window_share(window, local);
        if share > 0.0 {
            let quad = quad_under(macro_sheets, layer, window, local);
            let weight = share * levelness * quad_fit(quad, window, local);
            cached.colour += weight * (quad_colour(quad) - own);
            cached.layer = select(cached.layer, i32(layer), weight >= 0.5);
            left -= share;
        }
    }
    return cached;
}

struct CachedDetail {
    grain: Grain,
    share: f32,
    layer: i32,
}

fn detail_clipmap(spot: Spot, local: vec3f) -> CachedDetail {
    var cached = CachedDetail(PLAIN, 0.0, -1);
    for (var layer = 0u; layer < frame.detail_layers && cached.share < 1.0; layer++) {
        let window = frame.detail_windows[layer];
        // The layers serve as each other's mipmaps.
        let is_last = layer + 1u == frame.detail_layers;
        let sharpness = select(ramp(1.4, 0.8, pixel_size(spot) * window.texels_per_metre), 1.0, is_last);
        let share = (1.0 - cached.share) * window_share(window, local) * sharpness;
        if share > 0.0 {
            let uv = (window.address + texel_under(window, local) + 0.5) / window.size;
            let root = textureSampleLevel(detail_colours, smooth_repeating, uv, layer, 0.0).rgb;
            let normal = textureSampleLevel(detail_normals, smooth_repeating, uv, layer, 0.0);
            cached.share += share;
            let own = Grain(root * root * BRIGHTEST, 0.5, 4.0 * normal.xyz - 2.0, normal.a);
            cached.grain = mix_grains(cached.grain, own, share / cached.share);
            cached.layer = select(cached.layer, i32(layer), share >= 0.5);
        }
    }
    return cached;
}

// Some texels of the detail clipmap. Places are given for texel 0, so a texel comes out the same in any patch.
struct Patch {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) starts: vec4f,
    @location(1) @interpolate(flat) steps: vec2f,
}

@vertex
fn patch_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) corners: vec4f,
    @location(1) starts: vec4f,
    @location(2) steps: vec2f,
) -> Patch {
    // Two triangles.
    let at = mix(corners.xy, corners.zw, vec2f((vec2u(0x16u, 0x34u) >> vec2u(index)) & vec2u(1u)));
    return Patch(vec4f(2.0 * at.x - 1.0, 1.0 - 2.0 * at.y, 0.0, 1.0), starts, steps);
}

struct Pair {
    @location(0) first: vec4f,
    @location(1) second: vec4f,
}

@fragment
fn patch_fragment(own: Patch) -> Pair {
    let texel = floor(own.clip.xy);
    let at = own.starts.xy + texel * own.steps.x;
    let on_sheet = own.starts.zw + texel * own.steps.y;
    let paint = quad_paint(read_quad(detail_sheet, 0u, floor(on_sheet), fract(on_sheet)));
    let step = vec2f(own.steps.x, 0.0);
    let grain = detail(paint, Spot(vec3f(at.x, 0.0, at.y), step.xyy, step.yyx, UP));
    return Pair(vec4f(sqrt(grain.colour / BRIGHTEST), 1.0), vec4f(0.25 * grain.tilt + 0.5, grain.roughness));
}
