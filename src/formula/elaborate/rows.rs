//! Reads the rows of a table, as they are typed or as a spreadsheet saves them.

use crate::base::diagnostic::{Diagnostic, Span};
use crate::base::float::to_f32;
use crate::base::table::{Interpolation, MOST_ROWS, Table};
use crate::formula::syntax::tree::{Name, TableSyntax};

/// How many lines are looked at to tell what separates the cells.
const LINES_SNIFFED: usize = 64;
/// Of a cell that is quoted in a message, in characters.
const LONGEST_QUOTE: usize = 40;

/// The cells of a row that are not empty.
struct DataRow {
    /// As a spreadsheet or the table's own lines count it, from 1.
    number: usize,
    cells: Vec<String>,
    /// What a message marks.
    span: Span,
}

/// `file` is the text at the table's path, if it has one.
pub fn table(syntax: &TableSyntax, source: &str, file: Option<&str>) -> Result<Table, Diagnostic> {
    Ok(Table::new(&syntax.name.text, &sorted_points(syntax, source, file)?, syntax.interpolation))
}

/// The x and y of each row of a spreadsheet's text, in the order of x. Messages call it `origin`.
pub fn spreadsheet_rows(text: &str, origin: &str) -> Result<Vec<(f64, f64)>, Diagnostic> {
    let name = Name { text: origin.to_owned(), span: Span::default() };
    let syntax = TableSyntax { path: Some(name.clone()), name, interpolation: Interpolation::Linear, rows: Vec::new() };
    sorted_points(&syntax, "", Some(text))
}

fn sorted_points(syntax: &TableSyntax, source: &str, file: Option<&str>) -> Result<Vec<(f64, f64)>, Diagnostic> {
    let (rows, delimiter, origin) = match syntax.path.as_ref().zip(file) {
        Some((path, text)) => {
            let delimiter = delimiter(text);
            (Vec::from_iter(saved_rows(text, delimiter, path.span).take(2 * MOST_ROWS)), delimiter, &path.text)
        }
        None => (typed_rows(&syntax.rows, source), b' ', &syntax.name.text),
    };
    let refuse = |(row, problem, advice): Refusal| {
        Diagnostic::error(format!("row {} of `{origin}` {problem}", row.number)).at(row.span).help(advice)
    };
    let header = rows.iter().take_while(|row| !row.cells.iter().any(|cell| looks_numeric(cell))).count();
    let rows = &rows[header..];
    let place = syntax.path.as_ref().unwrap_or(&syntax.name).span;
    if rows.len() > MOST_ROWS {
        let error = Diagnostic::error(format!("`{origin}` has more than the limit of {MOST_ROWS} rows")).at(place);
        return Err(error.help("keep every second or tenth row: a `smooth` table fills in the rest"));
    }
    if rows.is_empty() {
        let error = Diagnostic::error(format!("`{origin}` has no rows of numbers")).at(place);
        return Err(error.help("a table has two columns, x and then y; from a spreadsheet, save it as CSV"));
    }
    let mut points = points(rows, delimiter).map_err(refuse)?;
    if syntax.interpolation == Interpolation::Step {
        // A script that is given 0.7 holds a float just below that, and must still be in the row of 0.7.
        points.iter_mut().filter(|(_, x, _)| x.fract() != 0.0).for_each(|(_, x, _)| *x = to_f32(*x));
    }
    points.sort_by(|a, b| a.1.total_cmp(&b.1));
    if let Some(pair) = points.windows(2).find(|pair| pair[0].1 == pair[1].1) {
        let problem = format!("has the same x as row {}: {}", pair[0].0.number, quoted(&pair[1].0.cells[0]));
        return Err(refuse((pair[1].0, problem, "keep one of them; for a jump, use a `step` table or an `if`")));
    }
    Ok(points.iter().map(|&(_, x, y)| (x, y)).collect())
}

type Refusal<'r> = (&'r DataRow, String, &'static str);

fn typed_rows(lines: &[Span], source: &str) -> Vec<DataRow> {
    let row = |(index, &span): (usize, &Span)| {
        let words = span.of(source).split(|letter: char| letter.is_whitespace() || letter == ';');
        let mut cells = Vec::from_iter(words.map(|word| word.trim_matches(',')).filter(|word| !word.is_empty()));
        if let [only] = cells[..] {
            cells = only.split(',').collect();
        }
        DataRow { number: index + 1, cells: cells.into_iter().map(str::to_owned).collect(), span }
    };
    lines.iter().enumerate().map(row).filter(|row| !row.cells.is_empty()).collect()
}

