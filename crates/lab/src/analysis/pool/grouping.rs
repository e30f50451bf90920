//! Which cells go into which pooled row.

use std::collections::HashSet;

use arena_core::model::Team;
use itertools::Itertools;

use super::{Group, Member, Part, Split};
use crate::analysis::filter::Filter;
use crate::analysis::options::{find_columns, position};
use crate::analysis::{AnalysisError, RowOptions};
use crate::spec::Plan;
use crate::table::{Column, Datum, group_in_order, prefixed};

/// What becomes of a plan's label columns.
#[derive(Clone, Debug)]
pub struct Pooling {
    /// Those that tell rows apart.
    pub kept: Vec<Column>,
    /// Those whose values count as a sample.
    pub sampled: Vec<Column>,
    /// Those that differ within a row, whose intervals hold for just these values.
    pub fixed: Vec<Column>,
}

/// The cells of a pooled row, with its values in the kept columns.
pub(crate) struct LabelledGroup {
    pub labels: Vec<Datum>,
    pub group: Group,
}

/// A member with its values in all label columns.
struct LabelledMember {
    labels: Vec<Datum>,
    member: Member,
}

/// Members that agree in some columns. It is never empty.
type Bucket<'a> = Vec<&'a LabelledMember>;

/// The rows that the options ask for.
pub(crate) fn group_cells(
    plan: &Plan,
    options: &RowOptions,
) -> Result<(Pooling, Vec<LabelledGroup>), AnalysisError> {
    let columns = plan.label_schema();
    let mut members = labelled_members(plan);
    let Roles { mut kept, mut sampled, mut fixed } = Roles::new(plan, &columns, &members, options)?;

    let sampled_labels = sampled.iter().copied().filter(|&at| plan.is_user_label(&columns[at]));
    let sampled_labels = sampled_labels.collect_vec();
    let may_follow = |place: usize| {
        let is_asked_for =
            options.over.is_empty() && !options.by.is_empty() && kept.contains(&place);
        !is_asked_for && !columns[place].is_name() && !plan.is_user_label(&columns[place])
    };
    let cleared = clear_followers(&columns, &sampled_labels, may_follow, &mut members);
    let has_values = |place: usize| members.iter().any(|member| member.labels[place].is_some());
    kept.retain(|place| !cleared.contains(place) || has_values(*place));

    // A condition on a column that is pooled away chooses the cells.
    let conditions = options.conditions.iter().filter(|condition| {
        position(&condition.column, &columns).is_some_and(|place| !kept.contains(&place))
    });
    let filter = Filter::new(conditions, &columns)?;
    let mut as_planned = labelled_members(plan).into_iter();
    members.retain(|_| as_planned.next().is_some_and(|member| filter.passes(&member.labels)));

    let rows = partition(&members, &kept);
    let varies_in_a_row = |&place: &usize| rows.iter().any(|row| !agree(row, place));
    sampled.retain(varies_in_a_row);
    fixed.retain(varies_in_a_row);

    let group = |row: &Bucket| {
        let splits = sampled.iter().map(|&place| split(row, &columns[place], place));
        let splits = splits.filter(|split| split.parts.len() > 1).collect();
        let labels = kept.iter().map(|&place| row[0].labels[place].clone()).collect();
        LabelledGroup { labels, group: Group { members: without_labels(row), splits } }
    };
    let groups = rows.iter().map(group).collect();

    let at = |places: &[usize]| places.iter().map(|&place| columns[place].clone()).collect();
    Ok((Pooling { kept: at(&kept), sampled: at(&sampled), fixed: at(&fixed) }, groups))
}

/// The places of the columns that would have each role in a [`Pooling`], if they varied.
struct Roles {
    kept: Vec<usize>,
    sampled: Vec<usize>,
    fixed: Vec<usize>,
}

impl Roles {
    fn new(
        plan: &Plan,
        columns: &[Column],
        members: &[LabelledMember],
        options: &RowOptions,
    ) -> Result<Self, AnalysisError> {
        let all = || 0..columns.len();
        let over = columns_of_over(plan, columns, options);
        let followers = followers(columns, &over, members);
        // These are pooled without a word: they follow a sample, or are a player's rivals.
        let pools_rivals = options.ranking || options.players;
        let is_implied = |place: usize| {
            followers.contains(&place) || pools_rivals && columns[place].is_of_opponent()
        };
        let kept = if options.by.is_empty() {
            all().filter(|&place| !over.contains(&place) && !is_implied(place)).collect()
        } else {
            columns_of_by(columns, options)?
        };

        // In a round robin the opponent's parameters only mirror the agent's.
        let is_mirror = |place: usize| {
            plan.round_robin && columns[place].is_of_opponent() && !columns[place].is_name()
        };
        let mirrors_a_kept = |place: usize| {
            is_mirror(place) && kept.iter().any(|&own| columns[own].name == columns[place].key())
        };
        let stays_apart = |place: usize| {
            kept.contains(&place) || options.over.is_empty() && mirrors_a_kept(place)
        };

        // The luck of training is never a fixed fact.
        let is_seed = |column: &Column| {
            column.name.ends_with("training_seed") || plan.is_training_seed(column)
        };
        let seeds = all().filter(|&place| is_seed(&columns[place]));
        let sampled = over.iter().copied().chain(seeds).unique();
        let sampled = sampled.filter(|&place| !stays_apart(place)).collect_vec();
        let is_fixed =
            |&place: &usize| !sampled.contains(&place) && !is_implied(place) && !is_mirror(place);
        let fixed = all().filter(is_fixed).collect();
        Ok(Self { kept, sampled, fixed })
    }
}

