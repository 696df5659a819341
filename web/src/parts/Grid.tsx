// FullCalendar as a component. It runs in UTC, whose fields stand for the owner's wall clock.

import { Calendar, type CalendarOptions, type EventApi, type EventInput } from "fullcalendar";
import dayGrid from "fullcalendar/daygrid";
import interaction from "fullcalendar/interaction";
import zhTW from "fullcalendar/locales/zh-tw";
import "fullcalendar/skeleton.css";
import classic from "fullcalendar/themes/classic";
import "fullcalendar/themes/classic/palette.css";
import "fullcalendar/themes/classic/theme.css";
import timeGrid from "fullcalendar/timegrid";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Day } from "../protocol";
import { locale, text } from "../text";
import { asDate, now, wallOf } from "../time";
import type { Span } from "./EntryDialog";

export const VIEWS = { day: "timeGridDay", week: "timeGridWeek", month: "dayGridMonth" };
const HOUR = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
const HOLD_MS = 350;

export type GridProps = {
  view: keyof typeof VIEWS;
  date: string;
  events: EventInput[];
  days: Day[];
  onCreate: (span: Span) => void;
  onOpen: (event: EventApi) => void;
  onMove: (event: EventApi, span: Span) => void;
  onDropTodo: (id: number, start: string) => void;
};

function spanOf({ start, end, allDay }: { start: Date | null; end: Date | null; allDay: boolean }): Span {
  const first = start ?? new Date(0);
  const last = end ?? new Date(first.getTime() + (allDay ? 24 : 1) * 3_600_000);
  const [from = "", to = ""] = [first, last].map((date) => wallOf(date).slice(0, allDay ? 10 : 16));
  return { start: from, end: to };
}

/** A day's label, with its festival or lunar date under it. It is built from nodes, so no text is taken as HTML. */
function label(words: string, day: Day | undefined) {
  const top = document.createElement("span");
  const under = document.createElement("small");
  top.className = day?.is_off ? "day-label off" : "day-label";
  under.textContent =
    day?.festivals[0] ??
    day?.lunar.replace(/^.*月(?!初一)/, "").replace("初一", (first) => (day.lunar.includes("月") ? "" : first)) ??
    "";
  top.append(words, under);
  return { domNodes: [top] };
}

function labels({ days, view }: GridProps): CalendarOptions {
  const about = (date: Date) => days.find((day) => day.date === wallOf(date).slice(0, 10));
  const weekday = (date: Date) => date.toLocaleDateString(locale(), { weekday: "short", timeZone: "UTC" });
  return {
    dayHeaderContent: ({ date }) =>
      view === "month" ? weekday(date) : label(`${weekday(date)} ${date.getUTCDate()}`, about(date)),
    dayCellTopContent: ({ date }) => (view === "month" ? label(String(date.getUTCDate()), about(date)) : ""),
  };
}

export function Grid(props: GridProps) {
  const element = useRef<HTMLDivElement>(null);
  const calendar = useRef<Calendar>();
  const latest = useRef(props);
  latest.current = props;
  useLayoutEffect(() => {
    // The grid shows only what is stored, so a drag is taken back until the server has made the change.
    const moved = ({ event, revert }: { event: EventApi; revert: () => void }) => {
      latest.current.onMove(event, spanOf(event));
      revert();
    };
    const made = new Calendar(element.current as HTMLElement, {
      plugins: [dayGrid, timeGrid, interaction, classic],
      locales: [zhTW],
      locale: locale().toLowerCase(),
      timeZone: "UTC",
      now: () => asDate(now().wall),
      initialView: VIEWS[props.view],
      initialDate: props.date,
      headerToolbar: false,
      height: "100%",
      firstDay: 1,
      allDayText: text().allDay,
      scrollTime: "07:45",
      snapDuration: "00:15",
      slotHeaderFormat: HOUR,
      eventTimeFormat: HOUR,
      displayEventEnd: false,
      slotEventOverlap: false,
      defaultTimedEventDuration: "00:30",
      nowIndicator: true,
      dayMaxEvents: true,
      selectable: true,
      droppable: true,
      eventInteractive: true,
      longPressDelay: HOLD_MS,
      select: (selection) => {
        latest.current.onCreate(spanOf(selection));
        made.unselect();
      },
      eventClick: ({ event }) => latest.current.onOpen(event),
      eventDrop: moved,
      eventResize: moved,
      drop: ({ draggedEl, date, allDay }) =>
        latest.current.onDropTodo(Number(draggedEl.dataset.todo), wallOf(date).slice(0, allDay ? 10 : 16)),
    });
    made.render();
    calendar.current = made;
    return () => made.destroy();
  }, [locale()]);
  useLayoutEffect(() => calendar.current?.changeView(VIEWS[props.view], props.date), [props.view, props.date]);
  useLayoutEffect(() => {
    const { dayHeaderContent, dayCellTopContent } = labels(props);
    calendar.current?.setOption("dayHeaderContent", dayHeaderContent);
    calendar.current?.setOption("dayCellTopContent", dayCellTopContent);
  }, [JSON.stringify(props.days), props.view, locale()]);
  useLayoutEffect(() => calendar.current?.setOption("events", props.events), [JSON.stringify(props.events), locale()]);
  return (
    <div class="grid">
      <div ref={element} />
    </div>
  );
}
