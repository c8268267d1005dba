// Mipmaps of images that have just been drawn.

@group(0) @binding(0) var finer: texture_2d_array<f32>;
@group(0) @binding(0) var depths: texture_depth_2d_array;
// The heights of depth 0 and 1.
@group(0) @binding(1) var<uniform> span: vec4f;

@fragment
fn mean_fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var sum = vec4f(0.0);
    for (var index = 0; index < 4; index++) {
        sum += textureLoad(finer, 2 * vec2i(pixel.xy) + vec2i(index % 2, index / 2), 0, 0);
    }
    return sum / 4.0;
}

fn depth_of(texel: vec2i) -> f32 {
    return textureLoad(depths, texel, 0, 0);
}

// The mean of four heights, and their spread.
@fragment
fn heights_fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let first = 2 * vec2i(pixel.xy);
    let step = vec2i(1, 0);
    let four = vec4f(depth_of(first), depth_of(first + step), depth_of(first + step.yx), depth_of(first + 1));
    let heights = clamp(mix(span.xxxx, span.yyyy, four), vec4f(-3e4), vec4f(3e4));
    let mean = dot(heights, vec4f(0.25));
    return vec4f(mean, length(heights - mean) / 2.0, 0.0, 0.0);
}

// The same over 4 × 4 texels, weighted towards the middle so that no squares show.
@fragment
fn spreads_fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let first = 2 * vec2i(pixel.xy);
    let near = textureLoad(finer, first, 0, 0).x;
    var moments = vec2f(0.0);
    for (var index = 0; index < 16; index++) {
        let step = vec2i(index % 4, index / 4);
        let own = textureLoad(finer, clamp(first + step - 1, vec2i(0), vec2i(textureDimensions(finer)) - 1), 0, 0);
        let weights = 0.5 - 0.25 * abs(vec2f(step) - 1.5);
        moments += weights.x * weights.y * vec2f(own.x - near, (own.x - near) * (own.x - near) + own.y * own.y);
    }
    return vec4f(near + moments.x, sqrt(max(moments.y - moments.x * moments.x, 0.0)), 0.0, 0.0);
}
