//! Solves the planning problems on standard input, one JSON object a line, for `scripts/bench-planner`. Each answer is a
//! line with the blocks and the seconds that it took.

use std::time::Instant;

use guanjia_agenda::planning::{Problem, solve};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for line in std::io::stdin().lines() {
        let problem: Problem = serde_json::from_str(&line?)?;
        let started = Instant::now();
        let blocks = solve(&problem).blocks;
        println!(
            "{}",
            serde_json::json!({"blocks": blocks, "seconds": started.elapsed().as_secs_f64()})
        );
    }
    Ok(())
}
