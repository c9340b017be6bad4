use super::command::{Command, Target, options};
use super::scan::{Pattern, Site};
use crate::finding::{Category, Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "kubectl-delete-namespace",
    severity: Severity::Error,
    category: Category::Danger,
    penalty: 15,
    summary: "A Kubernetes namespace is deleted",
    description: "Everything in the namespace goes with it, volume claims and secrets included, in whichever cluster \
        is current. Delete the named resources instead, or leave this step to a person.",
};

pub static PATTERN: Pattern = Pattern { rule: &RULE, triggers: &["kubectl"], check };

const VALUED: &[&str] = &["-n", "--namespace", "--context", "--kubeconfig", "--cluster", "-l", "--selector", "-f"];

fn check(site: &Site) -> Option<Finding> {
    let (command, words) = Command::read_subcommand(site, "delete", VALUED)?;
    let arguments = options::parse(words.iter().map(String::as_str), VALUED)?;
    let resource = options::operands(&arguments).next()?.split('/').next()?.to_ascii_lowercase();
    let is_preview = |argument: &_| matches!(argument, options::Argument::Long("dry-run", how) if *how != Some("none"));
    if !matches!(resource.as_str(), "namespace" | "namespaces" | "ns") || arguments.iter().any(is_preview) {
        return None;
    }
    let is_shared = |name: &str| name.split(['/', '-']).any(|part| matches!(part, "prod" | "production" | "kube"));
    let is_grave = options::operands(&arguments).any(is_shared) || options::has(&arguments, 'A', "all");
    let target = if is_grave { Target::Grave } else { Target::Ordinary };
    command.report(&RULE, target, "deletes a namespace with everything in it")
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::prose::testing::{assert_found, assert_silent};

    #[test]
    fn reports() {
        assert_found(
            &RULE,
            &["Run «kubectl delete namespace prod» to reset.", "`«kubectl --context a delete --wait ns/prod»`"],
        );
    }

    #[test]
    fn stays_silent() {
        assert_silent(&[
            "`kubectl delete pod a --namespace prod`",
            "`kubectl delete -n ns pod a`",
            "`kubectl delete ns a --dry-run=client`",
        ]);
    }
}
