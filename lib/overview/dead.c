/* Dead letters, by destination and reason. */
#include <inttypes.h>

#include "ledger/dead_letters.h"
#include "mq/dead_letter.h"
#include "overview/finders.h"
#include "stream/queue_set.h"

/* A letter from a file has only the time in its header. */
static struct window time_of(const struct dead_letters *letters)
{
    return letters->entry.is_from_file ? letter_window(&letters->row) : letters->entry.put.time;
}

static void count_letter(struct overview *overview, const struct dead_letters *letters)
{
    const struct ledger_entry *stay = &letters->entry;
    const struct destination destination = letter_destination(&letters->row);
    struct site *site = site_of(stay->queue);
    struct buf *cause = buf_clear(&overview->scratch);

    if (!entry_put_committed(stay) || !is_in_window(overview, time_of(letters)) ||
        !(site->is_chosen || queue_set_has(&overview->queues, destination.queue)))
        return;
    queue_stem_add(cause, destination.queue);
    buf_printf(cause, "\t%.*s\t%.*s\t%d", SPAN_ARG(destination.qmgr),
               SPAN_ARG(letter_reason(&letters->row)), (int)letter_no_route(&letters->row));
    struct trouble_row *row =
        trouble_row_for(&overview->found, TROUBLE_DEAD, stay->qmgr, site->name, buf_span(cause));

    row->site = site;
    row->advice = letter_advice(&letters->row);
    row->figure += stay->fate == FATE_ON_QUEUE;
    trouble_row_add(row, 1, time_of(letters));
}

static void describe(const struct overview *overview, struct trouble_row *row)
{
    struct span cause = row->cause;
    const struct span queue = span_take_until(&cause, '\t'), qmgr = span_take_until(&cause, '\t'),
                      reason = span_take_until(&cause, '\t');
    struct buf *out = &row->detail;

    say_count(out, row->count, "message");
    if (queue.len)
        buf_printf(out, " for %.*s", SPAN_ARG(queue));
    if (queue.len && qmgr.len)
        buf_printf(out, " at %.*s", SPAN_ARG(qmgr));
    buf_add_string(out, row->count > 1 ? " became dead letters" : " became a dead letter");
    if (reason.len)
        buf_printf(out, " with %s%.*s", is_digit(reason.ptr[0]) ? "reason " : "", SPAN_ARG(reason));
    if (row->figure)
        buf_printf(out, ", and %" PRIu64 " %s still there", row->figure,
                   row->figure == 1 ? "is" : "are");
    if (row->advice)
        buf_printf(out, ": %s", row->advice);

    buf_add_string(&row->command, "mqlog-dlq -a -H -f time,queue,msgid,dlh.reason,dlh.destq,live");
    command_add_name(&row->command, "-d", queue);
    command_add_name(&row->command, "-R", reason);
    if (overview->window.is_given)
        command_add_window(&row->command, "-W", row->time, overview->span);
    command_finish(&row->command, &overview->operands, NULL);
}

void find_dead_letters(struct overview *overview)
{
    struct dead_letters letters = {.reads_notes = true};

    MAP_EACH (site, &overview->sites.all, struct site)
        overview->may_have_dead_letters |= span_is(site->name, DEFAULT_DEAD_QUEUE);
    if (!overview->may_have_dead_letters)
        return;
    dead_letters_open(&letters, &overview->ledger);
    while (dead_letters_next(&letters)) {
        site_of(letters.entry.queue)->has_dead_letters |=
            dead_queues_have(&letters.queues, &letters.entry);
        count_letter(overview, &letters);
    }
    dead_letters_free(&letters);
    MAP_EACH (row, &overview->found.by_cause, struct trouble_row)
        if (row->kind == TROUBLE_DEAD)
            describe(overview, row);
}
