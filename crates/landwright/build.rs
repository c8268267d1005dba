//! The examples are embedded by folder, so a new file among them must start a rebuild.

fn main() {
    println!("cargo::rerun-if-changed=worlds");
}
