#include "log/why.h"

#include <inttypes.h>

#include "base/notice.h"

#define BROWSE "browse the queue to see what is on it now"

/* Each remedy ends in a step that works even where the log itself cannot be had. */
const struct why_text why_texts[WHY_COUNT] = {
    [WHY_CUT] =
        {"cut", "the stream ends early",
         "dump the log again, and check that the disk had room and dmpmqlog ran to its end"},
    [WHY_FILTERED] =
        {"filtered", "these rows are not the whole stream",
         "give this program the dump, or all that mqlog-txn wrote, and filter its output"},
    [WHY_ORDER] = {"order", "the rows are out of log order",
                   "sort -n restores the order of one log"},
    [WHY_HOLE] = {"hole", "part of the log is missing",
                  "dump that part again, without -r, and filter nothing out of it; if its extents "
                  "are gone, " BROWSE},
    [WHY_OVERLAP] = {"overlap", "records overlap, as those of two logs do",
                     "name each log's queue manager, as QMGR=file; if this is one log, set "
                     "LsnSlack, see mqlog-layout(5)"},
    [WHY_DAMAGE] = {"damage", "a record is too damaged to read",
                    "get a fresh copy of the dump; if that is no better, mqlog-check says which "
                    "label has changed"},
    [WHY_TYPE] = {"type", "a record is of an unknown type",
                  "mqlog-check on the dump offers a RecordType line; if that is true, put it in a "
                  "layout file with no # in front, and read the dump again; otherwise " BROWSE},
    [WHY_CHAIN] = {"chain", "the records of a transaction are missing or do not fit together",
                   "dump the log again from an earlier extent; if that is no better, " BROWSE},
    [WHY_COMMITS] = {"commits", "the dump has no transaction record at all, as in a filtered dump",
                     "dump again without -r, and filter nothing out of it"},
    [WHY_JOINS] = {"joins",
                   "puts land on slots that are taken while gets find theirs empty, so MapIndex "
                   "does not show which message a get took",
                   BROWSE
                   "; if many queues are like this, test your MQ version with mqlog-check -p"},
    [WHY_DISPLACED] =
        {"displaced", "a later message took the slot, and the dump does not show how this one left",
         "ask the application that reads the queue whether it had the message"},
    [WHY_STREAMS] =
        {"streams", "a later stream may be more of the same log",
         "name each file's queue manager, as QMGR=file, and add any dump that lies between"},
    [WHY_FILE] = {"file", "the input does not show whether the message is still on its queue",
                  "get a fresh copy of the file"},
    [WHY_COPY] = {"copy",
                  "a later put may be MQ's own copy of this message, made to compact the queue",
                  "if the dump was made with -d, make it again without; otherwise " BROWSE},
    [WHY_UNLISTED] =
        {"unlisted",
         "a later checkpoint no longer lists the transaction, and no record shows how it ended",
         "look in the error log for a restart, which rolls such work back, and " BROWSE},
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
