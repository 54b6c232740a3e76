#include "dlq/tally.h"

#include <inttypes.h>

#include "mq/dead_letter.h"

enum { REPEATS_NAMED = 3 };

/* Its key is its first cells and `noroute`, with tabs between them. */
struct tally_row {
    uint64_t count;
    struct window times;
    const char *advice;
    struct map msgids;
};

static struct tally_row *group_at_key(struct tally *tally)
{
    struct tally_row *group = map_find(&tally->groups, buf_span(&tally->key));

    if (!group) {
        group = map_add(&tally->groups, buf_span(&tally->key), sizeof *group);
        group->times = NO_WINDOW;
    }
    return group;
}

static void take_row(void *context, struct row *row)
{
    struct tally *tally = context;
    const struct destination destination = letter_destination(row);

    if (tally->rules)
        buf_printf(buf_clear(&tally->key), "%.*s\t%.*s", SPAN_ARG(row_attr(row, ATTR_RULE)),
                   SPAN_ARG(row_attr(row, ATTR_ACTION)));
    else
        buf_printf(buf_clear(&tally->key), "%.*s\t%.*s\t%.*s\t%.*s", SPAN_ARG(destination.queue),
                   SPAN_ARG(destination.qmgr), SPAN_ARG(letter_reason(row)),
                   SPAN_ARG(row_attr(row, ATTR_NOROUTE)));
    struct tally_row *group = group_at_key(tally);

    group->count++;
    group->advice = letter_advice(row);
    window_widen(&group->times, letter_window(row).from);
    map_intern(&group->msgids, row->col[COL_MSGID]);
}

/* Every rule is listed, in order, also if it takes nothing. */
struct row_consumer tally_open(struct tally *tally)
{
    for (size_t i = 0; tally->rules && i < tally->rules->list.count; i++) {
        const struct rule *rule = &tally->rules->list.items[i];

        buf_printf(buf_clear(&tally->key), "%" PRIu64 "\t%s", rule->line,
                   action_names[rule_action(rule)]);
        group_at_key(tally);
    }
    return (struct row_consumer){take_row, tally, NULL};
}

static void put_repeats(struct buf *cell, const struct tally_row *group,
                        const struct map *times_dead)
{
    uint64_t repeats = 0;

    MAP_EACH (msgid, &group->msgids, void) {
        const uint64_t *times = map_find(times_dead, map_key(msgid));

        if (!times)
            continue;
        warning(NULL, "MsgId %.*s was dead-lettered more than once (%" PRIu64 " times)",
                SPAN_ARG(map_key(msgid)), *times);
        if (++repeats <= REPEATS_NAMED)
            buf_printf(cell, "%s%.*s", repeats > 1 ? "," : "", SPAN_ARG(map_key(msgid)));
    }
    if (repeats > REPEATS_NAMED)
        buf_printf(cell, " and %" PRIu64 " more", repeats - REPEATS_NAMED);
}

static int largest_first(const void *a, const void *b)
{
    const struct tally_row *x = *(const struct tally_row *const *)a,
                           *y = *(const struct tally_row *const *)b;

    return x->count != y->count ? ORDER_OF(y->count, x->count)
                                : span_compare(map_key(x), map_key(y));
}

void tally_print(struct tally *tally, const struct map *times_dead, struct table *table)
{
    ARRAY(struct tally_row *) groups = {0};

    MAP_EACH (group, &tally->groups, struct tally_row)
        *ARRAY_PUSH(groups) = group;
    if (!tally->rules)
        ARRAY_SORT(groups, largest_first);
    for (size_t i = 0; i < groups.count; i++) {
        struct tally_row *group = groups.items[i];
        struct span key = map_key(group);

        for (int column = 0; column < (tally->rules ? 2 : 3); column++)
            table_cell_escaped(table, span_take_until(&key, '\t'));
        buf_add_u64(table_cell(table), group->count);
        table_cell_time(table, group->times.from);
        table_cell_time(table, group->times.until);
        put_repeats(table_cell(table), group, times_dead);
        if (!tally->rules) {
            table_cell_escaped(table, span_of(group->advice));
            table_cell_escaped(table, key);
        }
        table_end_row(table);
        map_free(&group->msgids);
    }
    free(groups.items);
    map_free(&tally->groups);
    buf_free(&tally->key);
}
