#include "overview/traffic.h"

#include <inttypes.h>

#include "base/zone.h"
#include "ledger/stay_table.h"
#include "overview/words.h"

const unsigned percentiles_shown[PERCENTILES] = {50, 95, 100};

/* One application's messages on one queue. */
struct flow {
    const struct site *site;
    struct span appl;
    struct traffic_cell *latest;
};

static struct flow *flow_at(struct traffic *traffic, const struct site *site, struct span appl)
{
    buf_set(&traffic->key, KEY_OF(site->number));
    buf_add(&traffic->key, appl);
    struct flow *flow = map_obtain(&traffic->flows, buf_span(&traffic->key), sizeof *flow);

    flow->site = site;
    flow->appl = span_from(map_key(flow), sizeof site->number);
    return flow;
}

static struct flow *flow_of_stay(struct traffic *traffic, const struct site *site,
                                 const struct stay *stay)
{
    const struct open_entry *open = stay ? stay->view : NULL;

    return open && open->number < traffic->flow_of.count && traffic->flow_of.items[open->number]
               ? traffic->flow_of.items[open->number]
               : flow_at(traffic, site, NO_SPAN);
}

/* The zone's clocks may have been changed between the start and `time`. */
static moment start_of_interval(moment time, int64_t interval)
{
    const int64_t ahead = zone_ahead(time);
    const moment local = moment_floor(time + ahead, interval),
                 start = local - zone_ahead(local - ahead);

    return start <= time ? start : local - ahead;
}

/* NULL for a queue or a time that is not asked for. */
static struct traffic_cell *cell_at(struct traffic *traffic, struct flow *flow, moment time)
{
    struct traffic_cell *cell = flow->latest;

    if (!flow->site->is_chosen ||
        period_overlap(traffic->window, (struct window){time, time}) != OVERLAP_WHOLE)
        return NULL;
    if (cell && cell->start != NO_MOMENT && time >= cell->start && time < cell->end)
        return cell;
    const moment start = time == NO_MOMENT ? NO_MOMENT : start_of_interval(time, traffic->interval);

    buf_set(&traffic->key, KEY_OF(start));
    buf_add(&traffic->key, map_key(flow));
    cell = map_obtain(&traffic->by_flow_and_start, buf_span(&traffic->key), sizeof *cell);
    if (!cell->site) {
        *cell = (struct traffic_cell){.site = flow->site, .appl = flow->appl, .start = start};
        cell->end = time == NO_MOMENT ? NO_MOMENT : zone_round_up(time + 1, traffic->interval);
        *ARRAY_PUSH(traffic->cells) = cell;
    }
    return flow->latest = cell;
}

void traffic_add_step(struct traffic *traffic, const struct site *site, const struct step *step)
{
    const struct row_facts *facts = step->facts;
    const bool is_put = facts->op == OP_PUT && step->operation;
    struct flow *flow = is_put
                            ? flow_at(traffic, site, attrs_find(facts->note, attr_keys[ATTR_APPL]))
                            : flow_of_stay(traffic, site, step->stay);
    struct traffic_cell *cell = cell_at(
        traffic, flow, facts->time.from != NO_MOMENT ? facts->time.from : facts->time.until);

    if (is_put) {
        const struct open_entry *open = step->stay->view;

        while (traffic->flow_of.count <= open->number)
            *ARRAY_PUSH(traffic->flow_of) = NULL;
        traffic->flow_of.items[open->number] = flow;
    }
    if (cell) {
        cell->puts += is_put;
        cell->gets += facts->op == OP_GET;
        cell->log_bytes += facts->logged;
    }
}

void traffic_add_rollback(struct traffic *traffic, const struct operation *operation, moment now)
{
    struct traffic_cell *cell =
        cell_at(traffic, flow_of_stay(traffic, site_of(operation->queue), operation->stay), now);

    if (cell)
        cell->rollbacks++;
}

void traffic_end_steps(struct traffic *traffic)
{
    free(traffic->flow_of.items);
    memset(&traffic->flow_of, 0, sizeof traffic->flow_of);
}

