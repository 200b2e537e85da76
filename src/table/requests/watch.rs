//! The requests that wait until a table changes.

use crate::denial::Reply;
use crate::key::Key;
use crate::lobby::{Room, Visitor};
use crate::scene::{self, Scene, SceneRequest};
use serde::{Deserialize, Serialize};
use std::time::Duration;

const LONGEST_WAIT_FOR_A_SCENE: Duration = Duration::from_secs(25);
/// Short, so that both ends soon notice a connection that has died.
const LONGEST_WAIT_FOR_NEWS: Duration = Duration::from_secs(5);

/// A host holds the request until this is over, or until its patience has run out.
pub struct Wait {
    pub patience: Duration,
    is_over: Box<dyn Fn() -> bool + Send + Sync>,
}

/// The little that a page needs, to know whether to ask for a scene.
#[derive(PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct News {
    version: u64,
    /// By seat.
    connected: Vec<bool>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(default, deny_unknown_fields)]
pub struct NewsRequest {
    /// The news that the page has. The answer waits for other news.
    after: Option<News>,
    is_leaving: bool,
}

impl Wait {
    /// It is worth asking again each time that the platform announces a change.
    pub fn is_over(&self) -> bool {
        (self.is_over)()
    }

    /// It ends early if a flag falls.
    fn until(
        visitor: &Visitor,
        longest: Duration,
        is_over: impl Fn(&Room, &Key) -> bool + Send + Sync + 'static,
    ) -> Self {
        let (room, key, now) = (visitor.room.clone(), visitor.key.clone(), visitor.lobby.platform.now());
        let until_flag = room.summary().flag_falls.map_or(Duration::MAX, |flag| flag.saturating_sub(now));
        Self { patience: longest.min(until_flag), is_over: Box::new(move || is_over(&room, &key)) }
    }
}

impl News {
    fn of(room: &Room, key: &Key) -> Self {
        Self { version: room.summary().version_for(key), connected: room.connected_seats() }
    }
}

pub fn wait_for_scene(visitor: &Visitor, request: SceneRequest) -> Option<Wait> {
    attend(visitor, false)?;
    let seen = request.after?;
    Some(Wait::until(visitor, LONGEST_WAIT_FOR_A_SCENE, move |room, key| room.summary().version_for(key) != seen))
}

pub fn wait_for_news(visitor: &Visitor, NewsRequest { after, is_leaving }: NewsRequest) -> Option<Wait> {
    attend(visitor, is_leaving)?;
    let seen = after?;
    Some(Wait::until(visitor, LONGEST_WAIT_FOR_NEWS, move |room, key| News::of(room, key) != seen))
}

/// `None` for a newcomer, who must be welcomed without a wait.
fn attend(visitor: &Visitor, is_leaving: bool) -> Option<()> {
    visitor.room.has_been_visited_by(&visitor.key).then(|| {
        visitor.room.note_visit(&visitor.key, is_leaving);
        visitor.lobby.start_bots();
    })
}

pub fn welcome(visitor: &Visitor) {
    if !visitor.room.has_been_visited_by(&visitor.key) {
        visitor.table().welcome(&visitor.key);
        visitor.room.note_visit(&visitor.key, false);
    }
}

pub fn scene(visitor: &Visitor, request: SceneRequest) -> Reply<Scene> {
    scene::describe(&visitor.table(), &visitor.key, &request)
}

/// It waits for the table's lock only to let a flag fall.
pub fn news(visitor: &Visitor, _: NewsRequest) -> Reply<News> {
    if visitor.room.summary().flag_falls.is_some_and(|flag| flag <= visitor.lobby.platform.now()) {
        visitor.table().check_clock();
    }
    Ok(News::of(&visitor.room, &visitor.key))
}
