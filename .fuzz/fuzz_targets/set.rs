//! No block of a set makes its reader panic, and what is read is a position that has that very number.
//!
//! An input is a board's size, a block's first number and its gaps. They are tried as a zstd frame, and also packed into
//! one, which a fuzzer would seldom find. The `certificate` target checks whole files, with `format-2.proof` as a seed.

#![no_main]

use fanorona_audit::set::{Block, Numbering};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&[size, first @ ..], gaps)) = bytes.split_first_chunk::<17>() else { return };
    let (size, first) = (3 + u32::from(size % 32) * 2, u128::from_be_bytes(first));
    let numbering = Numbering::new(size);
    let positions = 1 + gaps.split_inclusive(|&byte| byte < 128).count() as u32;
    for gaps in [gaps.to_vec(), zstd::bulk::compress(gaps, 1).unwrap()] {
        let Ok(numbers) = (Block { first, positions, gaps }).numbers() else { continue };
        assert!(numbers.is_sorted_by(|one, next| one < next));
        for number in numbers {
            let Some(stones) = numbering.stones(number) else { continue };
            assert!(stones.mover & stones.opponent == 0 && (stones.mover | stones.opponent) >> size == 0);
            assert_eq!(numbering.number(stones), number);
        }
    }
});
