//! `dd`, which takes `key=value` operands.

use crate::deed::{Deed, Which};
use crate::programs::line::{Rest, after};
use crate::programs::pattern::fits;
use crate::programs::perform::remove;

const NOT_DISKS: &str = "/dev/null|/dev/zero|/dev/std*|/dev/fd/*|/dev/tty*|/dev/pts/*|/dev/shm/*|/dev/tcp/*";

pub fn dd(rest: &Rest) -> Vec<Deed> {
    let value = |key| rest.operands.iter().rev().find_map(|operand| after(operand, key));
    let input = value("if=");
    let writes_nothing = input.as_ref().is_some_and(|input| input.text == "/dev/null")
        || value("count=").is_some_and(|count| count.text == "0") && value("seek=").is_none();
    let filler = input.as_ref().is_some_and(|input| fits("/dev/zero|/dev/*random", &input.text));
    // Filler with a count makes a new file of that size; otherwise it is there to cover what the file held.
    let in_place = value("conv=").is_some_and(|conversions| conversions.text.contains("notrunc"));
    let erases = writes_nothing || filler && (in_place || value("count=").is_none());
    let output = value("of=").map(|output| {
        if output.text.starts_with("/dev/") && !fits(NOT_DISKS, &output.text) {
            Deed::WipeDisk(output)
        } else if erases && !fits(NOT_DISKS, &output.text) {
            remove(&output, Which::Content)
        } else {
            Deed::Write(output)
        }
    });
    input.map(Deed::Read).into_iter().chain(output).collect()
}
