/* References that were put more than once on queues of one name. */
#include "ledger/stay_table.h"
#include "overview/finders.h"
#include "verdict/repeats.h"

static void mark_repeat(void *is_repeat, size_t earlier, size_t later)
{
    (void)earlier;
    ((uint8_t *)is_repeat)[later / 8] |= (uint8_t)(1U << later % 8);
}

static void count_repeat(struct overview *overview, size_t index)
{
    struct ledger_entry stay;

    ledger_read(&overview->ledger, index, &stay);
    if (!site_of(stay.queue)->is_chosen || !is_in_window(overview, stay.put.time))
        return;
    struct trouble_row *row =
        row_at_site(overview, TROUBLE_DUPLICATE, site_of(stay.queue), NO_SPAN);
    const struct span keys = stay_noted(&stay, ATTR_KEY);

    trouble_row_add(row, 1, stay.put.time);
    /* Of a batch's keys, any may be the one. */
    if (row->excerpt.len == 0 && span_index(keys, ',') == NOT_FOUND) {
        buf_add_string(&row->excerpt, ", such as ");
        say_word(&row->excerpt, keys);
    }
}

static void describe(const struct overview *overview, struct trouble_row *row)
{
    say_count(&row->detail, row->count, "message");
    buf_add_string(&row->detail, " repeated a reference that had already been put");
    command_list_stays(row, "fate,appl,key -D key");
    for (size_t i = 0; i < overview->key_specs.count; i++) {
        buf_add_string(&row->command, " -k");
        command_add_word(&row->command, span_of(overview->key_specs.items[i]));
    }
    command_finish(&row->command, &overview->operands, NULL);
}

void find_duplicates(struct overview *overview)
{
    const size_t count = ledger_count(&overview->ledger);
    uint8_t *is_repeat = memory_zeroed(count / 8 + 1, 1);

    repeats_find(&overview->ledger, true, mark_repeat, is_repeat);
    for (size_t i = 0; i < count; i++)
        if (is_repeat[i / 8] >> i % 8 & 1)
            count_repeat(overview, i);
    free(is_repeat);
    MAP_EACH (row, &overview->found.by_cause, struct trouble_row)
        if (row->kind == TROUBLE_DUPLICATE)
            describe(overview, row);
}
