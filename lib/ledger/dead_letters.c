/*
 * Makes three passes over the ledger's messages. The first finds the dead-letter queues. The second
 * completes the set of the letters' MsgIds, and counts the letters that files hold. The third, in
 * dead_letters_next, keeps a history of the stays of each message with such a MsgId. A letter that
 * does not say where it was going is routed back to the queue that its history shows it came from.
 */
#include "ledger/dead_letters.h"

#include "mq/chain.h"
#include "mq/dead_letter.h"
#include "stream/escape.h"

/* How far back to look, so that a message that is sent again and again costs no more each time. */
enum { STAYS_RECALLED = 8 };

struct past_stay {
    struct past_stay *before;
    const struct log *log;
    struct span queue;
    struct destination home; /* its queue or, if it was a dead letter there, its destination */
    uint64_t put_pos, get_pos, get_txn;
    bool is_gone, was_backed_out, is_letter;
};

/* The stays of one message so far. A message is a MsgId and a payload. */
struct message_history {
    struct past_stay *latest;
    uint64_t deaths;
};

#define FORMAT_KEY SPAN("format")

static void start_pass(struct dead_letters *letters)
{
    ledger_rewind(letters->ledger);
    letters->next_index = 0;
}

/* Steps through the put rows of the stays, and reads each one's entry. */
static bool next_message(struct dead_letters *letters, struct ledger_row *found)
{
    if (letters->reads_notes && letters->next_index < ledger_count(letters->ledger)) {
        ledger_read(letters->ledger, letters->index = letters->next_index++, &letters->entry);
        return true;
    }
    while (ledger_next_row(letters->ledger, found)) {
        if (found->index != NOT_FOUND) {
            ledger_read(letters->ledger, letters->index = found->index, &letters->entry);
            return true;
        }
    }
    return false;
}

static void make_row_from_note(struct dead_letters *letters)
{
    const struct ledger_entry *entry = &letters->entry;
    struct row *row = &letters->row;

    row_set_words(row, entry->note);
    row_set_outcome(row, entry_put_committed(entry) ? OUTCOME_COMMITTED : OUTCOME_UNKNOWN);
    row->col[COL_QUEUE] = queue_label(entry->queue);
    row->col[COL_MSGID] = id_format(letters->msgid, entry->ids.msgid);
    row->col[COL_FORMAT] = attrs_find(entry->note, FORMAT_KEY);
}

/* False for the row of a compaction copy, which is no new stay. */
static bool load_message(struct dead_letters *letters, const struct ledger_row *found)
{
    if (letters->reads_notes) {
        make_row_from_note(letters);
        return true;
    }
    ledger_load_row(letters->ledger, found, &letters->row);
    return row_is_message(&letters->row) && letters->row.outcome != OUTCOME_COMPACTION;
}

/*
 * Whether the row alone shows a dead letter: by an MQDLH, or by a key from an earlier run of this
 * code, whose other rows may be gone now.
 */
static bool shows_itself_dead(const struct row *row)
{
    return row_claims_dlh(row) || row_has(row, ATTR_FORQ) || row_has(row, ATTR_NOROUTE);
}

bool dead_letters_note(struct buf *note, const struct row *row)
{
    static const enum attr kept[] = {ATTR_HEADERS, ATTR_DLH_REASON, ATTR_DLH_DESTQ, ATTR_DLH_DESTQM,
                                     ATTR_FORQ,    ATTR_FORQM,      ATTR_NOROUTE};

    attrs_add_escaped(note, ATTR_JMS_DST, row_attr(row, ATTR_JMS_DST));
    if (!shows_itself_dead(row))
        return row->op == OP_MSG;
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        attrs_add_escaped(note, kept[i], row_attr(row, kept[i]));
    if (row_has_dlh(row)) {
        attrs_open(note, SPAN("dlh.puttime"));
        buf_add(note, attrs_find(row->col[COL_ATTRS], SPAN("dlh.puttime")));
    } else if (row_claims_dlh(row)) {
        attrs_open(note, FORMAT_KEY);
        buf_add(note, row->col[COL_FORMAT]);
    }
    return true;
}

/* A hash of what follows the headers. It is the same for all rows whose bodies were left out. */
static uint64_t payload_hash(struct dead_letters *letters)
{
    const struct row *row = &letters->row;
    struct descriptor md;
    struct chain chain;

    if (letters->reads_notes)
        return span_u64_or(row_attr(row, ATTR_DIGEST), letters->entry.digest);
    if (!descriptor_from_row(&md, row, &letters->scratch))
        return 0;
    chain_walk(&chain, unescape_into(&letters->body, row->col[COL_BODY]), descriptor_labels(&md));
    return hash_bytes(chain.payload);
}

