#include "input/vocabulary.h"

#define LABEL(name, label) SPAN_INIT(name), LABEL_##label, OP_OTHER, ""
#define TYPE(word, other, op) SPAN_INIT(word), LABEL_UNKNOWN, OP_##op, other

static const struct dump_term labels[] = {
    {LABEL("HLG Header", HLG)},
    {LABEL("Creation Time", TIME)},
    {LABEL("LogRecdType", TYPE)},
    {LABEL("XTranid", XTRANID)},
    {LABEL("QueueName", QUEUE)},
    {LABEL("Qid", QID)},
    {LABEL("PrevLSN", PREV)},
    {LABEL("MapIndex", SLOT)},
    {LABEL("SpcIndex", SLOT)},
    {LABEL("Data.Length", DATA_LENGTH)},
    {LABEL("XID", XID)},
    {LABEL("gtrid", GTRID)},
    {LABEL("bqual", BQUAL)},
    {LABEL("TranCount", TRAN_COUNT)},
    {LABEL("FirstLSN", FIRST_LSN)},
    {LABEL("LastLSN", LAST_LSN)},
    {LABEL("ChkPtLSN", KEPT)},
    {LABEL("OldestLSN", KEPT)},
    {LABEL("MediaLSN", KEPT)},
    {LABEL("Version", IGNORED)},
    {LABEL("Eyecatcher", IGNORED)},
    {LABEL("LogRecdLen", IGNORED)},
    {LABEL("LogRecdOwnr", IGNORED)},
    {LABEL("ThisLSN", IGNORED)},
    {LABEL("QPriority", IGNORED)},
    {LABEL("PrevLink.Locn", IGNORED)},
    {LABEL("PrevLink.Length", IGNORED)},
    {LABEL("PrevDataLink", IGNORED)},
    {LABEL("Data.Locn", IGNORED)},
    {LABEL("Data", IGNORED)},
    {LABEL("SoftLogLimit", IGNORED)},
};

/* These come first: the name of an undo record also holds that of what it undoes. */
static const struct dump_term undo_types[] = {
    {TYPE("Undo", "", UNDO)},         {TYPE("CLR", "", UNDO)},
    {TYPE("Compensate", "", UNDO)},   {TYPE("Compensated", "", UNDO)},
    {TYPE("Compensating", "", UNDO)}, {TYPE("Compensation", "", UNDO)},
};

static const struct dump_term types[] = {
    {TYPE("Put Message", "", PUT)},
    {TYPE("Get Message", "", GET)},
    {TYPE("Put Part", "", PUTPART)},
    {TYPE("Checkpoint", "", CHECKPOINT)},
    {TYPE("Transaction Table", "", TXNTABLE)},
    {TYPE("Transaction Participants", "", OTHER)},
    {TYPE("Transaction Prepared", "", OTHER)},
    {TYPE("Transaction Forget", "", OTHER)},
    {TYPE("Start", "Transaction", START)},
    {TYPE("Prepare", "Transaction", PREPARE)},
    {TYPE("Commit", "Transaction", COMMIT)},
    {TYPE("Rollback", "Transaction", ROLLBACK)},
    {TYPE("End", "Transaction", END)},
    {TYPE("Purge Queue", "", PURGE)},
    {TYPE("Delete Object", "", PURGE)},
    {TYPE("Create Object", "", OTHER)},
    {TYPE("Queue Attributes", "", OTHER)},
};

static const char *const verbs[] = {"Put", "Get",   "Start",  "Prepare", "Commit", "Rollback",
                                    "End", "Purge", "Delete", "Create",  "Forget"};

static struct dump_term *added_term(const struct vocabulary *vocabulary, struct span word,
                                    bool is_type)
{
    for (size_t i = 0; i < vocabulary->added.count; i++) {
        struct dump_term *term = &vocabulary->added.items[i];

        if ((term->label == LABEL_UNKNOWN) == is_type && span_is_nocase(word, term->word.ptr))
            return term;
    }
    return NULL;
}

enum label vocabulary_label(const struct vocabulary *vocabulary, struct span name)
{
    char plain[PLAIN_NAME_SIZE];
    const struct dump_term *added =
        vocabulary->added.count ? added_term(vocabulary, plain_name(plain, name), false) : NULL;

