//! The searches for games in which a file's rules meet the others. Each pair is an errand.

use super::brief::Brief;
use super::team::Team;
use crate::denial::{Denial, Reply};
use crate::platform::TablePlatform;
use authoring::interplay::{self, InterplayPlan, Party};
use game::Game;
use model::platform::Platform;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

const LONGEST_SEARCH: Duration = Duration::from_secs(20);
/// The most decisions to try for one pair.
const EFFORT: u64 = 40_000;

/// Some pairs by their places, and the time for them.
#[derive(Serialize, Deserialize)]
pub struct PairsErrand {
    places: Range<usize>,
    time: Duration,
}

/// The first pair's place, and a report or else why a rule failed.
type PairsReport = (usize, Result<Value, String>);

/// What `interplay --json` prints.
pub async fn search_pairs(platform: &dyn TablePlatform, game: &Game, file: String) -> Reply<Value> {
    let parties = interplay::parties(game);
    if !parties.iter().any(|party| is_in(game, party, &file)) {
        return Err(Denial::input(format!(
            "{file} has no rule in play. Open the file of the rule that you want to study."
        )));
    }
    let count = pairs_of(game, &parties, &file).len();
    let Some(workers) = platform.workers().filter(|workers| workers.most().min(count) > 1) else {
        let whole = PairsErrand { places: 0..count, time: LONGEST_SEARCH };
        return whole.run(game, &file, platform).1.map_err(Denial::input);
    };
    let size = workers.most().min(count);
    let mut team = Team::hire(workers, &Brief::Pairs { rules: game.recipe().clone(), file }, size);
    let (end, share) = (platform.now() + LONGEST_SEARCH, LONGEST_SEARCH / count.div_ceil(size) as u32);
    let errand = |place| PairsErrand { places: place..place + 1, time: share.min(end.saturating_sub(platform.now())) };
    let (mut errands, mut reports) = ((0..count).map(errand), BTreeMap::new());
    while let Some((place, report)) = team.next::<_, PairsReport>(|_| errands.next()).await? {
        reports.insert(place, report);
    }
    let mut reports = reports.into_values().collect::<Result<Vec<_>, _>>().map_err(Denial::input)?;
    let pairs = reports.iter_mut().map(|report| report["pairs"][0].take()).collect();
    reports[0]["pairs"] = pairs;
    Ok(reports.swap_remove(0))
}

impl PairsErrand {
    pub fn run(self, game: &Game, file: &str, platform: &dyn Platform) -> PairsReport {
        let search = || -> Reply<Value> {
            let parties = interplay::parties(game);
            let inquiry = InterplayPlan {
                game,
                plain: &game.plain()?,
                pairs: &pairs_of(game, &parties, file)[self.places.clone()],
                opening: &[],
                effort: EFFORT,
                seed: 0,
                time: Some(self.time),
            };
            let found = interplay::search(&inquiry, platform, &|| ());
            Ok(interplay::json(&found.map_err(|mishap| Denial::fault(game, mishap.fault))?))
        };
        (self.places.start, search().map_err(|denial| denial.message))
    }
}

fn is_in(game: &Game, party: &Party, file: &str) -> bool {
    game.recipe().files[party.file].name == file
}

fn pairs_of<'a>(game: &Game, parties: &'a [Party], file: &str) -> Vec<[&'a Party; 2]> {
    let studied: Vec<&Party> = parties.iter().filter(|party| is_in(game, party, file)).collect();
    interplay::pairs(&studied, &Vec::from_iter(parties))
}
