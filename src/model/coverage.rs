//! How much has been covered, of what kind, and out of how much.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Gained, Knowledge, PlanId};

/// What there is to cover, as far as it is known.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Totals {
    /// The methods that AndroLog instrumented.
    pub methods: Option<u32>,
    /// Those that the manifest declares. Empty if it could not be read.
    pub activities: BTreeSet<String>,
    /// Each alias, and the activity that it stands for.
    pub aliases: BTreeMap<String, String>,
    /// Present when the steps' methods are the functions of scripts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub functions: Option<Functions>,
}

/// The functions in the scripts that an app has loaded so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Functions {
    /// How many each script has, by a key made from its text.
    pub scripts: BTreeMap<String, u32>,
    /// The addresses of the scripts whose functions could not be counted.
    pub uncounted: BTreeSet<String>,
    /// How many ran when the app was first opened, before any input.
    pub at_load: u32,
}

impl Functions {
    /// What has run stays covered, so its script stays in the total, in later runs too.
    pub fn join(&mut self, later: Self) {
        self.scripts.extend(later.scripts);
        self.uncounted.extend(later.uncounted);
    }

    fn figure(&self, covered: usize) -> Figure {
        let total = self.scripts.values().fold(0, |sum: usize, count| sum.saturating_add(*count as usize));
        let warning = self.uncounted.first().map(|first| {
            let others = Some(self.uncounted.len() - 1).filter(|others| *others > 0);
            format!(
                "There is no total, as the functions of {first}{} could not be counted. \
                 Start a new session with --coverage-exclude to leave such scripts out.",
                others.map(|others| format!(" and {others} more")).unwrap_or_default()
            )
        });
        Figure {
            total: (warning.is_none() && covered <= total).then_some(total),
            at_load: Some(covered.min(self.at_load as usize)),
            warning,
            ..Figure::count("functions", "V8", covered)
        }
    }
}

/// One of JaCoCo's reports. Its methods belong to no one step, so they are kept apart from AndroLog's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// The methods in it that it or an earlier one shows as run.
    pub covered: u32,
    pub total: u32,
    /// Those that no earlier one showed.
    pub gained: Option<Gained>,
    /// The plan that took every step since the reading before.
    pub plan: Option<PlanId>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figure {
    /// `methods`, `functions`, `activities`, `locations` or `states`.
    pub kind: &'static str,
    /// `JaCoCo`, `AndroLog`, `V8`, `manifest` or `screens`.
    pub source: &'static str,
    pub covered: usize,
    /// Only one that is real, and that `covered` does not exceed.
    pub total: Option<usize>,
    /// How many of those covered need no input to run, where that is known.
    pub at_load: Option<usize>,
    pub warning: Option<String>,
}

impl Figure {
    fn count(kind: &'static str, source: &'static str, covered: usize) -> Self {
        Self { kind, source, covered, total: None, at_load: None, warning: None }
    }

    pub fn of_states(states: usize) -> Self {
        Self::count("states", "screens", states)
    }

    pub fn beyond_load(&self) -> Option<usize> {
        Some(self.covered - self.at_load?)
    }

    /// Rounded down to a tenth, so that 100 means all.
    pub fn percent(&self) -> Option<f64> {
        Some((self.covered as u64 * 1000).checked_div(self.total? as u64)? as f64 / 10.0)
    }
}

/// `412 of 1000 methods (41.2%)`, or `412 methods`.
impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { kind, covered, .. } = self;
        match self.total.zip(self.percent()) {
            Some((total, percent)) => write!(f, "{covered} of {total} {kind} ({percent:.1}%)"),
            None if *covered == 1 => write!(f, "1 {}", kind.replace("ies", "y").trim_end_matches('s')),
            None => write!(f, "{covered} {kind}"),
        }
    }
}

impl Reading {
    pub fn figure(&self) -> Figure {
        let total = (self.covered <= self.total).then_some(self.total as usize);
        Figure { total, ..Figure::count("methods", "JaCoCo", self.covered as usize) }
    }
}

