//! A labelled picture of a map.

use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoFont, MonoTextStyle, ascii};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, Polyline, PrimitiveStyle, PrimitiveStyleBuilder, Rectangle, Triangle};
use embedded_graphics::text::{Alignment, Baseline, Text, TextStyleBuilder};
use glam::{IVec2, Vec2};

use super::graph::Terrain;
use super::map::{Ground, Object, ObjectKind, StrategyMap, Tile, Zone};
use crate::Plane;

/// The sRGB colour of each player.
pub const PLAYER_COLOURS: [u32; 8] = [0xD83028, 0x2860E0, 0xF0C020, 0x20A040, 0xF07818, 0x9040C8, 0x18B8C0, 0xF080B8];

const LEGEND_HEIGHT: i32 = 28;
const INK: u32 = 0x16161A;
const PAPER: u32 = 0xF4F0E6;

struct Canvas(Plane<[u8; 3]>);

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        Size::from(self.0.size().as_uvec2().to_array())
    }
}

impl DrawTarget for Canvas {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        for Pixel(at, colour) in pixels {
            self.0
                .get_mut(IVec2::new(at.x, at.y))
                .into_iter()
                .for_each(|pixel| *pixel = [colour.r(), colour.g(), colour.b()]);
        }
        Ok(())
    }
}

fn bytes(colour: u32) -> [u8; 3] {
    let [_, bytes @ ..] = colour.to_be_bytes();
    bytes
}

fn rgb(colour: u32) -> Rgb888 {
    let [r, g, b] = bytes(colour);
    Rgb888::new(r, g, b)
}

impl Canvas {
    fn add(&mut self, shape: impl Drawable<Color = Rgb888>) {
        let Ok(_) = shape.draw(self);
    }

    /// Pale letters with a dark edge.
    fn label(&mut self, text: &str, at: Point, font: &MonoFont, alignment: Alignment) {
        let style = TextStyleBuilder::new().alignment(alignment).baseline(Baseline::Middle).build();
        for (shift, colour) in
            [([-1, 0], INK), ([1, 0], INK), ([0, -1], INK), ([0, 1], INK), ([1, 1], INK), ([0, 0], PAPER)]
        {
            self.add(Text::with_text_style(
                text,
                at + Point::from(shift),
                MonoTextStyle::new(font, rgb(colour)),
                style,
            ));
        }
    }

    /// `unit` is the radius of the smallest.
    fn symbol(&mut self, kind: ObjectKind, owner: Option<usize>, at: Point, unit: i32) {
        let usual = [0xC8C8C8, 0x40E0F0, 0xFFD840, 0xE02020, 0xD050FF][kind as usize];
        let fill = owner.filter(|_| kind == ObjectKind::Town).map_or(usual, |player| PLAYER_COLOURS[player - 1]);
        let style = PrimitiveStyleBuilder::new().fill_color(rgb(fill)).stroke_color(rgb(INK)).stroke_width(1).build();
        let square =
            |radius: i32| Rectangle::with_center(at, Size::new_equal(2 * radius as u32 + 1)).into_styled(style);
        let circle = |radius: i32| Circle::with_center(at, 2 * radius as u32 + 1).into_styled(style);
        match kind {
            ObjectKind::Town => self.add(square(unit + 7)),
            ObjectKind::Mine => self.add(square(unit + 1)),
            ObjectKind::Treasure => self.add(circle(unit)),
            ObjectKind::Portal => self.add(circle(unit + 3)),
            ObjectKind::Guard => {
                let [a, b, c] = [[0, -1], [1, 1], [-1, 1]].map(|corner| at + Point::from(corner) * (unit + 1));
                self.add(Triangle::new(a, b, c).into_styled(style));
            }
        }
    }

    fn legend(&mut self, text: &str) {
        let mut at = Point::new(16, self.0.size().y - LEGEND_HEIGHT / 2);
        for kind in [ObjectKind::Town, ObjectKind::Mine, ObjectKind::Treasure, ObjectKind::Guard, ObjectKind::Portal] {
            self.symbol(kind, None, at, 3);
            self.label(kind.name(), at + Point::new(14, 0), &ascii::FONT_7X13, Alignment::Left);
            at.x += 34 + 7 * kind.name().len() as i32;
        }
        self.label(text, Point::new(self.0.size().x - 8, at.y), &ascii::FONT_7X13, Alignment::Right);
    }
}

