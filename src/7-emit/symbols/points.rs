//! Encodes a method's sequence points, which tie offsets of its code to places in the source.

use ir::Site;

use super::integers::{push_signed, push_unsigned};
use crate::object::PointRun;

/// This line stands for hidden code, and no column is greater than the other.
const HIDDEN_LINE: u32 = 0xFE_EFEE;
const LAST_COLUMN: u32 = 0xFFFE;

/// `points` are in order of their offsets. Code with no site is hidden: a debugger steps through it.
pub fn encode(points: &[(usize, Option<&Site>)]) -> Vec<PointRun> {
    let mut runs: Vec<PointRun> = Vec::new();
    let (mut records, mut last_offset) = (Vec::new(), 0);
    for &(offset, site) in points {
        push_unsigned(
            &mut records,
            offset - std::mem::replace(&mut last_offset, offset),
        );
        let Some(site) = site.filter(|site| site.end_line < HIDDEN_LINE) else {
            records.extend([0, 0]);
            continue;
        };
        let start = (site.line as i32, site.column.min(LAST_COLUMN - 1) as i32);
        push_size(&mut records, site, start.1);
        match runs
            .last_mut()
            .filter(|run| run.file == site.file && run.anchor == site.anchor)
        {
            Some(run) => {
                push_start(&mut records, start, Some(run.last_start));
                run.records.append(&mut records);
                run.last_start = start;
            }
            None => runs.push(PointRun {
                file: site.file.clone(),
                anchor: site.anchor.clone(),
                gap: records.len(),
                records: std::mem::take(&mut records),
                first_start: start,
                last_start: start,
            }),
        }
    }
    runs.last_mut()
        .into_iter()
        .for_each(|run| run.records.append(&mut records));
    runs
}

/// A span's size is never nothing.
fn push_size(records: &mut Vec<u8>, site: &Site, column: i32) {
    let lines = site.end_line - site.line;
    let columns = site.end_column.min(LAST_COLUMN) as i32 - column;
    push_unsigned(records, lines as usize);
    if lines == 0 {
        push_unsigned(records, columns.max(1) as usize);
    } else {
        push_signed(records, columns);
    }
}

/// A span's start is given by its distance from the last one's, unless it is the method's first.
pub fn push_start(records: &mut Vec<u8>, (line, column): (i32, i32), last: Option<(i32, i32)>) {
    match last {
        Some((last_line, last_column)) => {
            push_signed(records, line - last_line);
            push_signed(records, column - last_column);
        }
        None => {
            push_unsigned(records, line as usize);
            push_unsigned(records, column as usize);
        }
    }
}
