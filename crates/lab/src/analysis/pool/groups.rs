//! Which cells go into which pooled row.

use std::collections::HashMap;

use arena_core::model::Error;

use super::Member;
use crate::analysis::RowOptions;
use crate::analysis::filter::Filter;
use crate::analysis::summary::{find_column, position};
use crate::runner::Status;
use crate::spec::Plan;
use crate::store::Results;
use crate::table::{Datum, distinct};

/// The cells behind a row.
#[derive(Clone, Debug, Default)]
pub struct Group {
    pub members: Vec<Member>,
    /// The members again, split by each sampled column in which they differ.
    pub splits: Vec<Split>,
}

/// Members by their value in one column.
#[derive(Clone, Debug)]
pub struct Split {
    pub column: String,
    pub parts: Vec<(Datum, Vec<Member>)>,
}

/// What becomes of a plan's label columns.
#[derive(Clone, Debug)]
pub struct Pooling {
    /// The places of those that tell rows apart.
    pub kept: Vec<usize>,
    /// Their values count as a sample.
    pub sampled: Vec<String>,
    /// They differ within a row, and the intervals hold for just these values.
    pub fixed: Vec<String>,
}

impl Group {
    /// The worst of its cells, except those that failed through the other side.
    pub fn status(&self, results: &Results) -> Status {
        let is_excused = |member: &&Member| {
            let names = results.plan.cells[member.cell].names();
            let progress = &results.cells[member.cell];
            let [own, other] =
                [member.as_opponent, !member.as_opponent].map(|side| names.get(usize::from(side)));
            let culprit =
                progress.failure.as_ref().and_then(|text| text.split_once(" cannot play"));
            culprit.is_some_and(|(name, _)| other == Some(&name) && own != other)
        };

        let own = self.members.iter().filter(|member| !is_excused(member));
        own.map(|member| results.cells[member.cell].status()).max().unwrap_or(Status::Failed)
    }

    pub fn cells(&self) -> impl Iterator<Item = usize> {
        self.members.iter().map(|member| member.cell)
    }

    pub fn of_cell(cell: usize) -> Self {
        Self { members: vec![Member { cell, as_opponent: false }], splits: Vec::new() }
    }
}

pub type LabelledGroup = (Vec<Datum>, Group);
type Labelled = (Vec<Datum>, Member);

/// The rows that the options ask for, each with its values in the kept columns.
pub(super) fn find(
    plan: &Plan,
    options: &RowOptions,
) -> Result<(Pooling, Vec<LabelledGroup>), Error> {
    let columns = plan.label_columns();
    let mut members = labelled_members(plan);
    let mut sampled = sampled_columns(plan, &columns, options);
    let followers = followers(plan, &columns, &sampled, &members);
    let parts = parts_of_columns(plan);
    let is_rival = |at: &usize| options.ranking && parts[*at] == Part::Opponent;
    let is_pooled = |at: &usize| sampled.contains(at) || followers.contains(at) || is_rival(at);
    let kept: Vec<_> = if options.by.is_empty() {
        (0..columns.len()).filter(|at| !is_pooled(at)).collect()
    } else {
        kept_columns(&columns, options)?
    };

    // The luck of training is never a fixed fact.
    let seeds = (0..columns.len()).filter(|&at| columns[at].ends_with("training_seed"));
    sampled.extend(seeds);
    // In a round robin the rivals' seeds are the agents' own, which may be kept apart.
    let is_kept = |at: &usize| {
        let own = columns[*at]
            .strip_prefix("opponent_")
            .filter(|_| plan.round_robin && options.over.is_empty());
        kept.contains(at) || own.is_some_and(|own| kept.iter().any(|&other| columns[other] == own))
    };
    let sampled = distinct(sampled.into_iter().filter(|at| !is_kept(at)));

    // A condition on a column that is pooled away chooses the cells.
    let mut conditions = options.conditions.clone();
    conditions
        .retain(|test| position(&test.column, &columns).is_some_and(|at| !kept.contains(&at)));
    let filter = Filter::new(&conditions, &columns)?;
    members.retain(|(labels, _)| filter.passes(labels));

    let rows = partition(&members, &kept);
    let differs =
        |at: &usize| rows.iter().any(|(_, own)| own.iter().any(|it| it.0[*at] != own[0].0[*at]));
    let sampled: Vec<_> = sampled.into_iter().filter(differs).collect();
    // In a round robin the opponent's parameters only mirror the agent's.
    let is_mirror = |at: &usize| plan.round_robin && columns[*at].starts_with("opponent_");
    let is_other = |at: &usize| {
        !sampled.contains(at) && !followers.contains(at) && !is_rival(at) && !is_mirror(at)
    };
    let fixed =
        (0..columns.len()).filter(is_other).filter(differs).map(|at| columns[at].clone()).collect();

    let group = |(labels, own): (Vec<Datum>, Vec<&Labelled>)| {
        let split = |&at: &usize| {
            let parts = partition(own.iter().copied(), &[at]).into_iter();
            let parts = parts.map(|(mut value, part)| (value.remove(0), bare(&part)));
            Split { column: columns[at].clone(), parts: parts.collect() }
        };
        let splits = sampled.iter().map(split).filter(|split| split.parts.len() > 1).collect();
        (labels, Group { members: bare(&own), splits })
    };
    let groups = rows.into_iter().map(group).collect();
    let sampled = sampled.iter().map(|&at| columns[at].clone()).collect();
    Ok((Pooling { kept, sampled, fixed }, groups))
}

