#include "ledger/dead_queues.h"

#include <inttypes.h>

#include "mq/dead_letter.h"
#include "stream/queue_set.h"

/* What the messages of one queue show. Its key is the queue manager, a tab, and the queue. */
struct queue_signs {
    struct span name;
    bool is_named;
    uint64_t letters;  /* with an MQDLH, and meant for another queue */
    uint64_t ordinary; /* without one, and either consumed here or addressed here */
    uint64_t waiting;  /* without one, and not known to be gone */
    bool is_from_file;
};

static struct queue_signs *signs_of(struct dead_queues *queues, const struct ledger_entry *entry)
{
    const struct span name = queue_label(entry->queue);

    buf_set(&queues->key, entry->qmgr);
    buf_add_char(&queues->key, '\t');
    buf_add(&queues->key, name);
    struct queue_signs *signs = map_find(&queues->seen, buf_span(&queues->key));

    if (!signs) {
        signs = map_add(&queues->seen, buf_span(&queues->key), sizeof *signs);
        signs->name = span_from(map_key(signs), entry->qmgr.len + 1);
        signs->is_named =
            span_is(name, DEFAULT_DEAD_QUEUE) ||
            (queues->named && map_count(queues->named) && queue_set_has(queues->named, name));
    }
    return signs;
}

void dead_queues_survey(struct dead_queues *queues, const struct ledger_entry *entry,
                        const struct row *row)
{
    struct queue_signs *signs = signs_of(queues, entry);
    const bool is_addressed_here =
        signs->name.len && (span_equal(jms_destination(row).queue, signs->name) ||
                            span_equal(letter_destination(row).queue, signs->name));

    queues->saw_log |= !entry->is_from_file;
    signs->is_from_file |= entry->is_from_file;
    if (entry->fate == FATE_PUT_ROLLEDBACK || row_has(row, ATTR_FORQ) || row_has(row, ATTR_NOROUTE))
        return;
    if (row_claims_dlh(row)) {
        signs->letters += !is_addressed_here;
    } else {
        signs->ordinary += is_addressed_here || letter_is_gone(entry);
        signs->waiting += !letter_is_gone(entry);
    }
}

/*
 * A queue is a dead-letter queue if the user or its name says so, if the input is only a file of
 * its messages (unless `needs_a_sign`), or if it has letters and no more ordinary messages than
 * letters. The count matters because one dead letter that was reloaded with its header must not
 * make an application's queue look dead: the messages waiting there would be sent again.
 */
static bool is_dead(const struct dead_queues *queues, const struct queue_signs *signs)
{
    const bool is_all_that_was_given =
        !queues->needs_a_sign && !queues->saw_log && map_count(&queues->seen) == 1;

    return signs->is_named || is_all_that_was_given ||
           (signs->letters > 0 && signs->letters >= signs->ordinary);
}

bool dead_queues_have(struct dead_queues *queues, const struct ledger_entry *entry)
{
    return is_dead(queues, signs_of(queues, entry));
}

void dead_queues_report(const struct dead_queues *queues)
{
    MAP_EACH (signs, &queues->seen, struct queue_signs)
        if (signs->waiting && (signs->letters || signs->is_from_file) && !is_dead(queues, signs))
            warning(NULL,
                    "left out %" PRIu64 " message%s with no MQDLH on %.*s, which does not seem to "
                    "be a dead-letter queue: if it is one, name it with -q",
                    signs->waiting, plural(signs->waiting),
                    SPAN_ARG(signs->name.len ? signs->name : SPAN("an unnamed queue")));
}

void dead_queues_free(struct dead_queues *queues)
{
    map_free(&queues->seen);
    buf_free(&queues->key);
}
