#include "check/words.h"

#include "base/lsn.h"
#include "mq/stored.h"

#define BIT(label) (1U << LABEL_##label)

enum { MOST_NAMES = 200, LONGEST_LABEL = 32, LONGEST_ACRONYM = 3, ENOUGH_RECORDS = 3 };

/* Words such as "AQM Put Message". Names of queues and users have digits, dots or more capitals. */
static bool is_mq_wording(struct span name, const char *marks)
{
    for (struct span word; (word = span_take_word(&name)).len;) {
        for (size_t i = 0; i < word.len; i++)
            if (!is_upper(word.ptr[i]) && !is_lower(word.ptr[i]) && !is_one_of(word.ptr[i], marks))
                return false;
        if (word.len > LONGEST_ACRONYM && !span_any(word, is_lower))
            return false;
    }
    return true;
}

/* The labels whose values look like this one. */
static unsigned labels_fitting(struct span value)
{
    struct span rest = value = span_trim(value);
    uint64_t number;

    if (span_to_u64(value, &number))
        return BIT(SLOT) | BIT(DATA_LENGTH) | BIT(TRAN_COUNT);
    if (span_starts(value, SPAN("<")) && lsn_take(&rest, &number))
        return BIT(PREV) | BIT(LAST_LSN);
    if (span_starts(value, SPAN("lrecsize")))
        return BIT(HLG);
    if (span_starts(value, SPAN("TranType")))
        return BIT(XTRANID);
    if (span_starts(value, SPAN("formatID")))
        return BIT(XID);
    if (span_starts(value, SPAN("{Hash")) || span_starts(value, SPAN("{NULL")))
        return BIT(QID);
    if (span_starts(value, SPAN("[")))
        return BIT(GTRID) | BIT(BQUAL);
    if (span_has(value, "(UTC") && moment_take(&rest) != NO_MOMENT)
        return BIT(TIME);
    if (span_ends(value, SPAN(")")))
        return is_digit(value.ptr[0]) ? 0 : BIT(TYPE);
    return value.len && span_index(value, ' ') == NOT_FOUND ? BIT(QUEUE) : 0;
}

/* A field stands before the data, and has a row of dots or a value that only MQ writes. */
static bool is_mq_field(const struct record *record, const struct dump_field *field, unsigned fits)
{
    const struct span name = field->name;

    if (name.len == 0 || name.len > LONGEST_LABEL || record->data.has_lines ||
        !is_mq_wording(name, "._"))
        return false;
    const char *const end = name.ptr + name.len;
    const struct span leader = span_at(end, (size_t)(field->value.ptr - end));

    return span_has(leader, ". :") || (fits & (BIT(HLG) | BIT(XTRANID) | BIT(XID) | BIT(TIME))) ||
           ((fits & BIT(GTRID)) && record->xid.state >= XID_WANTS_GTRID &&
            record->xid.state <= XID_WANTS_BQUAL);
}

void words_add_unknown_field(struct words *words, const struct record *record,
                             const struct dump_field *field)
{
    const unsigned fits = labels_fitting(field->value);

    if (record->is_header)
        return;
    struct label_seen *label = map_find(&words->labels, field->name);

    if (!label && map_count(&words->labels) < MOST_NAMES && is_mq_field(record, field, fits)) {
        label = map_add(&words->labels, field->name, sizeof *label);
        *label = (struct label_seen){.first_pos = record->pos, .fits = fits};
    }
    if (!label) {
        words->other_lines++;
        return;
    }
    label->count++;
    label->fits &= fits;
    label->number = span_u64_or(span_trim(field->value), 0);
    for (size_t i = 0; i < words->in_record_count; i++)
        if (words->in_record[i] == label)
            return;
    if (words->in_record_count < COUNT_OF(words->in_record))
        words->in_record[words->in_record_count++] = label;
}

