// The debug views of the ground.

// Red, yellow, green, cyan, blue and magenta at whole numbers, and round again.
fn rainbow(step: f32) -> vec3f {
    return 0.05 + 0.75 * saturate(abs((step + vec3f(0.0, 4.0, 2.0)) % 6.0 - 3.0) - 1.0);
}

fn is_walkable(spot: Spot, local: vec3f) -> bool {
    var is_clear = true;
    if window_share(frame.detail_sheet, local) > 0.0 {
        // In this view, the sheet's last channel marks where props are in the way.
        let quad = quad_under(detail_sheet, 0u, frame.detail_sheet, local);
        is_clear = quad_colour(quad).a * quad_fit(quad, frame.detail_sheet, local) < 0.5;
    }
    let face = normalize(cross(spot.down, spot.across));
    return is_clear && face.y >= frame.walkable_uprightness && local.y >= frame.water_height;
}

fn debug_colour(ground: Ground, spot: Spot, look: Look, note_per_pixel: vec3f) -> vec3f {
    let relief = 0.6 + 0.4 * dot(spot.normal, frame.sun);
    switch DEBUG_VIEW {
        case LEVELS: {
            return relief * rainbow(ground.note.x);
        }
        case CHUNKS: {
            return relief * rainbow(6.0 * ground.note.y);
        }
        case WIREFRAME: {
            let pixels = vec3f(ground.note, 1.0 - ground.note.x - ground.note.y) / max(note_per_pixel, vec3f(1e-6));
            return vec3f(relief * mix(0.03, 0.7, saturate(min(pixels.x, min(pixels.y, pixels.z)) + 0.2)));
        }
        case NORMALS: {
            return linear_from_srgb(0.5 + 0.5 * look.normal);
        }
        case WALKABILITY: {
            return relief * rainbow(select(0.0, 2.0, is_walkable(spot, ground.local)));
        }
        case CLIPMAPS: {
            let plain = select(vec3f(0.3), 0.3 * rainbow(f32(look.layers.x)), look.layers.x >= 0);
            return relief * select(plain, rainbow(f32(look.layers.y)), look.layers.y >= 0);
        }
        default: {
            return look.colour;
        }
    }
}
