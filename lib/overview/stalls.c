/* Which backlogs are stalls. Those that a burst or a regular batch explains are not. */
#include <inttypes.h>

#include "overview/finders.h"
#include "overview/waits.h"

enum { FEW_MESSAGES = 3, MESSAGES_TO_SHOW_A_PACE = 10, FAR_TOO_LATE = 10 };

struct queue_waits {
    struct waits waits;
    struct gauge gauge;
    size_t next_silence;
};

/* Most SYSTEM queues hold the queue manager's own state, which waits there by design. */
static bool carries_traffic(const struct site *site)
{
    return !site->has_dead_letters &&
           (!site->is_system || span_has(site->name, ".TRANSMIT.") ||
            span_has(site->name, ".MANAGED.") || span_has(site->name, ".DEFAULT."));
}

/* False for a message whose wait is not known, or says nothing about the consumer. */
static bool wait_of(const struct ledger_entry *stay, struct wait *wait)
{
    const moment left = time_of_leaving(stay);
    const bool was_discarded = stay->fate == FATE_PURGED || stay->fate == FATE_EXPIRED;

    *wait =
        (struct wait){.ready = stay->put.end_pos ? stay->put.end_time.until : stay->put.time.until,
                      .got = left == NEVER ? stay->log->last_time : left,
                      .end = left == NEVER                ? WAIT_GOES_ON
                             : stay->fate == FATE_PURGED  ? WAIT_PURGED
                             : stay->fate == FATE_EXPIRED ? WAIT_EXPIRED
                                                          : WAIT_GOT};
    return left != NO_MOMENT && wait->ready != NO_MOMENT && stay->backouts < POISON_BACKOUTS &&
           stay->put.outcome == OUTCOME_COMMITTED &&
           !(was_discarded && site_discards_routinely(site_of(stay->queue)));
}

/* Returns whether any queue may have a backlog. */
static bool learn_usual_waits(struct overview *overview, struct queue_waits *all)
{
    struct ledger_entry stay;
    struct wait wait;
    bool has_backlog = false;

    for (size_t i = 0; i < ledger_count(&overview->ledger); i++) {
        ledger_read(&overview->ledger, i, &stay);
        if (wait_of(&stay, &wait))
            waits_learn(&all[site_of(stay.queue)->number].waits, wait);
    }
    MAP_EACH (site, &overview->sites.all, struct site)
        if (site->is_chosen && carries_traffic(site))
            has_backlog |= waits_settle(&all[site->number].waits);
    return has_backlog;
}

static void find_backlogs(struct overview *overview, struct queue_waits *all)
{
    struct ledger *ledger = &overview->ledger;
    struct ledger_entry stay;
    struct wait wait;

    ledger_rewind(ledger);
    for (struct stray_get get; ledger_next_stray(ledger, &get);)
        if (get.queue && all[site_of(get.queue)->number].waits.late)
            gauge_add_older(&all[site_of(get.queue)->number].gauge, &get);
    for (size_t i = 0; i < ledger_count(ledger); i++) {
        ledger_read(ledger, i, &stay);
        struct queue_waits *queue = &all[site_of(stay.queue)->number];

        if (queue->waits.late == 0)
            continue;
        if (time_of_leaving(&stay) == NO_MOMENT) {
            waits_add_unknown(&queue->waits);
            continue;
        }
        const uint64_t depth = gauge_add_stay(&queue->gauge, &stay);

        if (wait_of(&stay, &wait))
            waits_add(&queue->waits, wait, depth);
    }
}

/* A run whose last messages were never got lasts until the end of the log. */
static void close_at_end_of_log(struct late_run *run, const struct site *site)
{
    const struct wait oldest = {run->waiting_from, site->log->last_time, WAIT_GOES_ON};

    if (run->waiting == 0)
        return;
    run->until = oldest.got;
    if (wait_length(oldest) > wait_length(run->worst)) {
        run->worst = oldest;
        run->count_to_worst = run->count - run->waiting + 1;
    }
}

/* The times in a run in which nothing was got. */
struct silences {
    int64_t longest;
    int64_t stopped; /* the sum of those that are too long for the work on one message */
};

/* A consumer that needs a good while for each message sometimes needs several times that. */
static bool is_stop(const struct waits *waits, const struct late_run *run, int64_t silence)
{
    const int64_t time_for_each = (run->until - run->from - silence) / (int64_t)run->count;

    return silence >= 2 * waits->late && silence >= 10 * time_for_each;
}

