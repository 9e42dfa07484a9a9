#include "driver/report/page.h"

#include "driver/report/explain.h"
#include "driver/report/summary.h"
#include "driver/system/text.h"

/* Blue against orange, and maps in steps of lightness, suit every kind of colour vision. */
static const char style[] =
    ":root{color-scheme:light dark;--page:#fff;--card:#f6f7f9;--line:#d5d9df;--text:#1b1f24;"
    "--dim:#57606a;--pass:#0b62a8;--fail:#b23c00;--error:#7a3ea8;"
    "--l1:#e89a4a;--l2:#d4691a;--l3:#a03c08;--l4:#561c04}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#12151a;--card:#1b2027;--line:#39414c;"
    "--text:#e4e8ee;--dim:#9aa5b1;--pass:#6cb6ff;--fail:#ffa057;--error:#d2a8ff;"
    "--l1:#a85a1c;--l2:#d9772a;--l3:#ffa95e;--l4:#ffe3c2}}\n"
    "body{font:15px/1.45 system-ui,sans-serif;background:var(--page);color:var(--text);"
    "max-width:66rem;margin:1.5rem auto;padding:0 1rem;overflow-wrap:anywhere}\n"
    "h1{font-size:1.45rem;margin:0}h2{font-size:1.15rem;margin:1.6rem 0 .5rem}"
    "h3{font-size:1.05rem;margin:0}p{margin:.45rem 0}a{color:inherit}\n"
    "section{background:var(--card);border:1px solid var(--line);border-radius:8px;"
    "padding:.8rem 1rem;margin:.8rem 0}\n"
    ".pass,.fail,.error,.known{font-weight:600;white-space:nowrap}.pass{color:var(--pass)}"
    ".fail{color:var(--fail)}.error{color:var(--error)}\n"
    ".known,.dim,figcaption,.key,th{color:var(--dim)}.dim,figcaption,.key,table{font-size:.87rem}\n"
    ".pattern{border:1.5px solid var(--fail);border-radius:4px;padding:0 .4em;margin-right:.3em;"
    "white-space:nowrap}\n"
    ".scroll{overflow-x:auto;margin:.5rem 0}table{border-collapse:collapse;"
    "font-variant-numeric:tabular-nums;overflow-wrap:break-word}\n"
    "td,th{text-align:left;padding:.2rem 1.3rem .2rem 0;border-bottom:1px solid var(--line)}"
    ".r{text-align:right;white-space:nowrap}\n"
    "pre{font-size:.8rem;background:var(--page);border:1px solid var(--line);border-radius:4px;"
    "padding:.4rem .6rem;margin:.15rem 0 .5rem;white-space:pre-wrap}\n"
    "pre.command{user-select:all}.figures{display:flex;flex-wrap:wrap;gap:.5rem 2.5rem}"
    "figure{margin:.3rem 0}svg{display:block;max-width:100%;margin:.25rem 0}\n"
    ".map{background:var(--page);outline:1px solid var(--line);shape-rendering:crispEdges}"
    "path{stroke:currentColor;fill:none}\n"
    ".l1{color:var(--l1)}.l2{color:var(--l2)}.l3{color:var(--l3)}.l4{color:var(--l4)}\n"
    ".key i{display:inline-block;width:.8em;height:.8em;margin:0 .25em;background:currentColor}\n"
    "rect{fill:var(--pass)}rect.bad{fill:var(--l2)}.limit{stroke-dasharray:4 3;stroke-width:1.5}"
    "text{fill:var(--text);font-size:10px;text-anchor:middle}\n";

void page_begin(FILE *out, const char *title)
{
    fputs("<!doctype html>\n<html lang=en><meta charset=utf-8>\n"
          "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
          "<meta http-equiv=Content-Security-Policy "
          "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
          out);
    page_text(out, "<title>simverify: ", title, "</title>\n");
    fprintf(out, "<style>\n%s</style>\n", style);
}

void page_text(FILE *out, const char *before, const char *text, const char *after)
{
    if (!text || !text[0])
        return;
    fputs(before, out);
    put_markup(out, text);
    fputs(after, out);
}

void page_verdict(FILE *out, const json_t *result)
{
    static const char *const symbols[] = {"&#10003;", "&#10007;", "!"};
    enum verdict verdict = get_verdict(result);

    fprintf(out, "<span class=%s>%s %s</span>",
            summary_is_known_failure(result) ? "known" : verdict_names[verdict], symbols[verdict],
            explain_verdict(result));
}

void page_table(FILE *out, const char *alignment, json_t *rows)
{
    const json_t *row;
    size_t line;

    fputs("<div class=scroll><table>\n", out);
    json_array_foreach (rows, line, row) {
        fputs("<tr>", out);
        for (size_t column = 0; alignment[column]; column++) {
            fprintf(out, "<t%c%s>", line ? 'd' : 'h', alignment[column] == 'r' ? " class=r" : "");
            page_text(out, "", json_string_value(json_array_get(row, column)), "");
        }
        fputc('\n', out);
    }
    fputs("</table></div>\n", out);
    json_decref(rows);
}
