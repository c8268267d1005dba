//! Degrees to metres, on the WGS 84 ellipsoid.

const EQUATOR_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_14e-3;

/// The metres that `degrees` of longitude and of latitude span at `latitude`.
pub fn metres_from_degrees(degrees: [f64; 2], latitude: f64) -> [f64; 2] {
    let (sin, cos) = libm::sincos(latitude.to_radians());
    let squash = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
    let east_radius = EQUATOR_RADIUS / squash.sqrt();
    let north_radius = east_radius * (1.0 - ECCENTRICITY_SQUARED) / squash;
    // Rounded to the micrometre, so that it can be written down and read back.
    [degrees[0].to_radians() * east_radius * cos, degrees[1].to_radians() * north_radius]
        .map(|metres| (metres * 1e6).round() / 1e6)
}

/// The ground that `units` span at `northing` on a map with a true equator and evenly spaced parallels.
pub fn metres_from_plate_carree(units: [f64; 2], northing: f64) -> [f64; 2] {
    let degrees = |length: f64| (length / EQUATOR_RADIUS).to_degrees();
    metres_from_degrees(units.map(degrees), degrees(northing))
}

/// The same on a Mercator map, which stretches both axes away from the equator.
pub fn metres_from_mercator([east, north]: [f64; 2], northing: f64) -> [f64; 2] {
    let latitude = libm::atan(libm::sinh(northing / EQUATOR_RADIUS));
    metres_from_plate_carree([east, north * libm::cos(latitude)], latitude * EQUATOR_RADIUS)
}
