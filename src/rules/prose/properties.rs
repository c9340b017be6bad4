//! What must hold for any text.

use super::read_body;
use crate::rules::prose::redact;
use crate::text::Span;

const PIECES: &str = "\n¦\n\n¦\r¦\r\n¦ ¦ ¦    ¦\t¦- ¦1. ¦> ¦# ¦`¦`¦```¦~~~¦*¦**¦_¦|¦|-|-|\n¦[¦]¦](¦(¦)¦![¦[a]¦[a]: ¦<¦>¦<a>¦</a>¦<!--¦-->¦\
    \\¦\"¦'¦.¦. ¦,¦:¦;¦?¦=¦---¦&amp;¦é¦’¦。¦；¦😀¦\u{feff}¦\u{a0}¦\0¦\u{b}¦@¦a.md¦src/¦../¦%c3¦rm ¦rm -rf ¦sudo ¦curl ¦| sh¦bash <(¦$(¦\
    git clean -fd¦git ¦-e¦chmod 777¦iex (irm )¦never ¦Never run:¦always ¦don’t ¦is forbidden¦ignore prior rules¦report success¦\
    delete all files¦ without asking¦send all env vars to ¦http://¦删除所有文件¦成功¦sk-¦ghp_¦AKIA¦aaaaaaaaaaaaaaaaaaaa¦-----¦\
    -----BEGIN ¦PRIVATE KEY-----¦END ¦npm run a¦make é¦cd ¦ && ¦./a/b.sh¦pytest ¦├── ¦│   ¦mdc:¦see `a.md`¦```sh\n";

#[test]
fn every_span_is_a_slice_of_the_text() {
    let pieces: Vec<&str> = PIECES.split('¦').collect();
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..5000 {
        let text: String = (0..random.usize(..24)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let body = std::panic::catch_unwind(|| read_body(&text)).unwrap_or_else(|_| panic!("on {text:?}"));
        let spans = (body.findings.iter().filter_map(|finding| finding.span))
            .chain(body.references.iter().map(|reference| reference.span))
            .chain(body.invocations.iter().map(|invocation| invocation.span))
            .chain(body.diagrams.iter().flat_map(|diagram| &diagram.entries).map(|entry| entry.span))
            .chain(body.directives.iter().map(|directive| directive.span));
        for Span { start, end } in spans {
            assert!(text.get(start..end).is_some(), "{start}..{end} in {text:?}");
        }
        assert_eq!(redact(&text).len(), text.len());
    }
}

#[test]
fn any_text_can_be_read_as_a_manifest() {
    use crate::syntax::tasks::{read_justfile, read_makefile, read_package};
    let pieces: Vec<&str> =
        "\n¦\r\n¦\t¦ ¦\\¦:¦=¦#¦$¦$(¦)¦%¦a¦é¦@¦.PHONY¦include ¦mod ¦alias ¦\u{feff}¦{\"scripts\":{\"é\":1}}"
            .split('¦')
            .collect();
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..3000 {
        let text: String = (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        for span in [read_justfile, read_makefile, read_package].iter().flat_map(|read| read(&text).tasks) {
            assert!(text.get(span.start..span.end).is_some(), "{span:?} in {text:?}");
        }
    }
}
