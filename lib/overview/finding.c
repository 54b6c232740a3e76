#include "overview/finding.h"

const struct trouble_name trouble_names[TROUBLE_COUNT] = {
    [TROUBLE_INDOUBT] = {"indoubt", "In doubt"},
    [TROUBLE_LOST] = {"lost", "Lost"},
    [TROUBLE_DEAD] = {"dead", "Dead letters"},
    [TROUBLE_PURGED] = {"purged", "Purged"},
    [TROUBLE_EXPIRED] = {"expired", "Expired"},
    [TROUBLE_POISON] = {"poison", "Poison"},
    [TROUBLE_STALL] = {"stall", "Stall"},
    [TROUBLE_LONGUOW] = {"longuow", "Long unit"},
    [TROUBLE_DUPLICATE] = {"duplicate", "Duplicates"},
    [TROUBLE_UNKNOWN] = {"unknown", "Not known"},
};

struct trouble_row *trouble_row_for(struct trouble_rows *rows, enum trouble kind, struct span qmgr,
                                    struct span queue, struct span cause)
{
    const char letter = (char)kind;

    buf_set(&rows->key, KEY_OF(letter));
    buf_add(&rows->key, qmgr);
    buf_add_char(&rows->key, '\t');
    buf_add(&rows->key, queue);
    buf_add_char(&rows->key, '\t');
    buf_add(&rows->key, cause);
    struct trouble_row *row = map_obtain(&rows->by_cause, buf_span(&rows->key), sizeof *row);

    if (row->number == 0) {
        struct span key = span_from(map_key(row), 1);

        *ARRAY_PUSH(rows->all) = row;
        row->number = rows->all.count;
        row->kind = kind;
        row->qmgr = span_take_until(&key, '\t');
        row->queue = span_take_until(&key, '\t');
        row->cause = key;
        row->time = NO_WINDOW;
    }
    return row;
}

void trouble_row_add(struct trouble_row *row, uint64_t count, struct window time)
{
    row->count += count;
    window_widen(&row->time, time.from);
    window_widen(&row->time, time.until);
}

static int worst_first(const void *a, const void *b)
{
    const struct trouble_row *x = *(struct trouble_row *const *)a,
                             *y = *(struct trouble_row *const *)b;

    return x->kind != y->kind             ? ORDER_OF(x->kind, y->kind)
           : x->count != y->count         ? ORDER_OF(y->count, x->count)
           : x->time.from != y->time.from ? ORDER_OF(x->time.from, y->time.from)
                                          : ORDER_OF(x->number, y->number);
}

void trouble_rows_sort(struct trouble_rows *rows)
{
    ARRAY_SORT(rows->all, worst_first);
}

void trouble_rows_print(const struct trouble_rows *rows, struct table *table)
{
    for (size_t i = 0; i < rows->all.count; i++) {
        const struct trouble_row *row = rows->all.items[i];

        table_cell_escaped(table, span_of(trouble_names[row->kind].word));
        table_cell_escaped(table, row->qmgr);
        table_cell_escaped(table, row->queue);
        table_cell_time(table, row->time.from);
        table_cell_time(table, row->time.until);
        table_cell_number(table, (int64_t)row->count);
        buf_printf(table_cell(table), "%.*s%.*s.", SPAN_ARG(buf_span(&row->detail)),
                   SPAN_ARG(buf_span(&row->excerpt)));
        table_cell_escaped(table, buf_span(&row->command)); /* see overview/command.h */
        table_end_row(table);
    }
}

void trouble_rows_free(struct trouble_rows *rows)
{
    MAP_EACH (row, &rows->by_cause, struct trouble_row) {
        buf_free(&row->detail);
        buf_free(&row->excerpt);
        buf_free(&row->command);
    }
    map_free(&rows->by_cause);
    free(rows->all.items);
    buf_free(&rows->key);
    *rows = (struct trouble_rows){0};
}
