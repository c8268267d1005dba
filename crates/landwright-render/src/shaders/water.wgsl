// The last pass: water over the finished scene, and tone mapping.

override ENCODES_SRGB: bool;

@group(3) @binding(0) var scene_colour: texture_2d_array<f32>;
@group(3) @binding(1) var scene_depth: SceneDepth;

// Metres along the camera's axis; very many for the sky.
fn depth_at(pixel: vec2f, sample: i32) -> f32 {
    let inside = clamp(vec2i(pixel), vec2i(0), vec2i(textureDimensions(scene_depth)) - 1);
    return frame.near / max(textureLoad(scene_depth, inside, sample), 1e-12);
}

fn waves(at: vec2f, pixel: f32) -> vec3f {
    let drift = frame.seconds;
    let calm = 0.75 + 0.5 * noise(at, 2048.0, pixel).x;
    let swell = noise(at + 0.5 * drift, 128.0, pixel).zw;
    let chop = noise(at.yx - vec2f(0.5, 0.25) * drift, 32.0, pixel).wz;
    let ripples = noise(at + vec2f(-0.25, 0.125) * drift, 8.0, pixel).zw;
    let slope = 0.1 * swell + 0.13 * chop + 0.11 * ripples;
    return normalize(vec3f(calm * slope.x, 1.0, calm * slope.y));
}

// What a ray from the water meets on the screen, or else the sky.
fn mirrored(surface: vec3f, ray: vec3f, open: f32) -> vec3f {
    let size = vec2f(textureDimensions(scene_depth));
    var passed = 0.0;
    var step = 0.25 + 0.01 * length(surface);
    var growth = 1.4;
    var found = vec3f(0.0);
    for (var turn = 0; turn < 26; turn++) {
        let clip = project(surface + ray * (passed + step));
        let uv = clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
        if clip.w <= 0.0 || (uv.y < 0.0 && growth < 1.0) || passed > frame.view_distance {
            break;
        }
        let behind = clip.w - depth_at(uv * size, 0);
        if behind > 0.0 && behind < 1.5 * step + 0.03 * clip.w {
            // If it is still far behind when the steps have shrunk, it has only passed something nearer.
            let touches = ramp(0.1 * clip.w + 0.4, 0.05 * clip.w + 0.2, behind);
            found = vec3f(uv, touches * ramp(0.0, 0.1, uv.y) * ramp(0.6, 0.48, abs(uv.x - 0.5)));
            growth = 0.5;
        } else {
            passed += step;
        }
        step *= growth;
    }
    return mix(sky(ray) * open, textureSampleLevel(scene_colour, clamped, found.xy, 0, 0.0).rgb, found.z);
}

// The share of each colour that passes through some metres of water.
fn through_water(metres: f32) -> vec3f {
    return exp(-metres * vec3f(0.30, 0.085, 0.07));
}

fn murk(light: vec3f) -> vec3f {
    return vec3f(0.004, 0.028, 0.045) * light;
}

// `thickness` is how far the ray goes on under the surface.
fn water(behind: vec3f, surface: vec3f, thickness: f32) -> vec3f {
    let ray = normalize(surface);
    let pixel = length(surface) / frame.focal * inverseSqrt(max(abs(ray.y), 1e-3));
    let at = frame.wrapped_eye.xz + surface.xz;
    let depth = thickness * abs(ray.y);
    let normal = normalize(mix(UP, waves(at, pixel), 0.3 + 0.7 * ramp(0.0, 1.5, depth)));
    let sun = frame.sunlight * sunshine(surface, UP);
    let open = openness(surface, UP);
    let light = sun * frame.sun.y + ambient(surface, UP, open);

    var bounce = reflect(ray, normal);
    bounce.y = max(bounce.y, 0.02);
    let mirror = (0.02 + 0.75 * pow(1.0 - saturate(dot(normal, -ray)), 5.0)) * ramp(0.0, 0.05, depth);
    let glitter = sun * min(0.3 * gleam(surface, normal, 0.1 + 0.2 * ramp(0.0, 3.0, pixel)), 3.0);
    let froth = noise(at, 4.0, pixel).x + 0.6 * noise(at, 32.0, pixel).y;
    let surf = 0.5 + 0.5 * sin(14.0 * sqrt(depth) + TAU * 0.1875 * frame.seconds + 2.0 * froth);
    let breaking = ramp(0.9, 0.0, depth) * (0.55 + 0.4 * surf) * ramp(0.1, 0.6, open) + 0.35 * froth;
    let foam = 0.8 * ramp(0.5, 1.0, breaking) * ramp(0.0, 0.02, depth) * ramp(0.9, 0.5, depth);

    // Rays bend down as they enter, so they reach the bed sooner than a straight one.
    let clear = through_water(depth + min(thickness, 1.6 * depth)) * ramp(20.0, 6.0, depth);
    let own = mix(murk(light) * (1.0 - clear), mirrored(surface, normalize(bounce), open), mirror) + glitter;
    let kept = clear * (1.0 - mirror) * (1.0 - foam);
    // What lies behind has its haze already.
    return behind * kept + hazed(mix(own, 0.7 * light, foam), surface) - hazed(vec3f(0.0), surface) * kept;
}