impl Totals {
    /// What the steps' methods are called.
    pub fn unit(&self) -> &'static str {
        if self.functions.is_some() { "function" } else { "method" }
    }

    /// The figure for what the steps ran. None if nothing suggests that the app reports it.
    pub fn logged(&self, covered: u32) -> Option<Figure> {
        if let Some(functions) = &self.functions {
            return Some(functions.figure(covered as usize));
        }
        let count = Figure::count("methods", "AndroLog", covered as usize);
        let Some(total) = self.methods else { return (covered > 0).then_some(count) };
        let warning = match covered {
            0 => {
                Some("No method was logged. Check that the installed build is instrumented, and --coverage-tag.".into())
            }
            _ if covered > total => Some(format!(
                "That is more than the stated total of {total}. Take the total from this build, with the same -n."
            )),
            _ => None,
        };
        Some(Figure { total: (covered <= total).then_some(total as usize), warning, ..count })
    }

    pub fn visited<'a>(&'a self, locations: impl IntoIterator<Item = &'a str>) -> Figure {
        let seen: BTreeSet<&str> =
            locations.into_iter().map(|name| self.aliases.get(name).map_or(name, String::as_str)).collect();
        if self.activities.is_empty() {
            let kind = if self.functions.is_some() { "locations" } else { "activities" };
            return Figure::count(kind, "screens", seen.len());
        }
        let (declared, others): (Vec<&str>, Vec<&str>) = seen.iter().partition(|name| self.activities.contains(**name));
        let warning = others.first().map(|first| {
            format!("Not counted, as the manifest does not declare them: {} seen, such as {first}.", others.len())
        });
        Figure {
            total: Some(self.activities.len()),
            warning,
            ..Figure::count("activities", "manifest", declared.len())
        }
    }
}

impl Knowledge {
    /// The last of JaCoCo's reports before any more than so many steps had been taken.
    pub fn reading_after(&self, steps: usize) -> Option<&Reading> {
        let earlier = self.readings.partition_point(|(taken, _)| *taken <= steps);
        Some(&self.readings[earlier.checked_sub(1)?].1)
    }

    /// JaCoCo's figure, and AndroLog's or V8's, where there is one.
    pub fn method_figures(&self) -> impl Iterator<Item = Figure> {
        self.reading_after(self.steps.len()).map(Reading::figure).into_iter().chain(self.totals.logged(self.methods))
    }

    /// Every figure, the most telling first. Activities tell more than states only against a total.
    pub fn figures(&self) -> Vec<Figure> {
        let (activities, states) = (self.totals.visited(self.activities()), Figure::of_states(self.states.len()));
        let rest = if activities.total.is_some() { [activities, states] } else { [states, activities] };
        self.method_figures().chain(rest).collect()
    }

    /// The methods that JaCoCo first showed after a plan.
    pub fn reported_gain(&self, plan: PlanId) -> u32 {
        let own = self.readings.iter().filter(|(_, reading)| reading.plan == Some(plan));
        own.filter_map(|(_, reading)| reading.gained.as_ref()).fold(0, |sum, gained| sum.saturating_add(gained.count))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentage_needs_a_total_that_holds() {
        let said =
            |total, covered| Totals { methods: total, ..Totals::default() }.logged(covered).map(|it| it.to_string());
        assert_eq!((said(None, 0), said(None, 1)), (None, Some("1 method".into())));
        assert_eq!(said(Some(10_000), 9_999).unwrap(), "9999 of 10000 methods (99.9%)");
        assert_eq!(said(Some(100), 104).unwrap(), "104 methods");
    }

    #[test]
    fn the_total_of_functions_grows_with_the_scripts_and_needs_them_all() {
        let of = |key: &str, count, at_load| Functions {
            scripts: [(key.into(), count)].into(),
            at_load,
            ..Default::default()
        };
        let mut functions = of("a", 10, 4);
        [of("a", 10, 5), of("b", 30, 9)].into_iter().for_each(|later| functions.join(later));
        let figure = functions.figure(10);
        assert_eq!((figure.to_string().as_str(), figure.beyond_load()), ("10 of 40 functions (25.0%)", Some(6)));
        functions.join(Functions { uncounted: ["odd.js".into()].into(), ..Functions::default() });
        assert_eq!(functions.figure(10).to_string(), "10 functions");
        assert!(functions.figure(10).warning.unwrap().contains("odd.js could not"));
    }

    #[test]
    fn an_alias_is_its_activity_and_a_stranger_is_not_counted() {
        let (activities, aliases) = (["a.A".into(), "a.B".into()].into(), [("a.Icon".into(), "a.A".into())].into());
        let totals = Totals { activities, aliases, ..Totals::default() };
        let figure = totals.visited(["a.Icon", "a.A", "x.Y"]);
        assert_eq!(figure.to_string(), "1 of 2 activities (50.0%)");
        assert!(figure.warning.unwrap().contains("x.Y"));
        assert_eq!(Totals::default().visited(["a.A"]).to_string(), "1 activity");
    }
}
