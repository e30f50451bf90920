use arena::games::snake::{Snake, Square, State};
use arena::model::{Agent, AgentType, Context, Fault};

struct Beeline;

impl Agent<Snake> for Beeline {
    fn choose(&mut self, game: &Snake, state: &State, _: &mut Context) -> Result<Square, Fault> {
        let moves = game.open_neighbours(state);
        Ok(moves.min_by_key(|&square| game.distance(square, state.food())).unwrap())
    }
}

#[test]
fn an_own_agent_eats_more_than_random() {
    let agent = AgentType::new("own", "", |_, _| Beeline);
    let scores = crate::figures(agent, "runs = 50\nagents = ['own', 'random']", "avg_score");
    assert!(scores[0] > scores[1] + 5.0, "{scores:?}");
}
