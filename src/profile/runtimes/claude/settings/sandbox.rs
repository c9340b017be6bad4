//! The `sandbox` map of a settings file. Its types were observed, and what they do is documented.

use super::super::OBSERVED;
use crate::profile::runtimes::prelude::*;

const IGNORED: Fact<Outcome> = OBSERVED.shows(Outcome::Ignored);

const FILESYSTEM: Record = Record::closed(
    &[
        strings("allowWrite", "Further paths that commands may write."),
        strings("denyWrite", "Paths that commands may not write.").permission(Breadth::Granted),
        strings("denyRead", "Paths that commands may not read.").permission(Breadth::Granted),
        strings("allowRead", "Exceptions to `denyRead`."),
        flag("allowManagedReadPathsOnly", "Takes `allowRead` only from managed settings."),
        flag("disabled", "Isolates only the network. It does not work in a project's file."),
    ],
    IGNORED,
);

const NETWORK: Record = Record::closed(
    &[
        strings("allowedDomains", "Hosts that commands may reach unasked."),
        strings("deniedDomains", "Hosts that commands may not reach.").permission(Breadth::Granted),
        flag("strictAllowlist", "Refuses other hosts without asking. It does not work in a project's file."),
        flag("allowManagedDomainsOnly", "Takes allowed hosts only from managed settings."),
        strings("allowUnixSockets", "Sockets that commands may connect to."),
        flag("allowAllUnixSockets", "Lets commands connect to any socket."),
        flag("allowLocalBinding", "Lets commands listen on local ports, on macOS."),
        strings("allowMachLookup", "System services that commands may use, on macOS."),
        number("httpProxyPort", "The port of your own HTTP proxy."),
        number("socksProxyPort", "The port of your own SOCKS proxy."),
        Key::new("tlsTerminate", Shape::Any, "Lets the proxy read encrypted traffic."),
    ],
    IGNORED,
);

const RECORD: Record = Record::closed(
    &[
        flag("enabled", "Runs commands in a sandbox.").default(Fallback::Bool(false)).permission(Breadth::Granted),
        flag("failIfUnavailable", "Refuses to start where no sandbox can be made."),
        flag("autoAllowBashIfSandboxed", "Runs sandboxed commands unasked.")
            .default(Fallback::Bool(true))
            .permission(Breadth::Granted),
        strings("excludedCommands", "Commands that always run outside it."),
        flag("allowUnsandboxedCommands", "Lets the model ask to run a command outside it.")
            .default(Fallback::Bool(true))
            .permission(Breadth::Granted),
        Key::new("filesystem", Shape::Record(&FILESYSTEM), "What commands may read and write."),
        Key::new("network", Shape::Record(&NETWORK), "What commands may connect to."),
        Key::new("credentials", ANY_MAP, "Files and variables that are hidden from commands."),
        Key::new("ignoreViolations", Shape::MapOf(&STRINGS), "Violations that are not reported, by command."),
        flag("enableWeakerNestedSandbox", "Makes it work inside an unprivileged container, with less isolation."),
        flag("enableWeakerNetworkIsolation", "Lets commands use the system's certificate service, on macOS."),
        flag("allowAppleEvents", "Lets commands control other applications, on macOS."),
        Key::new("ripgrep", ANY_MAP, "The ripgrep program that it uses."),
        Key::new("bwrapPath", Shape::Any, "The bubblewrap program, in managed settings."),
        Key::new("socatPath", Shape::Any, "The socat program, in managed settings."),
    ],
    IGNORED,
);

pub const SANDBOX: Key =
    Key::new("sandbox", Shape::Record(&RECORD), "Isolates commands from the disk and the network.")
        .default(Fallback::Unset("commands are not isolated"))
        .permission(Breadth::Granted);