// From below, the surface shows the sky only near the zenith, and elsewhere mirrors the deep.
fn under_water(colour: vec3f, end: vec3f, is_surface: bool) -> vec3f {
    let ray = normalize(end);
    let open = openness(UP * frame.water_height, UP);
    let glow = murk((frame.sunlight * frame.sun.y * open + ambient(ray, UP, open)) * (2.5 + 1.5 * ray.y));
    var seen = colour;
    if is_surface {
        let normal = waves(frame.wrapped_eye.xz + end.xz, length(end) / frame.focal / max(ray.y, 0.03));
        let bent = refract(ray, -normal, 1.33);
        let window = sky(normalize(bent + 0.01 * UP)) * open;
        seen = mix(glow * (0.6 + 3.0 * dot(ray, normal)), window, ramp(0.0, 0.4, bent.y));
    }
    return mix(glow, seen, through_water(1.0 + 0.6 * length(end)));
}

fn with_water(colour: vec3f, screen: Screen) -> vec3f {
    // One metre along the camera's axis.
    let ray = local_at(screen.at, 1.0) / frame.near;
    let crossing = select(1e9, frame.water_height / ray.y, frame.water_height * ray.y > 0.0);
    var farthest = 0.0;
    var wet = 0.0;
    for (var sample = 0; sample < SAMPLES; sample++) {
        let depth = depth_at(screen.clip.xy, sample);
        farthest = max(farthest, depth);
        wet += f32(depth > crossing) / f32(SAMPLES);
    }
    if frame.water_height > 0.0 {
        return under_water(colour, ray * min(farthest, crossing), crossing < farthest);
}
    if wet == 0.0 || crossing >= 1e9 {
        return colour;
    }
    return mix(colour, water(colour, ray * crossing, min((farthest - crossing) * length(ray), 1e6)), wet);
}

// Narkowicz's fit of the ACES film curve, with a lighter toe so that woods and caves can be read.
fn tone_mapped(colour: vec3f) -> vec3f {
    // The curve deepens colours, so they go in a little greyer.
    let light = mix(colour, vec3f(dot(colour, vec3f(0.2126, 0.7152, 0.0722))), 0.12);
    return saturate(light * (2.4 * light + 0.11) / (light * (2.43 * light + 0.59) + 0.14));
}

@fragment
fn finish_fragment(screen: Screen) -> @location(0) vec4f {
    var colour = textureLoad(scene_colour, vec2i(screen.clip.xy), 0, 0).rgb;
    if DEBUG_VIEW == SHADED {
        if frame.water_height > NO_WATER {
            colour = with_water(colour, screen);
        }
        colour = tone_mapped(max(colour, vec3f(0.0)) * frame.exposure);
        // Half a step of noise keeps the sky from banding.
        colour = saturate(colour + sqrt(colour) * (dither(screen.clip.xy) - 0.5) / 128.0);
    }
    if ENCODES_SRGB {
        colour = select(1.055 * pow(colour, vec3f(1.0 / 2.4)) - 0.055, 12.92 * colour, colour <= vec3f(0.0031308));
    }
    return vec4f(colour, 1.0);
}
