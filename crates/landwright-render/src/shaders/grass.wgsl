// Blades of grass. They stand on the *turf*: the ground round the eye, drawn from above.

@group(3) @binding(0) var turf_colours: texture_2d_array<f32>;
@group(3) @binding(1) var turf_shapes: texture_2d_array<f32>;

@fragment
fn turf_fragment(ground: Ground) -> Pair {
    let ids = unpack_bytes(ground.materials);
    let heights = vec4f(materials[ids.x].grass, materials[ids.y].grass, materials[ids.z].grass, materials[ids.w].grass);
    let share = dot(ground.weights, sign(heights));
    let normal = normalize(ground.normal);
    let mottled = mottling(ground.colour.rgb, frame.wrapped_eye + ground.local, 0.0).colour;
    let mottle = mix(vec3f(1.0), mottled, frame.variation);
    let dryness = ramp(0.2, 0.6, ground.local.y - frame.water_height);
    let density = ramp(0.35, 0.95, share) * ramp(0.62, 0.8, normal.y) * dryness;
    let shape = vec4f(ground.local.y - frame.turf.height, normal.xz, dot(ground.weights, heights));
    return Pair(vec4f(ground.colour.rgb * mottle, density), shape);
}

struct Blade {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) colour: vec3f,
}

// Each plot has the same series of blades, and shows fewer and wider ones the farther it is.
@vertex
fn grass_vertex(@builtin(vertex_index) index: u32, @location(0) corner: vec2f, @location(1) seed: u32) -> Blade {
    let number = index / 5u;
    let chance = random(vec2u(number, seed));
    // The R2 sequence, of which any first part is evenly spread.
    let spread = vec2f((vec2u(3242174889u, 2447445414u) * (number + seed)) >> vec2u(8u)) / 16777216.0;
    let flat = corner + GRASS_PLOT * spread + 0.12 * (chance.xy - 0.5);
    let uv = surveyed(frame.turf, vec3f(flat.x, 0.0, flat.y)).xy * f32(TURF_SIDE);
    let turf = textureLoad(turf_colours, vec2i(uv), 0, 0);
    let shape = textureLoad(turf_shapes, vec2i(uv), 0, 0);
    let ground_normal = vec3f(shape.y, sqrt(max(1.0 - dot(shape.yz, shape.yz), 0.1)), shape.z);
    let fall = dot(fract(uv) - 0.5, shape.yz) * frame.turf.texel / ground_normal.y;
    let root = vec3f(flat.x, frame.turf.height + shape.x - fall - 0.02, flat.y);

    let distance = length(root);
    let shown = min(pow(GRASS_FULL_REACH / distance, GRASS_THINNING), 1.0);
    let nearness = ramp(frame.grass_distance, 0.5 * frame.grass_distance, distance);
    let vigour = nearness * ramp(1.0, 0.7, f32(number) / (f32(GRASS_BLADES) * shown));
    if vigour <= 0.0 || chance.z >= turf.a {
        return Blade(vec4f(0.0, 0.0, -1.0, 1.0), vec3f(0.0));
    }
    let at = frame.wrapped_eye.xz + flat;
    let clumps = noise(at, 8.0, 0.0);
    let traits = random(vec2u(seed, number));
    let height = shape.w * vigour * (0.45 + 0.75 * traits.x * traits.x) * max(1.0 + 0.9 * clumps.x, 0.3);
    let heading = vec3f(cos(TAU * chance.w), 0.0, sin(TAU * chance.w));
    let gust = noise(at + frame.seconds * 2.0, 64.0, 1.0).y;
    let lean = heading * (0.15 + 0.75 * traits.y) + vec3f(0.3, 0.0, 0.3) * gust - 0.5 * vec3f(clumps.z, 0.0, clumps.w);
    let rise = vec3f(0.0, 0.6, 1.0)[index % 5u / 2u];
    let side = (f32(index % 5u % 2u) - 0.5) * vec3f(1.0, 0.8, 0.0)[index % 5u / 2u];
    let across = normalize(cross(heading, UP) + 0.9 * normalize(cross(root, UP)));
    let local = root + height * rise * (UP + lean * rise) + across * side * 0.014 * inverseSqrt(shown);

    let dry = mix(vec3f(0.85, 1.0, 0.8), vec3f(1.5, 1.25, 1.1), ramp(0.5, 1.3, traits.z + 0.4 * clumps.y));
    let depth = mix(0.45, 1.15, rise) * (0.8 + 0.4 * traits.w);
    // Far away it must pass for the ground that it hides.
    let own = ramp(frame.grass_distance, 0.15 * frame.grass_distance, distance);
    let normal = normalize(ground_normal + 0.6 * own * heading);
    let sun = sunshine(local, ground_normal) * ramp(-0.05, 0.12, dot(ground_normal, frame.sun));
    let colour = turf.rgb * mix(vec3f(1.0), dry * depth, 0.25 + 0.75 * own);
    let lit = Lit(colour, normal, 0.8, sun, openness(root, ground_normal), 0.7 * own);
    return Blade(project(local), shade(local, lit));
}

@fragment
fn grass_fragment(blade: Blade) -> @location(0) vec4f {
    return vec4f(blade.colour, 1.0);
}
