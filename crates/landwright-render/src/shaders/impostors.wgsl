// Far props: each is a flat *impostor*, which shows the *portrait* of its model from the nearest of several sides.

@group(3) @binding(0) var<storage> page_instances: array<Instance>;

// One of a model's pictures is drawn from `towards`, into the whole viewport.
@vertex
fn portrait_vertex(vertex: PropVertex, @builtin(instance_index) index: u32) -> Prop {
    let model = models[index / (IMPOSTOR_TURNS * IMPOSTOR_TILTS)];
    let tilt = tilt_of(f32(index / IMPOSTOR_TURNS % IMPOSTOR_TILTS));
    let turn = TAU * f32(index % IMPOSTOR_TURNS) / f32(IMPOSTOR_TURNS);
    let towards = vec3f(cos(turn) * cos(tilt), sin(tilt), sin(turn) * cos(tilt));
    let size = vec3f(portrait_size(model, tilt), 2.0 * model.radius);
    let clip = vec4f((vertex.position - model.middle) * facing(towards) / size + vec3f(0.0, 0.0, 0.5), 1.0);
    return Prop(clip, vertex.position, vertex.normal, vertex.uv, vertex.colour, vertex.skin, 0.0, 0.0, 0.0);
}

@fragment
fn portrait_fragment(prop: Prop, @builtin(front_facing) is_front: bool) -> Pair {
    let colour = prop_colour(prop);
    let normal = prop_normal(prop, is_front);
    if colour.a < 0.5 {
        discard;
    }
    return Pair(vec4f(colour.rgb, 1.0), vec4f(0.5 + 0.5 * normal.xyz, f32((prop.skin & IS_LEAFY) != 0u)));
}

fn tilt_of(row: f32) -> f32 {
    return 0.07 + 0.45 * row;
}

// Right, up and back, for an eye that lies `towards`.
fn facing(towards: vec3f) -> mat3x3f {
    let right = normalize(vec3f(towards.z, 0.0, -towards.x - 1e-6));
    return mat3x3f(right, cross(towards, right), towards);
}

fn portrait_size(model: Model, tilt: f32) -> vec2f {
    return 1.05 * vec2f(model.half_size.x, min(dot(model.half_size, vec2f(sin(tilt), cos(tilt))), model.radius));
}

struct Impostor {
    @builtin(position) clip: vec4f,
    @location(0) local: vec3f,
    @location(1) uv: vec2f,
    // The portrait's column, which lies between two, and its row.
    @location(2) @interpolate(flat) portrait: vec2f,
    @location(3) @interpolate(flat) model: u32,
    @location(4) @interpolate(flat) farness: f32,
    @location(5) @interpolate(flat) rotation: vec2f,
    @location(6) @interpolate(flat) size: f32,
    @location(7) @interpolate(flat) openness: f32,
    @location(8) @interpolate(flat) tone: f32,
    @location(9) @interpolate(flat) season: vec3f,
}

fn stood(index: u32, is_lit: bool) -> Impostor {
    let instance = page_instances[index / 4u];
    let model = models[instance.model];
    let tile = tiles[instance.tile];
    let origin = tile.xyz + instance.position;
    let across = length(origin.xz);
    let is_forest = tile.w > 0.0;
    let far = farness(instance, origin);
    let pixels = instance.size * frame.focal / length(origin);
    var impostor: Impostor;
    let is_in_reach = is_forest == (across > frame.prop_distance) && (!is_forest || across <= frame.forest_distance);
    if far == 0.0 || pixels < LEAST_PIXELS || !is_in_reach {
        impostor.clip = vec4f(0.0, 0.0, -1.0, 1.0);
        return impostor;
    }
    let middle = origin + turned(instance.rotation, model.middle * instance.scale);
    let eye = select(view.towards, -middle, all(view.towards == vec3f(0.0)));
    let towards = normalize(turned(instance.rotation * vec2f(1.0, -1.0), eye) / instance.scale);
    let rows = (asin(clamp(towards.y, -1.0, 1.0)) - tilt_of(0.0)) / (tilt_of(1.0) - tilt_of(0.0));
    let row = clamp(round(rows + 0.4 * (instance.tone - 0.5)), 0.0, f32(IMPOSTOR_TILTS - 1));
    let column = fract(atan2(towards.z, towards.x + 1e-6) / TAU) * f32(IMPOSTOR_TURNS);
    let corner = vec2f(vec2u(index & 1u, (index >> 1u) & 1u));
    let offset = facing(towards) * vec3f((2.0 * corner - 1.0) * portrait_size(model, tilt_of(row)), 0.0);
    impostor.local = middle + turned(instance.rotation, offset * instance.scale);
    // It is drawn as near as its front is, or the ground would cut off its foot when seen from above.
    let forward = select(0.0, model.half_size.x * min(instance.scale.x, instance.scale.z), is_lit);
    impostor.clip = project(impostor.local * max(1.0 - forward / length(middle), 0.5));
    impostor.uv = vec2f(corner.x, 1.0 - corner.y);
    impostor.portrait = vec2f(column, row);
    impostor.model = instance.model;
    impostor.farness = far;
    impostor.rotation = instance.rotation;
    impostor.size = instance.size;
    return impostor;
}

