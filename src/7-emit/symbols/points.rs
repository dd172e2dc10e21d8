//! Encodes a method's sequence points, which tie offsets of its code to places in the source.

use ir::Site;

use super::integers::{push_signed, push_unsigned};
use crate::object::PointRun;

/// This line stands for hidden code, and no column is greater than the other.
const HIDDEN_LINE: u32 = 0xFE_EFEE;
const LAST_COLUMN: u32 = 0xFFFE;

/// `points` are in order of their offsets. Code with no site is hidden: a debugger steps through it.
pub fn encode(points: &[(usize, Option<&Site>)]) -> Vec<PointRun> {
    let points = || {
        let is_shown = |site: &&Site| site.end_line < HIDDEN_LINE;
        points
            .iter()
            .map(move |&(offset, site)| (offset, site.filter(is_shown)))
    };
    let start_run = |site: &Site| PointRun {
        file: site.file.clone(),
        records: Vec::new(),
    };
    let Some(mut run) = points().find_map(|(_, site)| site).map(start_run) else {
        return Vec::new();
    };
    let mut runs = Vec::new();
    let (mut last_offset, mut last_start) = (0, None);
    for (offset, site) in points() {
        if let Some(site) = site.filter(|site| site.file != run.file) {
            runs.push(std::mem::replace(&mut run, start_run(site)));
        }
        push_unsigned(&mut run.records, offset - last_offset);
        last_offset = offset;
        match site {
            Some(site) => push_span(&mut run.records, site, &mut last_start),
            None => run.records.extend([0, 0]),
        }
    }
    runs.push(run);
    runs
}

/// A span is its size, which is never nothing, and the distance of its start from the last one's.
fn push_span(blob: &mut Vec<u8>, site: &Site, last_start: &mut Option<(i32, i32)>) {
    let (line, column) = (site.line as i32, site.column.min(LAST_COLUMN - 1) as i32);
    let lines = site.end_line - site.line;
    let columns = site.end_column.min(LAST_COLUMN) as i32 - column;
    push_unsigned(blob, lines as usize);
    if lines == 0 {
        push_unsigned(blob, columns.max(1) as usize);
    } else {
        push_signed(blob, columns);
    }
    match last_start.replace((line, column)) {
        Some((last_line, last_column)) => {
            push_signed(blob, line - last_line);
            push_signed(blob, column - last_column);
        }
        None => {
            push_unsigned(blob, line as usize);
            push_unsigned(blob, column as usize);
        }
    }
}
