//! Writes `page/routes.d.ts` from the routes' own types, so that `tsc` holds the page to them.

use super::route::{Handler, Router, SpreadHandler};
use std::collections::BTreeMap;
use std::fmt::Write;
use ts_rs::{Config, TS, TypeVisitor};

const HEAD: &str = "\
// Each route's request and answer. This file is written from the types in src/table: after a change to those, run
// `UPDATE_TYPES=1 cargo test -p houserules-table`.

import type * as Formats from \"./formats\";
";

struct Declarations {
    config: Config,
    routes: String,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<Type: TS + 'static + ?Sized>(&mut self) {
        if Type::output_path().is_none() {
            return;
        }
        let declaration = format!("{}export {}\n", Type::docs().unwrap_or_default(), Type::decl(&self.config));
        match self.by_name.insert(Type::ident(&self.config), declaration.clone()) {
            Some(earlier) => assert_eq!(earlier, declaration, "two types have one name"),
            None => Type::visit_dependencies(self),
        }
    }
}

impl Router for Declarations {
    fn route<Request: TS + 'static, Answer: TS + 'static>(&mut self, name: &str, _: Handler<Request, Answer>) {
        self.declare::<Request, Answer>(name);
    }

    fn spread<Request: TS + 'static, Answer: TS + 'static>(&mut self, name: &str, _: SpreadHandler<Request, Answer>) {
        self.declare::<Request, Answer>(name);
    }
}

impl Declarations {
    fn declare<Request: TS + 'static, Answer: TS + 'static>(&mut self, name: &str) {
        let (request, answer) = (Request::name(&self.config), Answer::name(&self.config));
        writeln!(self.routes, "  \"{name}\": {{ request: {request}, answer: {answer} }},").unwrap();
        self.visit::<Request>();
        self.visit::<Answer>();
        Answer::visit_generics(self);
    }
}

#[test]
fn the_pages_types_are_those_of_the_routes() {
    let config = Config::new().with_large_int("number");
    let mut declarations = Declarations { config, routes: String::new(), by_name: BTreeMap::new() };
    super::routes(&mut declarations);
    let types: Vec<String> = declarations.by_name.into_values().collect();
    let text = format!("{HEAD}\nexport type Routes = {{\n{}}};\n\n{}", declarations.routes, types.join("\n"));
    let text: String = text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/page/routes.d.ts");
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    let written = std::fs::read_to_string(path).unwrap();
    assert!(written.lines().eq(text.lines()), "run `UPDATE_TYPES=1 cargo test -p houserules-table`");
}