static unsigned labels_wanted(const struct record *record)
{
    static const unsigned for_xid[XID_BAD + 1] = {
        [XID_ABSENT] = BIT(XTRANID),
        [XID_WANTS_FORMAT] = BIT(XID),
        [XID_WANTS_GTRID] = BIT(GTRID),
        [XID_WANTS_BQUAL] = BIT(BQUAL),
    };
    unsigned wanted = BIT(HLG) | BIT(TIME) | BIT(TYPE) | BIT(PREV) | for_xid[record->xid.state];

    if (record_is_put(record) || record->op == OP_GET)
        wanted |= BIT(QUEUE) | BIT(QID) | BIT(SLOT);
    if (record_is_put(record))
        wanted |= BIT(DATA_LENGTH);
    if (record->op == OP_TXNTABLE)
        wanted |= BIT(TRAN_COUNT) | (record->entries < record->entries_claimed ? BIT(LAST_LSN) : 0);
    return wanted & ~record->seen;
}

/* What the last record of a slot or a transaction was. */
struct last_record {
    struct type_seen *type; /* NULL after a rollback */
    uint64_t pos;
};

static struct span last_record_key(struct words *words, const struct record *record, bool of_slot)
{
    if (!of_slot)
        return buf_span(&record->xid.text);
    buf_set(&words->key, buf_span(record->qid.len ? &record->qid : &record->queue));
    buf_add(&words->key, KEY_OF(record->slot));
    return buf_span(&words->key);
}

static enum follower follower_in_transaction(const struct record *record,
                                             const struct last_record *last)
{
    if (record->prev != last->pos)
        return FOLLOWER_RESTART;
    if (record->op == OP_COMMIT || record->op == OP_ROLLBACK)
        return FOLLOWER_OUTCOME;
    return record->op == OP_UNDO || record->op == OP_END ? FOLLOWER_UNDO : FOLLOWER_WORK;
}

/* Tells earlier unknown records what came next, and remembers this one for the next. */
static void note_follower(struct words *words, const struct record *record, struct type_seen *type)
{
    const bool has_xid = record->xid.state == XID_WHOLE && record->xid.text.len;
    const bool has_slot = record_has(record, LABEL_SLOT);
    bool is_rolled_back = record->op == OP_ROLLBACK;
    struct last_record *last;

    if (has_xid && (last = map_find(&words->last_records, last_record_key(words, record, false)))) {
        if (last->type) {
            last->type->followers[follower_in_transaction(record, last)]++;
        } else if (record->prev == last->pos) {
            type->after_rollback++;
            is_rolled_back = record->op == OP_UNDO || (has_slot && !type->is_known);
        }
        map_remove(&words->last_records, last);
    }
    if (has_slot && map_count(&words->last_records) &&
        (record->op == OP_PUT || record->op == OP_GET) &&
        (last = map_find(&words->last_records, last_record_key(words, record, true)))) {
        last->type->followers[record->op == OP_PUT ? FOLLOWER_PUT : FOLLOWER_GET]++;
        map_remove(&words->last_records, last);
    }
    const bool leaves_own = !type->is_known && !is_rolled_back;

    if ((leaves_own && has_slot) || ((leaves_own || is_rolled_back) && has_xid)) {
        last = map_obtain(&words->last_records,
                          last_record_key(words, record, leaves_own && has_slot), sizeof *last);
        *last = (struct last_record){leaves_own ? type : NULL, record->pos};
    }
    /* These are only hints, so the oldest can go to keep memory flat. */
    if (map_count(&words->last_records) > 16 * KIB)
        map_remove(&words->last_records, map_first(&words->last_records));
}