fn labelled_members(plan: &Plan) -> Vec<LabelledMember> {
    let mut members = Vec::new();
    for (index, cell) in plan.cells.iter().enumerate() {
        members.push(LabelledMember { labels: plan.labels(cell), member: Member::of_agent(index) });
        if plan.round_robin
            && let Some(swapped) = cell.swapped().filter(|swapped| swapped != cell)
        {
            let member = Member { cell: index, as_opponent: true };
            members.push(LabelledMember { labels: plan.labels(&swapped), member });
        }
    }
    members
}

fn columns_of_by(columns: &[Column], options: &RowOptions) -> Result<Vec<usize>, AnalysisError> {
    let kept = find_columns("--by", &options.by, columns)?;
    let mut sampled = options.over.iter().filter_map(|typed| position(typed, columns));
    match sampled.find(|place| kept.contains(place)) {
        Some(place) => Err(AnalysisError::KeptAndPooled(columns[place].name.clone())),
        None => Ok(kept),
    }
}

/// The columns of `--over` that this plan has. In a round robin, the opponent's go with them.
fn columns_of_over(plan: &Plan, columns: &[Column], options: &RowOptions) -> Vec<usize> {
    let mut names = options.over.clone();
    if plan.round_robin {
        names.extend(options.over.iter().map(|typed| prefixed(Team::Opponent, typed)));
    }
    names.iter().filter_map(|name| position(name, columns)).collect()
}

/// The columns that only follow a sampled one, as `ghosts` follows the maze and `command` follows
/// the agent's name. Kept apart, they would split the sample.
fn followers(columns: &[Column], sampled: &[usize], members: &[LabelledMember]) -> Vec<usize> {
    let everyone = members.iter().collect_vec();
    let mut followers = Vec::new();
    for &place in sampled {
        let leader = &columns[place];
        if leader.team.is_some() && !leader.is_name() {
            continue;
        }

        let buckets = partition(members, &[place]);
        followers.extend((0..columns.len()).filter(|&other| {
            columns[other].team == leader.team
                && !agree(&everyone, other)
                && buckets.iter().all(|bucket| agree(bucket, other))
        }));
    }
    followers
}

/// Clears the parameters that only follow a sampled label, as the file of a checkpoint follows its
/// `seed`. Kept apart, they would split the sample. Returns the places of their columns.
fn clear_followers(
    columns: &[Column],
    sampled_labels: &[usize],
    may_follow: impl Fn(usize) -> bool,
    members: &mut [LabelledMember],
) -> HashSet<usize> {
    let mut cleared = HashSet::new();
    for &label in sampled_labels {
        let team = columns[label].team;
        let name = team.map_or(0, Team::index);
        let parameters =
            (0..columns.len()).filter(|&at| columns[at].team == team && may_follow(at));
        let parameters = parameters.collect_vec();

        let labelled = members.iter_mut().filter(|member| member.labels[label].is_some());
        for mut namesakes in group_in_order(labelled, |it| it.labels[name].clone()) {
            for &place in &parameters {
                let by_value = partition(namesakes.iter().map(|member| &**member), &[place]);
                let varies = !namesakes.iter().map(|member| &member.labels[label]).all_equal();
                if varies && by_value.iter().all(|bucket| agree(bucket, label)) {
                    cleared.insert(place);
                    for member in &mut namesakes {
                        member.labels[place] = None;
                    }
                }
            }
        }
    }
    cleared
}

fn agree(bucket: &Bucket, place: usize) -> bool {
    bucket.iter().map(|member| &member.labels[place]).all_equal()
}

fn split(row: &Bucket, column: &Column, place: usize) -> Split {
    let part = |bucket: &Bucket| Part {
        value: bucket[0].labels[place].clone(),
        members: without_labels(bucket),
    };
    let parts = partition(row.iter().copied(), &[place]).iter().map(part).collect();
    Split { column: column.name.clone(), parts }
}

fn without_labels(bucket: &Bucket) -> Vec<Member> {
    bucket.iter().map(|labelled| labelled.member).collect()
}

/// The members by their values in some columns, in the order of first appearance.
fn partition<'a>(
    members: impl IntoIterator<Item = &'a LabelledMember>,
    places: &[usize],
) -> Vec<Bucket<'a>> {
    group_in_order(members, |&member| places.iter().map(|&at| &member.labels[at]).collect_vec())
}
