//! Renders a plan for the owner to read: a tree of the destination folders, what stays where it is, and the warnings.

use std::collections::BTreeMap;
use std::path::Path;

use guanjia_engine::services::sent_files;
use guanjia_engine::{Context, FrontEnd};
use guanjia_messages::{View, msg, msg_id};

use super::name::{Name, spelled};
use super::plan::{Plan, moves};

/// A plan with more moves than this also gets a summary.
const SHORT: usize = 40;
/// The most names to list for one reason, and the most warnings to list. The `--json` output has them all.
const MAX_NAMED: usize = 100;

#[derive(Default)]
struct Branch<'a> {
    count: usize,
    bytes: u64,
    reasons: Vec<&'a str>,
    files: Vec<&'a Path>,
}

pub(super) fn plan(cx: &Context, plan: &Plan) -> View {
    let count = plan.count();
    let bytes = moves(&plan.groups)
        .map(|(_, file)| file.size())
        .fold(0, u64::saturating_add);
    let total = cx.say(msg!(
        if count == 0 {
            msg_id!("tidy-nothing")
        } else {
            msg_id!("tidy-total")
        },
        root = &*plan.root,
        count = count,
        size = size(bytes)
    ));
    let title = View::default().heading(total);
    let branches = branches(plan);
    let warnings = plan
        .warnings
        .iter()
        .take(MAX_NAMED)
        .map(|warning| format!("! {warning}"));
    let remarks = warnings
        .fold(left(cx, &plan.left), View::text)
        .notes(more(cx, plan.warnings.len()));
    let full_list = || {
        View::default()
            .heading(cx.say(msg!("tidy-full-list")))
            .then(tree(cx, &branches, true))
    };
    match cx.front_end() {
        _ if count <= SHORT => title.then(tree(cx, &branches, true)).then(remarks),
        // Put the summary where it will be seen: last in a command's output, which scrolls, and first in a
        // conversation.
        FrontEnd::OneShot | FrontEnd::Script => full_list().then(title).then(tree(cx, &branches, false)).then(remarks),
        FrontEnd::ChatApp => {
            let as_file = sent_files::attach(cx, "plan.txt", full_list().plain().as_bytes());
            title
                .then(tree(cx, &branches, false))
                .then(remarks)
                .then(as_file.unwrap_or_else(|_| full_list()))
        }
        FrontEnd::Terminal => title.then(tree(cx, &branches, false)).then(remarks).then(full_list()),
    }
}

/// Lists the entries that stay where they are, with one line for each reason.
pub(super) fn left(cx: &Context, left: &[(String, Vec<Name>)]) -> View {
    let line = |(why, names): &(String, Vec<Name>)| {
        let named = names
            .iter()
            .take(MAX_NAMED)
            .map(|name| spelled(name))
            .chain(more(cx, names.len()));
        cx.say(msg!(
            "tidy-left-line",
            why = why,
            count = names.len(),
            names = named.collect::<Vec<_>>().join(", ")
        ))
    };
    if left.is_empty() {
        View::default()
    } else {
        View::default()
            .heading(cx.say(msg!("tidy-left")))
            .list(left.iter().map(line))
    }
}

fn more(cx: &Context, count: usize) -> Option<String> {
    (count > MAX_NAMED).then(|| cx.say(msg!("and-more", count = count - MAX_NAMED)))
}

fn branches(plan: &Plan) -> BTreeMap<&Path, Branch<'_>> {
    let mut branches = BTreeMap::<&Path, Branch>::new();
    for group in &plan.groups {
        for folder in group.folder.ancestors().filter(|folder| folder.file_name().is_some()) {
            let branch = branches.entry(folder).or_default();
            branch.count += group.files.len();
            branch.bytes = group
                .files
                .iter()
                .map(|file| file.size())
                .fold(branch.bytes, u64::saturating_add);
        }
        let branch = branches.entry(&group.folder).or_default();
        branch.reasons.push(&group.why);
        branch.files.extend(group.files.iter().map(|file| &*file.0));
    }
    branches
}

fn tree(cx: &Context, branches: &BTreeMap<&Path, Branch>, with_files: bool) -> View {
    let mut lines = Vec::new();
    for (folder, branch) in branches {
        let margin = "  ".repeat(folder.components().count() - 1);
        let figures = cx.say(msg!("tidy-figures", count = branch.count, size = size(branch.bytes)));
        let about = std::iter::once(figures.as_str())
            .chain(branch.reasons.iter().copied().filter(|why| !why.is_empty()).take(3));
        let name = spelled(folder.file_name().unwrap_or_default().as_ref());
        lines.push(format!("{margin}{name}/  {}", about.collect::<Vec<_>>().join(" · ")));
        for (index, file) in branch.files.iter().enumerate().filter(|_| with_files) {
            lines.push(format!(
                "{margin}  {} {}",
                if index + 1 == branch.files.len() { '└' } else { '├' },
                spelled(file)
            ));
        }
    }
    if lines.is_empty() {
        View::default()
    } else {
        View::of(lines.join("\n"))
    }
}

fn size(bytes: u64) -> String {
    let units = [("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("KB", 1e3)];
    let unit = units.into_iter().find(|(_, size)| bytes as f64 >= *size);
    unit.map_or(format!("{bytes} B"), |(name, size)| {
        format!("{:.1} {name}", bytes as f64 / size)
    })
}