static struct silences silences_in(const struct site *site, struct queue_waits *queue,
                                   const struct late_run *run)
{
    const struct window *all = site->silences.items;
    struct silences found = {0};

    while (queue->next_silence < site->silences.count &&
           all[queue->next_silence].until <= run->from)
        queue->next_silence++;
    for (size_t i = queue->next_silence; i < site->silences.count && all[i].from < run->until;
         i++) {
        const int64_t length = (all[i].until < run->until ? all[i].until : run->until) -
                               (all[i].from > run->from ? all[i].from : run->from);

        if (length > found.longest)
            found.longest = length;
        if (is_stop(&queue->waits, run, length))
            found.stopped += length;
    }
    return found;
}

/* While the waits grew, messages came or were got much faster than they otherwise are. */
static bool is_burst(const struct late_run *run, double mean_rate)
{
    const double usual = run->rate_before > mean_rate ? run->rate_before : mean_rate;
    const double count = (double)run->count_to_worst;

    return count >= 3 * usual * (double)(run->worst.ready - run->from) ||
           count >= 1.5 * usual * (double)(run->worst.got - run->first_got);
}

/* The manual has these rules in words. */
static bool is_stall(const struct waits *waits, const struct late_run *run,
                     struct silences silences, double mean_rate)
{
    const int64_t worst = wait_length(run->worst), far_too_late = FAR_TOO_LATE * waits->late;

    if (worst < 2 * waits->late || (run->count < FEW_MESSAGES && worst < far_too_late))
        return false;
    /* The last few are still there, on a queue where about as many are often left unread. */
    if (run->count == run->waiting && run->count <= 2 * waits->most_passed_over)
        return false;
    if (silences.longest >= far_too_late || 2 * silences.stopped >= worst)
        return true;
    /* The consumer was at work. A backlog that is there from the start is older than the dump. */
    if (run->is_first)
        return false;
    if (run->count_to_worst >= MESSAGES_TO_SHOW_A_PACE)
        return !is_burst(run, mean_rate);
    /* The waits did not grow, but stayed long for a good while. */
    return run->count >= (uint64_t)3 * MESSAGES_TO_SHOW_A_PACE &&
           run->until - run->from >= 3 * worst;
}

/* Whether backlogs clear by the clock: two thirds of the times between them are alike. */
static bool is_regular(const struct waits *waits)
{
    struct sample gaps = {0};
    size_t alike = 0;

    for (size_t i = 1; i < waits->runs.count; i++)
        if (waits->runs.items[i].waiting == 0)
            sample_add(&gaps, waits->runs.items[i].first_got - waits->runs.items[i - 1].first_got);
    const int64_t usual = sample_percentile(&gaps, 50);
    const size_t count = gaps.values.count;

    for (size_t i = 0; i < count; i++)
        alike += imaxabs(gaps.values.items[i] - usual) <= usual / 10;
    sample_free(&gaps);
    return alike >= 3 && 3 * alike >= 2 * count;
}

/*
 * The wait that a stall must reach on a queue that is drained in batches, and otherwise 0. It is
 * NEVER for a queue that fills from the start of the log and is read only once or twice.
 */
static int64_t limit_of_habit(const struct waits *waits, int64_t backed_up, int64_t whole)
{
    const size_t count = waits->runs.count;
    struct sample worsts = {0};

    if (count < 3)
        return count && waits->runs.items[0].is_first && 4 * backed_up >= 3 * whole ? NEVER : 0;
    if (2 * backed_up < whole && !is_regular(waits))
        return 0;
    for (size_t i = 0; i < count; i++)
        sample_add(&worsts, wait_length(waits->runs.items[i].worst));
    const int64_t limit = 3 * sample_percentile(&worsts, 50);

    sample_free(&worsts);
    return limit;
}

static void write_command(const struct overview *overview, struct trouble_row *row)
{
    static const int steps[] = {5, 10, 30, 60, 120, 300, 600, 1800, 3600};
    enum { SAMPLES = 30 };
    const struct log *log = row->site->log;
    const bool is_apart =
        operands_have_log_apart(&overview->operands, log) && !row->site->is_dynamic;
    struct window time = row->time;
    size_t step = 0;

    while (step + 1 < COUNT_OF(steps) && (time.until - time.from) / SECOND / steps[step] > SAMPLES)
        step++;
    if (is_apart) {
        buf_printf(&row->command, "mqlog-depth -H -f time,queue,curdepth,uncom,msgage -i %d",
                   steps[step]);
        command_add_name(&row->command, "-q", row->queue);
        time = (struct window){time.from - steps[step] * SECOND, time.until + steps[step] * SECOND};
    } else {
        command_list_stays(row, "fate,get_time,seconds");
    }
    command_add_window(&row->command, "-W", time, span_of_log(log));
    command_finish(&row->command, &overview->operands, is_apart ? log : NULL);
}

