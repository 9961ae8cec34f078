//! `sigsieve completions`.

use std::any::TypeId;
use std::io::Write;
use std::sync::LazyLock;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, Command};
use clap_complete::Shell;
use sigsieve::Scheme;
use sigsieve::group::Suite;

#[derive(Args)]
#[command(after_help = "Try: source <(sigsieve completions bash)")]
pub(crate) struct Arguments {
    /// The shell that is to run the script
    shell: Shell,
}

impl Arguments {
    pub(crate) fn run(self, program: Command, out: &mut dyn Write) -> Result<()> {
        // The generator would panic on output that cannot be written.
        let (mut script, name) = (Vec::new(), program.get_name().to_owned());
        clap_complete::generate(self.shell, &mut offering_schemes(program), name, &mut script);
        Ok(out.write_all(&script)?)
    }
}

/// The parsers of `--scheme` list no names, since they have messages of their own and take files.
fn offering_schemes(command: Command) -> Command {
    // clap takes only names that last for good.
    static SCHEMES: LazyLock<Vec<Scheme>> = LazyLock::new(|| Scheme::all().collect());
    let offer = |flag: Arg| match flag.get_value_parser().type_id() {
        parsed if parsed == TypeId::of::<Scheme>() => {
            flag.value_parser(PossibleValuesParser::new(SCHEMES.iter().map(Scheme::name)))
        }
        parsed if parsed == TypeId::of::<Suite>() => {
            flag.value_parser(PossibleValuesParser::new(Suite::all().map(|suite| suite.name())))
        }
        _ => flag,
    };
    command.mut_args(offer).mut_subcommands(offering_schemes)
}
