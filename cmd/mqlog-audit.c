/* mqlog-audit: a trail of every stay, which grows by one dump at a time. */
#include "audit/night.h"
#include "audit/verify.h"
#include "base/io.h"
#include "cli/rows.h"
#include "stream/escape.h"

static const struct program program = {
    "mqlog-audit", "gk:nvx",
    "mqlog-audit [-gx] [-k SPEC]... DIR [FILE ...]\n"
    "       mqlog-audit -n | -v DIR\n"
    "Adds the new records of a dump or a stream to the audit trail in DIR.\n"
    "  -g       accept that part of the log is lost; it can never be added later\n"
    "  -k SPEC  from now on, record each message's key (its business reference), from\n"
    "           " KEY_SPEC_FORMS "\n"
    "  -x       from now on, keep no bodies or properties\n"
    "  -n       print the LSN at which the next dump should start\n"
    "  -v       check the trail's files against their SHA-256 sums\n"
    "example: dmpmqlog -m DUMMY -s \"$(mqlog-audit -n trail)\" | mqlog-audit trail QM1=-",
    TAKES_FILTER};

static struct audit_trail trail;
static struct night night;
static struct buf key_specs; /* those given, as the trail saves them */

static void print_next_lsn(void)
{
    struct sink *out = cli_output();
    struct lsn_text lsn;

    trail_read(&trail, NULL);
    if (trail.runs) {
        buf_printf(&out->pending, "%s\n", lsn_format(&lsn, trail.next).ptr);
        return;
    }
    inform(NULL,
           "there is no trail in %s yet: dump from the oldest extent, with dmpmqlog -m DUMMY -n "
           "EXTENT",
           trail.folder);
    status_raise(STATUS_NO);
}

static void verify(void)
{
    struct table *table = cli_table(VERIFY_COLUMNS);

    trail_lock_to_read(&trail);
    trail_read(&trail, NULL);
    if (trail.runs == 0)
        failure(NULL, "there is no trail in %s: check the folder's name", trail.folder);
    else if (!trail_verify(&trail, table))
        status_raise(STATUS_NO);
}

/* -k and -x hold for later runs too, so that one made by hand keeps what the others do. */
static void recall_options(void)
{
    struct buf saved = {0}, spec = {0};

    night.omits_bodies |= trail.omits_bodies;
    if (key_specs.len)
        return;
    for (struct span rest = unescape_into(&saved, buf_span(&trail.key_spec)); rest.len;) {
        buf_set(&spec, span_take_until(&rest, '\0'));
        if (!key_spec_parse(ARRAY_PUSH(night.keys.specs), buf_string(&spec), true))
            cli_give_up();
    }
    buf_free(&saved);
    buf_free(&spec);
}

static void add_key_spec(const char *spec)
{
    if (!key_finder_open(&night.keys, spec))
        cli_give_up();
    buf_separate(&key_specs, "%00");
    escape_add(&key_specs, span_of(spec));
}

static void add_row(void *context, struct row *row)
{
    night_add_row(context, row);
}

/* The lock is taken only once the input has ended, so a slow dump holds up no one. */
static void add_input(void)
{
    static struct row_reader reader = {.defers_damage = true};

    cli_output();
    trail_read(&trail, NULL);
    recall_options();
    cli_read_rows(&reader, (struct row_consumer){.take = add_row, .context = &night});
    if (!night_is_whole(&night, &trail) || status_now() == STATUS_FAILED)
        cli_give_up();

    trail_free(&trail);
    trail_lock(&trail);
    if (!night_join(&night, &trail))
        cli_give_up();
    if (!night.added && night.omits_bodies && !trail.omits_bodies)
        warning(NULL, "nothing was new, so -x (keep no bodies) is not remembered: give it to the "
                      "next run too");
    trail.omits_bodies |= night.omits_bodies;
    if (key_specs.len)
        buf_set(&trail.key_spec, buf_span(&key_specs));
    if (night.added)
        night_write(&night, &trail);
    night_free(&night);
}

int main(int argc, char **argv)
{
    const char *argument;
    int mode = 0;

    cli_start(&program, argc, argv);
    for (int option; (option = cli_option(&argument)) != 0;) {
        if (option == 'n' || option == 'v')
            cli_set_mode(&mode, option);
        else if (option == 'g')
            night.accepts_gaps = true;
        else if (option == 'x')
            night.omits_bodies = true;
        else
            add_key_spec(argument);
    }
    trail.folder = cli_take_operand();
    if (!trail.folder || trail.folder[0] == '\0' || strcmp(trail.folder, "-") == 0 ||
        io_is_regular_file(trail.folder))
        cli_usage_error("name the trail's folder first, as in: mqlog-audit trail dump.txt");
    if (mode && (cli_take_operand() || key_specs.len || night.accepts_gaps || night.omits_bodies))
        cli_usage_error("-%c takes only the trail's folder", mode);

    if (mode == 'n')
        print_next_lsn();
    else if (mode == 'v')
        verify();
    else
        add_input();
    trail_free(&trail);
    buf_free(&key_specs);
    return cli_finish();
}
