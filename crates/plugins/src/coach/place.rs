//! The scheduling algorithm, which fits work into free time. It is a pure function, and all times and durations are in
//! seconds. `proposal` supplies its inputs from the calendar.

use guanjia_engine::plugin::TimeRange;
use guanjia_engine::services::schedule::gaps;

const MINUTE: i64 = 60;
const DAY: i64 = 24 * 60 * MINUTE;
/// Blocks start on the quarter hour.
const GRAIN: i64 = 15 * MINUTE;
const LONGEST_BLOCK: i64 = 120 * MINUTE;
const SHORTEST_PART: i64 = 30 * MINUTE;
/// Work that takes no longer than this is never split into several blocks.
const WHOLE: i64 = 60 * MINUTE;

/// Work to be placed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Need {
    pub(super) seconds: i64,
    /// The time by which the work must end.
    pub(super) deadline: i64,
}

/// The time that is available for work, and the limits on using it.
#[derive(Clone, Debug)]
pub(super) struct Room {
    /// The allowed hours of each day, in order.
    pub(super) days: Vec<Vec<TimeRange>>,
    pub(super) busy: Vec<TimeRange>,
    /// The time that is kept free on each side of every event and block.
    pub(super) buffer: i64,
    /// The most work to plan in one day. [`place`] exceeds it only as far as is needed to fit the work in.
    pub(super) daily: i64,
}

/// Returns the blocks of time for each need. With `in_order`, a need starts only after the previous one is completely
/// done.
pub(super) fn place(needs: &[Need], room: &Room, in_order: bool) -> Vec<Vec<TimeRange>> {
    let placed = |blocks: &Vec<Vec<TimeRange>>| blocks.iter().map(|blocks| length(blocks)).sum::<i64>();
    let packed = fill(needs, room, in_order, i64::MAX);
    let mut eased = (room.daily..DAY)
        .step_by(SHORTEST_PART as usize)
        .map(|daily| fill(needs, room, in_order, daily));
    eased.find(|blocks| placed(blocks) >= placed(&packed)).unwrap_or(packed)
}

pub(super) fn length(blocks: &[TimeRange]) -> i64 {
    blocks.iter().map(|(start, end)| end - start).sum()
}

/// Places each need in turn in the earliest free time, with at most `daily` seconds of work in a day.
fn fill(needs: &[Need], room: &Room, in_order: bool, daily: i64) -> Vec<Vec<TimeRange>> {
    let padded = |(start, end): TimeRange| (start - room.buffer, end + room.buffer);
    let busy: Vec<TimeRange> = room.busy.iter().copied().map(padded).collect();
    let mut days: Vec<(Vec<TimeRange>, i64)> = room.days.iter().map(|hours| (gaps(hours, &busy), daily)).collect();
    let mut earliest = i64::MIN / 2;
    let blocks_for = |need: &Need| {
        let mut blocks = Vec::new();
        let mut left = need.seconds;
        for (free, allowance) in &mut days {
            while left > 0
                && let Some(block) = free
                    .iter()
                    .find_map(|gap| block_in((gap.0.max(earliest), gap.1.min(need.deadline)), left, need, *allowance))
            {
                (left, *allowance) = (left - length(&[block]), *allowance - length(&[block]));
                *free = gaps(free, &[padded(block)]);
                blocks.push(block);
            }
        }
        blocks.sort_unstable();
        if in_order {
            earliest = if left > 0 {
                i64::MAX / 2
            } else {
                blocks.last().map_or(earliest, |(_, end)| end + room.buffer)
            };
        }
        blocks
    };
    needs.iter().map(blocks_for).collect()
}

