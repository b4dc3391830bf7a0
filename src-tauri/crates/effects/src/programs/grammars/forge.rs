//! `gh api` and its like, where fields turn a request into a POST.

use crate::deed::Deed;
use crate::programs::line::Rest;
use crate::word::Word;

use super::http::Request;

pub fn api(rest: &Rest) -> Vec<Deed> {
    let line = rest.line;
    let mut request = Request::default();
    request.method = line.values("-X|--method").next_back().cloned();
    line.values("-F|--field").for_each(|field| request.add_field(field));
    request.data.extend(line.values("-f|--raw-field").cloned());
    if request.method.as_ref().is_some_and(|method| method.text.eq_ignore_ascii_case("GET")) {
        request.data.clear();
    }
    request.files.extend(line.values("--input").cloned());

    let Some(endpoint) = rest.operands.first() else { return Vec::new() };
    let usual_host = if line.program.starts_with("glab") { "gitlab.com/api/v4" } else { "api.github.com" };
    let host = line.values("--hostname").next_back().map_or(usual_host, |host| &host.text);
    let url = match endpoint.text.contains("://") {
        true => endpoint.text.clone(),
        false => format!("https://{host}/{}", endpoint.text.trim_start_matches('/')),
    };
    let mut deeds = request.deeds(&[Word { text: url, glob: false, ..endpoint.clone() }]);
    // Reading from the forge that the person is signed in to is like `gh pr view`, not like opening a site.
    deeds.retain(|deed| !matches!(deed, Deed::Fetch(_)) || endpoint.text.contains("://"));
    deeds
}
