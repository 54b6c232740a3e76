#include "depth/series.h"

#include "base/zone.h"

/* One wrong time in a log must not make years of samples. */
enum { SAMPLES_PER_PAUSE = 1000000 };

static void put_count(struct table *table, int64_t count, enum why why)
{
    struct buf *cell = table_cell(table);

    if (why == WHY_NONE)
        buf_add_i64(cell, count);
}

static void put_age(struct table *table, int64_t age)
{
    struct buf *cell = table_cell(table);

    if (age >= 0)
        seconds_add(cell, age, 0);
}

static void put_row(struct series *series, const struct queue_status *queue, moment time)
{
    struct table *table = series->table;
    const enum why why = queue_doubt(queue);

    buf_add_u64(table_cell(table), series->depth->row_pos);
    table_cell_lsn(table, series->depth->pos);
    table_cell_time(table, time);
    table_cell_escaped(table, queue->name);
    put_count(table, queue->curdepth, why);
    put_count(table, queue->uncom, why);
    put_age(table, why ? -1 : queue_age(queue, time));
    table_cell_escaped(table, why_word(why));
    table_end_row(table);
    series->rows++;
}

static void on_change(void *context, struct queue_status *queue)
{
    struct series *series = context;

    put_row(series, queue, series->depth->now);
}

/* A sample shows the state after every record up to and including its time. */
static void sample_before(void *context, moment limit)
{
    struct series *series = context;
    const moment first_from_limit = zone_round_up(limit, series->interval);

    if (series->next_sample == NO_MOMENT)
        series->next_sample = first_from_limit;
    if ((limit - series->next_sample) / series->interval > SAMPLES_PER_PAUSE) {
        warning(NULL,
                "the log's time leaps over more than %d samples between two records, and those are "
                "left out: give -i a longer interval to see them",
                SAMPLES_PER_PAUSE);
        series->next_sample = first_from_limit;
    }
    for (; series->next_sample < limit;
         series->next_sample = zone_round_up(series->next_sample + 1, series->interval))
        MAP_EACH (queue, &series->depth->queues, struct queue_status)
            put_row(series, queue, series->next_sample);
}

struct depth_watcher series_open(struct series *series, const struct depth *depth,
                                 struct table *table, int64_t interval)
{
    *series = (struct series){depth, table, interval, NO_MOMENT, 0};
    if (interval)
        return (struct depth_watcher){.time_passes = sample_before, .context = series};
    return (struct depth_watcher){.has_changed = on_change, .context = series};
}

void series_finish(struct series *series)
{
    if (series->interval == 0 || map_count(&series->depth->queues) == 0)
        return;
    if (series->depth->now == NO_MOMENT) {
        failure(NULL, "no row has a time, so there is nothing to sample: leave out -i");
        return;
    }
    sample_before(series, series->depth->now + 1);
    if (series->rows == 0)
        warning(NULL, "no round time falls within the dump, so there is no sample to print: give "
                      "-i a shorter interval");
}

void totals_print(const struct depth *depth, struct table *table)
{
    MAP_EACH (queue, &depth->queues, struct queue_status) {
        const enum why ever = queue->first_why ? queue->first_why : depth->why;
        const bool has_ages = depth->now != NO_MOMENT && ever == WHY_NONE;

        table_cell_escaped(table, queue->name);
        buf_add_u64(table_cell(table), queue->puts);
        buf_add_u64(table_cell(table), queue->gets);
        buf_add_u64(table_cell(table), queue->rollbacks);
        put_count(table, queue->peak, ever);
        put_count(table, queue->curdepth, queue->why ? queue->why : depth->why);
        put_age(table, has_ages && (queue->greatest_age > 0 || queue_age(queue, depth->now) >= 0)
                           ? queue->greatest_age
                           : -1);
        table_cell_seconds(table, 0, has_ages ? queue->hidden : NO_MOMENT, 3);
        table_cell_escaped(table, why_word(ever));
        table_end_row(table);
    }
}
