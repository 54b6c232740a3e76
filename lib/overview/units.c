/* Units of work that are in doubt, or were open far longer than the others. */
#include "overview/finders.h"
#include "stream/queue_set.h"

#define IN_DOUBT_AFTER MINUTE
#define LONG_UNIT (2 * MINUTE)
#define LONGEST_HABIT (30 * MINUTE) /* is too long even for a job that always takes so long */

enum { TIMES_USUAL = 10, UNITS_OF_A_HABIT = 4, QUEUES_NAMED = 4 };

struct long_unit {
    uint64_t id, messages, pinned;
    struct window time;
    int64_t length; /* at least */
    enum outcome outcome;
    bool is_exact;
    bool is_older_xa; /* it began before the log, and so may have been prepared then */
};

/* The units of work that have one application and one first queue. */
struct job {
    struct site *site;
    struct span appl;
    struct sample lengths;
    ARRAY(struct long_unit) long_ones;
};

static bool touches_chosen_queue(const struct overview *overview, const struct unit *unit)
{
    MAP_EACH (queue, &unit->queues, void)
        if (queue_set_has(&overview->queues, map_key(queue)))
            return true;
    return map_count(&overview->queues) == 0;
}

static struct site *first_site(struct overview *overview, const struct unit *unit)
{
    return unit->first_queue ? site_of(unit->first_queue)
                             : sites_enter(&overview->sites, overview->ledger.log, NULL);
}

static void say_application(struct buf *out, struct span appl)
{
    if (appl.len) {
        buf_add_string(out, " of application ");
        say_word(out, appl);
    }
}

/* mqlog-txn takes only one log. If no file has this log alone, mqlog-where lists the messages. */
void command_list_units(const struct overview *overview, struct trouble_row *row,
                        struct window time)
{
    const struct log *log = row->site->log;
    const bool is_apart = operands_have_log_apart(&overview->operands, log);

    if (is_apart) {
        buf_add_string(&row->command, "mqlog-txn -s -H -f txn,outcome,xid,appl,start_time,seconds,"
                                      "log_bytes,puts,gets,queues");
        command_add_name(&row->command, "-q", row->queue);
    } else {
        command_list_stays(row, "fate,put_txn,get_txn");
    }
    command_add_window(&row->command, "-W", time, span_of_log(log));
    command_finish(&row->command, &overview->operands, is_apart ? log : NULL);
}

static void add_in_doubt(struct overview *overview, const struct transaction *txn,
                         const struct unit *unit)
{
    struct site *site = first_site(overview, unit);
    const struct window time = {unit->last_time.from, site->log->last_time};
    size_t named = 0;

    if (!is_in_window(overview, (struct window){unit->began.from, NO_MOMENT}))
        return;
    struct trouble_row *row = row_at_site(overview, TROUBLE_INDOUBT, site, unit->xid);
    struct buf *out = &row->detail;

    if (out->len)
        return;
    trouble_row_add(row, txn->puts + txn->gets, time);
    buf_add_string(out, "A transaction");
    say_application(out, unit_putter(unit, ATTR_APPL));
    buf_add_string(out, " was prepared, and is not resolved when the log ends ");
    say_length(out, time.until - unit->last_time.until);
    buf_add_string(out, " later. It holds ");
    if (txn->puts + txn->gets == 0)
        buf_add_string(out, "no put or get that is in the log");
    else if (!txn->has_start)
        buf_add_string(out, "at least ");
    if (txn->puts)
        say_count(out, txn->puts, "put");
    if (txn->puts && txn->gets)
        buf_add_string(out, " and ");
    if (txn->gets)
        say_count(out, txn->gets, "get");
    MAP_EACH (queue, &unit->queues, void) {
        if (named == QUEUES_NAMED) {
            buf_printf(out, " and %zu more", map_count(&unit->queues) - named);
            break;
        }
        buf_printf(out, "%s%.*s", named++ ? ", " : " on ", SPAN_ARG(map_key(queue)));
    }
    buf_printf(out, ". Its XID is %.*s", SPAN_ARG(unit->xid));
}

static struct job *job_of(struct overview *overview, const struct unit *unit)
{
    struct site *site = first_site(overview, unit);

    buf_set(&overview->scratch, KEY_OF(site->number));
    buf_add(&overview->scratch, unit_putter(unit, ATTR_APPL));
    struct job *job = map_obtain(&overview->jobs, buf_span(&overview->scratch), sizeof *job);

    job->site = site;
    job->appl = span_from(map_key(job), sizeof site->number);
    return job;
}