/// Returns the longest worthwhile block at the start of the gap `(from, to)`, for a `need` that has `left` seconds
/// still to place. The block is no longer than `allowance`.
fn block_in((from, to): TimeRange, left: i64, need: &Need, allowance: i64) -> Option<TimeRange> {
    let start = (from + GRAIN - 1).div_euclid(GRAIN) * GRAIN;
    let most = to.saturating_sub(start).min(LONGEST_BLOCK).min(allowance);
    if most >= left {
        return Some((start, start + left));
    }
    // When the work is split, the remainder must also be at least `SHORTEST_PART` long.
    let part = most.min(left - SHORTEST_PART) / GRAIN * GRAIN;
    (need.seconds > WHOLE && part >= SHORTEST_PART).then_some((start, start + part))
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR: i64 = 3600;

    fn office(days: i64) -> Vec<Vec<TimeRange>> {
        (0..days)
            .map(|day| {
                [(9, 12), (13, 18)]
                    .map(|(from, to)| ((day * 24 + from) * HOUR, (day * 24 + to) * HOUR))
                    .into()
            })
            .collect()
    }

    #[test]
    fn work_is_spread_over_days_unless_the_deadline_needs_it_packed() {
        let room = Room {
            days: office(3),
            busy: vec![(9 * HOUR, 10 * HOUR)],
            buffer: 900,
            daily: 2 * HOUR,
        };
        let days_used = |deadline: i64| {
            let blocks = place(
                &[Need {
                    seconds: 4 * HOUR,
                    deadline: deadline * HOUR,
                }],
                &room,
                true,
            )
            .remove(0);
            (
                blocks[0].0,
                length(&blocks) / HOUR,
                blocks.last().unwrap().1 / (24 * HOUR),
            )
        };
        let squeezed = place(
            &[Need {
                seconds: 6 * HOUR,
                deadline: 48 * HOUR,
            }],
            &room,
            true,
        )
        .remove(0);
        assert_eq!(
            squeezed
                .iter()
                .filter(|(start, _)| *start < 24 * HOUR)
                .map(|block| length(&[*block]))
                .sum::<i64>(),
            3 * HOUR
        );
        assert_eq!(
            [days_used(72), days_used(24)],
            [(10 * HOUR + 900, 4, 2), (10 * HOUR + 900, 4, 0)]
        );
    }

    #[test]
    fn blocks_never_overlap_an_event_or_each_other_or_leave_the_allowed_hours() {
        let mut random = fastrand::Rng::with_seed(6);
        let mut whole = 0;
        for _ in 0..3000 {
            let busy = (0..random.usize(..25))
                .map(|_| random.i64(..).rem_euclid(7 * 24 * HOUR))
                .collect::<Vec<_>>();
            let busy = busy
                .into_iter()
                .map(|start| (start, start + random.i64(0..5 * HOUR)))
                .collect();
            let room = Room {
                days: office(random.i64(0..7)),
                busy,
                buffer: random.i64(0..40) * 60,
                daily: random.i64(30..600) * 60,
            };
            let need = |_| Need {
                seconds: random.i64(1..400) * 60,
                deadline: random.i64(0..14 * 24 * HOUR),
            };
            let (needs, in_order): (Vec<Need>, _) = ((0..6).map(need).collect(), random.bool());
            let placed = place(&needs, &room, in_order);
            let mut all = placed.concat();
            assert!(!in_order || all.is_sorted(), "{needs:?} {room:?}");
            all.sort_unstable();
            assert!(
                all.windows(2).all(|pair| pair[0].1 + room.buffer <= pair[1].0),
                "{needs:?} {room:?}"
            );
            for (need, blocks) in needs.iter().zip(&placed) {
                assert!(length(blocks) <= need.seconds);
                whole += usize::from(length(blocks) == need.seconds);
                for &(start, end) in blocks {
                    let is_clear =
                        |(from, to): &TimeRange| from == to || end + room.buffer <= *from || to + room.buffer <= start;
                    let is_within = |(from, to): &TimeRange| *from <= start && end <= *to;
                    assert!(
                        start < end
                            && end <= need.deadline
                            && room.busy.iter().all(is_clear)
                            && room.days.concat().iter().any(is_within)
                    );
                }
            }
        }
        assert!(whole > 5000, "only {whole} were placed whole");
    }
}
