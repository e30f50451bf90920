//! Rates the plays of the seat to move with the network, from what that seat knows.

use std::sync::Arc;

use super::features::{Features, Sight};
use super::network::{Network, Sums, vectorised};
use super::world::World;
use crate::games::doudizhu::cards::play::Play;

/// The log-odds of a play that goes out.
const CERTAIN: f32 = 20.0;

/// A play with its log-odds of winning.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rated {
    pub play: Play,
    pub log_odds: f32,
}

pub(super) struct Judge {
    pub network: Arc<Network>,
    /// The plays rated last.
    pub rated: Vec<Rated>,
    /// The work so far, which is mostly plays rated.
    pub nodes: u64,
}

impl Judge {
    pub fn new(network: Arc<Network>) -> Self {
        Self { network, rated: Vec::new(), nodes: 0 }
    }

    /// Rates every legal play, and returns the best.
    pub fn rate(&mut self, world: &World) -> Rated {
        let choices = world.table.choices();
        self.rated.clear();
        choices.for_each(|play| self.rated.push(Rated { play, log_odds: -CERTAIN }));
        if let Some(out) = self.rated.iter_mut().find(|rated| rated.play.cards == choices.hand) {
            out.log_odds = CERTAIN;
            self.nodes += 1;
            return *out;
        }

        self.nodes += self.rated.len() as u64;
        vectorised(
            #[inline(always)]
            || rate_all(&self.network, world, &mut self.rated),
        );

        let better =
            |best: Rated, next: Rated| if next.log_odds > best.log_odds { next } else { best };
        self.rated.iter().copied().reduce(better).expect("the seat to move has a play")
    }
}

#[inline(always)]
fn rate_all(network: &Network, world: &World, plays: &mut [Rated]) {
    let sight = Sight::new(world);
    let (mut on, mut off) = (Features::new(), Features::new());
    sight.of_table(&mut on);

    let table = network.switch(&Sums::ZERO, &on, &[]);
    for rated in plays {
        on.clear();
        off.clear();
        sight.of_play(rated.play, &mut on);
        sight.ended_by(rated.play, &mut off);
        rated.log_odds = network.log_odds(sight.role, &network.switch(&table, &on, &off));
    }
}
