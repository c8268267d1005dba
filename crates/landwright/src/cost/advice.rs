//! Refusing settings, and finding the values that would fit.

use std::fmt;
use std::ops::RangeInclusive;

use super::{Cost, CostModel, MAX_CLIPMAP_LAYERS, MAX_DETAIL_TEXTURE};
use crate::{Setting, Settings, words};

/// Why some settings cannot be used, and what would help.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Refusal {
    /// What is wrong.
    pub cause: String,
    /// The settings that are involved.
    pub advice: Vec<Advice>,
    /// If none of them alone can help, as when two limits are broken, some changes that pass together.
    pub together: Vec<(Setting, f64)>,
}

/// One setting's part in a [`Refusal`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Advice {
    /// The setting.
    pub setting: Setting,
    /// What it is now.
    pub value: f64,
    /// The nearest value of two digits with which the settings pass, if changing it alone can do that.
    pub nearest: Option<f64>,
}

/// The first limit that some settings break.
#[derive(Clone, Copy)]
enum Excess {
    Limit(Setting),
    Bounds,
    DetailTexture(Cost),
    MacroLayers(Cost),
    DetailLayers(Cost),
    Memory(Cost),
}

impl Excess {
    /// Its place in the order in which limits are tested.
    fn stage(self) -> usize {
        let after_limits = match self {
            Self::Limit(setting) => return setting as usize,
            Self::Bounds => 0,
            Self::DetailTexture(_) => 1,
            Self::MacroLayers(_) => 2,
            Self::DetailLayers(_) => 3,
            Self::Memory(_) => 4,
        };
        Setting::ALL.len() + after_limits
    }
}

impl CostModel {
    /// The cost of settings that fit their limits and the budget.
    pub fn check(&self, settings: &Settings) -> Result<Cost, Refusal> {
        self.judge(settings).map_err(|excess| self.refusal(settings, excess))
    }

    /// The values that one setting can take while the others stay: those around its present value,
    /// or else around the nearest that fits. `None` if no value of it fits.
    pub fn range(&self, settings: &Settings, setting: Setting) -> Option<RangeInclusive<f64>> {
        let fits = |value: &&f64| self.judge(&settings.with(setting, **value)).is_ok();
        let start = Some(&settings.get(setting)).filter(fits).copied().or_else(|| self.nearest(settings, setting))?;
        let values = self.round_values(setting);
        let (below, above) = values.split_at(values.partition_point(|value| *value < start));
        let [low, high] = [below.iter().rev().take_while(fits).last(), above.iter().take_while(fits).last()];
        Some(*low.unwrap_or(&start)..=*high.unwrap_or(&start))
    }

    /// Refuses only what no use of the world could bear, whatever the budget.
    pub(crate) fn check_limits(&self, settings: &Settings) -> Result<(), Refusal> {
        self.within_limits(settings).map_err(|excess| self.refusal(settings, excess))
    }

    fn limits(&self, setting: Setting) -> RangeInclusive<f64> {
        let (low, high) = setting.limits().into_inner();
        match setting {
            Setting::HeightResolution => low.max(*self.resolutions.start())..=high.min(*self.resolutions.end()),
            _ => low..=high,
        }
    }

    fn within_limits(&self, settings: &Settings) -> Result<(), Excess> {
        match Setting::ALL.iter().find(|setting| !self.limits(**setting).contains(&settings.get(**setting))) {
            Some(setting) => Err(Excess::Limit(*setting)),
            None if settings.height_bounds.low >= settings.height_bounds.high => Err(Excess::Bounds),
            None => Ok(()),
        }
    }

    fn judge(&self, settings: &Settings) -> Result<Cost, Excess> {
        self.within_limits(settings)?;
        match self.estimate(settings) {
            cost if cost.detail_texture_size > MAX_DETAIL_TEXTURE => Err(Excess::DetailTexture(cost)),
            cost if cost.macro_layers > MAX_CLIPMAP_LAYERS => Err(Excess::MacroLayers(cost)),
            cost if cost.detail_layers > MAX_CLIPMAP_LAYERS => Err(Excess::DetailLayers(cost)),
            cost if cost.total_bytes() > 1e6 * settings.budget_megabytes => Err(Excess::Memory(cost)),
            cost => Ok(cost),
        }
    }

    fn refusal(&self, settings: &Settings, excess: Excess) -> Refusal {
        let (cause, involved) = self.explain(settings, excess);
        let advise =
            |setting| Advice { setting, value: settings.get(setting), nearest: self.nearest(settings, setting) };
        let advice: Vec<_> = involved.into_iter().map(advise).collect();
        let is_stuck = advice.iter().all(|advice| advice.nearest.is_none());
        Refusal {
            cause,
            advice,
            together: is_stuck.then(|| self.repair(settings.clone())).flatten().unwrap_or_default(),
        }
    }

