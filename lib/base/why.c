#include "base/why.h"

#include <inttypes.h>

#define BROWSE "browse the queue to see what is on it now"

/* Each remedy ends in a step that works even where the log itself cannot be had. */
const struct why_text why_texts[WHY_COUNT] = {
    [WHY_CUT] = {"cut", "the input ends early",
                 "dump the log again, and check that the disk had room and dmpmqlog ran to its end",
                 "what later records could change is UNKNOWN"},
    [WHY_FILTERED] = {"filtered", "these rows are not the whole log",
                      "give this program the dump itself, or all the rows made from it, and use "
                      "grep or awk only on its output"},
    [WHY_ORDER] = {"order", "the rows are out of log order",
                   "if they are all of one log, put them through sort -n first"},
    [WHY_HOLE] = {"hole", "part of the log is missing",
                  "dump that part again, without -r, and filter nothing out of it; if its extents "
                  "are gone, " BROWSE,
                  "what the missing records could change is UNKNOWN"},
    [WHY_OVERLAP] = {"overlap", "records overlap, as those of two logs do",
                     "name each log's queue manager, as QMGR=file; if this is one log, set "
                     "LsnSlack, see mqlog-layout(5)",
                     "what those records could change is UNKNOWN"},
    [WHY_DAMAGE] =
        {"damage", "a record is too damaged to read",
         "get a fresh copy of the input; if a fresh dump is no better, run mqlog-check on it"},
    [WHY_TYPE] = {"type", "a record is of an unknown type",
                  "run mqlog-check on the dump, which suggests a RecordType line; if that line is "
                  "right, put it in a layout file with no # in front, set MQLOG_LAYOUT to that "
                  "file, and read the dump again; otherwise " BROWSE,
                  "what such a record could change is UNKNOWN"},
    [WHY_CHAIN] = {"chain", "the records of a transaction are missing or do not fit together",
                   "dump the log again from an earlier extent; if that is no better, " BROWSE,
                   "the outcome of the earlier work with that transaction id is UNKNOWN"},
    [WHY_COMMITS] = {"commits", "the dump has no transaction record at all, as in a filtered dump",
                     "dump again without -r, and filter nothing out of it",
                     "puts and gets in syncpoint are UNKNOWN"},
    [WHY_JOINS] = {"joins",
                   "puts land on slots that are taken while gets find theirs empty, so MapIndex "
                   "does not show which message a get took",
                   BROWSE
                   "; if many queues are like this, test your MQ version with mqlog-check -p",
                   "fates on such a queue are UNKNOWN"},
    [WHY_DISPLACED] = {"displaced",
                       "a later message took its place in the queue's file, and the dump does not "
                       "show how it left",
                       "ask the application that reads the queue whether it had the message"},
    [WHY_STREAMS] =
        {"streams", "a later part of the input may be more of the same log",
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

const struct why_text why_no_data = {.cause = "the dump was made without message data",
                                     .remedy = "dump again without -d",
                                     .effect =
                                         "ids, content, keys and dead letters cannot be seen"};
const struct why_text why_closed_with_error = {.cause = "dmpmqlog reported a problem"};

enum why why_named(struct span word, enum why otherwise)
{
    for (enum why why = WHY_CUT; word.len && why < WHY_COUNT; why++)
        if (span_equal(word, why_word(why)))
            return why;
    return otherwise;
}

void why_report(const uint64_t counts[WHY_COUNT], const char *subject, const char *noun,
                const char *verdict)
{
    for (enum why why = WHY_CUT; why < WHY_COUNT; why++)
        if (counts[why])
            notify_effect(&why_texts[why], "the %s of %" PRIu64 " %s%s is %s", subject, counts[why],
                          noun, plural(counts[why]), verdict);
}
