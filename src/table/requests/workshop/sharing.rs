//! Packing the edited rules for a friend.

use crate::denial::{Denial, Reply};
use crate::parcel::Parcel;
use crate::project::TextsByName;
use crate::workshop::{DraftsRequest, Workshop};

pub fn share(workshop: &Workshop, DraftsRequest { drafts }: DraftsRequest) -> Reply<Parcel> {
    let (game, project) = workshop.edited(&drafts)?;
    Parcel::pack(&workshop.folder.workspace(TextsByName::new()), &game, project.opening.into_iter().collect())
        .map_err(Denial::input)
}
