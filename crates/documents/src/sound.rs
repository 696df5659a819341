//! Recordings: what kind they are, and how long and how loud.

use std::io::Cursor;

use hound::{SampleFormat, WavReader, WavSpec, WavWriter};

/// The loudness is that of the loudest stretch of this many milliseconds.
const STRETCH_MILLISECONDS: u32 = 50;

/// The usual extension of the recording in `bytes`, or `None` if they are no recording.
///
/// Voice notes come in the same containers as videos, and are taken for those by their first bytes.
pub fn recording_kind(bytes: &[u8]) -> Option<&'static str> {
    Some(match infer::get(bytes)?.extension() {
        "opus" | "ogg" => "ogg",
        "m4a" | "mp4" | "m4v" | "mov" => "m4a",
        "webm" | "mkv" => "webm",
        other @ ("wav" | "mp3" | "flac" | "aac" | "amr" | "aiff") => other,
        _ => return None,
    })
}

/// What a WAV file sounds like.
pub struct Sound {
    /// Its length.
    pub seconds: f32,
    /// From 0 for silence to 1 for the most that the file can hold.
    pub loudness: f32,
}

impl Sound {
    /// `None` unless `wav` is a WAV file of plain samples.
    pub fn of(wav: &[u8]) -> Option<Self> {
        let reader = WavReader::new(Cursor::new(wav)).ok()?;
        let spec = reader.spec();
        let full = 2_f32.powi(i32::from(spec.bits_per_sample) - 1);
        let samples: Vec<f32> = match spec.sample_format {
            SampleFormat::Float => reader.into_samples().map_while(Result::ok).collect(),
            SampleFormat::Int => reader
                .into_samples::<i32>()
                .map_while(Result::ok)
                .map(|sample| sample as f32 / full)
                .collect(),
        };
        let a_second = spec
            .sample_rate
            .checked_mul(spec.channels.into())
            .filter(|count| *count > 0)?;
        let loudness_of =
            |stretch: &[f32]| (stretch.iter().map(|sample| sample * sample).sum::<f32>() / stretch.len() as f32).sqrt();
        let stretches = samples.chunks((a_second / (1000 / STRETCH_MILLISECONDS)).max(1) as usize);
        Some(Self {
            seconds: samples.len() as f32 / a_second as f32,
            loudness: stretches.map(loudness_of).fold(0.0, f32::max),
        })
    }
}

/// A second of silence as a WAV file, for trying a server.
pub fn silence() -> Vec<u8> {
    let spec = WavSpec {
        channels: 1,
        sample_rate: 16_000,
        bits_per_sample: 16,
        sample_format: SampleFormat::Int,
    };
    let mut file = Cursor::new(Vec::new());
    // Writing to memory cannot fail.
    if let Ok(mut writer) = WavWriter::new(&mut file, spec) {
        let _ = (0..spec.sample_rate).try_for_each(|_| writer.write_sample(0_i16));
    }
    file.into_inner()
}
