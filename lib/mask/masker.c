#include "mask/masker.h"

#include "base/hex.h"
#include "base/why.h"
#include "input/vocabulary.h"
#include "mask/list.h"
#include "mq/chain.h"
#include "mq/constants.h"
#include "mq/content.h"
#include "mq/dead_letter.h"
#include "stream/digest.h"
#include "stream/escape.h"

enum { RECENT_LIMIT = 16384, TXN_DIGITS = 20 };

/* The value of a key whose own value cannot be kept. */
#define WITHHELD "masked"

static bool is_listed(const char *words, struct span word)
{
    for (struct span rest = span_of(words); rest.len;)
        if (span_equal(span_take_until(&rest, ' '), word))
            return true;
    return false;
}

static bool is_header_name(struct span name)
{
    for (size_t kind = 0; kind <= HEADER_OTHER; kind++)
        if (span_is(name, header_types[kind].name))
            return true;
    return false;
}

/* Whether the value, or one item of a list, has the form that lets it be kept as it is. */
static bool may_stay(const struct mask_rule *rule, struct span value)
{
    uint64_t large;
    int32_t small;

    switch (rule->treatment) {
    case MASK_NUMBERS:
    case MASK_FIELD:
        return span_to_u64(value, &large) || span_to_i32(value, &small) ||
               is_listed(rule->words, value);
    case MASK_TIME:
        return (value.len < sizeof(struct moment_text) && moment_parse(value) != NO_MOMENT) ||
               is_listed(rule->words, value);
    case MASK_LSN:
        return lsn_take(&value, &large) && value.len == 0;
    case MASK_TXN:
        return span_take(&value, SPAN("t")) && value.len == TXN_DIGITS && span_all(value, is_digit);
    case MASK_REASON:
        return span_to_i32(value, &small) || constant_value(FAMILY_REASON, value, &small);
    case MASK_WHY:
        return why_named(value, WHY_NONE) != WHY_NONE;
    case MASK_NO_ROUTE:
        return no_route_named(value) != NO_ROUTE_NONE;
    case MASK_HEADERS:
        return is_header_name(value);
    default:
        return is_listed(rule->words, value);
    }
}

static bool all_may_stay(const struct mask_rule *rule, struct span items, char separator)
{
    while (items.len)
        if (!may_stay(rule, span_take_until(&items, separator)))
            return false;
    return true;
}

static void add_name(struct masker *masker, struct buf *out, struct span escaped)
{
    const struct span name = unescape_into(&masker->bytes, escaped);
    const char *known = map_find(&masker->recent, name);

    if (known) {
        buf_add(out, span_at(known, PSEUDONYM_LENGTH));
        return;
    }
    pseudonym_add_name(out, &masker->key, name, PSEUDONYM_LENGTH);
    if (map_count(&masker->recent) == RECENT_LIMIT)
        map_free(&masker->recent);
    if (name.len <= NAME_SIZE)
        span_copy(map_add(&masker->recent, name, PSEUDONYM_LENGTH),
                  span_from(buf_span(out), out->len - PSEUDONYM_LENGTH));
}

static bool is_name_character(char c)
{
    return is_alnum(c) || is_one_of(c, "./_%");
}

/*
 * What MQ would not take as a name may be any data, so it is hidden even with -Q. MQ's own
 * dead-letter queue always keeps its name, by which mqlog-dlq knows it.
 */
static void add_object(struct masker *masker, struct buf *out, struct span escaped)
{
    const struct span name = unescape_into(&masker->bytes, escaped);

    if (span_is(name, "SYSTEM.DEAD.LETTER.QUEUE") ||
        (masker->keeps_objects && name.len <= NAME_SIZE && span_all(name, is_name_character)))
        buf_add(out, escaped);
    else if (name.len)
        add_name(masker, out, escaped);
}

/* The hash is made from the queue's name, so a guess at the name could be checked against it. */
static bool add_qid(const struct masker *masker, struct buf *out, struct span qid)
{
    uint64_t hash, counter;

    if (!span_to_u64(span_take_until(&qid, '.'), &hash) || !span_to_u64(qid, &counter))
        return false;
    buf_add_u64(out, masker->keeps_objects ? hash : pseudonym_of_hash(&masker->key, hash));
    buf_add_char(out, '.');
    buf_add_u64(out, counter);
    return true;
}

static bool add_queue(struct masker *masker, struct buf *out, struct span queue)
{
    if (!span_take(&queue, SPAN("qid:"))) {
        add_object(masker, out, queue);
        return true;
    }
    buf_add_string(out, "qid:");
    return add_qid(masker, out, queue);
}