static const struct type_seen *add_type(struct words *words, const struct record *record)
{
    struct type_seen *type = map_find(&words->types, record->type_name);
    const struct span data = buf_span(&record->data.bytes);

    if (!type) {
        const bool is_shown =
            map_count(&words->types) < MOST_NAMES && is_mq_wording(record->type_name, "-/");

        type = map_obtain(&words->types, is_shown ? record->type_name : SPAN(""), sizeof *type);
        type->op = record->op;
        type->is_known = is_shown && record->type;
    }
    type->count++;
    words->has_op[record->op] = true;
    if (!type->is_known) {
        type->slots += record_has(record, LABEL_SLOT);
        type->queues += record->queue.len || record->qid.len;
        type->xids += record->xid.state == XID_WHOLE && record->xid.text.len;
        type->heads += stored_starts(data);
        type->parts += span_starts(data, SPAN("AQPX"));
        type->without_prev += record->prev == 0;
    }
    note_follower(words, record, type);
    return type;
}

unsigned words_add_record(struct words *words, const struct record *record)
{
    const unsigned wanted = labels_wanted(record);
    const unsigned seen = record->seen | (record->xid.state == XID_ABSENT ? 0 : BIT(XTRANID));
    const struct type_seen *type = record_has(record, LABEL_TYPE) ? add_type(words, record) : NULL;

    for (unsigned label = 0; label < LABEL_KEPT; label++) {
        words->known[label] += seen >> label & 1;
        words->lacking[label] += wanted >> label & 1;
    }
    for (size_t i = 0; i < words->in_record_count; i++) {
        struct label_seen *label = words->in_record[i];

        label->fits &= ~seen;
        if (!record->data.has_lines || label->number != record->data.bytes.len)
            label->fits &= ~BIT(DATA_LENGTH);
        label->wanted |= wanted;
        label->type = label->type ? label->type : type;
        label->in_type += type && type == label->type;
    }
    words->in_record_count = 0;
    return wanted;
}

enum label label_meaning(const struct label_seen *label)
{
    const unsigned meanings = label->fits & label->wanted;

    if (meanings & BIT(DATA_LENGTH)) /* which was compared with the data */
        return LABEL_DATA_LENGTH;
    for (enum label meaning = 0; meaning < LABEL_KEPT; meaning++)
        if (meanings >> meaning & 1)
            return meaning;
    return LABEL_UNKNOWN;
}

/*
 * MQ prints the same labels in each record of a type. So a label of its own either takes the place
 * of a known one throughout, or is a single word that no record of its type is without.
 */
bool label_is_mqs(const struct words *words, const struct label_seen *label)
{
    const enum label meaning = label_meaning(label);

    if (meaning != LABEL_UNKNOWN && !words->known[meaning] &&
        2 * label->count > words->lacking[meaning])
        return true;
    return label->in_type >= ENOUGH_RECORDS && label->in_type == label->type->count &&
           span_index(map_key(label), ' ') == NOT_FOUND;
}

/*
 * A person types over one record or two. So a name with a word that MQ is not known to use must
 * stand in more, and start as MQ's own do, with a component such as AQM.
 */
bool type_is_mqs(const struct type_seen *type)
{
    struct span words = map_key(type);
    const struct span component = span_take_word(&words);

    return component.len && (type_has_only_mq_words(map_key(type)) ||
                             (type->count >= ENOUGH_RECORDS && component.len == LONGEST_ACRONYM &&
                              span_all(component, is_upper)));
}

static void mend_label(const struct words *words, const struct label_seen *label, struct buf *out)
{
    const enum label meaning = label_meaning(label);
    size_t rivals = 0;

    MAP_EACH (other, &words->labels, struct label_seen)
        rivals += other != label && label_meaning(other) == meaning && label_is_mqs(words, other);
    if (meaning == LABEL_UNKNOWN)
        buf_printf(out, "# Label \"%.*s\" ignore\t# no record is known to need it\n",
                   SPAN_ARG(map_key(label)));
    else
        buf_printf(out, "%sLabel \"%.*s\" \"%s\"\t# %s\n", rivals ? "# " : "",
                   SPAN_ARG(map_key(label)), label_name(meaning),
                   rivals ? "another label fits as well: choose one"
                          : "its records lack that label, and its values fit");
}