fn saved_rows(text: &str, delimiter: u8, span: Span) -> impl Iterator<Item = DataRow> {
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut counted, mut number) = (0, 1);
    let row = move |record: csv::StringRecord| {
        // A record's position is before the empty lines that the reader skips.
        let before = record.position().map_or(counted, |position| position.byte() as usize);
        let start = text.len() - text[before..].trim_start_matches(['\r', '\n']).len();
        let passed = &text[std::mem::replace(&mut counted, start)..start];
        number += passed.matches(['\r', '\n']).count() - passed.matches("\r\n").count();
        DataRow {
            number,
            cells: record.iter().map(str::trim).filter(|cell| !cell.is_empty()).map(str::to_owned).collect(),
            span,
        }
    };
    reader.into_records().flatten().map(row).filter(|row| !row.cells.is_empty())
}

/// A comma comes last, since it may also be inside the numbers that the others separate.
fn delimiter(text: &str) -> u8 {
    let separates = |&delimiter: &u8| {
        let mut rows = saved_rows(text, delimiter, Span::default()).take(LINES_SNIFFED);
        rows.any(|row| row.cells.len() > 1 && row.cells.iter().any(|cell| looks_numeric(cell)))
    };
    [b'\t', b';', b',', b' '].into_iter().find(separates).unwrap_or(b',')
}

fn looks_numeric(cell: &str) -> bool {
    let is_part = |letter: char| letter.is_ascii_digit() || letter.is_whitespace() || "+-−.,eE%'".contains(letter);
    cell.chars().all(is_part) && cell.contains(|letter: char| letter.is_ascii_digit())
}

/// Whether `mark` in a cell could be separating thousands, as in `1,250`.
fn may_group(cell: &str, mark: char) -> bool {
    cell.trim_start_matches(['-', '−', '+']).split_once(mark).is_some_and(|(whole, rest)| {
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.len() == 3
            && is_digits(whole)
            && is_digits(rest)
    })
}

fn points<'r>(rows: &'r [DataRow], delimiter: u8) -> Result<Vec<(&'r DataRow, f64, f64)>, Refusal<'r>> {
    let cells = || rows.iter().flat_map(|row| &row.cells).filter(|cell| looks_numeric(cell));
    let is_decimal = |mark: char| cells().any(|cell| cell.matches(mark).count() == 1 && !may_group(cell, mark));
    let [has_commas, has_dots] = [',', '.'].map(is_decimal);
    // Semicolons come from the countries in which a dot groups thousands.
    let doubtful = [(',', !has_commas), ('.', !has_dots && (has_commas || delimiter == b';'))];
    let number = |row: &'r DataRow, cell: &str| {
        if let Some((mark, _)) = doubtful.into_iter().find(|&(mark, is_doubtful)| is_doubtful && may_group(cell, mark))
        {
            let problem = format!("has {}, where `{mark}` may start a fraction or separate thousands", quoted(cell));
            return Err((row, problem, "write thousands with no separator, and give a fraction a fourth digit"));
        }
        let value = cell.replace('−', "-").replace(',', ".").parse::<f64>().ok().filter(|_| looks_numeric(cell));
        match value {
            Some(value) if (value as f32).is_finite() => Ok(value + 0.0),
            Some(_) => {
                Err((row, format!("has {}, which is too large for a game's float", quoted(cell)), "use larger units"))
            }
            None => Err((
                row,
                format!("has {}, which is not a number", quoted(cell)),
                "write a plain number, with no unit, `%` or separator of thousands",
            )),
        }
    };
    let point = |row: &'r DataRow| match &row.cells[..] {
        [x, y] => Ok((row, number(row, x)?, number(row, y)?)),
        [only] => Err((row, format!("has only one cell, {}", quoted(only)), "give each row an x and a y")),
        cells => Err((
            row,
            format!("has {} cells, and it is not clear which are x and y", cells.len()),
            "keep two columns; if the numbers have decimal commas, separate the cells with semicolons",
        )),
    };
    rows.iter().map(point).collect()
}

fn quoted(cell: &str) -> String {
    format!("`{}`", String::from_iter(cell.chars().take(LONGEST_QUOTE)).escape_debug())
}
