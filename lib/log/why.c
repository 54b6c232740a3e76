#include "log/why.h"

#include <inttypes.h>

#include "base/notice.h"

const struct why_text why_texts[WHY_COUNT] = {
    [WHY_CUT] = {"cut", "the stream ends early",
                 "make it again from a whole dump, and check the status of every stage"},
    [WHY_FILTERED] = {"filtered", "these rows are not the whole stream",
                      "give this program all that mqlog-txn wrote, and filter afterwards"},
    [WHY_ORDER] = {"order", "the rows are out of log order",
                   "sort -n restores the order of one log"},
    [WHY_HOLE] = {"hole", "part of the log is missing",
                  "dump all of one log again, without -r, and filter only after mqlog-txn"},
    [WHY_OVERLAP] = {"overlap", "records overlap, as those of two logs do",
                     "read each log apart; mqlog-check says whether this is one"},
    [WHY_DAMAGE] = {"damage", "a record is too damaged to read",
                    "get a fresh copy of the dump; mqlog-check says whether a label has changed"},
    [WHY_TYPE] = {"type", "a record is of an unknown type",
                  "run mqlog-check on the dump, and put the line that it prints in a layout file"},
    [WHY_CHAIN] = {"chain", "the records of a transaction are missing or do not fit together",
                   "dump the log again, and run mqlog-check on the dump"},
    [WHY_COMMITS] = {"commits", "the dump has no transaction record at all, as in a filtered dump",
                     "dump again without -r, and filter after mqlog-txn"},
    [WHY_JOINS] = {"joins",
                   "puts land on slots that are taken while gets find theirs empty, so MapIndex "
                   "does not show which message a get took",
                   "run mqlog-check on the dump"},
    [WHY_DISPLACED] =
        {"displaced", "a later message took the slot, and the dump does not show how this one left",
         "run mqlog-check on the dump"},
    [WHY_STREAMS] = {"streams", "a later stream may be more of the same log",
                     "put chunks of one log through mqlog-txn together, and name queue managers "
                     "as in QM1=FILE"},
    [WHY_FILE] = {"file", "the input does not show whether the message is still on its queue",
                  "get a fresh copy of the file"},
    [WHY_COPY] = {"copy",
                  "a later put may be MQ's own copy of this message, made to compact the queue",
                  "browse the queue to see whether the message is there twice; a dump made with -d "
                  "needs making again without"},
    [WHY_UNLISTED] =
        {"unlisted",
         "a later checkpoint no longer lists the transaction, and no record shows how it ended",
         "look in the error log for a restart, which rolls back such work, and browse the queue"},
};

enum why why_named(struct span word, enum why otherwise)
{
    for (enum why why = WHY_CUT; word.len && why < WHY_COUNT; why++)
        if (span_equal(word, why_word(why)))
            return why;
    return otherwise;
}

void why_report(const uint64_t counts[WHY_COUNT], const char *noun, const char *verdict)
{
    for (enum why why = WHY_CUT; why < WHY_COUNT; why++)
        if (counts[why])
            inform(NULL, "%" PRIu64 " %s%s %s, because %s: %s", counts[why], noun,
                   counts[why] == 1 ? " is" : "s are", verdict, why_texts[why].cause,
                   why_texts[why].remedy);
}