struct type_guess {
    enum op op;
    bool is_shown; /* by the dump; otherwise the user must decide */
    const char *reason;
};

/* The undoing of a put empties a slot too, so a type is the get only if nothing else can be. */
static bool has_no_rival_get(const struct words *words, const struct type_seen *type)
{
    MAP_EACH (other, &words->types, struct type_seen)
        if (other != type && other->followers[FOLLOWER_PUT] && !other->heads && !other->parts)
            return false;
    return !words->has_op[OP_GET];
}

static struct type_guess read_slot_type(const struct words *words, const struct type_seen *type)
{
    const uint64_t refilled = type->followers[FOLLOWER_PUT], kept = type->followers[FOLLOWER_GET];

    if (type->heads == type->count)
        return (struct type_guess){OP_PUT, true, "its data is a stored message"};
    if (type->parts == type->count)
        return (struct type_guess){OP_PUTPART, true, "its data is a later piece of a message"};
    if (type->after_rollback == type->count)
        return (struct type_guess){OP_UNDO, true, "it always follows a rollback"};
    if (refilled && !kept && has_no_rival_get(words, type) && !type->heads && !type->parts &&
        !type->after_rollback)
        return (struct type_guess){OP_GET, true, "its slots are filled again with no other get"};
    if (kept && !refilled && !type->heads && !type->parts && !type->after_rollback)
        return (struct type_guess){OP_OTHER, true, "its messages are still there to be got"};
    return (struct type_guess){OP_GET, false, "if it gets the message; UNDO or OTHER if not"};
}

/* A commit is never shown: a rollback that logs nothing more looks just the same. */
static struct type_guess read_transaction_type(const struct words *words,
                                               const struct type_seen *type)
{
    const uint64_t *after = type->followers;
    const uint64_t goes_on = after[FOLLOWER_OUTCOME] + after[FOLLOWER_WORK];

    if (type->without_prev == type->count && after[FOLLOWER_WORK] && !after[FOLLOWER_RESTART])
        return (struct type_guess){OP_START, true, "it is the first of each chain"};
    if (type->after_rollback == type->count)
        return (struct type_guess){OP_END, true, "it always follows a rollback"};
    if (after[FOLLOWER_UNDO] && !goes_on && !after[FOLLOWER_RESTART] && !words->has_op[OP_ROLLBACK])
        return (struct type_guess){OP_ROLLBACK, true, "only undo and End records follow it"};
    if (goes_on)
        return (struct type_guess){OP_PREPARE, false,
                                   "if it prepares; OTHER if it decides nothing"};
    return (struct type_guess){OP_COMMIT, false, "if it commits; ROLLBACK if it backs out"};
}

static void mend_type(const struct words *words, const struct type_seen *type, struct buf *out)
{
    struct type_guess guess = {OP_OTHER, true, "it names no slot, queue or transaction"};

    if (type->slots)
        guess = read_slot_type(words, type);
    else if (type->queues)
        guess = (struct type_guess){OP_OTHER, false, "if it removes no message; PURGE if all"};
    else if (type->xids)
        guess = read_transaction_type(words, type);
    buf_printf(out, "%sRecordType \"%.*s\" %s\t# %s\n", guess.is_shown ? "" : "# ",
               SPAN_ARG(map_key(type)), op_names[guess.op].ptr, guess.reason);
}

void words_mend(const struct words *words, struct buf *out)
{
    MAP_EACH (label, &words->labels, struct label_seen)
        if (label_is_mqs(words, label))
            mend_label(words, label, out);
    MAP_EACH (type, &words->types, struct type_seen)
        if (!type->is_known && type_is_mqs(type))
            mend_type(words, type, out);
}

void words_free(struct words *words)
{
    map_free(&words->types);
    map_free(&words->labels);
    map_free(&words->last_records);
    buf_free(&words->key);
}