impl Terrain {
    fn colour(self) -> u32 {
        [0x7CA85A, 0xA8B464, 0x6C9478, 0xA48460, 0xB0A088, 0xE0CC94, 0xE8EEF4, 0x806464][self as usize]
    }
}

impl StrategyMap {
    /// An sRGB picture of it, north up, with its zones, objects and guards named, and a legend.
    pub fn overview(&self) -> Plane<[u8; 3]> {
        let scale = (1000 / self.tiles.size().x).max(4);
        let (colours, side) = (self.tiles.map(|tile| self.colour(tile)), self.tiles.size().x * scale);
        let mut pixels = Vec::with_capacity((side * (side + LEGEND_HEIGHT)) as usize);
        for row in colours.values().chunks(colours.size().x as usize) {
            let start = pixels.len();
            row.iter().for_each(|colour| pixels.extend(std::iter::repeat_n(colour, scale as usize)));
            (1..scale).for_each(|_| pixels.extend_from_within(start..start + side as usize));
        }
        pixels.resize((side * (side + LEGEND_HEIGHT)) as usize, bytes(INK));
        let mut canvas = Canvas(Plane::from_values(IVec2::new(side, side + LEGEND_HEIGHT), pixels));

        let point = |at: Vec2| Point::from((at * scale as f32).as_ivec2().to_array());
        for road in &self.roads {
            let points: Vec<_> = road.iter().copied().map(point).collect();
            canvas.add(
                Polyline::new(&points).into_styled(PrimitiveStyle::with_stroke(rgb(0x6A4A2C), 1 + scale as u32 / 4)),
            );
        }
        let unit = (scale / 3).clamp(2, 5);
        self.objects.iter().rev().for_each(|object| canvas.symbol(object.kind, object.owner, point(object.at), unit));
        for (text, at, font) in self.labels(1.0 / scale as f32) {
            canvas.label(&text, point(at), font, Alignment::Center);
        }
        canvas.legend(&format!("{0} x {0} tiles, {1} players, seed {2}", self.tiles.size().x, self.players, self.seed));
        canvas.0
    }

    fn colour(&self, tile: &Tile) -> [u8; 3] {
        let terrain = tile.zone.map_or(INK, |zone| self.zones[usize::from(zone)].terrain.colour());
        match tile.ground {
            Ground::Open => bytes(terrain),
            Ground::Crag => bytes(terrain).map(|channel| channel / 2),
            Ground::Water => bytes(0x3C74A8),
            Ground::Border => bytes(0x34323A),
        }
    }

    /// `pixel` is in tiles.
    fn labels(&self, pixel: f32) -> Vec<(String, Vec2, &'static MonoFont<'static>)> {
        let below = |at: Vec2, pixels: f32| at + Vec2::Y * pixels * pixel;
        let name = |zone: &Zone| {
            let is_in_the_way = |town: &&Object| {
                town.kind == ObjectKind::Town && (town.at - zone.at).abs().cmplt(Vec2::new(50.0, 40.0) * pixel).all()
            };
            let at = self.objects.iter().find(is_in_the_way).map_or(zone.at, |town| below(town.at, -22.0));
            let prefix = if zone.name.starts_with(char::is_numeric) { "ZONE " } else { "" };
            (format!("{prefix}{}", zone.name.to_uppercase()), at, &ascii::FONT_7X13_BOLD)
        };
        let zones = self.zones.iter().map(name);
        let guards = self.passages.iter().filter(|passage| passage.guard > 0);
        let guards =
            guards.map(|own| (format!("{}k", (own.guard + 500) / 1000), below(own.at, 13.0), &ascii::FONT_6X10));
        let object = |(index, object): (usize, &Object)| match object.kind {
            ObjectKind::Town => Some((object.owner?.to_string(), object.at, &ascii::FONT_9X15_BOLD)),
            ObjectKind::Mine => Some((object.resource.clone()?, below(object.at, 12.0), &ascii::FONT_6X10)),
            ObjectKind::Portal => {
                let pair =
                    self.objects[..index.min(object.exit?)].iter().filter(|other| other.exit.is_some()).count() / 2;
                Some((format!("P{}", pair + 1), below(object.at, -13.0), &ascii::FONT_6X10))
            }
            _ => None,
        };
        zones.chain(guards).chain(self.objects.iter().enumerate().filter_map(object)).collect()
    }
}
