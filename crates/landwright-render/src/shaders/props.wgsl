// Props that are near enough to be meshes, and what they share with impostors.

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

fn turned(rotation: vec2f, point: vec3f) -> vec3f {
    return vec3f(rotation.x * point.x - rotation.y * point.z, point.y, rotation.y * point.x + rotation.x * point.z);
}

// How far it has changed from a mesh to an impostor.
fn farness(instance: Instance, origin: vec3f) -> f32 {
    let reach = instance.size * models[instance.model].mesh_reach * frame.focal;
    return saturate((length(origin) / reach - 0.94) / 0.06);
}

fn tone_of(instance: Instance) -> f32 {
    return 0.88 + 0.24 * fract(17.0 * instance.tone);
}

// Leaves vary in hue from plant to plant, and from stand to stand.
fn season_of(instance: Instance, origin: vec3f) -> vec3f {
    let stand = noise(frame.wrapped_eye.xz + origin.xz, 1024.0, 16.0).x;
    return 1.0 + (instance.tone - 0.5 + 0.6 * stand) * vec3f(0.5, 0.24, 0.05);
}

// Leaves shade each other in their vertex colours, so a plant takes the sky's light at its top.
fn crown_openness(instance: Instance, origin: vec3f) -> f32 {
    let model = models[instance.model];
    return openness(origin + UP * (model.middle.y + model.half_size.y) * instance.scale.y, UP);
}

// Mipmaps thin foliage out, which this undoes. What comes back is the share of the pixel that is covered.
fn coverage(alpha: f32, texel: vec2f) -> f32 {
    let level = log2(max(min(length(dpdx(texel)), length(dpdy(texel))), 1.0));
    let thickened = alpha * (1.0 + 0.1 * min(level, 6.0));
    return saturate((thickened - 0.5) / clamp(fwidth(thickened), 1e-3, 0.5) + 0.5);
}

fn is_lost(covered: f32) -> bool {
    return covered < select(0.5, 0.1, SAMPLES > 1 && all(view.towards == vec3f(0.0)));
}

struct Prop {
    // It is drawn twice: to find what shows, and then to shade only that.
    @builtin(position) @invariant clip: vec4f,
    @location(0) local: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) @interpolate(perspective, centroid) colour: vec3f,
    @location(4) @interpolate(flat) skin: u32,
    @location(5) @interpolate(flat) farness: f32,
    @location(6) @interpolate(flat) size: f32,
    @location(7) @interpolate(flat) crown_openness: f32,
}

fn placed(vertex: PropVertex, instance: Instance) -> Prop {
    let local = instance.position + turned(instance.rotation, vertex.position * instance.scale);
    let normal = turned(instance.rotation, normalize(vertex.normal / instance.scale));
    // A wall that is stretched has more stones, and not longer ones.
    let along = cross(UP, vertex.normal) / max(length(vertex.normal.xz), 1e-3);
    let stretch = length(along * instance.scale) / instance.scale.y;
    let uv = vertex.uv * vec2f(select(1.0, stretch, (vertex.skin & STRETCHES) != 0u && stretch > 0.01), 1.0);
    let far = farness(instance, instance.position);
    return Prop(project(local), local, normal, uv, vertex.colour, vertex.skin, far, instance.size, 1.0);
}

@vertex
fn prop_depth_vertex(vertex: PropVertex, instance: Instance) -> Prop {
    return placed(vertex, instance);
}

@vertex
fn prop_vertex(vertex: PropVertex, instance: Instance) -> Prop {
    var prop = placed(vertex, instance);
    prop.colour *= tone_of(instance);
    if (vertex.skin & IS_CROWN) != 0u {
        let turns = frame.seconds * vec3f(13.0, 21.0, 17.0) / 64.0 + instance.tone;
        let sway = sin(TAU * turns + 0.6 * vertex.position.yzx);
        prop.clip = project(prop.local + 0.006 * min(vertex.position.y * instance.scale.y, 12.0) * sway);
        prop.crown_openness = crown_openness(instance, instance.position);
        prop.colour *= season_of(instance, instance.position);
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
fn prop_coverage_fragment(prop: Prop) -> @location(0) vec4f {
    let covered = prop_colour(prop).a;
    if is_lost(covered) || dither(prop.clip.xy) < prop.farness {
        discard;
    }
    return vec4f(covered);
}

@fragment
fn prop_fragment(prop: Prop, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let normal = prop_normal(prop, is_front);
    let leafiness = f32((prop.skin & IS_LEAFY) != 0u);
    var lit = Lit(prop_colour(prop).rgb, normal.xyz, normal.w, 1.0, prop.crown_openness, leafiness);
    var shaded = prop.local;
    let face = normalize(prop.normal) * select(-1.0, 1.0, is_front);
    if (prop.skin & IS_CROWN) != 0u {
        shaded += frame.sun * prop.size * 0.07;
    } else {
        lit.open = openness(prop.local, face);
    }
    lit.sunshine = sunshine(shaded, face * (1.0 - lit.leafiness));
    return vec4f(shade(prop.local, lit), 1.0);
}
