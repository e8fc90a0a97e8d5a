//! Primality and the greatest common divisor.

/// No composite number below 2^64 passes the Miller-Rabin test for all of these bases.
const SMALL_PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
/// These bases are enough below 2^32.
const FEW_BASES: [u64; 3] = [2, 7, 61];

pub fn is_prime(number: u64) -> bool {
    if let Some(&divisor) = SMALL_PRIMES.iter().find(|&&prime| number.is_multiple_of(prime)) {
        return number == divisor;
    }
    if number < 41 * 41 {
        return number > 1;
    }
    let bases: &[u64] = if number >> 32 == 0 { &FEW_BASES } else { &SMALL_PRIMES };
    bases.iter().all(|&base| is_probable_prime(number, base))
}

fn is_probable_prime(number: u64, mut base: u64) -> bool {
    let times = |a: u64, b: u64| (a as u128 * b as u128 % number as u128) as u64;
    let twos = (number - 1).trailing_zeros();
    let mut exponent = (number - 1) >> twos;
    let mut power = 1;
    while exponent > 0 {
        if exponent & 1 == 1 {
            power = times(power, base);
        }
        base = times(base, base);
        exponent >>= 1;
    }
    let squares = std::iter::successors(Some(power), |&power| Some(times(power, power)));
    power == 1 || squares.take(twos as usize).any(|square| square == number - 1)
}

pub fn gcd(mut a: u128, mut b: u128) -> u128 {
    while b > 0 {
        (a, b) = (b, a % b);
    }
    a
}

#[cfg(test)]
mod tests {
    use super::is_prime;

    #[test]
    fn primes_are_told_from_composites() {
        for number in 0..20_000u64 {
            assert_eq!(is_prime(number), number > 1 && (2..=number.isqrt()).all(|by| number % by != 0));
        }
        assert!([998_244_353, (1 << 61) - 1, u64::MAX - 58].into_iter().all(is_prime));
        // Each of these passes the test for several bases.
        assert!(![3_215_031_751, 4_759_123_141, 3_825_123_056_546_413_051].into_iter().any(is_prime));
    }
}
