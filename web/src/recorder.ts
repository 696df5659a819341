// Records the microphone as a WAV file, which every transcription server reads with no converter.

const SAMPLES_A_SECOND = 16_000;
const HEADER_BYTES = 44;

/** One channel of 16-bit samples. */
function wavOf(samples: Float32Array): Blob {
  const pcm = Int16Array.from(samples, (sample) => Math.max(-1, Math.min(1, sample)) * 0x7fff);
  const words = (...values: number[]) => Uint32Array.from(values);
  const halves = (...values: number[]) => Uint16Array.from(values);
  const format = [words(16), halves(1, 1), words(SAMPLES_A_SECOND, SAMPLES_A_SECOND * 2), halves(2, 16)];
  const length = pcm.byteLength;
  return new Blob(["RIFF", words(HEADER_BYTES - 8 + length), "WAVEfmt ", ...format, "data", words(length), pcm]);
}

/** Starts to record. It returns the function that ends the recording and gives it. */
export async function record(): Promise<() => Promise<Blob>> {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
  const recorder = new MediaRecorder(stream);
  const recorded = new Promise<Blob>((done) => recorder.addEventListener("dataavailable", ({ data }) => done(data)));
  recorder.start();
  return async () => {
    recorder.stop();
    for (const track of stream.getTracks()) track.stop();
    const decoder = new OfflineAudioContext(1, 1, SAMPLES_A_SECOND);
    const sound = await decoder.decodeAudioData(await (await recorded).arrayBuffer());
    return wavOf(sound.getChannelData(0));
  };
}
