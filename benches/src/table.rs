//! Prints rows of text in columns.

pub fn cells(first: impl ToString, rest: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    std::iter::once(first.to_string()).chain(rest.into_iter().map(|cell| cell.to_string())).collect()
}

/// Aligns the first `text_columns` columns left and the others right.
pub fn table(lines: &[Vec<String>], text_columns: usize) -> String {
    let width = |column| lines.iter().filter_map(|line| line.get(column)).map(String::len).max().unwrap_or(0);
    let pad = |(column, cell): (usize, &String)| {
        let width = width(column);
        if column < text_columns { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
    };
    lines.iter().map(|line| line.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ") + "\n").collect()
}
