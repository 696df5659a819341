//! The text in a photo, read by Tesseract.

use std::io::Write;

use guanjia_documents::without_stray_spaces;
use guanjia_engine::Context;
use guanjia_engine::services::system::System;
use guanjia_messages::{Error, ErrorKind, Result, msg};

const PROGRAM: &str = "tesseract";
const CHINESE: &str = "chi_tra";

pub(super) fn text_in(cx: &Context, picture: &[u8], notes: &mut Vec<String>) -> Result<String> {
    let system = System::of(cx);
    if system.find(PROGRAM).is_none() {
        return Err(Error::new(ErrorKind::Config, msg!("scan-needs-tesseract")));
    }
    let installed = system.run(PROGRAM, &["--list-langs"])?;
    let languages: Vec<&str> = [CHINESE, "eng"]
        .into_iter()
        .filter(|name| installed.lines().any(|line| line == *name))
        .collect();
    if !languages.contains(&CHINESE) {
        notes.push(cx.say(msg!("scan-needs-chinese")));
    }
    // A phone stores a photo as the camera was held, and Tesseract does not turn it.
    let upright = guanjia_documents::media(picture).map(|media| media.bytes());
    let failed = |error| Error::io(&std::env::temp_dir(), &error);
    let mut file = tempfile::NamedTempFile::new().map_err(failed)?;
    file.write_all(upright.as_deref().unwrap_or(picture)).map_err(failed)?;
    // This page mode keeps a table's rows together.
    let arguments = [
        &*file.path().to_string_lossy(),
        "stdout",
        "--psm",
        "6",
        "-l",
        &languages.join("+"),
    ]
    .map(str::to_owned);
    let text = system
        .run(PROGRAM, &arguments)
        .map_err(|failed| Error::invalid(msg!("scan-bad-picture")).caused_by(failed.error))?;
    Ok(without_stray_spaces(&text))
}