    /// Mends one limit after another, each with the first setting that can.
    fn repair(&self, mut settings: Settings) -> Option<Vec<(Setting, f64)>> {
        let mut changes = Vec::new();
        while let Err(excess) = self.judge(&settings) {
            let gets_further =
                |changed: &Settings| self.judge(changed).err().is_none_or(|next| next.stage() > excess.stage());
            let mend = |setting| Some((setting, self.nearest_where(&settings, setting, gets_further)?));
            let (setting, value) = self.explain(&settings, excess).1.into_iter().find_map(mend)?;
            settings = settings.with(setting, value);
            changes.retain(|(earlier, _)| *earlier != setting);
            changes.push((setting, value));
        }
        Some(changes)
    }

    /// What is wrong, and the settings that have a part in it.
    fn explain(&self, settings: &Settings, excess: Excess) -> (String, Vec<Setting>) {
        use Setting::*;
        let layers =
            |name, layers| format!("the {name} clipmap would have {layers} layers, and may have {MAX_CLIPMAP_LAYERS}");
        match excess {
            Excess::Limit(setting) => {
                let (low, high) = self.limits(setting).into_inner();
                (format!("`{setting}` must be a number from {low} to {high}"), vec![setting])
            }
            Excess::Bounds => {
                (format!("`{LowestHeight}` must be below `{HighestHeight}`"), vec![LowestHeight, HighestHeight])
            }
            Excess::DetailTexture(Cost { detail_texture_size: size, .. }) => (
                format!("the detail texture would be {size} texels a side, and may be {MAX_DETAIL_TEXTURE}"),
                vec![DetailDistance, SurfaceResolution],
            ),
            Excess::MacroLayers(cost) => (
                layers("macro", cost.macro_layers),
                vec![MacroClipmapScaleBase, MacroClipmapResolution, MacroClipmapSize, ViewDistance],
            ),
            Excess::DetailLayers(cost) => (
                layers("detail", cost.detail_layers),
                vec![DetailClipmapScaleBase, DetailClipmapResolution, DetailClipmapSize, DetailDistance],
            ),
            Excess::Memory(cost) => {
                let [needed, budget] = [cost.total_bytes(), 1e6 * settings.budget_megabytes].map(words::bytes);
                let usual = [HeightResolution, FirstDistance, ViewDistance, Budget];
                let helps = |setting: &Setting| usual.contains(setting) || self.nearest(settings, *setting).is_some();
                let cause = format!("streaming would take about {needed}, which is over the budget of {budget}");
                (cause, Setting::ALL.iter().copied().filter(helps).collect())
            }
        }
    }

    fn nearest(&self, settings: &Settings, setting: Setting) -> Option<f64> {
        self.nearest_where(settings, setting, |changed| self.judge(changed).is_ok())
    }

    fn nearest_where(&self, settings: &Settings, setting: Setting, is_good: impl Fn(&Settings) -> bool) -> Option<f64> {
        let (mut values, (low, high)) = (self.round_values(setting), self.limits(setting).into_inner());
        // This also takes NaN to a number.
        let present = settings.get(setting).max(low).min(high);
        values.sort_by(|a, b| (a - present).abs().total_cmp(&(b - present).abs()));
        values.into_iter().find(|value| is_good(&settings.with(setting, *value)))
    }

    /// A setting's limits, and the numbers of two digits between them, in order.
    fn round_values(&self, setting: Setting) -> Vec<f64> {
        let limits = self.limits(setting);
        let decade = |power: i32| {
            let scale = 10_f64.powi(power.abs());
            (10..100).map(move |digits| if power < 0 { f64::from(digits) / scale } else { f64::from(digits) * scale })
        };
        let mut values: Vec<_> = (-5..=5).flat_map(decade).flat_map(|value| [value, -value]).collect();
        values.extend([0.0, *limits.start(), *limits.end()]);
        values.retain(|value| limits.contains(value));
        values.sort_by(f64::total_cmp);
        values
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.cause)?;
        self.advice.iter().try_for_each(|Advice { setting, value, nearest }| match nearest {
            Some(nearest) => write!(out, "\n    {setting} is {value}; the nearest value that fits is {nearest}"),
            None => write!(out, "\n    {setting} is {value}; no value of it alone fits"),
        })?;
        let together: Vec<_> = self.together.iter().map(|(setting, value)| format!("{setting}={value}")).collect();
        if together.is_empty() {
            Ok(())
        } else {
            write!(out, "\n    another limit is broken too; these fit together: {}", together.join(" "))
        }
    }
}