    if (added)
        return added->label;
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (span_equal(name, labels[i].word))
            return labels[i].label;
    return LABEL_UNKNOWN;
}

enum label label_named(struct span name)
{
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (span_is_nocase(name, labels[i].word.ptr))
            return labels[i].label;
    return span_is_nocase(name, "ignore") ? LABEL_IGNORED : LABEL_UNKNOWN;
}

const char *label_name(enum label label)
{
    for (size_t i = 0; i < COUNT_OF(labels) && label != LABEL_IGNORED; i++)
        if (labels[i].label == label)
            return labels[i].word.ptr;
    return "ignore";
}

struct span plain_name(char name[PLAIN_NAME_SIZE], struct span value)
{
    struct span words = span_first(value, PLAIN_NAME_SIZE - 1);
    size_t len = 0;

    for (struct span word; (word = span_take_word(&words)).len; len += word.len) {
        if (word.ptr[0] == '(' && (word.len == 1 || is_digit(word.ptr[1])))
            break;
        if (len)
            name[len++] = ' ';
        memcpy(name + len, word.ptr, word.len);
    }
    name[len] = '\0';
    return span_at(name, len);
}

static bool has_words(struct span name, const char *words)
{
    const size_t len = strlen(words);

    for (size_t at = 0; at + len <= name.len; at++)
        if ((at == 0 || !is_alnum(name.ptr[at - 1])) &&
            (at + len == name.len || !is_alnum(name.ptr[at + len])) &&
            span_is_nocase(span_part(name, at, len), words))
            return true;
    return false;
}

static bool is_named(struct span name, const struct dump_term *type)
{
    return has_words(name, type->word.ptr) &&
           (!type->other_word[0] || has_words(name, type->other_word));
}

const struct dump_term *vocabulary_type(const struct vocabulary *vocabulary, struct span name)
{
    const struct dump_term *found = added_term(vocabulary, name, true);
    size_t verb_count = 0;

    if (found)
        return found;
    /* An undo record is of one operation. What it means to undo a transaction is not known. */
    for (size_t i = 0; i < COUNT_OF(undo_types); i++)
        if (is_named(name, &undo_types[i]))
            return has_words(name, "Transaction") ? NULL : &undo_types[i];
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        verb_count += has_words(name, verbs[i]);
    for (size_t i = 0; i < COUNT_OF(types) && verb_count <= 1; i++) {
        if (!is_named(name, &types[i]))
            continue;
        if (found && found->op != types[i].op)
            return NULL;
        found = &types[i];
    }
    return found;
}

bool type_has_only_mq_words(struct span name)
{
    const struct span known =
        SPAN("ALM AOM AQM ATM Attributes Checkpoint Clear CLR Commit Compensate Compensated "
             "Compensating "
             "Compensation Create Delete End Forget Get Image Map Media Message Object Part "
             "Participants Ping Prepare "
             "Prepared Purge Put Queue Rollback Set Space Start Table Transaction Undo");

    for (struct span word; (word = span_take_word(&name)).len;) {
        bool is_known = false;

        for (struct span rest = known; rest.len;)
            is_known |= span_equal(span_take_word(&rest), word);
        if (!is_known)
            return false;
    }
    return true;
}

bool type_is_secret(struct span name)
{
    return has_words(name, "Transaction Participants") || has_words(name, "Transaction Prepared") ||
           has_words(name, "Transaction Forget");
}

void vocabulary_add(struct vocabulary *vocabulary, struct dump_term term)
{
    struct dump_term *earlier = added_term(vocabulary, term.word, term.label == LABEL_UNKNOWN);
    struct buf word = {0};

    if (earlier) {
        earlier->label = term.label;
        earlier->op = term.op;
        return;
    }
    buf_set(&word, term.word);
    term.word = map_intern(&vocabulary->words, span_at(buf_string(&word), term.word.len + 1));
    term.word.len--; /* the NUL stays behind it */
    *ARRAY_PUSH(vocabulary->added) = term;
    buf_free(&word);
}

void vocabulary_free(struct vocabulary *vocabulary)
{
    free(vocabulary->added.items);
    map_free(&vocabulary->words);
}