/* The MsgId and the payload, which together tell one message from another. */
static struct buf *message_key(struct dead_letters *letters)
{
    const uint64_t payload = payload_hash(letters);
    struct buf *key = &letters->scratch;

    buf_set(key, KEY_OF(letters->entry.ids.msgid));
    buf_add(key, KEY_OF(payload));
    return key;
}

static struct span stay_key(struct dead_letters *letters)
{
    struct buf *key = message_key(letters);

    buf_add(key, letters->row.col[COL_QUEUE]);
    return buf_span(key);
}

static bool is_dead_letter(struct dead_letters *letters)
{
    return shows_itself_dead(&letters->row) || dead_queues_have(&letters->queues, &letters->entry);
}

/*
 * Counts a letter from a file, so that the same letter in the log is not given too. A letter that
 * does not say where it was going is not counted, since only the log can route it.
 */
static void note_if_saved(struct dead_letters *letters)
{
    const struct row *row = &letters->row;

    if (is_dead_letter(letters) && (row_has_dlh(row) || jms_destination(row).queue.len))
        ++*(uint64_t *)map_obtain(&letters->saved, stay_key(letters), sizeof(uint64_t));
}

/*
 * Whether this letter, waiting in a log, is also in a file. Each letter in a file covers only one.
 */
static bool take_saved(struct dead_letters *letters)
{
    if (letters->entry.is_from_file || letters->entry.fate != FATE_ON_QUEUE ||
        map_count(&letters->saved) == 0)
        return false;
    uint64_t *count = map_find(&letters->saved, stay_key(letters));

    if (!count || *count == 0)
        return false;
    --*count;
    return true;
}

void dead_letters_open(struct dead_letters *letters, struct ledger *ledger)
{
    const struct ledger_entry *entry = &letters->entry;
    struct ledger_row found;

    letters->ledger = ledger;
    letters->span = NO_WINDOW;
    start_pass(letters);
    while (next_message(letters, &found)) {
        if (!load_message(letters, &found))
            continue;
        dead_queues_survey(&letters->queues, entry, &letters->row);
        window_widen(&letters->span, letter_window(&letters->row).from);
        if (shows_itself_dead(&letters->row))
            map_obtain(&letters->msgids, KEY_OF(entry->ids.msgid), 0);
    }
    start_pass(letters);
    while (next_message(letters, &found)) {
        if (dead_queues_have(&letters->queues, entry))
            map_obtain(&letters->msgids, KEY_OF(entry->ids.msgid), 0);
        if (entry->is_from_file && letters->queues.saw_log && load_message(letters, &found))
            note_if_saved(letters);
    }
    start_pass(letters);
}

/* NULL for a MsgId of zeros, which tells no message from another. */
static struct message_history *history_of(struct dead_letters *letters)
{
    if (id_is_zero(letters->entry.ids.msgid))
        return NULL;
    struct buf *key = message_key(letters);

    buf_add(key, KEY_OF(letters->entry.is_from_file)); /* a file may repeat what a log has */
    return map_obtain(&letters->histories, buf_span(key), sizeof(struct message_history));
}

static bool left_before(const struct past_stay *stay, const struct ledger_entry *letter)
{
    return stay->log == letter->log && stay->is_gone && stay->get_pos &&
           (stay->get_pos < letter->put.pos || stay->get_txn == letter->put.txn);
}

/*
 * The stay from which the letter was moved: the stay that the letter's own unit of work got, or
 * else the latest. Where two copies waited side by side, as with a streaming queue, it is the copy
 * that had a get rolled back. If nothing tells them apart, sets `*has_several` and returns NULL.
 */
static const struct past_stay *earlier_stay(const struct message_history *history,
                                            const struct ledger_entry *letter, bool *has_several)
{
    const struct past_stay *best = NULL, *stay = history->latest;
    bool is_tied = false;

    for (int i = 0; stay && i < STAYS_RECALLED; i++, stay = stay->before) {
        if (!left_before(stay, letter))
            continue;
        if (stay->get_txn == letter->put.txn)
            return stay;
        const bool is_rival = best && stay->get_pos > best->put_pos &&
                              !span_equal(stay->home.queue, best->home.queue);

        if (!best || (is_rival && stay->was_backed_out && !best->was_backed_out)) {
            best = stay;
            is_tied = false;
        } else if (is_rival && stay->was_backed_out == best->was_backed_out) {
            is_tied = true;
        }
    }
    *has_several = is_tied;
    return is_tied ? NULL : best;
}

static enum no_route cause_of_no_route(const struct row *row, bool has_several, bool is_home)
{
    if (is_home)
        return NO_ROUTE_ITSELF;
    if (has_several)
        return NO_ROUTE_SEVERAL;
    if (row_has_dlh(row))
        return NO_ROUTE_BLANK;
    if (span_starts(row_attr(row, ATTR_JMS_DST), SPAN("topic://")))
        return NO_ROUTE_TOPIC;
    return jms_destination(row).queue.len ? NO_ROUTE_ITSELF : NO_ROUTE_UNSAID;
}

