//! How large a model is, as far as its name tells.

/// A model with fewer parameters than this calls the wrong tool too often to be left to itself.
const SMALL_MILLIONS: f64 = 2500.0;

/// Whether `name`, such as `qwen3:0.6b` or `granite-4.0-350m-q8_0.gguf`, is that of a small model.
pub fn is_small(name: &str) -> bool {
    let name = name.to_lowercase();
    let millions = |word: &str| match word.split_at_checked(word.len().checked_sub(1)?)? {
        (figure, "b") => Some(figure.parse::<f64>().ok()? * 1000.0),
        // 1m is the size of a context.
        (figure, "m") => figure.parse().ok().filter(|millions| *millions >= 50.0),
        _ => None,
    };
    let words = name.trim_end_matches(".gguf").split(['-', '_', ':', '/', ' ']);
    words
        .filter_map(millions)
        .next()
        .is_some_and(|size| size < SMALL_MILLIONS)
}

#[test]
fn a_size_is_read_from_the_usual_names() {
    let small = [
        "ollama:qwen3:0.6b",
        "granite-4.0-350m-q8_0.gguf",
        "Llama-3.2-1B-Instruct",
    ];
    let others = [
        "qwen3:8b",
        "Qwen3-30B-A3B",
        "claude-sonnet-5-6",
        "qwen-turbo-1m",
        "mixtral:8x7b",
        "林b",
    ];
    assert!(small.into_iter().all(is_small));
    assert_eq!(others.into_iter().find(|name| is_small(name)), None);
}
