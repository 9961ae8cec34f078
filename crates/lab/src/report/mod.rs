//! What an experiment found, as plain values. All their text is shown as text.

mod markup;
mod page;
mod plot;
mod scale;
#[cfg(test)]
mod tests;

/// One run of the lab.
#[derive(Debug)]
pub struct Report {
    /// The machine, the build and the effort, in words.
    pub conditions: String,
    /// One for each experiment that ran.
    pub chapters: Vec<Chapter>,
}

/// The outcome of one paper's experiments.
#[derive(Debug)]
pub struct Chapter {
    /// As on the command line.
    pub name: &'static str,
    /// Its authors and title.
    pub paper: &'static str,
    /// How long it ran.
    pub seconds: f64,
    /// What it found, or why it failed.
    pub exhibits: Result<Vec<Exhibit>, String>,
}

/// One table or figure of a paper, beside ours.
#[derive(Debug, Default)]
pub struct Exhibit {
    /// The paper's name for it, such as "Table 3".
    pub label: String,
    /// What it shows.
    pub title: String,
    /// How each side was measured, in a few sentences.
    pub method: String,
    /// They stand side by side, where there is room.
    pub plots: Vec<Plot>,
    /// They stand below the plots.
    pub tables: Vec<Table>,
    /// A paragraph for each difference between the paper and us, with its cause.
    pub differences: Vec<String>,
}

impl Exhibit {
    /// Why it cannot be shown, if it cannot.
    pub fn defect(&self) -> Option<&'static str> {
        let is_ragged =
            |table: &Table| table.rows.iter().any(|row| row.len() != table.headings.len());
        let misfits = |plot: &Plot| {
            let places = match &plot.across {
                Across::Numbers(_, numbers) => numbers.len(),
                Across::Names(names) => names.len(),
            };
            plot.series.iter().any(|series| series.values.len() != places)
        };
        let mut cells = self.tables.iter().flat_map(|table| table.rows.iter().flatten());
        if self.tables.iter().any(is_ragged) {
            Some("a row does not fit its headings")
        } else if self.plots.iter().any(misfits) {
            Some("a series does not fit its axis")
        } else if cells.any(|cell| matches!(cell, Cell::Ours(number) if !number.is_finite())) {
            Some("a measurement is not a number")
        } else {
            None
        }
    }
}

/// Rows under headings.
#[derive(Debug, Default)]
pub struct Table {
    /// What the numbers are, with their unit.
    pub caption: String,
    /// One for each cell of a row. The report adds "paper" or "ours" from the column's cells.
    pub headings: Vec<String>,
    /// The first cell names the row.
    pub rows: Vec<Vec<Cell>>,
}

/// An entry of a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// Words or a parameter.
    Text(String),
    /// A number of the paper, as printed there.
    Paper(f64),
    /// A number that this run measured or counted.
    Ours(f64),
    /// The paper has no such entry, or the operation does not exist.
    Empty,
}

impl Cell {
    /// The paper's number, if it has one.
    pub fn paper(number: Option<f64>) -> Self {
        number.map_or(Self::Empty, Self::Paper)
    }

    /// Our number, if there is one.
    pub fn ours(number: Option<f64>) -> Self {
        number.map_or(Self::Empty, Self::Ours)
    }

    fn source(&self) -> Option<Source> {
        match self {
            Self::Paper(_) => Some(Source::Paper),
            Self::Ours(_) => Some(Source::Ours),
            Self::Text(_) | Self::Empty => None,
        }
    }
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}

/// A chart.
#[derive(Debug)]
pub struct Plot {
    /// A few words.
    pub title: String,
    /// Lines over numbers, or bars over names.
    pub across: Across,
    /// The values' axis.
    pub values: Axis,
    /// Those of one name share a colour, whatever their source. Eight names at most.
    pub series: Vec<Series>,
}

/// What a chart's values depend on.
#[derive(Debug)]
pub enum Across {
    /// A line for each series, over these numbers.
    Numbers(Axis, Vec<f64>),
    /// A group of bars for each name.
    Names(Vec<String>),
}

/// A scale, with its quantity and unit.
#[derive(Clone, Debug)]
pub enum Axis {
    /// From zero.
    Linear(String),
    /// For positive numbers.
    Logarithmic(String),
}

/// One line, or one bar of each group.
#[derive(Debug)]
pub struct Series {
    /// For the legend, which adds "paper" or "ours".
    pub name: String,
    /// Whose numbers they are.
    pub source: Source,
    /// One for each of the plot's numbers or names.
    pub values: Vec<Option<f64>>,
}

/// Whose a number is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// Published.
    Paper,
    /// From this run.
    Ours,
}

impl Source {
    fn word(self) -> &'static str {
        match self {
            Self::Paper => "paper",
            Self::Ours => "ours",
        }
    }
}
