//! The ways in which editors and shells save the same text.

pub type Saving = fn(&str) -> Vec<u8>;

pub const CLEAN: Saving = |text| text.into();

pub const OTHER_WAYS: [(&str, Saving); 4] = [
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("a byte-order mark", |text| format!("\u{feff}{text}").into()),
    ("UTF-16", |text| {
        format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect()
    }),
    ("trailing spaces", |text| text.replace('\n', "  \n").into()),
];