static struct destination interned(struct dead_letters *letters, struct destination destination)
{
    return (struct destination){map_intern(&letters->names, destination.queue),
                                map_intern(&letters->names, destination.qmgr)};
}

/*
 * Sets `forq` and `forqm`, or else `noroute`, on a letter that does not name its destination yet.
 */
static void find_route(struct dead_letters *letters, const struct message_history *history)
{
    struct row *row = &letters->row;
    struct destination destination = jms_destination(row);
    bool has_several = false;

    if (letter_destination(row).queue.len)
        return;
    if (row_claims_dlh(row) && !row_has_dlh(row)) {
        row_set_attr(row, ATTR_NOROUTE, span_of(no_route_names[NO_ROUTE_BAD_HEADER].word));
        return;
    }
    if (destination.queue.len == 0 || span_equal(destination.queue, row->col[COL_QUEUE])) {
        const struct past_stay *stay =
            history ? earlier_stay(history, &letters->entry, &has_several) : NULL;

        destination = stay ? stay->home : (struct destination){NO_SPAN, NO_SPAN};
    }
    const bool is_home =
        destination.queue.len && span_equal(destination.queue, row->col[COL_QUEUE]);

    if (destination.queue.len && !is_home) {
        destination = interned(letters, destination);
        row_drop(row, ATTR_NOROUTE);
        row_set_attr(row, ATTR_FORQ, destination.queue);
        row_set_attr(row, ATTR_FORQM, destination.qmgr);
    } else if (!letter_no_route(row)) {
        const enum no_route cause = cause_of_no_route(row, has_several, is_home);

        row_set_attr(row, ATTR_NOROUTE, span_of(no_route_names[cause].word));
    }
}

/* A letter that only went on from one dead-letter queue to another has not died again. */
static void count_death(struct dead_letters *letters, struct message_history *history)
{
    const struct row *row = &letters->row;
    const struct past_stay *last = history->latest;

    if (last && last->is_letter && !span_equal(last->queue, row->col[COL_QUEUE]))
        return;
    if (++history->deaths < 2)
        return;
    uint64_t *most = map_obtain(&letters->repeats, row->col[COL_MSGID], sizeof *most);

    if (history->deaths > *most)
        *most = history->deaths;
}

static void remember_stay(struct dead_letters *letters, struct message_history *history,
                          bool is_letter)
{
    const struct ledger_entry *entry = &letters->entry;
    const struct span queue = map_intern(&letters->names, letters->row.col[COL_QUEUE]);
    struct past_stay *stay = memory_zeroed(1, sizeof *stay);

    *stay = (struct past_stay){
        .before = history->latest,
        .log = entry->log,
        .queue = queue,
        .home = is_letter ? interned(letters, letter_destination(&letters->row))
                          : (struct destination){queue, NO_SPAN},
        .put_pos = entry->put.pos,
        .get_pos = entry_has_get(entry) ? entry->get.pos : 0,
        .get_txn = entry->get.txn,
        .is_gone = letter_is_gone(entry),
        .was_backed_out = entry->backouts > 0,
        .is_letter = is_letter,
    };
    history->latest = stay;
}

bool dead_letters_next(struct dead_letters *letters)
{
    const struct ledger_entry *entry = &letters->entry;

    for (struct ledger_row found; next_message(letters, &found);) {
        if (!map_find(&letters->msgids, KEY_OF(entry->ids.msgid)) || !load_message(letters, &found))
            continue;
        const bool is_letter = is_dead_letter(letters);
        struct message_history *history = history_of(letters);

        if (is_letter)
            find_route(letters, history);
        if (history && (entry->is_from_file || letters->row.outcome == OUTCOME_COMMITTED)) {
            if (is_letter)
                count_death(letters, history);
            remember_stay(letters, history, is_letter);
        }
        if (is_letter && !take_saved(letters))
            return true;
    }
    return false;
}

void letter_forget_route(struct row *row)
{
    row_drop(row, ATTR_FORQ);
    row_drop(row, ATTR_FORQM);
    row_drop(row, ATTR_NOROUTE);
}

void dead_letters_free(struct dead_letters *letters)
{
    MAP_EACH (history, &letters->histories, struct message_history) {
        for (struct past_stay *stay; (stay = history->latest);) {
            history->latest = stay->before;
            free(stay);
        }
    }
    dead_queues_free(&letters->queues);
    row_free(&letters->row);
    map_free(&letters->repeats);
    map_free(&letters->msgids);
    map_free(&letters->histories);
    map_free(&letters->saved);
    map_free(&letters->names);
    buf_free(&letters->body);
    buf_free(&letters->scratch);
}
