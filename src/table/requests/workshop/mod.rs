//! The owner's requests about rule files: those of a table's game, or of a game that is not being played.

mod applying;
mod assisting;
mod checking;
mod clashes;
mod files;
mod gaps;
mod grid;
mod interplay;
mod judging;
mod naming;
mod position;
mod sharing;
mod simulation;
pub(super) mod snapshots;
mod templates;
mod test_writing;
mod testing;
mod tuning;

pub use naming::new_game;

use super::route::{Handler::InWorkshop, Router};

pub fn routes(router: &mut impl Router) {
    router.route("workshop/files", InWorkshop(files::list));
    router.route("workshop/save", InWorkshop(files::save));
    router.route("workshop/delete", InWorkshop(files::delete));
    router.route("workshop/draft", InWorkshop(files::keep_draft));
    router.route("workshop/new-rule", InWorkshop(naming::new_rule));
    router.route("workshop/rename", InWorkshop(naming::rename));
    router.route("workshop/templates", InWorkshop(templates::list));
    router.route("workshop/check", InWorkshop(checking::check));
    router.route("workshop/grid", InWorkshop(grid::edit));
    router.route("workshop/clashes", InWorkshop(clashes::find));
    router.route("workshop/complete", InWorkshop(assisting::complete));
    router.route("workshop/explain", InWorkshop(assisting::explain));
    router.route("workshop/reference", InWorkshop(assisting::reference));
    router.route("workshop/apply", InWorkshop(applying::apply));
    router.route("workshop/take-off", InWorkshop(applying::take_off));
    router.route("workshop/share", InWorkshop(sharing::share));
    router.route("workshop/position", InWorkshop(position::describe));
    router.route("workshop/play", InWorkshop(position::play));
    router.route("workshop/test-block", InWorkshop(test_writing::test_block));
    router.route("workshop/add-test", InWorkshop(test_writing::add_test));
    router.route("workshop/test", InWorkshop(testing::test));
    router.route("workshop/gaps", InWorkshop(gaps::find));
    router.route("workshop/accept", InWorkshop(snapshots::accept));
    router.spread("workshop/interplay", |workshop, request| Box::pin(interplay::search(workshop, request)));
    router.route("workshop/show-game", InWorkshop(interplay::show_game));
    router.spread("workshop/judge", |workshop, request| Box::pin(judging::judge(workshop, request)));
    router.spread("workshop/tune", |workshop, request| Box::pin(tuning::tune(workshop, request)));
    router.spread("workshop/simulate", |workshop, request| Box::pin(simulation::simulate(workshop, request)));
}
