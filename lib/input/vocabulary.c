#include "input/vocabulary.h"

#define LABEL(name, label) SPAN_INIT(name), LABEL_##label, OP_OTHER, "", false
#define TYPE(word, other, op, secret) SPAN_INIT(word), LABEL_UNKNOWN, OP_##op, other, secret

static const struct dump_term built_in[] = {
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

    /* The first match counts: the name of an undo record also holds that of what it undoes. */
    {TYPE("Undo", "", UNDO, false)},
    {TYPE("CLR", "", UNDO, false)},
    {TYPE("Compensat", "", UNDO, false)},
    {TYPE("Put Message", "", PUT, false)},
    {TYPE("Get Message", "", GET, false)},
    {TYPE("Put Part", "", PUTPART, false)},
    {TYPE("Checkpoint", "", CHECKPOINT, false)},
    {TYPE("Transaction Table", "", TXNTABLE, false)},
    {TYPE("Transaction Participants", "", OTHER, true)},
    {TYPE("Transaction Prepared", "", OTHER, true)},
    {TYPE("Transaction Forget", "", OTHER, true)},
    {TYPE("Start", "Transaction", START, false)},
    {TYPE("Prepare", "Transaction", PREPARE, false)},
    {TYPE("Commit", "Transaction", COMMIT, false)},
    {TYPE("Rollback", "Transaction", ROLLBACK, false)},
    {TYPE("End", "Transaction", END, false)},
    {TYPE("Purge Queue", "", PURGE, false)},
    {TYPE("Delete Object", "", PURGE, false)},
    {TYPE("Create Object", "", OTHER, false)},
    {TYPE("Queue Attributes", "", OTHER, false)},
};

/* NULL after the last. */
static const struct dump_term *term_at(const struct vocabulary *vocabulary, size_t i)
{
    if (i < vocabulary->added.count)
        return &vocabulary->added.items[i];
    i -= vocabulary->added.count;
    return i < COUNT_OF(built_in) ? &built_in[i] : NULL;
}

enum label vocabulary_label(const struct vocabulary *vocabulary, struct span name)
{
    const struct dump_term *term;

    for (size_t i = 0; (term = term_at(vocabulary, i)); i++)
        if (term->label != LABEL_UNKNOWN && span_equal(name, term->word))
            return term->label;
    return LABEL_UNKNOWN;
}

const struct dump_term *vocabulary_type(const struct vocabulary *vocabulary, struct span name)
{
    const struct dump_term *term;

    for (size_t i = 0; (term = term_at(vocabulary, i)); i++)
        if (term->label == LABEL_UNKNOWN && span_find(name, term->word) != NOT_FOUND &&
            (!term->other_word[0] || span_has(name, term->other_word)))
            break;
    return term;
}
