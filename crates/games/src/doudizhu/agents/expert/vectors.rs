//! Vector instructions for the network, where the processor has them. They change no result.

use super::network::{Links, NARROW, Row};

/// What the rectified first layer sends to each unit of the second.
#[inline(always)]
pub(super) fn products(links: &Links, first: &Row) -> [i32; NARROW] {
    #[cfg(target_arch = "x86_64")]
    if arena_core::model::cpu::has_avx2() {
        // SAFETY: AVX2 has just been detected.
        return unsafe { avx2_products(links, first) };
    }
    plain_products(links, first)
}

pub(super) fn plain_products(links: &Links, first: &Row) -> [i32; NARROW] {
    let mut sums = [0_i32; NARROW];
    let pairs = first.0.as_chunks::<2>().0.iter().zip(&links.0);
    for (pair, weights) in pairs.filter(|(pair, _)| **pair != [0; 2]) {
        for (sum, weights) in sums.iter_mut().zip(weights) {
            let [a, b] = [0, 1].map(|side| i32::from(pair[side]) * i32::from(weights[side]));
            *sum = sum.wrapping_add(a).wrapping_add(b);
        }
    }
    sums
}

/// The compiler finds neither the paired products nor the quick search for units that fire.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn avx2_products(links: &Links, first: &Row) -> [i32; NARROW] {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::network::WIDE;

    // SAFETY: these are the same numbers in other groups, and both types are aligned for vectors.
    let (vectors, pairs, links) = unsafe {
        (
            transmute::<&Row, &[__m256i; WIDE / 16]>(first),
            transmute::<&Row, &[i32; WIDE / 2]>(first),
            transmute::<&Links, &[[__m256i; NARROW / 8]; WIDE / 2]>(links),
        )
    };

    let mut sums = [_mm256_setzero_si256(); NARROW / 8];
    for (part, vectors) in vectors.as_chunks::<8>().0.iter().enumerate() {
        let mut firing = 0_u64;
        for (index, &vector) in vectors.iter().enumerate() {
            let fires = _mm256_cmpgt_epi32(vector, _mm256_setzero_si256());
            firing |= (_mm256_movemask_ps(_mm256_castsi256_ps(fires)) as u64) << (8 * index);
        }

        while firing != 0 {
            let index = 64 * part + firing.trailing_zeros() as usize;
            let pair = _mm256_set1_epi32(pairs[index]);
            for (sum, &weights) in sums.iter_mut().zip(&links[index]) {
                *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pair, weights));
            }
            firing &= firing - 1;
        }
    }

    // SAFETY: any bits are whole numbers.
    unsafe { transmute::<[__m256i; NARROW / 8], [i32; NARROW]>(sums) }
}
