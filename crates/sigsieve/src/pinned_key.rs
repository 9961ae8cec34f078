//! A pinned key that no scheme accepts would make every record malformed, so it is an error at once.

use crate::routing::Router;
use crate::scheme::Kind;
use crate::{Error, ErrorKind, Reason, Scheme, Verdict};

/// Passes if one of the router's schemes has no `problem` with the key.
pub(crate) fn check(
    router: &Router,
    problem: impl Fn(&Scheme) -> Option<Verdict>,
) -> Result<(), Error> {
    let problems: Option<Vec<_>> = router.schemes().map(|scheme| problem(&scheme)).collect();
    let Some(problems) = problems else { return Ok(()) };

    let weak_group = problems.iter().find(|problem| problem.reason() == Some(Reason::WeakScheme));
    let message = if let Some(detail) = weak_group.and_then(Verdict::detail) {
        format!("the pinned {detail} (--allow-weak)")
    } else if let Some(why) = why_its_scheme_is_not_allowed(router, problem) {
        format!("the pinned key fits no allowed scheme: {why}")
    } else if let Some(detail) = common_cause(router, &problems) {
        format!("the pinned {detail}")
    } else {
        "the pinned key is no valid public key of any scheme".into()
    };
    Err(Error::new(ErrorKind::Key, message))
}

fn why_its_scheme_is_not_allowed(
    router: &Router,
    problem: impl Fn(&Scheme) -> Option<Verdict>,
) -> Option<String> {
    let candidates =
        Scheme::all().filter(|scheme| router.pinned.is_none() && scheme.as_sdl().is_none());
    let fitting = candidates.filter(|scheme| problem(scheme).is_none()).last()?;
    router.admit(&fitting).err().map(|(_, why)| why)
}

/// What is wrong with a key's wrapping is the same on most schemes of BLS and ECDSA, which come first.
fn common_cause<'a>(router: &Router, problems: &'a [Verdict]) -> Option<&'a str> {
    let is_standard = |scheme: &Scheme| matches!(scheme.0, Kind::Bls(_) | Kind::Ecdsa(_));
    let problems = problems.get(..router.schemes().filter(is_standard).count().max(1))?;
    let last = problems.last()?;
    let is_common = 2 * problems.iter().filter(|&other| other == last).count() > problems.len();
    last.detail().filter(|_| is_common)
}
