//! Passes over tokens that are the same bytes, without looking at each one.

use crate::Spacing;
use crate::scanner::{is_blank, is_space};

/// Returns how far `a` and `b`, which start with a token, have the same tokens and gaps that `spacing` allows.
/// Neither length ends inside a token. Where the first tokens differ, the error says how much of them is the same.
#[inline(always)]
pub fn equal_tokens(a: &[u8], b: &[u8], spacing: Spacing) -> Result<(usize, usize), usize> {
    let mut i = 0;
    let mut j = 0;
    let mut passed = None;
    loop {
        let x = &a[i..];
        let y = &b[j..];
        let mut same = common_prefix(x, y);
        // Skimming across gaps pays only where the gaps tend to be of one length.
        let has_short_gap = |rest: &[u8]| rest.get(same + 1).is_some_and(|&byte| !is_space(byte));
        if spacing == Spacing::Tokens && has_short_gap(x) && has_short_gap(y) {
            same += prefix_alike_but_for_spaces(&x[same..], &y[same..]);
        }
        let ends_token = |rest: &[u8]| rest.get(same).is_some_and(|&byte| is_space(byte));
        let is_gap = ends_token(x) & ends_token(y);
        let Some(end) = is_gap.then_some(same).or_else(|| x[..same].iter().rposition(|&byte| is_space(byte)))
        else {
            return passed.ok_or(same);
        };
        i += end;
        j += end;
        passed = Some((i, j));

        let skip = |text: &[u8], start: usize, skipped: fn(u8) -> bool| {
            start + text[start..].iter().take_while(|&&byte| skipped(byte)).count()
        };
        let next = match spacing {
            Spacing::Tokens => (skip(a, i, is_space), skip(b, j, is_space)),
            Spacing::Lines => match (skip(a, i, is_blank), skip(b, j, is_blank)) {
                (i, j) if a.get(i) == Some(&b'\n') && b.get(j) == Some(&b'\n') => (i + 1, j + 1),
                _ => return Ok((i, j)),
            },
            Spacing::Exact => return Ok((i, j)),
        };
        (i, j) = next;
    }
}

/// Returns how many bytes `a` and `b` have in common at their start.
#[inline(always)]
fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 256;
    let mut same = 0;
    while let (Some(x), Some(y)) = (a[same..].first_chunk(), b[same..].first_chunk()) {
        let differing = u64::from_le_bytes(*x) ^ u64::from_le_bytes(*y);
        if differing != 0 {
            return same + differing.trailing_zeros() as usize / 8;
        }
        same += 8;
        // A run that has lasted this long is likely to go on.
        if same == 64 {
            let blocks = a[same..].chunks_exact(BLOCK).zip(b[same..].chunks_exact(BLOCK));
            same += BLOCK * blocks.take_while(|(x, y)| x == y).count();
        }
    }
    same + a[same..].iter().zip(&b[same..]).take_while(|(x, y)| x == y).count()
}

/// Counts as [`common_prefix`] does, but lets any whitespace byte match any other.
#[inline(always)]
fn prefix_alike_but_for_spaces(a: &[u8], b: &[u8]) -> usize {
    let alike = |(&x, &y): (&u8, &u8)| (x == y) | (is_space(x) & is_space(y));
    let start = a.iter().zip(b).take(16).take_while(|&pair| alike(pair)).count();
    if start < 16 {
        return start;
    }
    // With no early exit inside a block, the compiler tests all its bytes at once.
    let blocks = a.as_chunks::<32>().0.iter().zip(b.as_chunks::<32>().0);
    let whole =
        32 * blocks.take_while(|(x, y)| x.iter().zip(*y).fold(true, |all, pair| all & alike(pair))).count();
    whole + a[whole..].iter().zip(&b[whole..]).take_while(|&pair| alike(pair)).count()
}
