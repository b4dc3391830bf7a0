//! HTTP clients: the method and body decide between a download, a send and a delete.

use crate::deed::Deed;
use crate::judge::is_loopback;
use crate::programs::line::{Rest, after, tail};
use crate::programs::pattern::fits;
use crate::programs::perform::{destroy_remote, is_stream};
use crate::word::Word;

const CURL_BODIES: &str = "-d|--data|--data-ascii|--data-binary|--data-urlencode|--json|-F|--form";
/// Each of these sends the request somewhere other than where its URL says.
const CURL_DETOURS: &str = "-x|--proxy|--connect-to|--resolve|--socks5|--socks5-hostname|--preproxy";
/// Past this many URLs, the later ones are reported without the body, so that the work stays linear.
const MOST_URLS_WITH_BODY: usize = 16;

#[derive(Default)]
pub struct Request {
    pub method: Option<Word>,
    pub data: Vec<Word>,
    pub files: Vec<Word>,
    detoured: bool,
}

impl Request {
    pub fn deeds(&self, urls: &[Word]) -> Vec<Deed> {
        let has_body = !self.data.is_empty() || !self.files.is_empty();
        let usual = if has_body { "POST" } else { "GET" };
        let method = self.method.as_ref().map_or(usual.into(), |method| method.text.to_ascii_uppercase());
        let reads = !has_body && fits("GET|HEAD|OPTIONS|PROPFIND|LIST", &method);
        let asks_only = method == "POST" && self.files.is_empty() && is_graphql_query(&self.data);
        let mut deeds = Vec::new();
        for (count, url) in urls.iter().enumerate() {
            let to = (!self.detoured).then(|| url.clone());
            if let Some(path) = after(url, "file://") {
                deeds.push(if reads { Deed::Read(path) } else { Deed::Write(path) });
            } else if reads || asks_only && fits("*graphql*|*/gql*", &url.text) {
                deeds.push(Deed::Fetch(url.clone()));
            } else if method == "DELETE" && (self.detoured || !is_loopback(url)) {
                deeds.extend(destroy_remote(format!("sends a DELETE request to {}", url.text), to));
            } else {
                let what = match self.files.first().filter(|file| !is_stream(file)) {
                    Some(file) => format!("uploads {} to {}", file.text, url.text),
                    None => format!("sends a {method} request to {}", url.text),
                };
                let body = |words: &[Word]| -> Vec<Word> {
                    words.iter().take_while(|_| count < MOST_URLS_WITH_BODY).cloned().collect()
                };
                let mut files = body(&self.files);
                files.retain(|file| !is_stream(file));
                deeds.push(Deed::Send { what, to, data: body(&self.data), files });
            }
        }
        deeds
    }

    /// Adds `text`, `@file` or `name=@file;type=…`.
    pub fn add_field(&mut self, field: &Word) {
        let name_end = field.text.find(|c: char| !c.is_alphanumeric() && !"_-[].".contains(c)).unwrap_or(0);
        let marks = ["@", "=@", "=<", ":=@"];
        match marks.iter().find(|mark| field.text[name_end..].starts_with(**mark)) {
            Some(mark) => {
                let mut file = tail(field, name_end + mark.len());
                file.text.truncate(file.text.find(';').unwrap_or(file.text.len()));
                self.files.push(file);
            }
            None => self.data.push(field.clone()),
        }
    }
}

pub fn curl(rest: &Rest) -> Vec<Deed> {
    let line = rest.line;
    let mut request = Request { detoured: line.has(CURL_DETOURS), ..Request::default() };
    // With several requests on the line, the one that does most speaks for all.
    let methods = || line.values("-X|--request");
    request.method = methods().find(|method| !fits("GET|HEAD", &method.text)).or(methods().next()).cloned();
    line.values(CURL_BODIES).for_each(|field| request.add_field(field));
    request.data.extend(line.values("--data-raw|--form-string").cloned());
    if line.has("-G|--get") && request.files.is_empty() {
        request.data.clear();
    }
    request.files.extend(line.values("-T|--upload-file").cloned());
    let mut urls: Vec<Word> = rest.operands.iter().chain(line.values("--url")).cloned().collect();
    if urls.is_empty() {
        urls.extend(
            line.values("-K|--config").map(|file| Word::unknown(format!("the URL in {}", file.text))),
        );
    }
    let mut deeds = request.deeds(&urls);
    let headers = line.values("-H|--header").filter_map(|header| after(header, "@"));
    deeds.extend(headers.map(Deed::Read));
    deeds
}

pub fn wget(rest: &Rest) -> Vec<Deed> {
    let values = |names| rest.line.values(names).cloned();
    let request = Request {
        method: values("--method").next_back(),
        data: values("--post-data|--body-data").collect(),
        files: values("--post-file|--body-file").collect(),
        detoured: false,
    };
    let listed = values("-i|--input-file").map(|file| Word::unknown(format!("the URLs in {}", file.text)));
    request.deeds(&rest.operands.iter().cloned().chain(listed).collect::<Vec<_>>())
}

/// `http [METHOD] URL [ITEM…]`
pub fn httpie(rest: &Rest) -> Vec<Deed> {
    let mut request = Request::default();
    let mut operands = rest.operands;
    if let [method, others @ ..] = operands
        && !others.is_empty()
        && (fits("GET|HEAD|OPTIONS|POST|PUT|PATCH|DELETE", &method.text)
            || method.text.chars().all(|c| c.is_ascii_uppercase()))
    {
        request.method = Some(method.clone());
        operands = others;
    }
    let Some((url, items)) = operands.split_first() else { return Vec::new() };
    for item in items {
        let separator = item.text.find([':', '=', '@']).map_or("", |at| &item.text[at..]);
        let is_header = separator.starts_with(':') && !separator.starts_with(":=");
        if !is_header && !separator.starts_with("==") {
            request.add_field(item);
        }
    }
    request.data.extend(rest.line.values("--raw").cloned());
    if rest.line.piped && !rest.line.has("-I|--ignore-stdin") {
        request.files.push(Word::literal("-"));
    }
    let host = if url.text.starts_with(':') { "localhost" } else { "" };
    request.deeds(&[Word { text: format!("{host}{}", url.text), ..url.clone() }])
}

/// Whether the fields hold a GraphQL document that is plainly no mutation.
fn is_graphql_query(fields: &[Word]) -> bool {
    let is_query = |field: &Word| {
        let document = field.text.strip_prefix("query=").or_else(|| {
            field
                .text
                .split_once("\"query\"")?
                .1
                .trim_start()
                .strip_prefix(':')?
                .trim_start()
                .strip_prefix('"')
        });
        document.is_some_and(|document| fits("query*|{*|fragment*", document.trim_start()))
    };
    let may_mutate = |field: &Word| field.text.contains("mutation") || field.text.contains("\\u");
    fields.iter().any(is_query) && !fields.iter().any(may_mutate)
}
