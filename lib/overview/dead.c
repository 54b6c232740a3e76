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

/* The letters of one row. A message that dies again is a second letter, but is counted once. */
struct letter_tally {
    struct trouble_row *row;
    uint64_t letters, waiting, gone;
};

struct letter_tallies {
    struct map by_row;
    struct map counted; /* a hash of the row, the MsgId and the payload */
};

static bool is_new_message(struct letter_tallies *tallies, const struct trouble_row *row,
                           const struct ledger_entry *stay)
{
    const uint64_t hash =
        hash_mix(hash_mix(hash_bytes(KEY_OF(stay->ids.msgid)), stay_payload(stay)), row->number);
    const size_t before = map_count(&tallies->counted);

    map_obtain(&tallies->counted, KEY_OF(hash), 0);
    return map_count(&tallies->counted) > before || id_is_zero(stay->ids.msgid);
}

static void count_letter(struct overview *overview, const struct dead_letters *letters,
                         struct letter_tallies *tallies)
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
    struct letter_tally *tally = map_obtain(&tallies->by_row, KEY_OF(row->number), sizeof *tally);

    row->site = site;
    row->phrase = letter_advice(&letters->row);
    trouble_row_add(row, is_new_message(tallies, row, stay), time_of(letters));
    tally->row = row;
    tally->letters++;
    tally->waiting += stay->fate == FATE_ON_QUEUE;
    tally->gone += letter_is_gone(stay);
}

/* Says nothing where the log does not show it. */
static void say_how_many_wait(struct buf *out, const struct letter_tally *tally)
{
    const bool is_one = tally->row->count == 1;

    if (tally->gone == tally->letters)
        buf_printf(out, ", and %s no longer there", is_one ? "is" : "are");
    else if (tally->waiting == tally->row->count)
        buf_printf(out, ", and %s still there", is_one ? "is" : "are");
    else if (tally->waiting)
        buf_printf(out, ", and %" PRIu64 " %s still there", tally->waiting,
                   tally->waiting == 1 ? "is" : "are");
}

static void describe(const struct overview *overview, const struct letter_tally *tally)
{
    struct trouble_row *row = tally->row;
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
    if (tally->letters > row->count)
        buf_printf(out, ", %" PRIu64 " times in all", tally->letters);
    say_how_many_wait(out, tally);
    if (row->phrase)
        buf_printf(out, ": %s", row->phrase);

    buf_add_string(&row->command, "mqlog-dlq -a -H -f time,queue,msgid,dlh.reason,dlh.destq,live");
    command_add_name(&row->command, "-d", queue);
    command_add_name(&row->command, "-R", reason);
    if (overview->window.is_given)
        command_add_window(&row->command, "-W", row->time, overview->span);
    command_finish(&row->command, &overview->operands, NULL);
}

void find_dead_letters(struct overview *overview)
{
    struct dead_letters letters = {.reads_notes = true, .queues.needs_a_sign = true};
    struct letter_tallies tallies = {0};

    MAP_EACH (site, &overview->sites.all, struct site)
        overview->may_have_dead_letters |= span_is(site->name, DEFAULT_DEAD_QUEUE);
    if (!overview->may_have_dead_letters)
        return;
    dead_letters_open(&letters, &overview->ledger);
    while (dead_letters_next(&letters)) {
        site_of(letters.entry.queue)->has_dead_letters |=
            dead_queues_have(&letters.queues, &letters.entry);
        count_letter(overview, &letters, &tallies);
    }
    dead_letters_free(&letters);
    MAP_EACH (tally, &tallies.by_row, struct letter_tally)
        describe(overview, tally);
    map_free(&tallies.by_row);
    map_free(&tallies.counted);
}
