//! Tells what a file really is from its first bytes.

pub const PNG: &str = "a PNG image";
pub const JPEG: &str = "a JPEG image";
pub const TIFF: &str = "a TIFF image";
pub const EXR: &str = "an OpenEXR image";

const SIGNATURES: [(&[u8], &str); 14] = [
    (b"\x89PNG", PNG),
    (b"\xFF\xD8\xFF\xE0\x00\x10JFIF", JPEG),
    (b"\xFF\xD8\xFF\xE1", JPEG),
    (b"II*\0", TIFF),
    (b"MM\0*", TIFF),
    (b"II+\0\x08\0", TIFF),
    (b"MM\0+\0\x08", TIFF),
    (b"\x76\x2F\x31\x01", EXR),
    (b"PK\x03\x04", "a ZIP archive; unpack it first"),
    (b"\x1F\x8B\x08\x08", "a gzip archive; unpack it first"),
    (b"<!DOCTYPE", "a web page"),
    (b"<html", "a web page"),
    (b"version https://git-lfs", "a Git LFS pointer; run `git lfs pull`"),
    (b"ncols", "an ESRI ASCII grid"),
];

pub fn identify(bytes: &[u8]) -> Option<&'static str> {
    SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)).map(|(_, name)| *name)
}
