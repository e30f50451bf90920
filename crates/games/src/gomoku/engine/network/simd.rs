//! Fixed-point arithmetic on 32 numbers at once, with the same results with and without AVX2.

use std::array::from_fn;

use crate::gomoku::engine::weights::{Row, WIDTH};

/// [`Vector::times`] divides its products by this.
pub(crate) const PRODUCT_UNIT: f32 = 32768.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub(crate) struct QuantisedRow(pub [i16; WIDTH]);

impl QuantisedRow {
    /// Quantises a row of weights so that `unit` stands for 1.
    pub(crate) fn new(row: Row, unit: f32) -> Self {
        Self(row.0.map(|weight| (weight * unit + 0.5_f32.copysign(weight)) as i16))
    }
}

/// A [`QuantisedRow`] in registers. Sums wrap around.
pub(crate) trait Vector: Copy {
    fn load(row: &QuantisedRow) -> Self;
    fn store(self) -> QuantisedRow;
    fn splat(number: i16) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// The products over [`PRODUCT_UNIT`], rounded.
    fn times(self, other: Self) -> Self;
    /// With 0 for each negative number.
    fn relu(self) -> Self;
    /// With its halves exchanged, which is how the other colour sees it.
    fn swapped(self) -> Self;
    fn dot(self, other: Self) -> i32;
}

/// A computation that is compiled once for each kind of vector. All that it calls must be inlined.
pub(crate) trait Kernel: Sized {
    type Output;

    fn run<V: Vector>(self) -> Self::Output;

    /// Runs with the widest vectors that the processor has.
    #[inline]
    fn run_fastest(self) -> Self::Output {
        #[cfg(target_arch = "x86_64")]
        if arena_core::model::cpu::has_avx2() {
            // SAFETY: the features that it needs have just been detected.
            return unsafe { avx2::run(self) };
        }
        self.run::<QuantisedRow>()
    }
}

impl Vector for QuantisedRow {
    #[inline(always)]
    fn load(row: &QuantisedRow) -> Self {
        *row
    }

    #[inline(always)]
    fn store(self) -> QuantisedRow {
        self
    }

    #[inline(always)]
    fn splat(number: i16) -> Self {
        Self([number; WIDTH])
    }

    #[inline]
    fn plus(self, other: Self) -> Self {
        Self(from_fn(|lane| self.0[lane].wrapping_add(other.0[lane])))
    }

    #[inline]
    fn minus(self, other: Self) -> Self {
        Self(from_fn(|lane| self.0[lane].wrapping_sub(other.0[lane])))
    }

    #[inline]
    fn times(self, other: Self) -> Self {
        let product = |lane: usize| i32::from(self.0[lane]) * i32::from(other.0[lane]);
        Self(from_fn(|lane| ((product(lane) + (1 << 14)) >> 15) as i16))
    }

    #[inline]
    fn relu(self) -> Self {
        Self(from_fn(|lane| self.0[lane].max(0)))
    }

    #[inline]
    fn swapped(self) -> Self {
        Self(from_fn(|lane| self.0[(lane + WIDTH / 2) % WIDTH]))
    }

    #[inline]
    fn dot(self, other: Self) -> i32 {
        let product = |lane: usize| i32::from(self.0[lane]) * i32::from(other.0[lane]);
        (0..WIDTH).map(product).fold(0, i32::wrapping_add)
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::{
        __m256i, _mm256_add_epi16, _mm256_add_epi32, _mm256_madd_epi16, _mm256_max_epi16,
        _mm256_mulhrs_epi16, _mm256_set1_epi16, _mm256_sub_epi16,
    };
    use std::mem::transmute;

    use super::{Kernel, QuantisedRow, Vector};

    /// It is private, so that it exists only within [`run`], where AVX2 is known to work.
    #[derive(Clone, Copy)]
    struct Avx2Row([__m256i; 2]);

    #[target_feature(enable = "avx2,bmi1")]
    pub(crate) fn run<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<Avx2Row>()
    }

    impl Vector for Avx2Row {
        #[inline(always)]
        fn load(row: &QuantisedRow) -> Self {
            // SAFETY: both types are 64 plain bytes.
            Self(unsafe { transmute::<QuantisedRow, [__m256i; 2]>(*row) })
        }

        #[inline(always)]
        fn store(self) -> QuantisedRow {
            // SAFETY: both types are 64 plain bytes.
            unsafe { transmute::<[__m256i; 2], QuantisedRow>(self.0) }
        }

        #[inline(always)]
        fn splat(number: i16) -> Self {
            // SAFETY: see `Avx2Row`.
            Self([unsafe { _mm256_set1_epi16(number) }; 2])
        }

        #[inline(always)]
        fn plus(self, Self([c, d]): Self) -> Self {
            // SAFETY: see `Avx2Row`.
            Self(unsafe { [_mm256_add_epi16(self.0[0], c), _mm256_add_epi16(self.0[1], d)] })
        }

        #[inline(always)]
        fn minus(self, Self([c, d]): Self) -> Self {
            // SAFETY: see `Avx2Row`.
            Self(unsafe { [_mm256_sub_epi16(self.0[0], c), _mm256_sub_epi16(self.0[1], d)] })
        }

        #[inline(always)]
        fn times(self, Self([c, d]): Self) -> Self {
            // SAFETY: see `Avx2Row`.
            Self(unsafe { [_mm256_mulhrs_epi16(self.0[0], c), _mm256_mulhrs_epi16(self.0[1], d)] })
        }

        #[inline(always)]
        fn relu(self) -> Self {
            let [a, b] = self.0;
            let [zero, _] = Self::splat(0).0;
            // SAFETY: see `Avx2Row`.
            Self(unsafe { [_mm256_max_epi16(a, zero), _mm256_max_epi16(b, zero)] })
        }

        #[inline(always)]
        fn swapped(self) -> Self {
            Self([self.0[1], self.0[0]])
        }

        #[inline(always)]
        fn dot(self, Self([c, d]): Self) -> i32 {
            let [a, b] = self.0;
            // SAFETY: see `Avx2Row`. Both types are 32 plain bytes.
            let sums = unsafe {
                let sums = _mm256_add_epi32(_mm256_madd_epi16(a, c), _mm256_madd_epi16(b, d));
                transmute::<__m256i, [i32; 8]>(sums)
            };
            sums.into_iter().fold(0, i32::wrapping_add)
        }
    }
}
