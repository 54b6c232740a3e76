#include "base/why.h"

#include <inttypes.h>

#define BROWSE "browse the queue to see what is on it now"

/* Each remedy ends in a step that works even where the log itself cannot be had. */
const struct why_text why_texts[WHY_COUNT] = {
    [WHY_CUT] =
        {.word = "cut",
         .cause = "the input ends early",
         .remedy =
             "dump the log again, and check that the disk had room and dmpmqlog ran to its end",
         .effect = "what later records could change is UNKNOWN"},
    [WHY_FILTERED] =
        {.word = "filtered",
         .cause = "these rows are not the whole log",
         .remedy = "give this program the dump itself, or all the rows made from it, and use "
                   "grep or awk only on its output"},
    [WHY_ORDER] = {.word = "order",
                   .cause = "the rows are out of log order",
                   .remedy = "if they are all of one log, put them through sort -n first"},
    [WHY_HOLE] =
        {.word = "hole",
         .cause = "part of the log is missing",
         .remedy = "dump that part again, without -r, and filter nothing out of it; if its extents "
                   "are gone, " BROWSE,
         .effect = "what the missing records could change is UNKNOWN"},
    [WHY_OVERLAP] = {.word = "overlap",
                     .cause = "records overlap, as those of two logs do",
                     .remedy =
                         "name each log's queue manager, as QMGR=file; if this is one log, set "
                         "LsnSlack, see mqlog-layout(5)",
                     .effect = "what those records could change is UNKNOWN"},
    [WHY_DAMAGE] =
        {.word = "damage",
         .cause = "a record is too damaged to read",
         .remedy =
             "get a fresh copy of the input; if a fresh dump is no better, run mqlog-check on it"},
    [WHY_TYPE] =
        {.word = "type",
         .cause = "a record is of an unknown type",
         .remedy = "run mqlog-check on the dump, which suggests a RecordType line; if that line is "
                   "right, put it in a layout file with no # in front, set MQLOG_LAYOUT to that "
                   "file, and read the dump again; otherwise " BROWSE,
         .effect = "what such a record could change is UNKNOWN"},
    [WHY_CHAIN] = {.word = "chain",
                   .cause = "the records of a transaction are missing or do not fit together",
                   .remedy =
                       "dump the log again from an earlier extent; if that is no better, " BROWSE,
                   .effect = "the outcome of the earlier work with that transaction id is UNKNOWN"},
    [WHY_COMMITS] = {.word = "commits",
                     .cause = "the dump has no transaction record at all, as in a filtered dump",
                     .remedy = "dump again without -r, and filter nothing out of it",
                     .effect = "puts and gets in syncpoint are UNKNOWN"},
    [WHY_JOINS] =
        {.word = "joins",
         .cause = "puts land on slots that are taken while gets find theirs empty, so MapIndex "
                  "does not show which message a get took",
         .remedy =
             BROWSE "; if many queues are like this, test your MQ version with mqlog-check -p",
         .effect = "fates on such a queue are UNKNOWN"},
    [WHY_DISPLACED] =
        {.word = "displaced",
         .cause = "a later message took its place in the queue's file, and the dump does not "
                  "show how it left",
         .remedy = "ask the application that reads the queue whether it had the message"},
    [WHY_STREAMS] =
        {.word = "streams",
         .cause = "a later part of the input may be more of the same log",
         .remedy =
             "name each file's queue manager, as QMGR=file, and add any dump that lies between"},
    [WHY_FILE] = {.word = "file",
                  .cause = "the input does not show whether the message is still on its queue",
                  .remedy = "get a fresh copy of the file"},
    [WHY_COPY] = {.word = "copy",
                  .cause =
                      "a later put may be MQ's own copy of this message, made to compact the queue",
                  .remedy =
                      "if the dump was made with -d, make it again without; otherwise " BROWSE},
    [WHY_UNLISTED] =
        {.word = "unlisted",
         .cause =
             "a later checkpoint no longer lists the transaction, and no record shows how it ended",
         .remedy = "look in the error log for a restart, which rolls such work back, and " BROWSE},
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