fn bare(members: &[&Labelled]) -> Vec<Member> {
    members.iter().map(|labelled| labelled.1).collect()
}

fn labelled_members(plan: &Plan) -> Vec<Labelled> {
    let mut members = Vec::new();
    for (cell, own) in plan.cells.iter().enumerate() {
        members.push((plan.labels(own), Member { cell, as_opponent: false }));
        if plan.round_robin
            && let Some(other) = own.swapped().filter(|other| other != own)
        {
            members.push((plan.labels(&other), Member { cell, as_opponent: true }));
        }
    }

    members
}

fn kept_columns(columns: &[String], options: &RowOptions) -> Result<Vec<usize>, Error> {
    let kept = options.by.iter().map(|name| find_column("--by", name, columns));
    let kept = distinct(kept.collect::<Result<Vec<_>, _>>()?);

    let mut sampled = options.over.iter().filter_map(|name| position(name, columns));
    match sampled.find(|at| kept.contains(at)) {
        Some(at) => Err(Error::Usage(format!(
            "--by keeps `{}` apart and --over pools it; name it in one of them",
            columns[at]
        ))),
        None => Ok(kept),
    }
}

/// The columns of `--over` that this plan has. In a round robin, the opponent's go with them.
fn sampled_columns(plan: &Plan, columns: &[String], options: &RowOptions) -> Vec<usize> {
    let mirrored = options.over.iter().filter(|_| plan.round_robin);
    let names = options.over.iter().cloned().chain(mirrored.map(|name| format!("opponent_{name}")));
    names.filter_map(|name| position(&name, columns)).collect()
}

/// The columns that only follow a sampled one, as `ghosts` follows the maze and `command` follows
/// the agent's name. Kept apart, they would split the sample.
fn followers(
    plan: &Plan,
    columns: &[String],
    sampled: &[usize],
    members: &[Labelled],
) -> Vec<usize> {
    let parts = parts_of_columns(plan);
    let follows = |leader: usize, at: usize| {
        let may_lead =
            parts[leader] == Part::Setup || ["agent", "opponent"].contains(&&*columns[leader]);
        let is_decided =
            |(_, own): &(Vec<Datum>, Vec<&Labelled>)| own.iter().all(|it| it.0[at] == own[0].0[at]);
        may_lead
            && parts[leader] == parts[at]
            && members.iter().any(|it| it.0[at] != members[0].0[at])
            && partition(members, &[leader]).iter().all(is_decided)
    };

    (0..columns.len()).filter(|&at| sampled.iter().any(|&leader| follows(leader, at))).collect()
}

/// What a label column describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Setup,
    Agent,
    Opponent,
}

/// The part of each of [`Plan::label_columns`].
pub fn parts_of_columns(plan: &Plan) -> Vec<Part> {
    let shown = &plan.shown;
    let runs = [
        (Part::Agent, 1),
        (Part::Opponent, plan.scoring.is_match().into()),
        (Part::Setup, shown.setup.len()),
        (Part::Agent, shown.agent.len()),
        (Part::Opponent, shown.opponent.len()),
    ];
    runs.into_iter().flat_map(|(part, count)| std::iter::repeat_n(part, count)).collect()
}

/// The members by their values in some columns, in the order of first appearance.
fn partition<'a>(
    members: impl IntoIterator<Item = &'a Labelled>,
    columns: &[usize],
) -> Vec<(Vec<Datum>, Vec<&'a Labelled>)> {
    let mut parts = Vec::<(Vec<Datum>, Vec<_>)>::new();
    let mut places = HashMap::new();
    for member in members {
        let values: Vec<_> = columns.iter().map(|&at| member.0[at].clone()).collect();
        let place = *places.entry(format!("{values:?}")).or_insert(parts.len());
        if place == parts.len() {
            parts.push((values, Vec::new()));
        }
        parts[place].1.push(member);
    }

    parts
}
