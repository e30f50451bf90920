//! Uses what the processor offers, in a build that runs on any.

/// Whether the processor has AVX2, and the instructions on bits that came with it.
#[cfg(target_arch = "x86_64")]
#[inline]
pub fn has_avx2() -> bool {
    use std::arch::is_x86_feature_detected as has;

    has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt")
}

/// Runs `work`, which must be inlined, with AVX2 if the processor has it.
#[inline]
pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        if has_avx2() {
            // SAFETY: the features that it needs have just been detected.
            return unsafe { avx2(work) };
        }
    }

    work()
}

/// The same with AVX-512 too, which is worth a third copy of `work` only for long rows of numbers.
#[inline]
pub fn widely_vectorised<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;

        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2")]
        fn avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        let has_widest =
            has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl");
        if has_widest && has_avx2() {
            // SAFETY: the features that it needs have just been detected.
            return unsafe { avx512(work) };
        }
    }

    vectorised(work)
}
