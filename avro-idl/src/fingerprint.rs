//! CRC-64-AVRO. It is a Rabin fingerprint whose start value is also its polynomial.

const EMPTY: u64 = 0xC15D_213A_A4D7_A795;

static TABLE: [u64; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < table.len() {
        let (mut value, mut bit) = (byte as u64, 0);
        while bit < 8 {
            value = if value & 1 == 1 { (value >> 1) ^ EMPTY } else { value >> 1 };
            bit += 1;
        }
        table[byte] = value;
        byte += 1;
    }
    table
};

pub(crate) fn crc64(bytes: &[u8]) -> u64 {
    bytes.iter().fold(EMPTY, |value, &byte| (value >> 8) ^ TABLE[usize::from(value as u8 ^ byte)])
}