static int by_time_and_bytes(const void *a, const void *b)
{
    const struct traffic_cell *x = *(struct traffic_cell *const *)a,
                              *y = *(struct traffic_cell *const *)b;

    return x->start != y->start           ? ORDER_OF(x->start, y->start)
           : x->log_bytes != y->log_bytes ? ORDER_OF(y->log_bytes, x->log_bytes)
           : x->site != y->site           ? ORDER_OF(x->site->number, y->site->number)
                                          : span_compare(x->appl, y->appl);
}

static void add_wait(struct traffic *traffic, struct judge *judge, size_t index,
                     const struct ledger_entry *stay)
{
    const moment put = stay->put.time.from;
    struct traffic_cell *cell =
        cell_at(traffic, flow_at(traffic, site_of(stay->queue), stay_noted(stay, ATTR_APPL)), put);

    if (!cell)
        return;
    if (stay->fate == FATE_CONSUMED || stay->fate == FATE_SENT) {
        if (window_is_exact(stay->put.time) && window_is_exact(stay->get.time))
            sample_add(&cell->waits, stay->get.time.from - put);
        else
            traffic->estimates++;
    }
    const struct window reply = judge_stay(judge, index, stay).reply;

    if (window_is_exact(stay->put.time) && window_is_exact(reply))
        sample_add(&cell->replies, reply.from - put);
}

void traffic_add_waits(struct traffic *traffic, struct ledger *ledger, struct judge *judge)
{
    struct ledger_entry stay;

    for (size_t i = 0; i < ledger_count(ledger); i++) {
        ledger_read(ledger, i, &stay);
        if (entry_has_get(&stay) && stay.put.time.from != NO_MOMENT)
            add_wait(traffic, judge, i, &stay);
    }
    ARRAY_SORT(traffic->cells, by_time_and_bytes);
    if (traffic->estimates)
        inform(NULL,
               "the waits leave out %" PRIu64 " message%s whose times the log does not record",
               traffic->estimates, plural(traffic->estimates));
}

static void percentile_cells(struct table *table, struct sample *sample)
{
    for (size_t i = 0; i < PERCENTILES; i++)
        table_cell_seconds(table, sample->values.count ? 0 : NO_MOMENT,
                           sample_percentile(sample, percentiles_shown[i]), 3);
}

void traffic_print(const struct traffic *traffic, struct table *table)
{
    for (size_t i = 0; i < traffic->cells.count; i++) {
        struct traffic_cell *cell = traffic->cells.items[i];

        table_cell_time(table, cell->start);
        table_cell_escaped(table, cell->site->log->qmgr);
        table_cell_escaped(table, cell->site->name);
        say_word(table_cell(table), cell->appl);
        table_cell_number(table, (int64_t)cell->puts);
        table_cell_number(table, (int64_t)cell->gets);
        table_cell_number(table, (int64_t)cell->rollbacks);
        table_cell_number(table, (int64_t)cell->log_bytes);
        percentile_cells(table, &cell->waits);
        percentile_cells(table, &cell->replies);
        table_end_row(table);
    }
}

void traffic_cell_merge(struct traffic_cell *into, const struct traffic_cell *cell)
{
    into->puts += cell->puts;
    into->gets += cell->gets;
    into->rollbacks += cell->rollbacks;
    into->log_bytes += cell->log_bytes;
    for (size_t i = 0; i < cell->waits.values.count; i++)
        sample_add(&into->waits, cell->waits.values.items[i]);
    for (size_t i = 0; i < cell->replies.values.count; i++)
        sample_add(&into->replies, cell->replies.values.items[i]);
}

void traffic_cell_free(struct traffic_cell *cell)
{
    sample_free(&cell->waits);
    sample_free(&cell->replies);
}

void traffic_free(struct traffic *traffic)
{
    for (size_t i = 0; i < traffic->cells.count; i++)
        traffic_cell_free(traffic->cells.items[i]);
    free(traffic->cells.items);
    free(traffic->flow_of.items);
    map_free(&traffic->flows);
    map_free(&traffic->by_flow_and_start);
    buf_free(&traffic->key);
    *traffic = (struct traffic){.interval = traffic->interval, .window = traffic->window};
}
