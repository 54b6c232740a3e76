#include "overview/page.h"

#include "base/zone.h"
#include "chart/markup.h"
#include "overview/words.h"

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<style>\n"
    "body{font:15px/1.45 system-ui,sans-serif;color:#1d232a;background:#fff;max-width:960px;"
    "margin:2em auto;padding:0 1em;overflow-wrap:anywhere;print-color-adjust:exact}\n"
    "h1{font-size:1.7em;margin:0 0 .2em}\n"
    "h2{font-size:1.2em;margin:1.7em 0 .6em;padding-bottom:.2em;border-bottom:1px solid #c9ced4}\n"
    "h3{font-size:1em;margin:1.2em 0 .3em}\n"
    "h2,h3,h2+p{break-after:avoid}\n"
    "p{margin:.25em 0}\n"
    ".aside,code,small{color:#56606b}\n"
    ".aside{font-size:.9em}\n"
    ".tally{margin-top:.8em;line-height:2}\n"
    ".kind{background:var(--c);color:#fff;border-radius:3px;padding:.15em .55em;font-size:.85em;"
    "font-weight:600;white-space:nowrap;text-decoration:none}\n"
    ".grave{--c:#b3261e}.slow{--c:#9a5b00}.open{--c:#56606b}\n"
    ".finding{border-left:4px solid var(--c);padding:.1em 0 .1em .9em;margin:1em 0;"
    "break-inside:avoid}\n"
    ".finding h3{margin:0}\n"
    "small{font-weight:400;font-size:.9em;white-space:nowrap;margin-left:.5em}\n"
    "code{display:block;font-size:11px;background:#f3f5f7;padding:.35em .6em;margin-top:.4em;"
    "white-space:pre-wrap;user-select:all}\n"
    "figure{margin:0;break-inside:avoid}\n"
    "svg{display:block;width:100%;font-size:12px;fill:#56606b}\n"
    "table{border-collapse:collapse;width:100%;font-size:.85em;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.25em .45em;text-align:right;white-space:nowrap}\n"
    "td{border-top:1px solid #e4e7ea}\n"
    "th{color:#56606b;font-weight:600}\n"
    "th[colspan]{text-align:center;border-bottom:1px solid #c9ced4}\n"
    ".name{text-align:left;white-space:normal;min-width:8em}\n"
    "tr{break-inside:avoid}\n"
    "@page{margin:14mm}\n"
    "@media print{body{font-size:12px;margin:0;padding:0}code{font-size:9px}}\n"
    "</style>\n";

static const char method[] =
    "<h2>How this was found</h2>\n"
    "<p class=\"aside\">This page was made by mqlog-overview from MQ's recovery log, which has "
    "only persistent messages and does not name the application that gets one. Poison is a "
    "message that was rolled back 3 times or more. A stall is a wait of at least a minute and 6 "
    "times the queue's ordinary waits, which no burst or regular batch explains. A long unit of "
    "work was open for at least 2 minutes and 10 times the usual. A transaction is in doubt, or a "
    "message lost, only if the log goes on for a minute more. The manual page mqlog-overview(1) "
    "has the whole rules.</p>\n";

static void add_period(struct buf *out, struct window time)
{
    if (time.from == NO_MOMENT)
        return;
    say_time(out, time.from, NO_MOMENT);
    if (moment_floor(time.from, SECOND) == moment_floor(time.until, SECOND))
        return;
    buf_add_string(out, " to ");
    say_time(out, time.until, time.from);
}

void page_add_place(struct buf *out, struct span qmgr, struct span queue)
{
    markup_add_escaped(out, queue);
    if (qmgr.len && queue.len)
        buf_add_string(out, " on ");
    markup_add_escaped(out, qmgr);
}

static const char *class_of(enum trouble kind)
{
    return kind == TROUBLE_UNKNOWN                            ? "open"
           : kind == TROUBLE_STALL || kind == TROUBLE_LONGUOW ? "slow"
                                                              : "grave";
}

/* The window, as far as the logs reach into it. */
static struct window time_shown(const struct overview *overview)
{
    const moment *ends = overview->window.ends;
    struct window shown = overview->span;

    if (!overview->window.is_given || shown.from == NO_MOMENT ||
        period_overlap(&overview->window, shown) == OVERLAP_NONE)
        return shown;
    if (ends[0] > shown.from)
        shown.from = ends[0];
    if (ends[1] != NO_MOMENT && ends[1] < shown.until)
        shown.until = ends[1];
    return shown;
}

