//! The paint: each set's own, then the bricks', then the cliffs' and the ramps'.

use std::collections::BTreeMap;

use glam::Vec2;
use landwright_field::math::smoothstep;
use landwright_field::{Band, Coat, MaterialId, PaintLayer, Pigment};

use super::Survey;
use super::cliffs::CliffNoises;
use super::tiers::{Face, Tier, blend_faces, ratio};
use crate::{SetPaint, Stroke};

/// Ground near a cliff that is steeper than this shows its rock.
const WALL_DEGREES: f64 = 50.0;

pub fn paint(survey: &Survey) -> Vec<Coat> {
    let mut coats = Vec::new();
    let fray = survey.frame.noise(6, 0.16, 3).grid(&survey.frame.grid);
    paint_sets(survey, &fray, &mut coats);
    paint_strokes(survey, &fray, &mut coats);
    paint_cliffs(survey, &fray, &mut coats);
    coats.extend(survey.ramps.treads.iter().map(|(material, tread)| coat(*material, tread.clone())));
    coats
}

fn coat(material: MaterialId, opacity: Vec<f32>) -> Coat {
    Coat::new(Pigment::Material(material), Some(opacity))
}

fn paint_sets(Survey { frame, weights, tiers, .. }: &Survey, fray: &[f32], coats: &mut Vec<Coat>) {
    let (kit, softness) = (&frame.bricks.kit, 1.0 / (0.02 * frame.cell));
    for tier in &tiers.list {
        let (inside, mut laid) = (&tier.inside, frame.plane(0.0));
        let lip =
            if tier.faces.is_empty() { frame.plane(0.0) } else { blend_faces(&tier.faces, |face| face.cliff.lip) };
        for (set, weight) in weights.by_set.iter().filter(|(set, _)| kit.tier(**set) == tier.number) {
            laid = planewise!(laid, weight => laid + weight);
            let shown = planewise!(weight, laid, fray, inside, lip => {
                let share = ratio(weight, laid);
                let frayed = share + 0.9 * fray * share * (1.0 - share);
                smoothstep((frayed - 0.5) * 3.0 + 0.5) * smoothstep((inside - lip) * softness + 0.5)
            });
            if shown.iter().all(|shown| *shown == 0.0) {
                continue;
            }
            coats.push(coat(kit.set(*set).material, shown.clone()));
            for SetPaint { rule, mask } in &kit.set(*set).paint {
                let mask = mask.as_ref().map_or_else(|| frame.plane(1.0), |mask| mask.weights(&frame.grid));
                let scale = frame.scale;
                coats.extend(rule.coats(&frame.grid).into_iter().map(|own| Coat {
                    opacity: Some(planewise!(shown, mask => shown * mask)),
                    altitude: own.altitude.map(|band| band.scaled(scale)),
                    altitude_shift: own.altitude_shift.map(|shift| planewise!(shift => shift * scale)),
                    ..own
                }));
            }
        }
    }
}

fn paint_strokes(Survey { frame, layout, weights, .. }: &Survey, fray: &[f32], coats: &mut Vec<Coat>) {
    let mut planes = BTreeMap::new();
    for (run, plan) in weights.runs() {
        let Some((brick, on_brick)) = plan.interior(frame.bricks).filter(|(brick, _)| !brick.strokes.is_empty()) else {
            continue;
        };
        let places: Vec<_> = run.clone().map(|column| on_brick(layout.bent.within(column))).collect();
        let bounds = places.iter().fold([Vec2::MAX, Vec2::MIN], |[low, high], (at, _)| [low.min(*at), high.max(*at)]);
        for (order, strokes) in brick.strokes.chunk_by(|a, b| a.material == b.material).enumerate() {
            for Stroke { material, points, radius } in strokes {
                let softness = (0.5 * radius).min(0.05 * frame.cell);
                let reach = radius + 2.0 * softness;
                for (from, to) in
                    points.iter().zip(points.iter().skip(1).chain(points.last().filter(|_| points.len() == 1)))
                {
                    if (from.min(*to) - reach).cmpgt(bounds[1] * frame.cell).any()
                        || (from.max(*to) + reach).cmplt(bounds[0] * frame.cell).any()
                    {
                        continue;
                    }
                    let plane = planes.entry((order, *material)).or_insert_with(|| frame.plane(0.0));
                    let (line, per_length) = (to - from, ratio(1.0, from.distance_squared(*to)));
                    for (column, (place, window)) in run.clone().zip(&places) {
                        let offset = place * frame.cell - from;
                        let distance = offset.distance(line * (offset.dot(line) * per_length).clamp(0.0, 1.0));
                        let cover =
                            smoothstep((radius - distance) / softness + 0.5 + 1.5 * fray[column].clamp(-1.0, 1.0));
                        plane[column] = plane[column].max(cover * window);
                    }
                }
            }
        }
    }
    coats.extend(planes.into_iter().map(|((_, material), opacity)| coat(material, opacity)));
}

fn paint_cliffs(Survey { frame, tiers, ramps, .. }: &Survey, fray: &[f32], coats: &mut Vec<Coat>) {
    let Some(CliffNoises { lean, scree, .. }) = &tiers.noises else { return };
    let (grip, per_cell) = (&ramps.grip, 1.0 / frame.cell);
    for (index, Tier { inside, faces, .. }) in tiers.list.iter().enumerate() {
        for Face { transition, cliff, share, .. } in faces {
            // A cliff runs on under the tiers above it.
            let share = tiers.list[index + 1..].iter().fold(
                share.clone(),
                |share, Tier { inside, .. }| planewise!(share, inside => share * smoothstep(-inside * per_cell / 0.04)),
            );
            let ([wall, foot, _], [front, back]) = (transition.materials, cliff.reach);
            // Seen from above, the floor under an overhang and the lip over it are one place.
            let before = planewise!(share, inside, lean, fray, grip =>
                share * (1.0 - grip) * smoothstep(0.5 + fray + (back * lean - inside) * per_cell / 0.02));
            let piled = planewise!(before, inside, scree, fray =>
                before * smoothstep((cliff.foot.at(inside) * scree * (1.0 + 0.6 * fray) - 0.07) / 0.07));
            let bare =
                planewise!(before, inside, lean => before * smoothstep((inside - front * lean) * per_cell / 0.02));
            let near = planewise!(share, inside => share * smoothstep((0.4 - inside.abs() * per_cell) / 0.1));
            let steep = Some(Band::of_slopes(Some(WALL_DEGREES), None, 12.0));
            coats.extend([coat(foot, piled), coat(wall, bare), Coat { uprightness: steep, ..coat(wall, near) }]);
        }
    }
}
