// The ground.

struct GroundVertex {
    @location(0) position: vec3f,
    // Its chunk's slot, doubled, and 1 more if it belongs to the next coarser level.
    @location(1) owner: u32,
    @location(2) goal: vec3f,
    @location(3) normals: u32,
    @location(4) materials: u32,
    @location(5) weights: u32,
    @location(6) goal_weights: u32,
    @location(7) colour: u32,
    @location(8) goal_colour: u32,
}

struct Ground {
    @builtin(position) clip: vec4f,
    // At the centroid, since a sliver's values are wild at the middle of a pixel that it only touches.
    @location(0) @interpolate(perspective, centroid) normal: vec3f,
    @location(1) @interpolate(perspective, centroid) weights: vec4f,
    @location(2) @interpolate(perspective, centroid) colour: vec4f,
    @location(3) local: vec3f,
    @location(4) @interpolate(flat) materials: u32,
    // For the debug views: the level with its morph and the chunk's name, or the place in the triangle.
    @location(5) note: vec2f,
}

@group(3) @binding(0) var<storage> page_vertices: array<array<u32, VERTEX_WORDS>>;
@group(3) @binding(1) var<storage> page_indices: array<u32>;

fn unfold(folded: vec2f) -> vec3f {
    let y = 1.0 - abs(folded.x) - abs(folded.y);
    let flat = folded - sign(folded) * max(-y, 0.0);
    return normalize(vec3f(flat.x, y, flat.y));
}

fn morphed(vertex: GroundVertex) -> Ground {
    let chunk = chunks[vertex.owner >> 1u];
    let is_coarser = (vertex.owner & 1u) == 1u;
    let own = (chunk.corner + vertex.position * chunk.cells_per_step) * chunk.finest_cell + chunk.anchor;
    let goal = (chunk.corner + vertex.goal * chunk.cells_per_step) * chunk.finest_cell + chunk.anchor;
    let range = select(chunk.morph.xy, chunk.morph.zw, is_coarser);
    let weight = saturate((length(goal) - range.x) * range.y);
    let local = select(mix(own, goal, weight), goal, weight == 1.0);
    let normals = unpack4x8snorm(vertex.normals);
    return Ground(
        project(local),
        mix(unfold(normals.xy), unfold(normals.zw), weight),
        mix(unpack4x8unorm(vertex.weights), unpack4x8unorm(vertex.goal_weights), weight),
        mix(unpack_colour(vertex.colour), unpack_colour(vertex.goal_colour), weight),
        local,
        vertex.materials,
        vec2f(log2(chunk.cells_per_step) + f32(is_coarser) + weight, chunk.name),
    );
}

@vertex
fn ground_vertex(vertex: GroundVertex) -> Ground {
    return morphed(vertex);
}

@vertex
fn ground_depth_vertex(vertex: GroundVertex) -> @builtin(position) vec4f {
    return morphed(vertex).clip;
}

@vertex
fn wireframe_vertex(@builtin(vertex_index) index: u32) -> Ground {
    let words = page_vertices[page_indices[index]];
    let position = bitcast<vec3f>(vec3u(words[0], words[1], words[2]));
    let goal = bitcast<vec3f>(vec3u(words[4], words[5], words[6]));
    let vertex = GroundVertex(position, words[3], goal, words[7], words[8], words[9], words[10], words[11], words[12]);
    var ground = morphed(vertex);
    ground.note = vec2f(vec2u(index % 3u) == vec2u(0u, 1u));
    return ground;
}

struct Look {
    colour: vec3f,
    normal: vec3f,
    roughness: f32,
    // Of the macro and the detail clipmap, or -1.
    layers: vec2i,
}

fn ground_look(ground: Ground, spot: Spot) -> Look {
    let distance = length(ground.local);
    var plain = Cached(ground.colour, -1);
    var paint = Paint(unpack_bytes(ground.materials), ground.weights);
    var cached = CachedDetail(PLAIN, 0.0, -1);
    if HAS_CLIPMAPS {
        plain = macro_clipmap(ground.colour, spot, ground.local);
    }
    let near = window_share(frame.detail_sheet, ground.local) * ramp(0.72, 0.84, spot.normal.y);
    if HAS_DETAIL_SHEET && near > 0.0 {
        let quad = quad_under(detail_sheet, 0u, frame.detail_sheet, ground.local);
        let share = near * quad_fit(quad, frame.detail_sheet, ground.local);
        plain.colour = mix(plain.colour, quad_colour(quad), share);
        if HAS_CLIPMAPS {
            cached = detail_clipmap(spot, ground.local);
            cached.share *= share;
            cached.layer = select(-1, cached.layer, share >= 0.5);
        } else if share > 0.5 {
            paint = quad_paint(quad);
        }
    }

    var grain = PLAIN;
    let fade = ramp(frame.detail_fade.y, 0.9999 * frame.detail_fade.x - 1e-3, distance);
    if fade > 0.0 {
        if cached.share < 0.999 {
            grain = detail(paint, spot);
        }
        grain = mix_grains(PLAIN, mix_grains(grain, cached.grain, cached.share), fade);
    }
    if frame.variation > 0.0 {
        var broad = mottling(plain.colour.rgb, spot.at, pixel_size(spot));
        if plain.colour.a > 0.01 {
            let rock = crags(spot, distance);
            broad.colour *= mix(vec3f(1.0), rock.colour, plain.colour.a);
            broad.tilt += rock.tilt * plain.colour.a;
        }
        grain.colour *= max(mix(vec3f(1.0), broad.colour, frame.variation), vec3f(0.0));
        grain.tilt += broad.tilt * frame.variation;
    }
    let normal = normalize(spot.normal + grain.tilt - spot.normal * dot(spot.normal, grain.tilt));
    return Look(plain.colour.rgb * grain.colour, normal, grain.roughness, vec2i(plain.layer, cached.layer));
}

@fragment
fn ground_fragment(ground: Ground, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let local = ground.local;
    let spot = Spot(frame.wrapped_eye + local, dpdx(local), dpdy(local), normalize(ground.normal + 1e-6 * UP));
    let note_per_pixel = vec3f(fwidth(ground.note), fwidth(ground.note.x + ground.note.y));
    if IS_SOFTWARE && !is_front {
        discard;
    }
    let look = ground_look(ground, spot);
    if DEBUG_VIEW != SHADED {
        return vec4f(debug_colour(ground, spot, look, note_per_pixel), 1.0);
    }
    let wetness = ramp(0.5, 0.15, local.y - frame.water_height);
    // Bumps must not catch the sun on a slope that is turned from it.
    let sun = sunshine(local, spot.normal) * ramp(-0.05, 0.12, dot(spot.normal, frame.sun));
    let colour = look.colour * (1.0 - 0.4 * wetness);
    let lit = Lit(colour, look.normal, look.roughness * (1.0 - 0.3 * wetness), sun, openness(local, spot.normal), 0.0);
    return vec4f(shade(local, lit), 1.0);
}
