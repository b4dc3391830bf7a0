//! Past a limit the answer is one opaque step; below it, the whole line is read. Tests run on 2 MB stacks.

use sayso_policy::{Hazard, Mark};

use crate::project::Project;

fn nest(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn past_a_limit_is_one_opaque_step() {
    let doubling = (0..40).map(|n| format!("f{n}() {{ f{0}; f{0}; }}; ", n + 1)).collect::<String>();
    for line in [
        "a".repeat(2 << 20),
        nest("( ", "ls", " )", 50_000),
        nest("echo $(", "ls", ")", 50_000),
        nest("echo \"${a:-", "b", "}\"", 50_000),
        nest("if a; then ", "ls", "; fi", 10_000),
        format!("echo {}", nest("{a,", "b", "}", 50_000)),
        format!("echo {}", "{a,b}".repeat(40)),
        format!("a=x; {}", "a=$a$a; ".repeat(60)),
        format!("{doubling}f40() {{ a=1; }}; f0"),
        "eval ".repeat(1_000) + "ls",
        "sudo ".repeat(1_000) + "ls",
        "f() ".repeat(50_000) + "{ ls; }",
        (0..6_000).map(|n| format!("echo {n};")).collect(),
        "ls\0; rm x".into(),
    ] {
        let steps = Project::new().read(&line).steps;
        assert!(matches!(&steps[..], [only] if only.marked(Mark::Opaque)), "{:.60}: {}", line, steps.len());
    }
}

#[test]
fn large_real_commands_are_read_to_the_end() {
    Project::new().check(
        "delete…",
        &[
            &nest("( ", "rm x", " )", 50),
            &nest("echo $(", "rm x", ")", 25),
            &("sudo ".repeat(50) + "rm x"),
            &("true && ".repeat(3_000) + "rm x"),
            &("true | ".repeat(3_000) + "rm x"),
            &format!("cat > notes <<'E'\n{}E\nrm x", "a line of text\n".repeat(50_000)),
            "for i in {1..100000}; do for j in {1..100}; do rm $i-$j; done; done",
        ],
    );
}

#[test]
fn padding_hides_no_safeguard_before_it() {
    let steps = Project::new().read(&format!("rm -rf ~; echo {}", "{a,b}".repeat(40))).steps;
    assert!(steps[0].risks(Hazard::Wipes));
}