void units_weigh(void *context, const struct transaction *txn, const struct unit *unit)
{
    struct overview *overview = context;
    const struct log *log = overview->ledger.log;
    /* A dump that is cut short leaves the outcome UNKNOWN, but shows all up to its end. */
    const bool runs_on =
        outcome_is_pending(txn->outcome) || (txn->why == WHY_CUT && txn->has_records);
    const struct window end = runs_on ? overview->units.now : unit->last_time;

    if (unit->began.until == NO_MOMENT || end.from == NO_MOMENT)
        return;
    if (runs_on && txn->is_prepared && unit->last_time.until != NO_MOMENT &&
        log->last_time - unit->last_time.until >= IN_DOUBT_AFTER) {
        if (touches_chosen_queue(overview, unit))
            add_in_doubt(overview, txn, unit);
        return;
    }
    if (txn->has_start && txn->puts + txn->gets == 0)
        return;
    const int64_t length = end.from > unit->began.until ? end.from - unit->began.until : 0;
    struct job *job = job_of(overview, unit);

    sample_offer(&job->lengths, length);
    sample_offer(&overview->unit_lengths, length);
    if (length >= LONG_UNIT && touches_chosen_queue(overview, unit))
        *ARRAY_PUSH(job->long_ones) = (struct long_unit){
            .id = txn->id,
            .messages = txn->puts + txn->gets,
            .pinned = (runs_on ? log->last_pos : txn->last_pos) - txn->first_pos,
            .time = {unit->began.from, end.from},
            .length = length,
            .outcome = runs_on ? OUTCOME_INFLIGHT : txn->outcome,
            .is_exact = txn->has_start && !unit->is_estimated,
            .is_older_xa = txn->first_pos < log->first_pos && span_starts(unit->xid, SPAN("XA:"))};
}

static const char *ending_of(const struct long_unit *unit)
{
    switch (unit->outcome) {
    case OUTCOME_COMMITTED:
        return "It committed";
    case OUTCOME_ROLLEDBACK:
        return "It rolled back";
    case OUTCOME_INFLIGHT:
        return unit->is_older_xa
                   ? "It is an XA transaction that is open from before the log to its end, and so "
                     "may be in doubt: dspmqtrn shows that"
                   : "It is still open when the log ends";
    default:
        return "The log does not show how it ended";
    }
}

/* `usual` is negative if there is no other unit to compare with. */
static void describe_long_unit(struct trouble_row *row, const struct job *job,
                               const struct long_unit *longest, int64_t usual)
{
    struct buf *out = &row->detail;
    struct number_text id;

    if (row->figure > 1) {
        buf_add_u64(out, row->figure);
        buf_add_string(out, " units of work");
        say_application(out, job->appl);
        buf_printf(out, " stayed open. The longest, %.*s,", SPAN_ARG(txn_format(&id, longest->id)));
    } else {
        buf_printf(out, "Unit of work %.*s", SPAN_ARG(txn_format(&id, longest->id)));
        say_application(out, job->appl);
    }
    buf_add_string(out, longest->is_exact ? " was open for " : " was open for at least ");
    say_length(out, longest->length);
    if (usual >= 0)
        say_usual(out, usual);
    buf_add_string(out, ", and pinned ");
    say_bytes(out, longest->pinned);
    buf_add_string(out, " of log. ");
    buf_add_string(out, ending_of(longest));
}

static void weigh_job(struct overview *overview, struct job *job)
{
    const int64_t of_all =
        overview->unit_lengths.offered > 1 ? sample_percentile(&overview->unit_lengths, 50) : -1;
    const int64_t own =
        job->lengths.offered >= UNITS_OF_A_HABIT ? sample_percentile(&job->lengths, 50) : of_all;
    const struct long_unit *longest = NULL;
    struct trouble_row *row = NULL;

    for (size_t i = 0; i < job->long_ones.count; i++) {
        const struct long_unit *unit = &job->long_ones.items[i];

        if (!is_in_window(overview, unit->time) ||
            (unit->length < TIMES_USUAL * own &&
             (unit->length < LONGEST_HABIT || unit->length < TIMES_USUAL * of_all)))
            continue;
        row = row_at_site(overview, TROUBLE_LONGUOW, job->site, map_key(job));
        trouble_row_add(row, unit->messages, unit->time);
        row->figure++;
        if (!longest || unit->length > longest->length)
            longest = unit;
    }
    if (!longest)
        return;
    const moment middle = longest->time.until - longest->length / 2;

    describe_long_unit(row, job, longest, longest->length >= TIMES_USUAL * own ? own : of_all);
    command_list_units(overview, row,
                       row->figure > 1 ? row->time : (struct window){middle, middle});
}

void find_long_units(struct overview *overview)
{
    MAP_EACH (job, &overview->jobs, struct job)
        weigh_job(overview, job);
    /* Only now is it known which operands give which log. */
    MAP_EACH (row, &overview->found.by_cause, struct trouble_row) {
        if (row->kind == TROUBLE_INDOUBT) {
            const moment later = row->time.until - SECOND;

            command_list_units(overview, row, (struct window){later, later});
        }
    }
}

void units_forget(struct overview *overview)
{
    MAP_EACH (job, &overview->jobs, struct job) {
        sample_free(&job->lengths);
        free(job->long_ones.items);
    }
    map_free(&overview->jobs);
    overview->jobs = (struct map){0};
    sample_free(&overview->unit_lengths);
}