static void add_scope(const struct overview *overview, struct window shown, struct buf *out)
{
    const struct streams *streams = &overview->ledger.streams;
    struct map named = {0};
    size_t queues = 0;

    buf_add_string(out, "<p class=\"aside\">");
    for (size_t i = 0; i < streams->logs.count; i++)
        if (streams->logs.items[i]->qmgr.len)
            map_intern(&named, streams->logs.items[i]->qmgr);
    MAP_EACH (qmgr, &named, void) {
        markup_add_escaped(out, map_key(qmgr));
        buf_add_string(out, map_next(qmgr) ? ", " : " &#183; ");
    }
    map_free(&named);
    if (shown.from != NO_MOMENT) {
        add_period(out, shown);
        buf_add_string(out, " (");
        markup_add(out, span_of(zone_name()));
        buf_add_string(out, ") &#183; ");
    }
    MAP_EACH (site, &overview->sites.all, struct site)
        queues += site->is_chosen && site->name.len;
    say_count(out, queues, map_count(&overview->queues) ? "chosen queue" : "queue");
    buf_add_string(out, "</p>\n");
}

static void add_tally(const size_t counts[TROUBLE_COUNT], struct buf *out)
{
    buf_add_string(out, "<p class=\"tally\">");
    for (enum trouble kind = 0; kind < TROUBLE_COUNT; kind++)
        if (counts[kind])
            buf_printf(out, "<a class=\"kind %s\" href=\"#%s\">%s: %zu</a>\n", class_of(kind),
                       trouble_names[kind].word, trouble_names[kind].title, counts[kind]);
    buf_add_string(out, "</p>\n");
}

static void add_finding(const struct trouble_row *row, bool is_first_of_kind, struct buf *out)
{
    buf_printf(out, "<div class=\"finding %s\"", class_of(row->kind));
    if (is_first_of_kind)
        buf_printf(out, " id=\"%s\"", trouble_names[row->kind].word);
    buf_printf(out, "><h3>%zu. <span class=\"kind\">%s</span> ", row->number,
               trouble_names[row->kind].title);
    page_add_place(out, row->qmgr, row->queue);
    buf_add_string(out, " <small>");
    add_period(out, row->time);
    buf_add_string(out, "</small></h3>\n<p>");
    markup_add_escaped(out, buf_span(&row->detail));
    buf_add_string(out, ".</p>\n<code>");
    markup_add(out, buf_span(&row->command));
    buf_add_string(out, "</code></div>\n");
}

/* Numbers the rows that are on the page, and gives the others 0. */
static void add_findings(struct trouble_rows *found, const size_t counts[TROUBLE_COUNT],
                         struct buf *out)
{
    size_t seen[TROUBLE_COUNT] = {0}, number = 0;

    buf_add_string(out, "<h2>Findings, the worst first</h2>\n");
    for (size_t i = 0; i < found->all.count; i++) {
        struct trouble_row *row = found->all.items[i];
        const size_t before = seen[row->kind]++;

        row->number = before < FINDINGS_OF_A_KIND ? ++number : 0;
        if (row->number)
            add_finding(row, before == 0, out);
        else if (before == FINDINGS_OF_A_KIND)
            buf_printf(out,
                       "<p class=\"aside\">Left out: %zu more of this kind, and none larger. "
                       "Without -p, mqlog-overview lists them all.</p>\n",
                       counts[row->kind] - before);
    }
}

void page_write(struct overview *overview, struct buf *out)
{
    const struct window shown = time_shown(overview);
    const size_t count = overview->found.all.count;
    size_t counts[TROUBLE_COUNT] = {0};

    for (size_t i = 0; i < count; i++)
        counts[overview->found.all.items[i]->kind]++;
    buf_printf(out, "%s<title>MQ overview ", head);
    add_period(out, shown);
    buf_add_string(out, "</title>\n</head>\n<body>\n<h1>MQ overview: ");
    if (count)
        say_count(out, count, "finding");
    else
        buf_add_string(out, "no findings");
    buf_add_string(out, "</h1>\n");
    add_scope(overview, shown, out);
    if (count) {
        add_tally(counts, out);
        add_findings(&overview->found, counts, out);
    }
    page_add_charts(overview, shown, out);
    page_add_traffic(overview, out);
    buf_printf(out, "%s</body>\n</html>\n", method);
}
