fn main() {
    // The HAL supplies the chip's memory map.
    println!("cargo::rustc-link-arg=-Tlink.x");
}
