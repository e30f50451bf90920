use arena::games::doudizhu::{DouDizhu, Hand, Kind, Move, Play, View};
use arena::model::{Agent, AgentType, Context, Fault, Game, Rng};

/// Tries each play on a few guesses at the other hands, and finishes them at random.
struct Guesser;

fn wins(view: View, play: Play, rng: &mut Rng) -> bool {
    let mut table = view.imagine(view.guess_hands(rng)).after(play);
    loop {
        match table.winner() {
            Some(winner) => return table.allied(winner, view.seat()),
            None => table.play(table.choices().random(rng)),
        }
    }
}

impl Agent<DouDizhu> for Guesser {
    fn choose(&mut self, _: &DouDizhu, view: View, context: &mut Context) -> Result<Move, Fault> {
        if view.auction().is_some() {
            return Ok(Move::Bid(0));
        }

        let worth = |&play: &Play| (0..10).filter(|_| wins(view, play, context.rng())).count();
        Ok(Move::Play(view.choices().list().into_iter().max_by_key(worth).unwrap()))
    }
}

#[test]
fn an_own_agent_beats_random_at_every_table() {
    let agent = AgentType::new("own", "", |_, _| Guesser);
    let spec = "runs = 40\nsetup = [{ players = 2 }, { bidding = true }, { players = 4 }]\n\
                agents = ['own']\nopponents = ['random']";
    let rates = crate::figures(agent, spec, "win_rate");
    assert!(rates.iter().all(|&rate| rate > 0.65), "{rates:?}");
}

#[test]
fn a_view_is_the_same_whoever_holds_the_hidden_cards() {
    let seen = |deal: &str| {
        let game: DouDizhu = crate::rules(&[("deal", deal.into())]);
        let mut rng = Rng::from_seed(1);
        let state = game.start(0, &mut rng);
        let view = game.view(&state, 0);
        let guess = view.imagine(view.guess_hands(&mut rng));
        let cards = (view.hand(), view.kitty(), view.unseen(), view.known(), view.played());
        format!("{:?}", (cards, guess, view.open_table(), view.choices(), game.view_json(view)))
    };
    assert_eq!(seen("3334 55K2 89TR"), seen("3334 8T2R 559K"));
}

#[test]
fn cards_are_found_among_the_legal_plays() {
    let game: DouDizhu = crate::rules(&[("deal", "3334 55K2 89TR".into())]);
    let state = game.start(0, &mut Rng::from_seed(1));
    let find = |cards: &str| game.view(&state, 0).choices().find(cards.parse::<Hand>().unwrap());

    assert_eq!(find("4333").map(|play| (play.kind(), play.rank())), Some((Kind::TrioSolo, 0)));
    assert_eq!([find("34"), find("55"), find("")], [None; 3]);
}
