//! Any bytes as a rule file and as a preset: the parser, the checker, the formatter and the highlighter.
#![no_main]

use houserules::internal::{decode, format, highlight};
use houserules_fuzz::compile;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = decode(bytes) else { return };
    assert!(highlight(&text).into_iter().all(|(range, _)| text.get(range).is_some()));
    match format(&text) {
        Ok(tidy) => assert_eq!(format(&tidy).as_ref(), Ok(&tidy)),
        Err(errors) => assert!(errors[0].span.is_some(), "{errors:?}"),
    }
    compile("fuzz.rules", &text);
    compile("fuzz.toml", &text);
});
