//! The questions of setup about voice notes.

use guanjia_engine::services::speech;
use guanjia_messages::{Result, msg};
use guanjia_models::Cancel;

use super::Guide;
use crate::cli::input;

const WHISPER_URL: &str = "http://127.0.0.1:8178/v1";
const OPENAI_URL: &str = "https://api.openai.com/v1";

impl Guide<'_> {
    pub(super) fn speech(&mut self) -> Result<()> {
        let options = [
            msg!("setup-speech-local"),
            msg!("setup-speech-openai"),
            msg!("setup-speech-other"),
        ];
        let Some(choice) = self.pick(msg!("setup-speech"), &options)? else {
            return Ok(());
        };
        let url = match choice {
            0 => Some(
                self.ask_for(
                    "speech.base_url",
                    msg!("setup-speech-whisper", url = WHISPER_URL),
                    input::line,
                )?
                .unwrap_or(WHISPER_URL.to_owned()),
            ),
            1 => Some(OPENAI_URL.to_owned()),
            _ => self.ask_for("speech.base_url", msg!("setup-speech-url"), input::line)?,
        };
        let Some(url) = url else { return Ok(()) };
        // A key that was given for an earlier server must not go to this one.
        let key = (choice > 0).then(|| self.ask_for("speech.api_key", msg!("setup-speech-key"), input::secret));
        self.config
            .write(&self.home, "speech.api_key", key.transpose()?.flatten().as_deref())?;
        self.config.write(&self.home, "speech.base_url", Some(&url))?;
        if choice == 2
            && let Some(model) = self.ask_for("speech.model", msg!("setup-speech-model"), input::line)?
        {
            self.config.write(&self.home, "speech.model", Some(&model))?;
        }
        self.reload()?;
        let mut assistant = self.environment.open()?;
        assistant.renew(self.config.clone(), self.environment.clock()?);
        let tried = assistant.in_background(self.out.lang, &Cancel::new(), |cx| {
            speech::try_the_server(cx).map(|()| speech::can_convert(cx))
        });
        match tried {
            Ok(true) => self.tell(msg!("speech-works")),
            Ok(false) => self.tell(msg!("speech-works-without-ffmpeg")),
            Err(error) => self.out.warn(&error),
        }
        Ok(())
    }
}
