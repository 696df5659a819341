//! Trains the ranking and writes `src/weights.bin`: `cargo run --profile train --example train`. The same files give
//! the same weights.
//!
//! With `-- --hold-out NAME…`, the files whose names contain a NAME are left out and scored against the stand-in for
//! the tools, and each verdict is printed. The names `fold-0` to `fold-4` each stand for a fifth of every file, for
//! cross-validation. No weights are written then.

mod cases;
mod examples;
mod learn;
mod lived_in;
mod score;
mod sources;
mod stand_in;

use std::error::Error;
use std::path::Path;

use cases::Case;
use examples::all_examples;
use learn::Table;

/// Reading several requests in one message takes weights for each of them, so the examples are built again this often.
const PASSES: usize = 2;

fn main() -> Result<(), Box<dyn Error>> {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    let held_out: Vec<String> = std::env::args()
        .skip_while(|word| word != "--hold-out")
        .skip(1)
        .collect();
    let is_held_out = |case: &Case| {
        let fold = case.fold.map(|fold| format!("fold-{fold}"));
        held_out
            .iter()
            .any(|name| case.file.contains(name) || fold.as_ref() == Some(name))
    };
    let (mut unseen, mut seen): (Vec<Case>, Vec<Case>) =
        sources::load(&own.join("../.."))?.into_iter().partition(is_held_out);
    let more = [
        sources::recombined(&seen),
        sources::plain(&seen),
        sources::without_their_scenes(&seen),
        lived_in::lived_in(&seen),
    ];
    unseen.extend(lived_in::lived_in(&unseen));
    seen.extend(more.into_iter().flatten());
    let (by_route, dialogues): (Vec<&Case>, Vec<&Case>) = seen.iter().partition(|case| case.json["topic"] == "massive");
    let mut weights = Table::zeros();
    let mut lasting = all_examples(&by_route, &weights);
    for _ in 0..PASSES {
        let mut examples = all_examples(&dialogues, &weights);
        weights = learn::fit(&mut examples.iter_mut().chain(&mut lasting).collect::<Vec<_>>());
    }
    if unseen.is_empty() {
        std::fs::write(own.join("src/weights.bin"), weights.to_bytes())?;
    }
    // The cases that were written to teach one thing each must all come out right.
    let lessons = seen.iter().filter(|case| case.weight == sources::LESSON);
    score::print(unseen.iter().chain(lessons), &weights);
    Ok(())
}