@vertex
fn impostor_depth_vertex(@builtin(vertex_index) index: u32) -> Impostor {
    return stood(index, false);
}

@vertex
fn impostor_vertex(@builtin(vertex_index) index: u32) -> Impostor {
    var impostor = stood(index, true);
    if impostor.farness > 0.0 {
        let instance = page_instances[index / 4u];
        let origin = tiles[instance.tile].xyz + instance.position;
        impostor.openness = crown_openness(instance, origin);
        impostor.tone = tone_of(instance);
        impostor.season = select(vec3f(1.0), season_of(instance, origin), models[instance.model].has_crown != 0u);
    }
    return impostor;
}

// The two nearest pictures, mixed. Their values are multiplied by their coverage.
fn nearest_portraits(pictures: texture_2d_array<f32>, impostor: Impostor) -> vec4f {
    let first = vec2f(floor(impostor.portrait.x), impostor.portrait.y);
    let at = (first + impostor.uv) / vec2f(vec2u(IMPOSTOR_TURNS, IMPOSTOR_TILTS));
    let layer = impostor.model;
    let next = textureSample(pictures, smooth_repeating, at + vec2f(1.0 / f32(IMPOSTOR_TURNS), 0.0), layer);
    let share = ramp(0.35, 0.65, fract(impostor.portrait.x));
    return mix(textureSample(pictures, smooth_repeating, at, layer), next, share);
}

fn impostor_coverage(impostor: Impostor, alpha: f32) -> f32 {
    return coverage(alpha * 1.15, impostor.uv * f32(textureDimensions(impostor_colours).x / IMPOSTOR_TURNS));
}

@fragment
fn impostor_depth_fragment(impostor: Impostor) {
    if is_lost(impostor_coverage(impostor, nearest_portraits(impostor_colours, impostor).a)) {
        discard;
    }
}

@fragment
fn impostor_fragment(impostor: Impostor) -> @location(0) vec4f {
    let colour = nearest_portraits(impostor_colours, impostor);
    let surface = nearest_portraits(impostor_normals, impostor) / max(colour.a, 1e-3);
    let covered = impostor_coverage(impostor, colour.a);
    if is_lost(covered) || dither(impostor.clip.xy) >= impostor.farness {
        discard;
    }
    let normal = turned(impostor.rotation, normalize(2.0 * surface.xyz - 1.0));
    // It is flat, so it takes only the shadows of other things, and its far side makes up for its own.
    let own_shade = mix(1.0, ramp(-0.7, 0.45, dot(normal, frame.sun)), surface.a);
    let sun = sunshine(impostor.local + frame.sun * impostor.size * 0.75, vec3f(0.0)) * own_shade;
    let tint = impostor.tone * mix(vec3f(1.0), impostor.season, surface.a);
    let lit = Lit(colour.rgb / colour.a * tint, normal, 0.8, sun, impostor.openness, saturate(surface.a));
    return vec4f(shade(impostor.local, lit), covered);
}
