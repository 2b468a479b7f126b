//! Writes a static library in GNU `ar` format. A Rust toolchain has no archiver.

const MAGIC: &[u8] = b"!<arch>\n";

/// Returns an archive whose only member is `object`, with an index of `symbols`.
pub fn create_archive(object: &[u8], symbols: &[&str]) -> Vec<u8> {
    let names: String = symbols.iter().flat_map(|symbol| [symbol, "\0"]).collect();
    let encode_index = |object_offset: usize| {
        let count = (symbols.len() as u32).to_be_bytes();
        let offsets = (object_offset as u32).to_be_bytes().repeat(symbols.len());
        encode_member("/", &[&count, &offsets[..], names.as_bytes()].concat())
    };
    let index = encode_index(MAGIC.len() + encode_index(0).len());
    [MAGIC, &index, &encode_member("lexmote.o/", object)].concat()
}

/// Returns a member's header, with a zero date and owner, and `data`, padded to an even length.
fn encode_member(name: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{name:<16}{:<12}{:<6}{:<6}{:<8}{:<10}`\n", 0, 0, 0, 644, data.len());
    [header.as_bytes(), data, &b"\n"[..data.len() % 2]].concat()
}
