//! Work on large or chosen operands, which code that takes quadratic time would not finish.

use crate::support::Project;

fn check(source: &str, output: &str) {
    let project = Project::with(&[("main.scm", source)]);
    project.run("feersum run main.scm").prints(output);
}

#[test]
fn keys_with_one_quick_hash_do_not_slow_a_table() {
    check(include_str!("costs/tables.scm"), "done\n");
}

#[test]
fn long_sequences_take_linear_time() {
    check(include_str!("costs/sequences.scm"), "done\n");
}

#[test]
fn threads_share_a_random_source_without_repeating_it() {
    check(include_str!("costs/random.scm"), "(214728 #t #t)\n");
}
