#include "check/report.h"

#include <inttypes.h>

#define USE_THE_PROBE "unless a layout line below mends it, find the layout with mqlog-check -p"

static const struct {
    const char *name, *claim, *advice;
} checks[CHECK_COUNT] = {
    [CHECK_RECORDS] =
        {"records", "records are whole",
         "a label has changed, or the text is damaged; mqlog-records names the lines"},
    [CHECK_LABELS] = {"labels", "records have the labels that they need",
                      "a label has changed, or lines are lost"},
    [CHECK_TYPES] = {"types", "types that touch messages are known",
                     "say what each unknown type is, with a RecordType line; mqlog-records names "
                     "any that is not shown"},
    [CHECK_ORDER] = {"order", "LSNs rise", "name the files in log order, and check each log apart"},
    [CHECK_STEPS] = {"steps", "LSNs step by the size of the record",
                     "records are missing, or of two logs: dump one log again, without -r"},
    [CHECK_CHAINS] = {"chains", "PrevLSN links each transaction",
                      "records of a transaction are missing, or not understood"},
    [CHECK_LENGTHS] = {"lengths", "messages are as long as their headers say",
                       "data is lost, or fields have moved: " USE_THE_PROBE},
    [CHECK_HEADERS] = {"headers", "headers have a known version and valid fields",
                       "this MQ stores messages otherwise: " USE_THE_PROBE},
    [CHECK_INDEXES] = {"indexes", "a header's map index is the MapIndex",
                       "the field has moved, or MapIndex means something else: " USE_THE_PROBE},
    [CHECK_SLOTS] =
        {"slots", "puts find slots free, and gets find them full",
         "puts or gets are missing or not understood; if no other check but fates failed, MQ took "
         "messages away with no get, and only those queues are in doubt"},
    [CHECK_TABLES] = {"tables", "checkpoints list the open transactions",
                      "the start or end of a transaction is missing or not understood, or a "
                      "restart rolled it back: see the error log"},
    [CHECK_TIMES] = {"times", "times go forward",
                     "the clock was set back, or Creation Time is not read rightly"},
    [CHECK_ENDING] = {"ending", "the dump ends properly", "the dump is cut short: dump it again"},
    [CHECK_FATES] = {"fates", "messages have a definite fate",
                     "mend what else failed; for what is left, mqlog-where -e -F UNKNOWN gives the "
                     "cause and the next step"},
};

static void write_count(struct buf *out, uint64_t count, const char *what)
{
    if (count)
        buf_printf(out, "%s: %" PRIu64 "\n", what, count);
}

static void write_checks(const struct checker *checker, struct buf *out)
{
    struct lsn_text first, last;

    buf_printf(out, "LSNs %s to %s\n", lsn_format(&first, checker->first_pos).ptr,
               lsn_format(&last, checker->last_pos).ptr);
    write_count(out, checker->early_gets, "Gets of messages put before the dump");
    write_count(out, checker->early_transactions, "Transactions begun before the dump");
    write_count(out, checker->early_messages,
                "Messages whose pieces are spoiled by where the dump starts");
    write_count(out, checker->without_data, "Puts without data, whose headers cannot be checked");
    buf_printf(out, "\n%-8s %9s %7s  %-16s %s\n", "check", "made", "failed", "first", "that");
    for (size_t i = 0; i < CHECK_COUNT; i++) {
        const struct score *score = &checker->scores[i];

        buf_printf(out, "%-8s %9" PRIu64 " %7" PRIu64 "  %-16s %s\n", checks[i].name, score->made,
                   score->failed, score->failed ? lsn_format(&first, score->first_pos).ptr : "-",
                   checks[i].claim);
    }
}

static void write_word(struct buf *out, uint64_t count, const char *meaning, struct span name)
{
    buf_printf(out, "%9" PRIu64 "  %-10s %.*s\n", count, meaning,
               SPAN_ARG(name.len ? name : SPAN("(not shown)")));
}

