//! What every command has in common.

use crate::support::run;

#[test]
fn every_command_has_examples_in_its_help() {
    let help = run("--help").success();
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"completions"));
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = run(&format!("{command} --help")).success();
        let examples = help.split_once("Examples:").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("houserules {command}")), "{command} has no example");
    }
}

#[test]
fn a_wrong_call_has_status_2() {
    assert!(run("completion").failure(2).contains("completions"));
}

#[test]
fn completions_name_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(run(&format!("completions {shell}")).success().contains("completions"));
    }
}
