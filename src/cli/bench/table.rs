//! Figures as Markdown tables and as CSV.

use std::collections::BTreeMap;
use std::path::Path;

use super::figures::{Figures, Marks};
use crate::cli::error::{Error, Outcome};

/// A heading, and the cell for a group of runs.
pub type Column = (String, Box<dyn Fn(&[&Figures]) -> Option<String>>);

fn mean(runs: &[&Figures], figure: impl Fn(&Figures) -> Option<f64>) -> Option<f64> {
    let values: Vec<f64> = runs.iter().filter_map(|run| figure(run)).collect();
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

pub fn average(heading: &str, figure: impl Fn(&Figures) -> Option<f64> + 'static) -> Column {
    (heading.to_owned(), Box::new(move |runs| Some(format!("{:.1}", mean(runs, &figure)?))))
}

/// The mean, over the runs that have one, of a part over its whole.
pub fn share(heading: &str, parts: impl Fn(&Figures) -> Option<(usize, usize)> + 'static) -> Column {
    let ratio =
        move |run: &Figures| parts(run).filter(|(_, whole)| *whole > 0).map(|(part, whole)| part as f64 / whole as f64);
    (heading.to_owned(), Box::new(move |runs| Some(format!("{:.1}%", 100.0 * mean(runs, &ratio)?))))
}

pub fn marked(heading: &str, parts: impl Fn(&Figures, &Marks) -> (usize, usize) + 'static) -> Column {
    share(heading, move |run| Some(parts(run, run.marks.as_ref()?)))
}

pub fn time_to_coverage(percent: u32) -> Column {
    let needed = move |run: &Figures| {
        Some(run.events_to(run.marks.as_ref()?.methods as f64 * f64::from(percent) / 100.0)? as f64)
    };
    let cell = move |runs: &[&Figures]| {
        let reached = runs.iter().filter(|run| needed(run).is_some()).count();
        Some(format!("{:.0} ({reached} of {})", mean(runs, needed)?, runs.len()))
    };
    (format!("Events to {percent}%"), Box::new(cell))
}

pub fn gain() -> Column {
    let cell = |runs: &[&Figures]| {
        let own = mean(runs, |run| Some(f64::from(run.gain_after(run.warm_up?))))?;
        let carried_on = mean(runs, |run| run.carried_on.map(f64::from)).map(|gain| format!(" / +{gain:.1}"));
        Some(format!("+{own:.1}{}", carried_on.unwrap_or_default()))
    };
    ("Gain / carrying on".to_owned(), Box::new(cell))
}

/// What is said of the three stages, on any device.
pub fn stage_columns() -> Vec<Column> {
    vec![
        gain(),
        share("Plans finished", |run| Some((run.plans.1, run.plans.0))),
        share("Trace removed", |run| Some((run.trace.0 - run.trace.1, run.trace.0))),
        average("Effective iterations", |run| (run.plans.0 > 0).then_some(run.iterations as f64)),
        average("Model calls", |run| (run.plans.0 > 0).then_some(run.calls as f64)),
    ]
}

/// One row for each group of runs, leaving out those with nothing to show.
pub fn markdown<'a, K: Ord>(
    runs: impl Iterator<Item = &'a Figures>,
    heading: &str,
    group: impl Fn(&Figures) -> (K, String),
    columns: &[Column],
) -> String {
    let mut groups: BTreeMap<(K, String), Vec<&Figures>> = BTreeMap::new();
    runs.for_each(|run| groups.entry(group(run)).or_default().push(run));
    let mut rows: Vec<Vec<String>> =
        vec![[heading.to_owned()].into_iter().chain(columns.iter().map(|column| column.0.clone())).collect()];
    for ((_, name), runs) in groups {
        let cells: Vec<Option<String>> = columns.iter().map(|(_, cell)| cell(&runs)).collect();
        if cells.iter().any(Option::is_some) {
            rows.push(
                [name].into_iter().chain(cells.into_iter().map(|cell| cell.unwrap_or_else(|| "-".into()))).collect(),
            );
        }
    }
    let widths: Vec<usize> = (0..=columns.len())
        .map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0))
        .collect();
    rows.insert(1, widths.iter().map(|width| "-".repeat(*width)).collect());
    let line = |row: &Vec<String>| {
        row.iter().zip(&widths).map(|(cell, width)| format!("| {cell:<width$} ")).collect::<String>() + "|\n"
    };
    rows.iter().map(line).collect()
}

/// Every cell is a number, a package name or one of our own names, so none needs quoting.
pub fn write_csv(path: &Path, runs: &[Figures]) -> Outcome<()> {
    let mut text = "app,strategy,seed,events,methods,methods_total,methods_at_warm_up,carried_on_gain,activities,pages,plans,plans_finished,\
                    confirmed,planted,right,wrong,crashes,trace_steps,trace_kept,effective_iterations,model_calls\n"
        .to_owned();
    for run in runs {
        let known = |figure: fn(&Marks) -> usize| run.marks.as_ref().map(|marks| figure(marks) as u64);
        let always = |figure: usize| Some(figure as u64);
        let cells = [
            Some(run.seed),
            Some(run.events),
            Some(run.methods().into()),
            known(|marks| marks.methods),
            run.warm_up.map(|events| run.methods_at(events).into()),
            run.carried_on.map(u64::from),
            always(run.activities),
            always(run.pages),
            always(run.plans.0),
            always(run.plans.1),
            always(run.confirmed),
            known(|marks| marks.planted),
            known(|marks| marks.right),
            known(|marks| marks.wrong),
            always(run.crashes),
            always(run.trace.0),
            always(run.trace.1),
            always(run.iterations),
            Some(run.calls),
        ];
        let cells = cells.map(|cell| cell.map(|number| number.to_string()).unwrap_or_default());
        text += &format!("{},{},{}\n", run.app, run.contender.name(), cells.join(","));
    }
    std::fs::write(path, text)
        .map_err(|error| Error::outside(format!("cannot write {}: {error}. Check the free space.", path.display())))
}
