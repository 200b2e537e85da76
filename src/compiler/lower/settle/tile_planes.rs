//! Lays out the planes that say what each laid tile shows.

use machine::program::{Global, TilePlanes};
use model::board::Way;
use model::tiles::Tile;

/// A hexagon's are numbered up to this.
const MOST_STRANDS: usize = 5;

/// `reserve` gives a new plane, which histories see if it has a name.
pub fn lay_out(tiles: &[Tile], mut reserve: impl FnMut(Option<String>) -> Global) -> TilePlanes {
    let forms = || tiles.iter().flat_map(|tile| &tile.forms);
    let parts = || forms().flat_map(|form| &form.parts);
    let mut planes = TilePlanes { tiles: tiles.to_vec(), ..TilePlanes::default() };
    for motif in parts().flat_map(|part| part.edges.iter().flatten().map(|edge| edge.motif).chain(part.motif)) {
        if !planes.motifs.contains(&motif) {
            planes.motifs.push(motif);
        }
    }
    let mut digits = |name: Option<&str>, highest: Option<usize>| -> Vec<Global> {
        let count = highest.and_then(usize::checked_ilog2).map_or(0, |top| top + 1);
        (0..count).map(|digit| reserve(name.map(|name| format!("{name}.{digit}")))).collect()
    };
    planes.turn = digits(Some("tile turn"), forms().map(|form| form.turn.into()).max());
    planes.part = digits(Some("tile part"), tiles.iter().map(|tile| tile.size() - 1).max());
    planes.motif = digits(None, parts().map(|part| planes.number_of(part.motif)).max());
    let has_strands = parts().any(|part| planes.motifs.iter().any(|&motif| part.keeps_apart(motif)));
    for way in Way::all() {
        let edges = || parts().filter_map(|part| part.edge(way));
        let motif = digits(None, edges().next().map(|_| planes.motifs.len()));
        let side = &mut planes.sides[usize::from(way.0)];
        side.motif = motif;
        side.bond = digits(None, parts().map(|part| usize::from(part.bonds & way.bit() != 0)).max());
        side.strand = digits(None, edges().next().filter(|_| has_strands).map(|_| MOST_STRANDS));
    }
    planes
}
