// The sky and the air.

fn daylight() -> f32 {
    return 0.45 + 0.55 * ramp(0.0, 0.45, frame.sun.y);
}

fn clear_sky(ray: vec3f) -> vec3f {
    let sunward = max(0.5 + 0.5 * dot(ray, frame.sun), 1e-3);
    let low = exp(-5.5 * max(ray.y, 0.0));
    let dusk = ramp(0.4, 0.0, frame.sun.y) * sunward * sunward;
    let horizon = mix(vec3f(0.66, 0.97, 1.42), vec3f(1.5, 0.8, 0.42), dusk);
    let glow = frame.sunlight * (0.07 * pow(sunward, 10.0) * (0.4 + low) + 0.13 * pow(sunward, 160.0));
    return mix(vec3f(0.085, 0.27, 0.76), horizon, low) * daylight() + glow;
}

fn cloud(at: vec2f, blur: f32) -> f32 {
    let heaps = 0.9 * noise(at, 16.0, blur).y + 0.36 * noise(at, 4.0, blur).x;
    return heaps + 1.5 * (frame.clouds - 0.55) + 0.6 * ramp(0.7, 1.0, frame.clouds);
}

fn sky(ray: vec3f) -> vec3f {
    let clear = clear_sky(ray);
    if ray.y <= 0.0 || frame.clouds == 0.0 {
        return clear;
    }
    // Clouds lie on a shallow dome, and are bright where they thin out towards the sun.
    let spread = 2.4 / (ray.y + 0.22);
    let at = ray.xz * spread + vec2f(3.0 + frame.seconds / 256.0, 5.0);
    let blur = 0.6 * spread * spread / frame.focal;
    let thickness = cloud(at, blur);
    let sunward = cloud(at + 0.2 * frame.sun.xz - 0.12 * ray.xz, blur + 0.04);
    let lit = 0.12 + 0.88 * ramp(-0.3, 1.0, 0.62 + thickness - 1.5 * sunward);
    let colour = vec3f(0.55, 0.66, 0.88) * daylight() + frame.sunlight * 0.72 * lit;
    return mix(clear, colour, ramp(0.0, 0.3, thickness) * ramp(0.0, 0.16, ray.y) * exp(-0.012 * frame.haze * spread));
}

// The share of the sun that comes through the clouds.
fn cloud_gap(local: vec3f) -> f32 {
    let drift = vec2f(4.0 * frame.seconds, 0.0);
    let at = frame.eye_under_clouds.xz + local.xz - frame.sun.xz * local.y / frame.sun.y + drift;
    let thickness = noise(at, CLOUD_PERIOD, 0.0).y + 1.9 * (frame.clouds - 0.54);
    // Far away they would be seen to repeat.
    return 1.0 - 0.7 * ramp(-0.08, 0.4, thickness) * ramp(12000.0, 3000.0, length(local));
}

// The share of each colour that reaches the eye from a point. Ground is lost in haze before it ends.
fn clearness(local: vec3f) -> vec3f {
    let distance = length(local);
    let scale = max(frame.view_distance, 8000.0);
    // Air is thin high up, whether the eye is there or the point.
    let thinning = 1.0 / (1.0 + 6.0 * abs(local.y) / scale);
    let depth = frame.haze * thinning * distance / scale * vec3f(0.46, 0.56, 0.76);
    return exp(-depth) * (1.0 - ramp(0.7, 1.0, distance / frame.view_distance) * min(10.0 * frame.haze, 1.0));
}

fn hazed(colour: vec3f, local: vec3f) -> vec3f {
    return mix(clear_sky(normalize(local)), colour, clearness(local));
}

@fragment
fn sky_fragment(screen: Screen) -> @location(0) vec4f {
    let ray = normalize(local_at(screen.at, 1.0));
    return vec4f(sky(ray) + frame.sunlight * 12.0 * ramp(0.99988, 0.99994, dot(ray, frame.sun)), 1.0);
}
