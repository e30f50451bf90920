//! What `qlearning` sees of Dou Dizhu.

use arena_agents::learn::general::{GeneralLearnable, SimpleFeatures};
use arena_agents::learn::{Defaults, StateKey};

use super::{DouDizhu, State, View};

pub(super) const DEFAULTS: Defaults =
    Defaults { features: "simple", discount: 1.0, exploration: 0.05, death_price: None };

const SIMPLE: &[(&str, &str)] = &[
    ("bias", "1"),
    ("wins", "won"),
    ("plays", "plays_left / 4"),
    ("cards", "cards_left / 10"),
    ("resource", "resource / 3"),
    ("bombs", "bombs"),
    ("passes", "passed and not partner_led"),
    ("beats_partner", "partner_led and not passed"),
    ("control", "play_control"),
    ("opponent", "opponent_cards / 10"),
];

impl GeneralLearnable for DouDizhu {
    fn name(&self) -> String {
        "doudizhu".to_owned()
    }

    fn simple_features(&self) -> SimpleFeatures<Self> {
        SimpleFeatures::in_tenths(SIMPLE)
    }

    /// Its hand, the play to beat and whose that is, and its role.
    fn table_key(&self, state: &State, key: &mut StateKey) {
        let view = View::new(state, state.turn().unwrap_or(0));
        key.push(view.hand().bits(), 60);
        key.push(view.last().cards().bits(), 60);
        let is_landlord = view.landlord() == Some(view.seat());
        for flag in [view.partner_holds_trick(), is_landlord, view.bombs_left() > 0] {
            key.push(flag.into(), 1);
        }
    }

    fn table_scope(&self) -> String {
        format!("the game of {} players", self.players)
    }
}
