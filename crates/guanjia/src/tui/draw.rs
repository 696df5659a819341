//! Draws one frame of the terminal interface. From the top: the log, the steps, the panel, the input and the status
//! line.

use guanjia_layout::terminal::wrap::paragraph;
use guanjia_layout::terminal::{ACCENT, BOLD, DIM, PLAIN};
use guanjia_messages::text::clip;
use guanjia_messages::{Msg, Progress, msg, msg_id};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Color;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::app::{App, Panel};
use super::render;

const SPINNER: [char; 10] = ['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'];
const PROMPT: &str = "> ";
const MAX_LIST_ROWS: usize = 6;

pub(super) fn frame(app: &mut App, frame: &mut Frame) {
    let width = usize::from(frame.area().width);
    let height = usize::from(frame.area().height);
    let list_rows = (height / 4).clamp(1, MAX_LIST_ROWS);
    let above = [steps(app, width, list_rows), panel(app, width, list_rows)].concat();
    let (rows, (row, column)) = app.editor.layout(width.saturating_sub(PROMPT.len() + 1));
    let first = first_in_view(row, rows.len(), (height / 3).max(1));
    let input = rows
        .into_iter()
        .enumerate()
        .skip(first)
        .take((height / 3).max(1))
        .map(|(index, text)| {
            Line::from(vec![
                Span::styled(if index == 0 { PROMPT } else { "  " }, ACCENT.patch(BOLD)),
                text.into(),
            ])
        });
    let input: Vec<Line> = input.collect();

    let rows_of = |lines: &[Line]| Constraint::Length(cells(lines.len()));
    let heights = [
        Constraint::Fill(1),
        Constraint::Length(1),
        rows_of(&above),
        rows_of(&input),
        Constraint::Length(2),
    ];
    let [log_area, rule_area, above_area, input_area, status_area] = Layout::vertical(heights).areas(frame.area());
    put(frame, log_area, &app.log.view(width, log_area.height.into()));
    put(frame, rule_area, &[rule(app, width)]);
    put(frame, above_area, &above);
    put(frame, input_area, &input);
    put(
        frame,
        status_area,
        &[Line::styled("─".repeat(width), DIM), status(app, width)],
    );
    // An input method puts its candidates wherever the real cursor is.
    frame.set_cursor_position((
        cells(PROMPT.len() + column),
        input_area.y.saturating_add(cells(row - first)),
    ));
    if !app.has_colour {
        for cell in &mut frame.buffer_mut().content {
            cell.fg = Color::Reset;
        }
    }
}

fn cells(count: usize) -> u16 {
    count.try_into().unwrap_or(u16::MAX)
}

fn put(frame: &mut Frame, area: Rect, lines: &[Line]) {
    for (row, line) in area.rows().zip(lines) {
        frame.render_widget(line, row);
    }
}

/// Returns the first row to show when only `room` of `count` rows fit, so that the row `picked` is visible.
fn first_in_view(picked: usize, count: usize, room: usize) -> usize {
    picked.saturating_sub(room / 2).min(count.saturating_sub(room))
}

fn steps(app: &App, width: usize, room: usize) -> Vec<Line<'static>> {
    let next = app
        .steps
        .iter()
        .position(|(progress, _)| *progress != Progress::Done)
        .unwrap_or(app.steps.len());
    let shown = app
        .steps
        .iter()
        .skip(first_in_view(next, app.steps.len(), room))
        .take(room);
    shown
        .map(|(progress, step)| render::step(*progress, &clip(step, width.saturating_sub(4))).into())
        .collect()
}

fn panel(app: &App, width: usize, room: usize) -> Vec<Line<'static>> {
    let Some((panel, picked)) = &app.panel else {
        return Vec::new();
    };
    let (hint, rows): (String, Vec<String>) = match panel {
        Panel::Question { calls, .. } if calls.len() == 1 => (app.say(&msg!("tui-answer-one")), Vec::new()),
        Panel::Question { calls, .. } => {
            let row = |(number, (call, is_ticked)): (usize, &(guanjia_engine::Call, bool))| {
                let summary = render::summary(&call.arguments.clone().into());
                format!(
                    "[{}] {number}. {} {summary}",
                    if *is_ticked { 'x' } else { ' ' },
                    app.tool_in_words(&call.tool)
                )
            };
            (
                app.say(&msg!("tui-answer-several")),
                (1..).zip(calls).map(row).collect(),
            )
        }
        Panel::Menu(menu) => (
            app.say(&msg!("tui-pick", title = &menu.title)),
            menu.items.iter().map(|(label, _)| label.clone()).collect(),
        ),
        Panel::Completions(all) => (
            app.say(&msg!("tui-complete")),
            all.iter().map(|one| one.label.clone()).collect(),
        ),
    };
    let shown = rows
        .iter()
        .enumerate()
        .skip(first_in_view(*picked, rows.len(), room))
        .take(room);
    let lines = shown.map(|(index, row)| {
        let (mark, style) = if index == *picked {
            ('›', ACCENT.patch(BOLD))
        } else {
            (' ', PLAIN)
        };
        Line::styled(clip(&format!("{mark} {row}"), width), style)
    });
    lines.chain(paragraph(&hint, DIM, width)).collect()
}

/// Draws the line under the log. It shows a notice, or else the spinner, or else a hint that there is more below.
fn rule(app: &App, width: usize) -> Line<'static> {
    let working = app.work.as_ref().map(|(_, since)| {
        let spinner = SPINNER[(since.elapsed().as_millis() / 120) as usize % SPINNER.len()];
        msg!(
            "tui-working",
            spinner = spinner.to_string(),
            seconds = since.elapsed().as_secs()
        )
    });
    let is_asking = matches!(app.panel, Some((Panel::Question { .. }, _)));
    let below = app.log.has_more_below().then(|| {
        msg!(if is_asking {
            msg_id!("tui-question-goes-on")
        } else {
            msg_id!("tui-more-below")
        })
    });
    let said: Option<Msg> = app.notice.clone().or(working).or(below);
    let words = clip(
        &said.map(|said| format!(" {} ", app.say(&said))).unwrap_or_default(),
        width.saturating_sub(1),
    );
    let rest = "─".repeat(width.saturating_sub(words.width() + 1));
    Line::from(vec![
        Span::styled("─", DIM),
        Span::styled(words, ACCENT.patch(BOLD)),
        Span::styled(rest, DIM),
    ])
}

fn status(app: &App, width: usize) -> Line<'static> {
    let footer = &app.footer;
    let (name, used) = match &footer.model {
        None => (app.say(&msg!("tui-no-model")), String::new()),
        Some(model) => {
            let percent = footer
                .meter
                .context_tokens
                .saturating_mul(100)
                .div_ceil(footer.context_size.max(1));
            let cost = footer
                .meter
                .cost_usd
                .map_or("US$–".to_owned(), |cost| format!("US${cost:.4}"));
            (
                model.clone(),
                format!(" · {} · {cost}", app.say(&msg!("tui-context", percent = percent))),
            )
        }
    };
    let left = clip(&name, width.saturating_sub(used.width())) + &used;
    let help = width
        .checked_sub(left.width() + 6)
        .map(|gap| format!("{:gap$} /help", ""))
        .unwrap_or_default();
    Line::styled(left + &help, DIM)
}