/* The options after "?" go. */
static bool add_queue_uri(struct masker *masker, struct buf *out, struct span uri)
{
    if (!span_take(&uri, SPAN("queue://")))
        return false;
    buf_add_string(out, "queue://");
    add_object(masker, out, span_take_until(&uri, '/'));
    buf_add_char(out, '/');
    add_object(masker, out, span_take_until(&uri, '?'));
    return true;
}

/* An id of all zeros is no id, and stays none. */
static bool add_id(const struct masker *masker, struct buf *out, struct span digits)
{
    static const char zeros[SHA256_SIZE];
    char id[SHA256_SIZE];
    const size_t size = digits.len / 2;

    if ((size != ID_SIZE && size != sizeof id) || !hex_read(id, digits))
        return false;
    if (memcmp(id, zeros, size) == 0)
        buf_add(out, digits);
    else
        pseudonym_add_id(out, &masker->key, span_at(id, size));
    return true;
}

/* XID/FIRST/LAST, with commas between. */
static bool add_open(const struct masker *masker, struct buf *out, struct span list)
{
    static const struct mask_rule places = {MASK_NUMBERS, NULL, NULL};

    while (list.len) {
        struct span entry = span_take_until(&list, ',');

        pseudonym_add_xid(out, &masker->key, span_take_until(&entry, '/'));
        if (!all_may_stay(&places, entry, '/'))
            return false;
        buf_add_char(out, '/');
        buf_add(out, entry);
        buf_add_repeated(out, ',', list.len > 0);
    }
    return true;
}

/* Adds what stands for the value. False if it lacks the form that its rule expects. */
static bool add_value(struct masker *masker, struct buf *out, const struct mask_rule *rule,
                      struct span value)
{
    switch (rule->treatment) {
    case MASK_NAME:
        add_name(masker, out, value);
        return true;
    case MASK_ID:
        return add_id(masker, out, value);
    case MASK_XID:
        pseudonym_add_xid(out, &masker->key, value);
        return true;
    case MASK_OPEN:
        return add_open(masker, out, value);
    case MASK_FORMAT:
        if (may_stay(rule, value))
            buf_add(out, value);
        else
            pseudonym_add_name(out, &masker->key, unescape_into(&masker->bytes, value),
                               FORMAT_SIZE);
        return true;
    case MASK_TYPE:
        if (type_has_only_mq_words(unescape_into(&masker->bytes, value)))
            buf_add(out, value);
        else
            add_name(masker, out, value);
        return true;
    case MASK_OBJECT:
        add_object(masker, out, value);
        return true;
    case MASK_QUEUE:
        return add_queue(masker, out, value);
    case MASK_QID:
        return add_qid(masker, out, value);
    case MASK_QUEUE_URI:
        return add_queue_uri(masker, out, value);
    default:
        buf_add(out, value);
        return all_may_stay(rule, value, ',');
    }
}

static const struct mask_rule *rule_of(const struct masker *masker, struct span key)
{
    unsigned use;
    const struct span plain = key_without_use(key, &use);
    const struct mask_rule *const *rule = map_find(&masker->rules, plain);

    return rule && (use == 1 || content_owns_key(plain)) ? *rule : NULL;
}

static bool layout_is_assumed(const struct row *row)
{
    return row_assumes(row, ASSUMED_LAYOUT) || row_assumes(row, ASSUMED_VERSION);
}

/* Whether a field of the descriptor or of a header may have been read from other bytes. */
static bool may_be_misread(const struct row *row, struct span key)
{
    if (layout_is_assumed(row) || row_has(row, ATTR_ERROR))
        return true;
    if (!content_owns_key(key))
        return false;
    if (row_doubts(row) & (DOUBT_LOSSY | DOUBT_SQUEEZED | DOUBT_UNEVEN))
        return true;
    /* An unknown header has no known fields, and the next may inherit what was taken for them. */
    return (span_has(key, ".encoding") || span_has(key, ".ccsid")) &&
           span_has(row_attr(row, ATTR_HEADERS), header_types[HEADER_OTHER].name);
}

/* A number from the wrong place is four bytes of anything, and such a name may be a user's. */
static const struct mask_rule *rule_for_row(const struct mask_rule *rule, const struct row *row,
                                            struct span key, struct span value)
{
    static const struct mask_rule any_text = {MASK_NAME, NULL, NULL},
                                  nothing = {MASK_PRESENCE, NULL, NULL};
    int32_t number;

