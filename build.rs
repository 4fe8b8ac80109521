//! Rebuilds the crate when an embedded puzzle changes, which `include_dir!` cannot ask for.

fn main() {
    println!("cargo::rerun-if-changed=puzzles");
}
