// Sun, shadows and the light of the sky.

fn cascade_light(index: i32, local: vec3f, normal: vec3f) -> f32 {
    let cascade = frame.cascades[index];
    // The ground may have morphed since the shadows were drawn, and more so far away.
    let lift = 1.4 * cascade.texel + 0.002 * length(local);
    let at = surveyed(cascade, local + lift * (normal + frame.sun));
    let step = 0.6 / f32(textureDimensions(shadows).x);
    var light = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let offset = 2.0 * vec2f(vec2u(corner & 1u, corner >> 1u)) - 1.0;
        light += textureSampleCompareLevel(shadows, comparing, at.xy + step * offset, index, at.z);
    }
    return light / 4.0;
}

// How much of the sun a point sees.
fn sunshine(local: vec3f, normal: vec3f) -> f32 {
    let distance = length(local);
    var light = 0.0;
    var left = 1.0;
    for (var index = 0; index < CASCADES && left > 0.0; index++) {
        let reach = frame.cascades[index].reach;
        if distance < reach {
            let share = left * ramp(reach, 0.8 * reach, distance);
            light += share * cascade_light(index, local, normal);
            left -= share;
        }
    }
    return (light + left) * cloud_gap(local);
}

// How much of the sky a point sees, from the mean and the spread of the heights round it at several scales.
// Chebyshev's bound gives the share of them that lie above it, as in Donnelly and Lauritzen's
// "Variance Shadow Maps", 2006.
fn openness(local: vec3f, normal: vec3f) -> f32 {
    let distance = length(local);
    var hidden = array(0.0, 0.0);
    var radius = 0.4;
    for (var scale = 0; scale < 6; scale++) {
        let index = scale / 3;
        let overhead = frame.overheads[index];
        if distance < overhead.reach {
            let point = local + normal * radius * vec3f(0.8, 0.3, 0.8);
            let level = log2(radius / overhead.texel) - 0.5;
            let heights = textureSampleLevel(cover, clamped, surveyed(overhead, point).xy, index, level).xy;
            let above = max(heights.x + overhead.height - point.y - 0.002 * distance, 1e-3);
            let moment = heights.y * heights.y + above * above;
            // What is much lower than the radius hides little, and what is much higher is for a wider scale to judge.
            let steepness = moment / above / radius;
            let weight = ramp(0.0, 1.6, steepness) * select(ramp(9.0, 3.5, steepness), 1.0, scale == 5);
            let fade = ramp(overhead.reach, 0.6 * overhead.reach, distance);
            hidden[index] = max(hidden[index], above * above / moment * weight * fade);
        }
        radius *= 3.0;
    }
    return saturate(1.0 - hidden[0]) * saturate(1.0 - hidden[1]);
}

fn skylight(normal: vec3f) -> vec3f {
    let ground = vec3f(0.13, 0.135, 0.08) * (frame.sunlight * frame.sun.y + 0.5);
    let sunward = frame.sunlight * 0.03 * (1.0 + dot(normal, frame.sun));
    return mix(ground, vec3f(0.44, 0.6, 0.88) * daylight(), 0.5 + 0.5 * normal.y) + sunward;
}

// The light that does not come straight from the sun: the sky's, or where that is shut out, a lamp's at the eye.
fn ambient(local: vec3f, normal: vec3f, open: f32) -> vec3f {
    let squared = dot(local, local);
    let facing = 0.15 + saturate(dot(normal, normalize(1.2 * UP - local)));
    let lamp = frame.lamp * ramp(0.12, 0.0, open) * facing * 2.6 / (1.0 + squared / 70.0);
    let bounced = vec3f(0.09, 0.1, 0.11) + vec3f(0.5, 0.5, 0.3) * sqrt(open) * (1.0 - open);
    return skylight(normal) * open + bounced * daylight() + vec3f(1.0, 0.92, 0.8) * lamp;
}

// The sun's gleam on a surface that is not metal, by the GGX distribution.
fn gleam(local: vec3f, normal: vec3f, roughness: f32) -> f32 {
    let halfway = normalize(frame.sun - normalize(local));
    let spread = max(roughness * roughness * roughness * roughness, 2e-5);
    let aligned = saturate(dot(normal, halfway));
    let lobe = aligned * aligned * (spread - 1.0) + 1.0;
    let slant = saturate(dot(halfway, frame.sun));
    return 0.01 * spread / (lobe * lobe * max(slant * slant, 0.1));
}

struct Lit {
    colour: vec3f,
    normal: vec3f,
    roughness: f32,
    sunshine: f32,
    open: f32,
    // 1 for leaves, through which light passes.
    leafiness: f32,
}

fn shade(local: vec3f, lit: Lit) -> vec3f {
    let facing = dot(lit.normal, frame.sun);
    let direct = mix(saturate(facing), saturate(0.16 + 0.78 * facing), lit.leafiness);
    let against = saturate(dot(normalize(local), frame.sun));
    let through = lit.leafiness * 0.4 * against * against * vec3f(1.0, 1.0, 0.4);
    let sun = frame.sunlight * lit.sunshine;
    let shine = saturate(facing) * gleam(local, lit.normal, lit.roughness) * (1.0 - 0.8 * lit.leafiness);
    return hazed(lit.colour * (sun * (direct + through) + ambient(local, lit.normal, lit.open)) + sun * shine, local);
}
