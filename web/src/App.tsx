// The frame around every screen: the navigation, the state of the connection, and the one input.

import type { FunctionComponent } from "preact";
import { useEffect, useState } from "preact/hooks";
import { stayConnected } from "./connection";
import { resume } from "./conversation";
import { Composer } from "./parts/Composer";
import { Icon } from "./parts/Icon";
import { Skeleton } from "./parts/Loading";
import { Outcome } from "./parts/Outcome";
import { Activity } from "./screens/Activity";
import { Chat } from "./screens/Chat";
import { Lists } from "./screens/Lists";
import { Pair } from "./screens/Pair";
import { Settings } from "./screens/Settings";
import { Today } from "./screens/Today";
import { state, update, useStore } from "./store";
import { locale, text } from "./text";

/** The calendar is most of the script, so it is loaded when it is first opened. */
function LazyCalendar() {
  const [loaded, setLoaded] = useState<{ Calendar: FunctionComponent }>();
  useEffect(() => void import("./screens/Calendar").then(setLoaded), []);
  return loaded ? <loaded.Calendar /> : <Skeleton />;
}

const SCREENS = {
  today: Today,
  calendar: LazyCalendar,
  lists: Lists,
  chat: Chat,
  activity: Activity,
  settings: Settings,
};
type ScreenName = keyof typeof SCREENS;

function screenInAddress(): ScreenName {
  const name = location.hash.slice(1);
  return Object.hasOwn(SCREENS, name) ? (name as ScreenName) : "today";
}

export function App() {
  const { token, isConnected, waiting } = useStore();
  const [name, setName] = useState(screenInAddress);
  useEffect(() => addEventListener("hashchange", () => setName(screenInAddress())), []);
  useEffect(() => {
    if (token) void Promise.all([stayConnected(token), resume()]);
  }, [token]);
  // An answer that has been read on one screen does not follow the owner to the next. An open question does.
  useEffect(() => {
    if (!state.question && !state.isBusy) update({ shownFrom: undefined });
  }, [name]);
  document.documentElement.lang = locale();
  if (!token) return <Pair />;

  const Screen = SCREENS[name];
  return (
    <div class="frame">
      <nav aria-label={text().screens}>
        <img src="/icon.svg" alt="guanjia" width="32" height="32" />
        {(Object.keys(SCREENS) as ScreenName[]).map((screen) => (
          <a key={screen} href={`#${screen}`} aria-current={screen === name ? "page" : undefined}>
            <Icon name={screen} />
            {text()[screen]}
          </a>
        ))}
      </nav>
      <main class={name} tabIndex={0}>
        {!isConnected && (
          <p class="banner" role="status">
            {text().offline} {waiting.length > 0 && `${text().waiting} ${waiting.length}`}
          </p>
        )}
        <Screen />
      </main>
      <footer>
        {name !== "chat" && <Outcome />}
        <Composer />
      </footer>
    </div>
  );
}
