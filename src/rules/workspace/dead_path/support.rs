//! Whether the rest of its file bears out that a path which is nowhere in the tree has gone stale.
//!
//! A long file also tells of plans, examples and other checkouts, in more ways than any list of cues can hold.

use super::source::Referrer;
use super::standpoint::Standpoint;
use crate::model::{Expectation, File, Reference, ReferenceKind};

/// With this many existing paths for each missing one, a file is a true map of the tree.
const PRESENT_PER_GAP: usize = 5;

pub fn is_borne_out(reference: &Reference, file: &File, source: &Referrer) -> bool {
    if !file.fills_a_page() {
        return true;
    }
    // An agent or a skill lists folders to say where things are to go.
    if reference.kind == ReferenceKind::Folder && source.standpoint != Standpoint::Project {
        return false;
    }
    if source.is_bundled(reference) {
        return true;
    }
    // Lists also hold the files of a neighbouring repository.
    if reference.expectation == Expectation::Listed && is_unrooted(reference, source) {
        return false;
    }
    let is_only_gap = source.missing == 1;
    let is_true_map = source.present >= PRESENT_PER_GAP * source.missing;
    match (reference.kind, reference.expectation) {
        // A file whose every path is dead is simply out of date.
        (ReferenceKind::Link | ReferenceKind::Script, _) => is_only_gap || is_true_map || source.present == 0,
        (ReferenceKind::Name, _) => is_true_map,
        (_, Expectation::Plain) => is_only_gap && is_true_map,
        _ => true,
    }
}

/// Whether the folder that it starts with is nowhere in the tree.
fn is_unrooted(reference: &Reference, source: &Referrer) -> bool {
    let Some((top, _)) = reference.path.trim_start_matches("./").split_once('/') else { return false };
    top != ".." && source.paths.ending_with(top).next().is_none()
}

#[cfg(test)]
mod tests {
    use super::super::RULE;
    use crate::finding::Severity::{Info, Warning};
    use crate::testing::Case;

    /// A long `AGENTS.md` that lists this many existing files.
    fn guide(present: usize, text: &str) -> Case {
        let files: Vec<String> = (0..present).map(|at| format!("src/part{at}.ts")).collect();
        let list: String = files.iter().map(|path| format!("- `{path}`\n")).collect();
        let case = Case::new("AGENTS.md", &format!("{list}\n{}{text}\n", "Keep changes small.\n\n".repeat(15)));
        files.iter().fold(case.and("src/pay/card.ts", ""), |case, path| case.and(path, ""))
    }

    #[test]
    fn a_path_in_passing_has_to_be_the_only_gap_of_a_true_map() {
        let text = "Stock is counted in `src/stock.ts`.";
        guide(5, text).finds(&RULE).warning("src/stock.ts", "does not exist");
        guide(4, text).finds(&RULE).info("src/stock.ts", "does not exist");
        let two = guide(10, &format!("{text} Tax is worked out in `src/tax.ts`."));
        assert_eq!(two.severities(&RULE), [Info; 2]);
    }

    #[test]
    fn a_name_alone_needs_a_true_map() {
        guide(5, "See `seed.ts`.").finds(&RULE).warning("seed.ts", "does not exist");
        guide(4, "See `seed.ts`.").finds(&RULE).info("seed.ts", "does not exist");
    }

    #[test]
    fn several_dead_links_or_scripts_need_a_true_map_or_a_wholly_dead_one() {
        for text in ["See [stock](src/stock.ts) and [tax](src/tax.ts).", "```sh\nnode src/a.js\nnode src/b.js\n```"] {
            assert_eq!(guide(10, text).severities(&RULE), [Warning; 2]);
            assert_eq!(guide(9, text).severities(&RULE), [Info; 2]);
            assert_eq!(guide(0, text).severities(&RULE), [Warning; 2]);
        }
        guide(1, "See [stock](src/stock.ts).").finds(&RULE).warning("src/stock.ts", "does not exist");
    }

    #[test]
    fn a_moved_path_shows_that_the_file_is_out_of_date() {
        let text = "Stock is counted in `src/stock.ts`. Cards are charged in `src/card.ts`.";
        assert_eq!(guide(4, text).severities(&RULE), [Warning; 2]);
    }

    #[test]
    fn a_pointer_an_entry_and_a_short_file_need_nothing() {
        guide(1, "Read `src/stock.ts`.").finds(&RULE).warning("src/stock.ts", "does not exist");
        guide(1, "- `src/stock.ts`: counts").finds(&RULE).warning("src/stock.ts", "does not exist");
        let short = Case::new("AGENTS.md", "Stock is counted in `src/stock.ts`.").and("src/cart.ts", "");
        short.finds(&RULE).warning("src/stock.ts", "does not exist");
    }

    #[test]
    fn only_the_first_diagram_is_the_map() {
        let diagram = |name: &str| format!("```\nsrc/\n├── part0.ts\n├── part1.ts\n└── {name}\n```\n\n");
        guide(2, &diagram("stock.ts")).finds(&RULE).warning("stock.ts", "does not exist");
        guide(2, &(diagram("pay/") + &diagram("stock.ts"))).finds(&RULE).info("stock.ts", "does not exist");
    }

    #[test]
    fn a_long_agent_lists_folders_that_are_still_to_be_filled() {
        let agent = |lines| {
            let list =
                "- `src/pay/`: payments\n- `src/tax/`: rates\n- `src/cart/`: totals\n- `src/coupons/`: discounts\n";
            let text = format!("---\nname: a\ndescription: d\n---\n{list}{}", "\nKeep changes small.".repeat(lines));
            let files = ["src/pay/a.ts", "src/tax/a.ts", "src/cart/a.ts"];
            files.iter().fold(Case::new(".claude/agents/a.md", &text), |case, path| case.and(path, "")).finds(&RULE)
        };
        agent(1).warning("src/coupons/", "does not exist");
        agent(25).info("src/coupons/", "does not exist");
    }

    #[test]
    fn an_entry_whose_top_folder_is_nowhere_may_be_another_repositorys() {
        guide(5, "- `src/part0.ts`\n- `server/api/stock.py`")
            .finds(&RULE)
            .info("server/api/stock.py", "does not exist");
    }
}
