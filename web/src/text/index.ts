// The page's own words, in the owner's language. Receipts and errors come from the server already translated.

import { state } from "../store";
import { en } from "./en";
import { zhTW } from "./zh-TW";

export function locale(): "zh-TW" | "en" {
  return (state.server?.language ?? navigator.language).toLowerCase().startsWith("zh") ? "zh-TW" : "en";
}

export function text(): typeof en {
  return locale() === "zh-TW" ? zhTW : en;
}
