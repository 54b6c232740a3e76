#include "dlq/letters.h"

#include <inttypes.h>

#include "dlq/pattern.h"
#include "dlq/unchosen.h"
#include "ledger/stay_table.h"
#include "mq/constants.h"
#include "stream/escape.h"
#include "stream/queue_set.h"

/* A letter whose time is only estimated is in the window if it may be. */
static bool is_in_window(struct letters *letters, const struct row *row)
{
    const struct window time = letter_window(row);

    if (!letters->window.is_given)
        return true;
    if (time.from != NO_MOMENT || time.until != NO_MOMENT)
        return period_overlap(&letters->window, time) != OVERLAP_NONE;
    letters->timeless++;
    return false;
}

static bool is_selected(struct letters *letters, const struct row *row)
{
    const struct span queue = unescape_into(&letters->scratch, letter_destination(row).queue),
                      name = letter_reason(row);
    bool has_destination = letters->patterns.count == 0, has_reason = letters->reasons.count == 0;
    int32_t reason;

    for (size_t i = 0; i < letters->patterns.count; i++)
        has_destination |= pattern_matches(letters->patterns.items[i], queue);
    if (!has_reason && name.len &&
        (span_to_i32(name, &reason) || constant_value(FAMILY_REASON, name, &reason)))
        for (size_t i = 0; i < letters->reasons.count; i++)
            has_reason |= letters->reasons.items[i] == reason;
    return has_destination && has_reason && is_in_window(letters, row);
}

/*
 * `entry` is NULL for a message from a file. What an earlier run of this program found stands,
 * but for a "yes" where the input has other rows of a log, which that run may not have seen.
 */
static const char *liveness(struct letters *letters, const struct row *row,
                            const struct ledger_entry *entry)
{
    const struct span said = row_attr(row, ATTR_LIVE);

    if (entry && (letter_is_gone(entry) || entry->fate == FATE_PUT_ROLLEDBACK))
        return "no";
    if (said.len && !(entry && letters->needs_whole_stream && span_is(said, "yes")))
        return span_is(said, "yes") ? "yes" : span_is(said, "no") ? "no" : "unknown";
    if (!entry || entry->fate == FATE_ON_QUEUE)
        return "yes";
    if (entry->fate == FATE_GET_PENDING)
        warning(&row->place,
                "a dead letter is held by a get that has not committed, so it may yet leave the "
                "queue (live=unknown): dump again when that transaction has ended");
    letters->doubted[entry->why]++;
    return "unknown";
}

/* A plain count is the one job that needs no verdicts. */
static bool needs_verdicts(const struct letters *letters)
{
    return !letters->is_for_tally || letters->passes_unchosen;
}

static hold_set judge_letter(struct letters *letters)
{
    struct dead_letters *dead = &letters->dead;

    if (row_has(&dead->row, ATTR_FORQ))
        judge_tell_destination(&letters->judge, dead->index, row_attr(&dead->row, ATTR_FORQ));
    ledger_read(&letters->ledger, dead->index, &dead->entry);
    return judge_stay(&letters->judge, dead->index, &dead->entry).holds;
}

static void pass_chosen(struct letters *letters, struct row *row)
{
    if (needs_verdicts(letters))
        row_set_verdict(row, judge_letter(letters), letters->accepted);
    if (needs_verdicts(letters) && letters->judge.has_keys)
        row_set_attr(row, ATTR_KEY, stay_noted(&letters->dead.entry, ATTR_KEY));
    if (handler_treat(&letters->handler, row)) {
        letters->sent++;
        row_emit(&letters->out, row);
    }
}

static void send(struct letters *letters, struct unchosen *unchosen)
{
    struct row *row = &letters->dead.row;
    const struct ledger_entry *entry =
        letters->dead.entry.is_from_file ? NULL : &letters->dead.entry;
    const bool is_chosen = is_selected(letters, row);

    if (!is_chosen && !letters->passes_unchosen)
        return;
    const struct span live = span_of(liveness(letters, row, entry));

    if ((span_is(live, "no") || (entry && entry->fate == FATE_PUT_PENDING)) &&
        !letters->takes_all) {
        letters->withheld++;
        return;
    }
    letters->waiting++;
    row_drop(row, ATTR_UNCHOSEN);
    if (entry || !letters->passes_unchosen)
        row_set_attr(row, ATTR_LIVE, live);
    if (!letters->passes_unchosen)
        pass_chosen(letters, row);
    else if (is_chosen)
        unchosen_try(unchosen, row, judge_letter(letters));
    else
        unchosen_pass(unchosen, row);
}

static void send_all(struct letters *letters)
{
    struct unchosen unchosen = {.out = letters->out,
                                .handler = &letters->handler,
                                .accepted = letters->accepted,
                                .keeps_routes = letters->is_for_tally};

    unchosen_open(&unchosen);
    while (dead_letters_next(&letters->dead))
        send(letters, &unchosen);
    unchosen_finish(&unchosen);
    letters->sent += unchosen.passed;
}

void letters_add(struct letters *letters, struct row *row)
{
    struct buf *note = buf_clear(&letters->scratch);

    if (row_is_message(row) && needs_verdicts(letters)) {
        judge_note(&letters->judge, note, row);
        if (key_finder_is_open(&letters->keys))
            stay_note_key(note, key_find(&letters->keys, row));
    }
    letters->needs_whole_stream |= row_is_log_record(row) && !row_has(row, ATTR_LIVE);
    streams_add(&letters->ledger.streams, row, buf_span(note), row_is_message(row));
}

bool letters_finish(struct letters *letters)
{
    struct ledger *ledger = &letters->ledger;
    struct dead_letters *dead = &letters->dead;

    ledger->keeps_backouts = needs_verdicts(letters);
    ledger_build(ledger);
    letters->judge.has_keys = key_finder_is_open(&letters->keys);
    letters->judge.takes_waiting = true;
    if (needs_verdicts(letters))
        judge_open(&letters->judge, ledger);
    if (letters->needs_whole_stream)
        streams_warn(&ledger->streams, "it is not known which messages are still on their queues");
    dead->queues.named = &letters->backout_queues;
    dead_letters_open(dead, ledger);
    if (ledger_count(ledger) && !period_settle(&letters->window, dead->span.from, dead->span.until))
        return false;
    send_all(letters);
    why_report(letters->doubted, "fate", "dead letter", "not known (live=unknown)");
    if (!letters->passes_unchosen)
        handler_report(&letters->handler);
    if (letters->timeless)
        inform(NULL, "-W leaves out %" PRIu64 " dead letter%s without a time", letters->timeless,
               plural(letters->timeless));
    dead_queues_report(&dead->queues);
    queue_set_warn(&letters->backout_queues, ledger_has_unnamed_queue(ledger));
    return true;
}

void letters_free(struct letters *letters)
{
    map_free(&letters->backout_queues);
    free(letters->patterns.items);
    free(letters->reasons.items);
    key_finder_free(&letters->keys);
    handler_free(&letters->handler);
    judge_free(&letters->judge);
    dead_letters_free(&letters->dead);
    ledger_free(&letters->ledger);
    buf_free(&letters->scratch);
}
