//! Packing the edited rules for a friend.

use super::workbench::Workbench;
use crate::denial::{Denial, Reply};
use crate::parcel::Parcel;
use crate::project::Drafts;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShareRequest {
    drafts: Drafts,
}

pub fn share(bench: &Workbench, ShareRequest { drafts }: ShareRequest) -> Reply<Parcel> {
    let (game, project) = bench.edited(&drafts)?;
    Parcel::pack(&bench.folder.workspace(Drafts::new()), &game, project.opening.into_iter().collect())
        .map_err(Denial::input)
}
