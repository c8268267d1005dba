// Props: meshes near by, and farther away *impostors*, which are pictures of a model from several sides.

struct Instance {
    // Local for a mesh, and from its tile's origin for an impostor.
    @location(5) position: vec3f,
    @location(6) tile: u32,
    @location(7) scale: vec3f,
    @location(8) model: u32,
    @location(9) rotation: vec2f,
    // Random, from 0 to 1.
    @location(10) tone: f32,
    // The radius of the sphere round it.
    @location(11) size: f32,
}

struct PropVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour: vec3f,
    // Its texture's layer times SKIN_FLAGS, plus its flags.
    @location(4) skin: u32,
}

@group(3) @binding(0) var<storage> page_instances: array<Instance>;

fn turned(rotation: vec2f, point: vec3f) -> vec3f {
    return vec3f(rotation.x * point.x - rotation.y * point.z, point.y, rotation.y * point.x + rotation.x * point.z);
}

// How far it has changed from a mesh to an impostor.
fn farness(instance: Instance, origin: vec3f) -> f32 {
    let reach = instance.size * models[instance.model].mesh_reach * frame.focal;
    return saturate((length(origin) / reach - 0.94) / 0.06);
}

fn tint_of(instance: Instance, origin: vec3f) -> vec3f {
    let stand = noise(frame.wrapped_eye.xz + origin.xz, 1024.0, 16.0).x;
    let season = (instance.tone - 0.5 + 0.6 * stand) * vec3f(0.5, 0.24, 0.05);
    return (1.0 + season * models[instance.model].is_plant) * (0.88 + 0.24 * fract(17.0 * instance.tone));
}

// Leaves shade each other in their vertex colours, so a plant takes the sky's light at its top.
fn crown_openness(instance: Instance, origin: vec3f) -> f32 {
    let model = models[instance.model];
    return openness(origin + UP * (model.middle.y + model.half_size.y) * instance.scale.y, UP);
}

// Mipmaps thin foliage out, which this undoes. What comes back is the share of the pixel that is covered.
fn coverage(alpha: f32, texel: vec2f) -> f32 {
    let level = max(0.5 * log2(min(dot(dpdx(texel), dpdx(texel)), dot(dpdy(texel), dpdy(texel)))), 0.0);
    let thickened = alpha * (1.0 + 0.1 * min(level, 6.0));
    return saturate((thickened - 0.5) / clamp(fwidth(thickened), 1e-3, 0.5) + 0.5);
}

fn is_lost(covered: f32) -> bool {
    return covered < select(0.5, 0.1, SAMPLES > 1 && all(view.towards == vec3f(0.0)));
}

struct Prop {
    @builtin(position) clip: vec4f,
    @location(0) local: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) @interpolate(perspective, centroid) colour: vec3f,
    @location(4) @interpolate(flat) skin: u32,
    // Its farness, its size, and a crown's openness.
    @location(5) @interpolate(flat) whole: vec3f,
}

fn placed(vertex: PropVertex, instance: Instance) -> Prop {
    let local = instance.position + turned(instance.rotation, vertex.position * instance.scale);
    let normal = turned(instance.rotation, normalize(vertex.normal / instance.scale));
    let whole = vec3f(farness(instance, instance.position), instance.size, 1.0);
    // A wall that is stretched has more stones, and not longer ones.
    let along = cross(UP, vertex.normal) / max(length(vertex.normal.xz), 1e-3);
    let stretch = length(along * instance.scale) / instance.scale.y;
    let uv = vertex.uv * vec2f(select(1.0, stretch, (vertex.skin & STRETCHES) != 0u && stretch > 0.01), 1.0);
    return Prop(project(local), local, normal, uv, vertex.colour, vertex.skin, whole);
}

@vertex
fn prop_depth_vertex(vertex: PropVertex, instance: Instance) -> Prop {
    return placed(vertex, instance);
}

@vertex
fn prop_vertex(vertex: PropVertex, instance: Instance) -> Prop {
    var prop = placed(vertex, instance);
    prop.colour *= tint_of(instance, instance.position);
    if (vertex.skin & IS_CROWN) != 0u {
        let sway = sin(frame.seconds * vec3f(1.3, 2.1, 1.7) + TAU * instance.tone + 0.6 * vertex.position.yzx);
        prop.clip = project(prop.local + 0.006 * min(vertex.position.y * instance.scale.y, 12.0) * sway);
        prop.whole.z = crown_openness(instance, instance.position);
    }
    return prop;
}

