//! Which sets slopes join, and which lie between two others.

use std::collections::VecDeque;

use super::{Kit, Profile, SetId, Transition};

/// Sets without a transition that differ by less than this share of a cell are joined by a slope.
const GENTLE_RISE: f32 = 0.1;

/// Why some sets and transitions make no kit.
#[derive(Debug, thiserror::Error)]
#[error("this is a cliff, but the kit's slopes ({slopes}) already span every height between its two sets")]
pub struct KitError {
    /// The cliff's place among the transitions.
    pub transition: usize,
    slopes: String,
}

impl Kit {
    /// For each set, the sets from `start` to it: along the fewest transitions that the kit gives,
    /// or else the nearest set of each tier between.
    pub(crate) fn ladders(&self, start: SetId) -> Vec<Vec<SetId>> {
        let all = || 0..self.sets.len() as SetId;
        let (mut ladders, mut open) = (vec![None; self.sets.len()], VecDeque::from([(start, Vec::new())]));
        while let Some((set, between)) = open.pop_front() {
            for next in all().filter(|next| ![start, set].contains(next)) {
                if self.join([set, next]).is_given && ladders[usize::from(next)].is_none() {
                    ladders[usize::from(next)] = Some(between.clone());
                    open.push_back((next, [&between[..], &[next]].concat()));
                }
            }
        }
        let by_tier = |end: SetId| {
            let mut between: Vec<_> = if start < end { (start..end).collect() } else { (end..start).rev().collect() };
            between.retain(|set| ![self.tier(start), self.tier(end)].contains(&self.tier(*set)));
            between.dedup_by_key(|set| self.tier(*set));
            between
        };
        all().zip(ladders).map(|(set, ladder)| ladder.unwrap_or_else(|| by_tier(set))).collect()
    }

    /// Walks up the sets, and starts a tier at each gap that no slope spans.
    pub(super) fn find_tiers(&self, transitions: &[Transition]) -> Result<Vec<u8>, KitError> {
        let (cliffs, slopes): (Vec<_>, Vec<_>) = (transitions.iter().filter(|own| !own.section.is_empty()))
            .partition(|own| Profile::is_cliff(&own.section, self.rise(own.sets)));
        let gaps = |own: &Transition| {
            let [a, b] = own.sets.map(usize::from);
            a.min(b)..a.max(b)
        };
        let mut is_sloped = vec![false; self.sets.len() - 1];
        slopes.iter().for_each(|slope| is_sloped[gaps(slope)].fill(true));
        let lost = |is_sloped: &[bool]| cliffs.iter().find(|cliff| !is_sloped[gaps(cliff)].contains(&false));
        let refusal = |cliff: &Transition| {
            let crossing = slopes.iter().filter(|slope| gaps(slope).any(|gap| gaps(cliff).contains(&gap)));
            KitError {
                transition: transitions.iter().position(|own| own.sets == cliff.sets).unwrap_or(0),
                slopes: crossing.map(|slope| self.pair_name(slope.sets)).collect::<Vec<_>>().join(", "),
            }
        };
        if let Some(cliff) = lost(&is_sloped) {
            return Err(refusal(cliff));
        }
        let rise_at = |gap: usize| self.sets[gap + 1].height - self.sets[gap].height;
        let mut small: Vec<_> =
            (0..is_sloped.len()).filter(|gap| rise_at(*gap) < GENTLE_RISE * self.cell_size).collect();
        small.sort_by(|a, b| rise_at(*a).total_cmp(&rise_at(*b)));
        for gap in small {
            is_sloped[gap] = true;
            match lost(&is_sloped) {
                Some(cliff) if rise_at(gap) < 0.01 => return Err(refusal(cliff)),
                lost => is_sloped[gap] = lost.is_none(),
            }
        }
        Ok((0..self.sets.len()).map(|set| is_sloped[..set].iter().filter(|sloped| !**sloped).count() as u8).collect())
    }
}