static void say_depth_and_end(struct buf *out, const struct late_run *run)
{
    buf_printf(out, ". The depth reached %s%" PRIu64, run->is_partial ? "at least " : "",
               run->depth);
    buf_add_string(out, run->waiting      ? ", and it has not cleared when the log ends at "
                        : run->was_purged ? ", and the queue was purged at "
                        : run->is_partial ? ", and it went on until at least "
                                          : ", and it cleared at ");
    say_time(out, run->until, run->from);
    if (run->is_partial)
        buf_add_string(out, ". It may have been worse, since the log does not show all of it");
}

static void add_row(struct overview *overview, struct site *site, struct waits *waits,
                    const struct late_run *run, int64_t silence)
{
    const struct window time = {run->from, run->until};

    if (run->count == 0 || !is_in_window(overview, time))
        return;
    struct trouble_row *row = row_at_site(overview, TROUBLE_STALL, site, KEY_OF(run->from));
    struct buf *out = &row->detail;

    trouble_row_add(row, run->count, time);
    buf_add_string(buf_clear(out), "From ");
    say_time(out, run->from, run->from);
    buf_add_string(out, ", ");
    say_count(out, run->count, "message");
    buf_add_string(out, run->count > 1 ? " waited for up to " : " waited for ");
    say_length(out, wait_length(run->worst));
    if (waits->prompt.offered)
        say_usual(out, sample_percentile(&waits->prompt, 50));
    if (silence >= SHORTEST_SILENCE) {
        buf_add_string(out, ". Nothing was got for ");
        say_length(out, silence);
    } else {
        buf_add_string(out, ". Gets went on, but too slowly");
    }
    say_depth_and_end(out, run);
    buf_clear(&row->command);
    write_command(overview, row);
}

static void join_runs(struct late_run *into, const struct late_run *later)
{
    if (into->count == 0)
        into->from = later->from;
    if (into->count == 0 || later->until > into->until)
        into->until = later->until;
    if (later->depth > into->depth)
        into->depth = later->depth;
    if (wait_length(later->worst) > wait_length(into->worst))
        into->worst = later->worst;
    into->count += later->count;
    into->waiting = later->waiting;
    into->was_purged = later->was_purged;
    into->is_partial |= later->is_partial;
}

/* Stalls with hardly a break between them are one row. */
static void weigh_backlogs(struct overview *overview, struct site *site, struct queue_waits *queue)
{
    struct waits *waits = &queue->waits;
    const int64_t whole = site->log->last_time - site->log->first_time;
    struct late_run joined = {0};
    int64_t backed_up = 0, joined_silence = 0;

    waits_finish(waits);
    site_note_get(site, (struct window){site->log->last_time, site->log->last_time});
    for (size_t i = 0; i < waits->runs.count; i++) {
        close_at_end_of_log(&waits->runs.items[i], site);
        backed_up += waits->runs.items[i].until - waits->runs.items[i].from;
    }
    const int64_t limit = limit_of_habit(waits, backed_up, whole);
    const double mean_rate =
        (double)waits->prompt.offered / (double)(whole > backed_up ? whole - backed_up : SECOND);

    for (size_t i = 0; i < waits->runs.count; i++) {
        const struct late_run *run = &waits->runs.items[i];
        const struct silences silences = silences_in(site, queue, run);

        if (wait_length(run->worst) < limit || !is_stall(waits, run, silences, mean_rate))
            continue;
        if (joined.count && run->from - joined.until > 4 * waits->late) {
            add_row(overview, site, waits, &joined, joined_silence);
            joined = (struct late_run){0};
            joined_silence = 0;
        }
        join_runs(&joined, run);
        if (silences.longest > joined_silence)
            joined_silence = silences.longest;
    }
    add_row(overview, site, waits, &joined, joined_silence);
}

void find_stalls(struct overview *overview)
{
    struct queue_waits *all = memory_zeroed(map_count(&overview->sites.all) + 1, sizeof *all);

    if (learn_usual_waits(overview, all))
        find_backlogs(overview, all);
    MAP_EACH (site, &overview->sites.all, struct site) {
        struct queue_waits *queue = &all[site->number];

        if (queue->waits.late)
            weigh_backlogs(overview, site, queue);
        waits_free(&queue->waits);
        gauge_free(&queue->gauge);
    }
    free(all);
}