    if (rule->treatment == MASK_FIELD ||
        (rule->treatment == MASK_REASON && span_to_i32(value, &number)))
        return may_be_misread(row, key) ? &nothing : rule;
    if (rule->treatment == MASK_OBJECT && span_starts(key, SPAN("replyq")) &&
        layout_is_assumed(row))
        return &any_text;
    return rule;
}

/* A key stays even where its value cannot, since for some, such as `error`, that is the fact. */
static void add_word(struct masker *masker, const struct row *row, struct span key,
                     struct span value)
{
    const struct mask_rule *rule = rule_of(masker, key);
    struct buf *attrs = &masker->cells[COL_ATTRS];

    if (!rule)
        return;
    rule = rule_for_row(rule, row, key, value);
    attrs_open(attrs, key);
    const size_t start = attrs->len;

    if (value.len && !add_value(masker, attrs, rule, value)) {
        attrs->len = start;
        buf_add_string(attrs, WITHHELD);
    }
}

static void mask_attrs(struct masker *masker, const struct row *row)
{
    struct buf *attrs = buf_clear(&masker->cells[COL_ATTRS]);
    struct span rest = row->col[COL_ATTRS];
    struct row *masked = &masker->row;

    for (struct span key, value; attrs_next(&rest, &key, &value);)
        add_word(masker, row, key, value);
    if (row_has(row, ATTR_PROPS)) {
        attrs_open(attrs, SPAN("propslength"));
        buf_add_u64(attrs, unescaped_length(row_attr(row, ATTR_PROPS)));
    }
    row_set_words(masked, buf_span(attrs));

    /* These are sets of known words, which the setters write anew. */
    if (row_doubts(row))
        row_doubt(masked, row_doubts(row));
    if (row_assumptions(row))
        row_assume(masked, row_assumptions(row));

    /* Anyone can work out a plain digest, and so test a guess at the body. */
    const uint64_t digest = row_is_message(row) ? row_digest(row) : 0;

    if (digest)
        row_set_number(masked, ATTR_DIGEST, pseudonym_of_hash(&masker->key, digest));
    if (row_has(row, ATTR_MASKED))
        pseudonym_add_key_label(buf_clear(&masker->bytes), &masker->key,
                                row_attr(row, ATTR_MASKED));
    row_set_attr(masked, ATTR_MASKED,
                 buf_span(row_has(row, ATTR_MASKED) ? &masker->bytes : &masker->label));
}

static void take_row(void *context, struct row *row)
{
    struct masker *masker = context;
    struct row *masked = &masker->row;
    struct number_text pos;

    row_start(masked, row->op, row->pos, &pos);
    row_set_outcome(masked, row->outcome);
    masked->place = row->place;
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        struct buf *cell = buf_clear(&masker->cells[i]);

        if (!column_rules[i] || row->col[i].len == 0)
            continue;
        if (add_value(masker, cell, column_rules[i], row->col[i]))
            masked->col[i] = buf_span(cell);
        else
            warning(&row->place,
                    "column %zu does not have the form that mqlog(5) gives, so it is left empty",
                    i + 1);
    }
    if (layout_is_assumed(row) && row_has(row, ATTR_ERROR))
        masked->col[COL_LENGTH] = NO_SPAN; /* which the data has not borne out */
    mask_attrs(masker, row);
    row_emit(&masker->out, masked);
}

static void list_key(struct masker *masker, struct span name, const struct mask_rule *rule)
{
    if (!span_take(&name, SPAN("*"))) {
        *(const struct mask_rule **)map_obtain(&masker->rules, name, sizeof rule) = rule;
        return;
    }
    for (size_t kind = 0; kind <= HEADER_OTHER; kind++) {
        struct buf *key = buf_clear(&masker->bytes);

        for (const char *c = header_types[kind].name; *c; c++)
            buf_add_char(key, to_lower(*c));
        buf_add(key, name);
        list_key(masker, buf_span(key), rule);
    }
}

struct row_consumer masker_open(struct masker *masker, struct row_consumer out)
{
    masker->out = out;
    for (const struct mask_rule *rule = key_rules; rule->names; rule++)
        for (struct span names = span_of(rule->names); names.len;)
            list_key(masker, span_take_until(&names, ' '), rule);
    pseudonym_add_key_label(&masker->label, &masker->key, NO_SPAN);
    return (struct row_consumer){take_row, masker, NULL};
}

void masker_free(struct masker *masker)
{
    map_free(&masker->rules);
    map_free(&masker->recent);
    row_free(&masker->row);
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        buf_free(&masker->cells[i]);
    buf_free(&masker->bytes);
    buf_free(&masker->label);
}