// Its colour, and the share of the pixel that it covers.
fn prop_colour(prop: Prop) -> vec4f {
    let texel = textureSample(prop_colours, repeating, prop.uv, prop.skin / SKIN_FLAGS);
    let covered = coverage(texel.a, prop.uv * f32(textureDimensions(prop_colours).x));
    return vec4f(texel.rgb * prop.colour, select(1.0, covered, (prop.skin & IS_CUT_OUT) != 0u));
}

// Its normal and roughness. The texture's axes come from how it lies on the screen (Schüler, 2013).
fn prop_normal(prop: Prop, is_front: bool) -> vec4f {
    let texel = textureSample(prop_normals, repeating, prop.uv, prop.skin / SKIN_FLAGS);
    let normal = normalize(prop.normal) * select(-1.0, 1.0, is_front || (prop.skin & IS_CROWN) != 0u);
    let down = cross(normal, dpdx(prop.local));
    let across = cross(dpdy(prop.local), normal);
    let way = sign(dot(dpdx(prop.local), across));
    let right = way * (across * dpdx(prop.uv.x) + down * dpdy(prop.uv.x));
    let up = -way * (across * dpdx(prop.uv.y) + down * dpdy(prop.uv.y));
    let bump = 2.0 * texel.xyz - 256.0 / 255.0;
    let tilt = (right * bump.x + up * bump.y) * inverseSqrt(max(max(dot(right, right), dot(up, up)), 1e-30));
    return vec4f(normalize(normal * max(bump.z, 0.1) + tilt), texel.a);
}

@fragment
fn prop_depth_fragment(prop: Prop) {
    if is_lost(prop_colour(prop).a) {
        discard;
    }
}

@fragment
fn prop_fragment(prop: Prop, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let colour = prop_colour(prop);
    let normal = prop_normal(prop, is_front);
    if is_lost(colour.a) || dither(prop.clip.xy) < prop.whole.x {
        discard;
    }
    var lit = Lit(colour.rgb, normal.xyz, normal.w, 1.0, prop.whole.z, f32((prop.skin & IS_CUT_OUT) != 0u));
    var shaded = prop.local;
    let face = normalize(prop.normal) * select(-1.0, 1.0, is_front);
    if (prop.skin & IS_CROWN) != 0u {
        shaded += frame.sun * prop.whole.y * 0.15;
    } else {
        lit.open = openness(prop.local, face);
    }
    lit.sunshine = sunshine(shaded, face * (1.0 - lit.leafiness));
    return vec4f(shade(prop.local, lit), colour.a);
}

// One of a model's pictures is drawn from `towards`, into the whole viewport.
@vertex
fn portrait_vertex(vertex: PropVertex, @builtin(instance_index) index: u32) -> Prop {
    let model = models[index / (IMPOSTOR_TURNS * IMPOSTOR_TILTS)];
    let tilt = tilt_of(f32(index / IMPOSTOR_TURNS % IMPOSTOR_TILTS));
    let turn = TAU * f32(index % IMPOSTOR_TURNS) / f32(IMPOSTOR_TURNS);
    let towards = vec3f(cos(turn) * cos(tilt), sin(tilt), sin(turn) * cos(tilt));
    let size = vec3f(portrait_size(model, tilt), 2.0 * model.radius);
    let clip = vec4f((vertex.position - model.middle) * facing(towards) / size + vec3f(0.0, 0.0, 0.5), 1.0);
    return Prop(clip, vertex.position, vertex.normal, vertex.uv, vertex.colour, vertex.skin, vec3f(0.0));
}

@fragment
fn portrait_fragment(prop: Prop, @builtin(front_facing) is_front: bool) -> Pair {
    let colour = prop_colour(prop);
    let normal = prop_normal(prop, is_front);
    if colour.a < 0.5 {
        discard;
    }
    return Pair(vec4f(colour.rgb, 1.0), vec4f(0.5 + 0.5 * normal.xyz, f32((prop.skin & IS_CUT_OUT) != 0u)));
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
    // The picture's column, which lies between two, and its row; its layer; its farness.
    @location(2) @interpolate(flat) picture: vec4f,
    // Its rotation, its size and its openness.
    @location(3) @interpolate(flat) whole: vec4f,
    @location(4) @interpolate(flat) tint: vec3f,
}