static void write_words(const struct words *words, struct buf *out)
{
    buf_add_string(out, "\nRecord types\n");
    MAP_EACH (type, &words->types, struct type_seen)
        write_word(out, type->count, type->is_known ? op_names[type->op].ptr : "unknown",
                   type_is_mqs(type) ? map_key(type) : NO_SPAN);
    buf_add_string(out, "\nLabels\n");
    for (enum label label = 0; label < LABEL_KEPT; label++)
        if (words->known[label])
            write_word(out, words->known[label], "known", span_of(label_name(label)));
    uint64_t hidden = words->other_lines;

    MAP_EACH (label, &words->labels, struct label_seen)
        if (label_is_mqs(words, label))
            write_word(out, label->count, "unknown", map_key(label));
        else
            hidden += label->count;
    if (hidden)
        write_word(out, hidden, "unknown", NO_SPAN);
}

/* The field has moved if just one word has its value in every header that lacks it. */
static void mend_offset(const struct votes *votes, const char *name, struct buf *out)
{
    size_t places = 0, at = 0;

    for (size_t i = 0; votes->headers && i < COUNT_OF(votes->for_word); i++) {
        if (votes->for_word[i] == votes->headers) {
            places++;
            at = 4 * i;
        }
    }
    if (places == 1)
        buf_printf(out, "%s%s %zu\t# it is there in %" PRIu64 " header%s\n",
                   votes->headers < 3 ? "# " : "", name, at, votes->headers,
                   plural(votes->headers));
}

/* Slack would hide a hole too, so nearly every step must need it, and nothing else be amiss. */
static void mend_steps(const struct checker *checker, struct buf *out)
{
    const struct score *scores = checker->scores, *steps = &scores[CHECK_STEPS];

    if (steps->failed >= 8 && steps->failed >= steps->made - steps->made / 10 &&
        checker->widest_excess < LSN_PAGE_SIZE && !scores[CHECK_LABELS].failed &&
        !scores[CHECK_SLOTS].failed && !scores[CHECK_ORDER].failed &&
        !scores[CHECK_CHAINS].failed && scores[CHECK_CHAINS].made)
        buf_printf(out, "LsnSlack %" PRIu64 "\t# nearly every step is off, yet the chains hold\n",
                   checker->widest_excess);
}

static void write_mends(const struct checker *checker, struct buf *out)
{
    const struct score *scores = checker->scores;
    const bool has_moved = scores[CHECK_LENGTHS].failed || scores[CHECK_INDEXES].failed;
    struct buf lines = {0};

    words_mend(&checker->words, &lines);
    if (scores[CHECK_LENGTHS].failed || scores[CHECK_HEADERS].failed)
        mend_offset(&checker->body_length, "BodyLength", &lines);
    mend_offset(&checker->map_index, "MapIndex", &lines);
    for (size_t version = 0; version < COUNT_OF(checker->has_version); version++)
        if (checker->has_version[version])
            buf_printf(&lines, "%sAcceptVersion %zu\t# %s\n", has_moved ? "# " : "", version,
                       has_moved ? "once its fields have been found"
                                 : "its lengths add up; only the probe checks every field");
    mend_steps(checker, &lines);
    if (lines.len) {
        buf_add_string(out, "\nLayout lines (one that starts with # is for you to decide)\n");
        buf_add(out, buf_span(&lines));
    }
    buf_free(&lines);
}

void check_report_write(const struct checker *checker, struct buf *out)
{
    write_checks(checker, out);
    write_words(&checker->words, out);
    if (!checker_is_sound(checker))
        buf_add_string(out, "\nFindings\n");
    for (size_t i = 0; i < CHECK_COUNT; i++)
        if (checker->scores[i].failed)
            buf_printf(out, "%s: %s\n", checks[i].name, checks[i].advice);
    write_mends(checker, out);
    buf_printf(out, "\nVerdict: %s\n", checker_is_sound(checker) ? "sound" : "NOT sound");
}
