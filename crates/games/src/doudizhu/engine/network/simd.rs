//! The second layer's products, with AVX2 where the processor has it. The result is the same.

use super::{PairedWeights, Row, SECOND_WIDTH};

/// What the rectified first layer sends to each unit of the second.
#[inline(always)]
pub(super) fn products(weights: &PairedWeights, first: &Row) -> [i32; SECOND_WIDTH] {
    #[cfg(target_arch = "x86_64")]
    if arena_core::model::cpu::has_avx2() {
        // SAFETY: AVX2 has just been detected.
        return unsafe { avx2_products(weights, first) };
    }
    plain_products(weights, first)
}

fn plain_products(weights: &PairedWeights, first: &Row) -> [i32; SECOND_WIDTH] {
    let mut sums = [0_i32; SECOND_WIDTH];
    let pairs = first.0.as_chunks::<2>().0.iter().zip(&weights.0);
    for (pair, weights) in pairs.filter(|(pair, _)| **pair != [0; 2]) {
        for (sum, weights) in sums.iter_mut().zip(weights) {
            let even = i32::from(pair[0]) * i32::from(weights[0]);
            let odd = i32::from(pair[1]) * i32::from(weights[1]);
            *sum = sum.wrapping_add(even).wrapping_add(odd);
        }
    }
    sums
}

/// The compiler finds neither the paired products nor the quick search for units that fire.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn avx2_products(weights: &PairedWeights, first: &Row) -> [i32; SECOND_WIDTH] {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::FIRST_WIDTH;

    // SAFETY: these are the same numbers in other groups, and a `Row` is aligned for vectors.
    let vectors = unsafe { transmute::<&Row, &[__m256i; FIRST_WIDTH / 16]>(first) };
    // SAFETY: as above.
    let pairs = unsafe { transmute::<&Row, &[i32; FIRST_WIDTH / 2]>(first) };
    // SAFETY: as above, and `PairedWeights` are aligned alike.
    let weights = unsafe {
        transmute::<&PairedWeights, &[[__m256i; SECOND_WIDTH / 8]; FIRST_WIDTH / 2]>(weights)
    };

    let mut sums = [_mm256_setzero_si256(); SECOND_WIDTH / 8];
    for (part, vectors) in vectors.as_chunks::<8>().0.iter().enumerate() {
        let mut firing = 0_u64;
        for (index, &vector) in vectors.iter().enumerate() {
            let fires = _mm256_cmpgt_epi32(vector, _mm256_setzero_si256());
            firing |= (_mm256_movemask_ps(_mm256_castsi256_ps(fires)) as u64) << (8 * index);
        }

        while firing != 0 {
            let index = 64 * part + firing.trailing_zeros() as usize;
            let pair = _mm256_set1_epi32(pairs[index]);
            for (sum, &weights) in sums.iter_mut().zip(&weights[index]) {
                *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pair, weights));
            }
            firing &= firing - 1;
        }
    }

    // SAFETY: any bits are whole numbers.
    unsafe { transmute::<[__m256i; SECOND_WIDTH / 8], [i32; SECOND_WIDTH]>(sums) }
}

#[cfg(test)]
mod tests {
    use arena_core::model::Rng;

    use super::*;
    use crate::doudizhu::engine::weights::Weights;

    #[test]
    fn vector_instructions_change_no_product() {
        let mut rng = Rng::from_seed(11);
        let network = Weights::built_in(3).network;
        for _ in 0..200 {
            let first = Row(std::array::from_fn(|_| rng.next_u32() as i16)).relu();
            let weights = &network.heads[1].weights;
            assert_eq!(products(weights, &first), plain_products(weights, &first));
        }
    }
}