fn stood(index: u32, is_lit: bool) -> Impostor {
    let instance = page_instances[index / 6u];
    let model = models[instance.model];
    let tile = tiles[instance.tile];
    let origin = tile.xyz + instance.position;
    let across = length(origin.xz);
    let is_forest = tile.w > 0.0;
    let far = select(farness(instance, origin), 1.0, is_forest);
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
    let corner = quad_corner(index);
    let offset = facing(towards) * vec3f((2.0 * corner - 1.0) * portrait_size(model, tilt_of(row)), 0.0);
    impostor.local = middle + turned(instance.rotation, offset * instance.scale);
    // It is drawn as near as its front is, or the ground would cut off its foot when seen from above.
    let forward = select(0.0, model.half_size.x * min(instance.scale.x, instance.scale.z), is_lit);
    impostor.clip = project(impostor.local * max(1.0 - forward / length(middle), 0.5));
    impostor.uv = vec2f(corner.x, 1.0 - corner.y);
    impostor.picture = vec4f(column, row, f32(instance.model), far);
    impostor.whole = vec4f(instance.rotation, instance.size, 1.0);
    impostor.tint = tint_of(instance, origin);
    return impostor;
}

@vertex
fn impostor_depth_vertex(@builtin(vertex_index) index: u32) -> Impostor {
    return stood(index, false);
}

@vertex
fn impostor_vertex(@builtin(vertex_index) index: u32) -> Impostor {
    var impostor = stood(index, true);
    if impostor.picture.w > 0.0 {
        let instance = page_instances[index / 6u];
        impostor.whole.w = crown_openness(instance, tiles[instance.tile].xyz + instance.position);
    }
    return impostor;
}

// The two nearest pictures, mixed. Their values are multiplied by their coverage.
fn portrait(pictures: texture_2d_array<f32>, impostor: Impostor) -> vec4f {
    let first = vec2f(floor(impostor.picture.x), impostor.picture.y);
    let at = (first + impostor.uv) / vec2f(vec2u(IMPOSTOR_TURNS, IMPOSTOR_TILTS));
    let layer = u32(impostor.picture.z);
    let next = textureSample(pictures, smooth_repeating, at + vec2f(1.0 / f32(IMPOSTOR_TURNS), 0.0), layer);
    return mix(textureSample(pictures, smooth_repeating, at, layer), next, ramp(0.2, 0.8, fract(impostor.picture.x)));
}

fn impostor_coverage(impostor: Impostor, alpha: f32) -> f32 {
    return coverage(alpha * 1.15, impostor.uv * f32(textureDimensions(impostor_colours).x / IMPOSTOR_TURNS));
}

@fragment
fn impostor_depth_fragment(impostor: Impostor) {
    if is_lost(impostor_coverage(impostor, portrait(impostor_colours, impostor).a)) {
        discard;
    }
}

@fragment
fn impostor_fragment(impostor: Impostor) -> @location(0) vec4f {
    let colour = portrait(impostor_colours, impostor);
    let surface = portrait(impostor_normals, impostor) / max(colour.a, 1e-3);
    let covered = impostor_coverage(impostor, colour.a);
    if is_lost(covered) || dither(impostor.clip.xy) >= impostor.picture.w {
        discard;
    }
    let normal = turned(impostor.whole.xy, normalize(2.0 * surface.xyz - 1.0));
    // It is flat, so it takes only the shadows of other things, and its far side makes up for its own.
    let own_shade = mix(1.0, ramp(-0.7, 0.45, dot(normal, frame.sun)), surface.a);
    let sun = sunshine(impostor.local + frame.sun * impostor.whole.z * 0.75, vec3f(0.0)) * own_shade;
    let lit = Lit(colour.rgb / colour.a * impostor.tint, normal, 0.8, sun, impostor.whole.w, saturate(surface.a));
    return vec4f(shade(impostor.local, lit), covered);
}
