// Detail materials, and the variation that shows from afar.

// A point to texture: its wrapped place, and how that changes from pixel to pixel.
struct Spot {
    at: vec3f,
    across: vec3f,
    down: vec3f,
    normal: vec3f,
}

struct Grain {
    colour: vec3f,
    height: f32,
    // What is to be added to the normal.
    tilt: vec3f,
    roughness: f32,
}

struct Paint {
    materials: vec4u,
    weights: vec4f,
}

const PLAIN = Grain(vec3f(1.0), 0.5, vec3f(0.0), 0.9);

fn mix_grains(a: Grain, b: Grain, share: f32) -> Grain {
    let first = mix(vec4f(a.colour, a.height), vec4f(b.colour, b.height), share);
    let second = mix(vec4f(a.tilt, a.roughness), vec4f(b.tilt, b.roughness), share);
    return Grain(first.xyz, first.w, second.xyz, second.w);
}

fn pixel_size(spot: Spot) -> f32 {
    return sqrt(length(spot.across) * length(spot.down));
}

// Without anisotropic filtering, ground that is seen aslant would be a blur, so finer mipmaps are read.
fn sharpening(across: vec3f, down: vec3f) -> f32 {
    let lengths = vec2f(length(across), length(down));
    return select(max(sqrt(min(lengths.x, lengths.y) / max(lengths.x, lengths.y)), 0.3), 1.0, !IS_SOFTWARE);
}

// A noise parts the ground into bands, and each shows the texture shifted its own way, so that nothing repeats.
fn planar(material: Material, spot: Spot, right: vec3f, up: vec3f) -> Grain {
    let uv_from_place = transpose(mat2x3f(right, -up));
    let place = uv_from_place * spot.at;
    let repeats = material.repeats_per_metre;
    let step = repeats * sharpening(spot.across, spot.down);
    var band = 0.0;
    if material.is_shuffled != 0u {
        band = 8.0 + 3.0 * noise(place, min(exp2(round(log2(24.0 / repeats))), PERIOD), 0.0).y;
    }
    let share = ramp(0.3, 0.7, fract(band));
    var grain = PLAIN;
    var total = 0.0;
    for (var next = 0.0; next < 2.0; next += 1.0) {
        let own = mix(1.0 - share, share, next);
        if own > 0.0 {
            let uv = place * repeats + fract((floor(band) + next) * vec2f(0.7548777, 0.5698403));
            let across = uv_from_place * spot.across * step;
            let down = uv_from_place * spot.down * step;
            let colour = textureSampleGrad(ground_colours, repeating, uv, material.layer, across, down);
            let normal = textureSampleGrad(ground_normals, repeating, uv, material.layer, across, down);
            let slope = (2.0 * normal.xy - 256.0 / 255.0) / max(2.0 * normal.z - 1.0, 0.3);
            let weight = own * exp2(10.0 * colour.a);
            total += weight;
            let tilt = slope.x * right + slope.y * up;
            grain = mix_grains(grain, Grain(colour.rgb, colour.a, tilt, normal.a), weight / total);
        }
    }
    return grain;
}

// The texture is laid along each axis that the surface faces, so cliffs and ceilings do not stretch it.
fn triplanar(material: Material, spot: Spot) -> Grain {
    let facing = abs(spot.normal) * vec3f(1.0, 1.1, 1.0);
    let weights = max(facing - 0.72 * max(facing.x, max(facing.y, facing.z)), vec3f(0.0));
    var grain = PLAIN;
    var total = 0.0;
    for (var axis = 0; axis < 3; axis++) {
        if weights[axis] > 0.0 {
            let right = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), axis == 0);
            let own = planar(material, spot, right, select(UP, vec3f(0.0, 0.0, -1.0), axis == 1));
            let weight = weights[axis] * exp2(6.0 * own.height);
            total += weight;
            grain = mix_grains(grain, own, weight / total);
        }
    }
    grain.colour *= material.gain;
    return grain;
}

// The textures of some paint. Their colour is a multiple of the paint's plain one.
fn detail(paint: Paint, spot: Spot) -> Grain {
    var grain = PLAIN;
    var total = 0.0;
    var plain = vec4f(0.0);
    let patches = noise(spot.at.xz + spot.at.y, 32.0, pixel_size(spot)).x;
    for (var slot = 0; slot < 4; slot++) {
        let share = paint.weights[slot] - 0.02;
        if share > 0.0 {
            let material = materials[paint.materials[slot]];
            let own = triplanar(material, spot);
            // Far away all heights blur to a half, and this becomes an even mix.
            let height = own.height + 0.14 * sin(2.4 * f32(paint.materials[slot]) + 4.0 * patches);
            let weight = share * exp2(12.0 * frame.height_blend * height);
            total += weight;
            grain = mix_grains(grain, own, weight / total);
            plain += share * vec4f(material.colour, 1.0);
        }
    }
    grain.colour /= max(plain.rgb / plain.a, vec3f(1e-4));
    return grain;
}

// Patches of lusher and drier ground.
fn mottling(plain: vec3f, at: vec3f, pixel: f32) -> Grain {
    // Sand and snow are cleaner than dark ground.
    let strength = 1.0 - 0.75 * ramp(0.25, 0.5, plain.g);
    let broad = noise(at.xz, PERIOD, pixel);
    // Each is bent by the one before, so that it repeats only as rarely as that.
    let middling = noise(at.zx + 0.25 * at.y + 45.0 * broad.y, 256.0, pixel);
    let fine = noise(at.xz + 0.25 * at.y + 5.0 * middling.y, 32.0, pixel);
    let dryness = 0.6 * broad.x + 0.55 * middling.x + 0.25 * fine.y;
    let tussocks = ramp(0.15, 0.5, 0.55 * fine.x - 0.6 * middling.x + 0.35 * broad.y);
    let colour = (1.0 + dryness * vec3f(0.3, 0.13, 0.1)) * (1.06 + 0.1 * broad.y + 0.14 * middling.y + 0.16 * fine.x);
    let tilt = 0.09 * vec3f(middling.w, 0.0, middling.z) + 0.1 * vec3f(fine.z, 0.0, fine.w);
    return mix_grains(PLAIN, Grain(colour * (1.0 - tussocks * vec3f(0.28, 0.21, 0.28)), 0.5, tilt, 0.9), strength);
}

// Rock's own texture at other sizes: large enough to show from afar, and near by small enough to stay crisp.
fn crags(spot: Spot, distance: f32) -> Grain {
    // Two sizes at a time, each of which changes only where it has no share.
    let is_far = vec2f(distance) > vec2f(1600.0, 100.0);
    let multiples = select(vec2f(1.0, 32.0), vec2f(0.0625, 0.25), is_far);
    let middling = (0.12 + 0.75 * ramp(-10.0, 150.0, distance)) * ramp(1600.0, 400.0, distance);
    let near = vec2f(middling, 0.55 * ramp(30.0, 4.0, distance));
    let shares = select(near, 0.7 * vec2f(ramp(1600.0, 3000.0, distance), ramp(200.0, 700.0, distance)), is_far);
    var grain = PLAIN;
    for (var index = 0; index < 2; index++) {
        if shares[index] > 0.0 {
            var material = materials[CRAGS];
            material.repeats_per_metre *= multiples[index];
            let own = triplanar(material, spot);
            grain.colour *= mix(vec3f(1.0), own.colour, shares[index]);
            grain.tilt += shares[index] * own.tilt;
        }
    }
    return grain;
}
