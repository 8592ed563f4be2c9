use std::process::ExitStatus;
use std::time::Duration;

use super::*;

/// Each verdict as `name` if it passed, or else as `name: its problems`.
fn judge_ending(output: &str, ending: Ending) -> Vec<String> {
    let mut judge = Judge::new("engine");
    let mut verdicts: Vec<_> = output.lines().filter_map(|line| judge.read(line)).collect();
    verdicts.extend(judge.finish(ending));
    verdicts
        .into_iter()
        .map(|verdict| [vec![verdict.name], verdict.problems].concat().join(": "))
        .collect()
}

fn judge(output: &str) -> Vec<String> {
    judge_ending(output, Ending::Exited(ExitStatus::default()))
}

fn judge_test(body: &str) -> String {
    judge(&format!("@@test begin a\n{body}\n@@test end\n@@test done")).join("\n")
}

#[test]
fn plain_output_passes() {
    assert_eq!(
        judge("Godot Engine\n@@test begin a\nhello\nno newline@@test end\n@@test done"),
        ["a"]
    );
}

#[test]
fn failed_check_fails_only_its_test() {
    let output = "@@test begin a\n@@test fail x.gd:3: no\n@@test end\n\
                  @@test begin b\n@@test end\n@@test done";
    assert_eq!(judge(output), ["a: x.gd:3: no", "b"]);
}

#[test]
fn unexpected_log_entry_fails() {
    for line in [
        "ERROR: x",
        "WARNING: x",
        "SCRIPT ERROR: x",
        "USER ERROR: x",
        "USER WARNING: x",
    ] {
        assert_eq!(judge_test(line), format!("a: logged {line}"));
    }
}

#[test]
fn expected_entry_passes_before_or_after_the_expectation() {
    assert_eq!(
        judge_test("@@test expect map_width\nERROR: map_width is 0"),
        "a"
    );
    assert_eq!(
        judge_test("WARNING: map_width is 8\n@@test expect map_width"),
        "a"
    );
}

#[test]
fn expectation_excuses_only_matching_entries() {
    assert_eq!(
        judge_test("@@test expect one\nERROR: one\nERROR: one\nERROR: two"),
        "a: logged ERROR: two"
    );
}

#[test]
fn expectation_is_met_by_the_message_alone() {
    assert_eq!(
        judge_test("@@test expect two\nERROR: one\ntwo\n   at: f (x.rs:1)"),
        "a"
    );
    assert!(
        judge_test("@@test expect two\nERROR: one\n   at: two (x.rs:1)\ntwo")
            .contains("logged no error")
    );
}

#[test]
fn expectation_ends_with_its_test() {
    let output = "@@test begin a\n@@test expect x\n@@test end\n\
                  @@test begin b\nERROR: x\n@@test end\n@@test done";
    assert_eq!(
        judge(output),
        [
            "a: logged no error or warning with \"x\"",
            "b: logged ERROR: x"
        ]
    );
}

#[test]
fn script_errors_and_panics_cannot_be_expected() {
    for line in [
        "SCRIPT ERROR: x",
        "ERROR: [panic src/lib.rs:1]  x",
        "thread 'x' panicked at src/lib.rs:1:1:",
    ] {
        assert!(
            judge_test(&format!("@@test expect x\n{line}"))
                .starts_with(&format!("a: logged {line}"))
        );
    }
}

#[test]
fn leak_at_exit_fails_the_run() {
    let output =
        "@@test begin a\n@@test end\n@@test done\nWARNING: ObjectDB instances leaked at exit";
    assert_eq!(
        judge(output),
        [
            "a",
            "engine: logged WARNING: ObjectDB instances leaked at exit"
        ]
    );
}

#[test]
fn early_quit_fails_the_run() {
    assert_eq!(
        judge("@@test begin a\n@@test end"),
        ["a", "engine: Godot quit before the last test had ended"]
    );
}

#[test]
fn time_out_blames_the_running_test() {
    assert_eq!(
        judge_ending("@@test begin a", Ending::TimedOut(Duration::from_secs(9))),
        ["a: Godot timed out after 9 s and was stopped; any later tests did not run"]
    );
}

#[test]
fn hang_at_exit_fails_the_run() {
    let verdicts = judge_ending("@@test done", Ending::TimedOut(Duration::from_secs(9)));
    assert_eq!(
        verdicts,
        ["engine: Godot timed out after 9 s and was stopped"]
    );
}
