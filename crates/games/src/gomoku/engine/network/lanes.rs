//! Arithmetic on 32 small whole numbers at once, with the same results with and without AVX2.

use std::array::from_fn;

use crate::gomoku::engine::weights::{Row, WIDTH};

/// [`Vector::times`] divides its products by this.
pub(super) const PRODUCT_UNIT: f32 = 32768.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub(in super::super) struct Lanes(pub [i16; WIDTH]);

impl Lanes {
    /// A row of weights, in so many parts.
    pub(super) fn new(row: Row, unit: f32) -> Self {
        Self(row.0.map(|weight| (weight * unit + 0.5_f32.copysign(weight)) as i16))
    }
}

/// [`Lanes`] while they are worked on. Sums wrap around.
pub(in super::super) trait Vector: Copy {
    fn load(lanes: &Lanes) -> Self;
    fn store(self) -> Lanes;
    fn splat(number: i16) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// The products over [`PRODUCT_UNIT`], rounded.
    fn times(self, other: Self) -> Self;
    /// With 0 for each negative number.
    fn rectified(self) -> Self;
    /// With its halves exchanged, which is how the other colour sees it.
    fn swapped(self) -> Self;
    fn dot(self, other: Self) -> i32;
}

/// A piece of work that any kind of vector can do. All that it calls must be inlined.
pub(in super::super) trait Kernel: Sized {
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
        self.run::<Lanes>()
    }
}

impl Vector for Lanes {
    #[inline(always)]
    fn load(lanes: &Lanes) -> Self {
        *lanes
    }

    #[inline(always)]
    fn store(self) -> Lanes {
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
    fn rectified(self) -> Self {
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

    use super::{Kernel, Lanes, Vector};

    /// It is private, so that it exists only within [`run`], where AVX2 is known to work.
    #[derive(Clone, Copy)]
    struct Wide([__m256i; 2]);

    #[target_feature(enable = "avx2,bmi1")]
    pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<Wide>()
    }

    impl Vector for Wide {
        #[inline(always)]
        fn load(lanes: &Lanes) -> Self {
            // SAFETY: both types are 64 plain bytes.
            Self(unsafe { transmute::<Lanes, [__m256i; 2]>(*lanes) })
        }

        #[inline(always)]
        fn store(self) -> Lanes {
            // SAFETY: both types are 64 plain bytes.
            unsafe { transmute::<[__m256i; 2], Lanes>(self.0) }
        }

        #[inline(always)]
        fn splat(number: i16) -> Self {
            // SAFETY: see `Wide`.
            Self([unsafe { _mm256_set1_epi16(number) }; 2])
        }

        #[inline(always)]
        fn plus(self, Self([c, d]): Self) -> Self {
            // SAFETY: see `Wide`.
            Self(unsafe { [_mm256_add_epi16(self.0[0], c), _mm256_add_epi16(self.0[1], d)] })
        }

        #[inline(always)]
        fn minus(self, Self([c, d]): Self) -> Self {
            // SAFETY: see `Wide`.
            Self(unsafe { [_mm256_sub_epi16(self.0[0], c), _mm256_sub_epi16(self.0[1], d)] })
        }

        #[inline(always)]
        fn times(self, Self([c, d]): Self) -> Self {
            // SAFETY: see `Wide`.
            Self(unsafe { [_mm256_mulhrs_epi16(self.0[0], c), _mm256_mulhrs_epi16(self.0[1], d)] })
        }

        #[inline(always)]
        fn rectified(self) -> Self {
            let [a, b] = self.0;
            let [zero, _] = Self::splat(0).0;
            // SAFETY: see `Wide`.
            Self(unsafe { [_mm256_max_epi16(a, zero), _mm256_max_epi16(b, zero)] })
        }

        #[inline(always)]
        fn swapped(self) -> Self {
            Self([self.0[1], self.0[0]])
        }

        #[inline(always)]
        fn dot(self, Self([c, d]): Self) -> i32 {
            let [a, b] = self.0;
            // SAFETY: see `Wide`. Both types are 32 plain bytes.
            let sums = unsafe {
                let sums = _mm256_add_epi32(_mm256_madd_epi16(a, c), _mm256_madd_epi16(b, d));
                transmute::<__m256i, [i32; 8]>(sums)
            };
            sums.into_iter().fold(0, i32::wrapping_add)
        }
    }
}
