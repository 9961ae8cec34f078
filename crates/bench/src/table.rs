//! Markdown tables, printed as their rows are measured.

pub(crate) fn start(title: &str, columns: impl IntoIterator<Item = impl ToString>) {
    let columns: Vec<_> = columns.into_iter().map(|column| column.to_string()).collect();
    println!("\n{title}\n");
    row(&columns);
    row(&vec!["---".into(); columns.len()]);
}

pub(crate) fn row(cells: &[String]) {
    println!("| {} |", cells.join(" | "));
}

pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}
