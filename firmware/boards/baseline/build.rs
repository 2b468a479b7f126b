fn main() {
    println!("cargo::rerun-if-changed=src/plain.c");
    cc::Build::new()
        .file("src/plain.c")
        .opt_level(2)
        .flag("-ffreestanding")
        .warnings_into_errors(true)
        .compile("plain");
    println!("cargo::rustc-link-arg=-Tlink.x");
}
