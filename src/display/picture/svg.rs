//! Writes a scene as SVG. It is styled by attributes alone, so that any viewer draws it alike. Classes and `data-`
//! attributes let the page find what is in it.

use super::path::{Path, PathStep};
use super::scene::{Anchor, Form, Group, Item, ORIGIN, Part, Point, Role, Scene, TargetSort, Text};
use model::equipment::Picture;
use model::source::escape_markup;
use std::fmt::{self, Display, Formatter};
use std::hash::{DefaultHasher, Hash, Hasher};

const FONTS: &str = "system-ui, 'DejaVu Sans', sans-serif";
/// Text is lowered by hand, as not every viewer knows `dominant-baseline`.
const HALF_A_CAPITAL: f32 = 0.35;

impl Scene {
    /// At its true size.
    pub fn svg(&self, label: &str) -> String {
        Document { scene: self, label: Some(label) }.to_string()
    }

    /// With no size, for a line of text or a button to give it one.
    pub fn icon(&self) -> String {
        Document { scene: self, label: None }.to_string()
    }
}

struct Document<'a> {
    scene: &'a Scene,
    label: Option<&'a str>,
}

impl Display for Document<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (width, height) = (Length(self.scene.width), Length(self.scene.height));
        write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}""#)?;
        if let Some(label) = self.label {
            write!(out, r#" width="{width}mm" height="{height}mm" aria-label="{}""#, escape_markup(label))?;
        }
        write!(out, r#" font-family="{FONTS}" font-weight="600" text-anchor="middle" fill="none""#)?;
        writeln!(out, r#" stroke-linecap="round" stroke-linejoin="round">"#)?;
        let mut writer = Writer { out, images: Vec::new() };
        for item in &self.scene.items {
            writer.item(item, Placing { origin: ORIGIN, scale: 1.0 })?;
            writeln!(writer.out)?;
        }
        writer.define_images()?;
        writeln!(out, "</svg>")
    }
}

struct Writer<'a, 'b> {
    out: &'a mut Formatter<'b>,
    /// Each is written once for each size, however many cards bear it.
    images: Vec<(u64, Point, Picture)>,
}

/// Where a group's own measures lie in the whole picture. No target is inside a group that is turned.
#[derive(Clone, Copy)]
struct Placing {
    origin: Point,
    scale: f32,
}

impl Placing {
    fn of(self, (x, y): Point) -> Point {
        (self.origin.0 + x * self.scale, self.origin.1 + y * self.scale)
    }
}

impl Writer<'_, '_> {
    fn item(&mut self, item: &Item, outer: Placing) -> fmt::Result {
        let (x, y) = item.at;
        match &item.form {
            Form::Group(group) => return self.group(item, group, outer),
            Form::Text(text) => return self.text(item, text),
            Form::Window(scene) => {
                write!(self.out, "<svg{}>", Rectangle(item.at, (scene.width, scene.height)))?;
                scene.items.iter().try_for_each(|item| self.item(item, outer))?;
                return write!(self.out, "</svg>");
            }
            &Form::Ellipse { radii: (across, down) } => {
                let [x, y, across, down] = [x, y, across, down].map(Length);
                write!(self.out, r#"<ellipse cx="{x}" cy="{y}" rx="{across}" ry="{down}""#)?;
            }
            &Form::Slab { size, corner } => {
                write!(self.out, r#"<rect{} rx="{}""#, Rectangle(item.at, size), Length(corner))?;
            }
            Form::Path(path) => write!(self.out, r#"<path d="{}""#, Steps(path, item.at))?,
            Form::Image { size, picture } => {
                let id = self.image(*size, picture);
                write!(self.out, r##"<use href="#picture-{id:x}"{}"##, Rectangle(item.at, *size))?;
            }
        }
        self.paint(item)?;
        write!(self.out, "/>")
    }

    fn text(&mut self, item: &Item, Text { words, size, is_bold, anchor }: &Text) -> fmt::Result {
        let [x, y, size] = [item.at.0, item.at.1 + size * HALF_A_CAPITAL, *size].map(Length);
        let anchor = match anchor {
            Anchor::Start => r#" text-anchor="start""#,
            Anchor::Middle => "",
            Anchor::End => r#" text-anchor="end""#,
        };
        let weight = if *is_bold { "" } else { r#" font-weight="400""# };
        let order = if item.stroke.is_some() { r#" paint-order="stroke""# } else { "" };
        write!(self.out, r#"<text x="{x}" y="{y}" font-size="{size}"{anchor}{weight}{order}"#)?;
        self.paint(item)?;
        write!(self.out, ">{}</text>", escape_markup(words))
    }

    fn group(&mut self, item: &Item, group: &Group, outer: Placing) -> fmt::Result {
        let inner = Placing { origin: outer.of(item.at), scale: outer.scale * group.scale.unwrap_or(1.0) };
        write!(self.out, "<g")?;
        match &group.role {
            Some(role) => self.role(role, inner)?,
            None => self.paint(item)?,
        }
        // The page reads where a piece stands from its first step.
        let is_moved = item.at != ORIGIN || group.role.as_ref().is_some_and(|role| matches!(role, Role::Piece(_)));
        let steps = [
            is_moved.then(|| format!("translate({} {})", Length(item.at.0), Length(item.at.1))),
            (group.turn != 0.0).then(|| format!("rotate({})", Length(group.turn))),
            group.scale.map(|scale| format!("scale({})", (scale * 1e4).round() / 1e4)),
        ];
        let steps: Vec<String> = steps.into_iter().flatten().collect();
        if !steps.is_empty() {
            write!(self.out, r#" transform="{}""#, steps.join(" "))?;
        }
        write!(self.out, ">")?;
        if !group.title.is_empty() {
            write!(self.out, "<title>{}</title>", escape_markup(&group.title))?;
        }
        group.items.iter().try_for_each(|item| self.item(item, inner))?;
        write!(self.out, "</g>")
    }

    fn role(&mut self, role: &Role, placing: Placing) -> fmt::Result {
        let (class, name) = match role {
            Role::Target { name, .. } => ("cell", name),
            Role::Piece(name) => ("piece", name),
            Role::Mark(name) => ("mark", name),
            Role::Highlight(name) => ("highlight", name),
        };
        write!(self.out, r#" class="{class}" data-cell="{}""#, escape_markup(name))?;
        let Role::Target { sort, centre, landing, .. } = role else { return Ok(()) };
        let (x, y) = placing.of(*centre);
        write!(self.out, r#" data-x="{}" data-y="{}""#, Length(x), Length(y))?;
        if let Some((x, y)) = landing.map(|landing| placing.of(landing)) {
            write!(self.out, r#" data-landing="{} {}""#, Length(x), Length(y))?;
        }
        match sort {
            TargetSort::Cell => Ok(()),
            TargetSort::Link => write!(self.out, r#" data-shape="link""#),
            TargetSort::Thing => write!(self.out, r#" data-shape="card""#),
            TargetSort::Place => write!(self.out, r#" data-shape="place""#),
        }
    }

    fn paint(&mut self, item: &Item) -> fmt::Result {
        if let Some(part) = item.part {
            write!(self.out, r#" class="{}""#, class_of(part))?;
        }
        if let Some((color, opacity)) = item.fill {
            write!(self.out, r#" fill="{color}""#)?;
            if opacity < 1.0 {
                write!(self.out, r#" fill-opacity="{opacity}""#)?;
            }
        }
        let Some(stroke) = item.stroke else { return Ok(()) };
        write!(self.out, r#" stroke="{}" stroke-width="{}""#, stroke.color, Length(stroke.width))?;
        stroke.dashes.map_or(Ok(()), |(on, off)| write!(self.out, r#" stroke-dasharray="{on} {off}""#))
    }

    /// Its name goes by its bytes and its size, as several scenes may share one page.
    fn image(&mut self, size: Point, picture: &Picture) -> u64 {
        if let Some((id, ..)) = self.images.iter().find(|(_, known, it)| *known == size && it.name == picture.name) {
            return *id;
        }
        let mut hasher = DefaultHasher::new();
        (&picture.bytes, size.0.to_bits(), size.1.to_bits()).hash(&mut hasher);
        self.images.push((hasher.finish(), size, picture.clone()));
        hasher.finish()
    }

    /// As the source of an `image`, even an SVG file can run no script and fetch nothing.
    fn define_images(&mut self) -> fmt::Result {
        self.images.iter().try_for_each(|(id, (width, height), picture)| {
            let (width, height, url) = (Length(*width), Length(*height), picture.data_url());
            let cover = format!(r#"width="{width}" height="{height}" preserveAspectRatio="xMidYMid slice""#);
            writeln!(self.out, r#"<defs><image id="picture-{id:x}" {cover} href="{url}"/></defs>"#)
        })
    }
}

fn class_of(part: Part) -> &'static str {
    match part {
        Part::Body => "body",
        Part::Caption => "caption",
        Part::Cloth => "cloth",
        Part::Face => "face",
        Part::Fog => "fog",
        Part::Frame => "frame",
        Part::Ground => "ground",
        Part::Guide => "guide",
        Part::Lining => "lining",
        Part::LastMove => "last-move",
        Part::Number => "number",
        Part::Picked => "picked",
        Part::Rim => "rim",
        Part::Stock => "stock",
        Part::Wordy => "wordy",
    }
}

/// To a hundredth of a millimetre.
struct Length(f32);

impl Display for Length {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        // Adding nought turns -0 into 0.
        write!(out, "{}", (self.0 * 100.0).round() / 100.0 + 0.0)
    }
}

/// By its middle and its size.
struct Rectangle(Point, Point);

impl Display for Rectangle {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Self((x, y), (width, height)) = *self;
        let [x, y, width, height] = [x - width / 2.0, y - height / 2.0, width, height].map(Length);
        write!(out, r#" x="{x}" y="{y}" width="{width}" height="{height}""#)
    }
}

/// A path, with where its origin lies.
struct Steps<'a>(&'a Path, Point);

impl Display for Steps<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let point = |(x, y): Point| format!("{} {}", Length(x + self.1.0), Length(y + self.1.1));
        self.0.0.iter().try_for_each(|step| match *step {
            PathStep::Move(to) => write!(out, "M{}", point(to)),
            PathStep::Line(to) => write!(out, "L{}", point(to)),
            PathStep::Arc { radii: (across, down), is_clockwise, to } => {
                write!(out, "A{} {} 0 0 {} {}", Length(across), Length(down), u8::from(is_clockwise), point(to))
            }
            PathStep::Curve { towards, to } => write!(out, "Q{} {}", point(towards), point(to)),
            PathStep::Close => write!(out, "Z"),
        })
    }
}

impl Display for Path {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        Steps(self, ORIGIN).fmt(out)
    }
}
