#include "verdict/holds.h"

#define PERMITTED "ok"

_Static_assert(HOLD_COUNT < 64, "a hold_set has a bit for each reason");

const struct hold_name hold_names[HOLD_COUNT] = {
    [HOLD_NONE] = {"", "", NULL},
    [HOLD_DAMAGED] = {"damaged", "damaged, or its put is not in the input",
                      "get a fresh copy of the dump, and give all of the stream"},
    [HOLD_MASKED] = {"masked", "masked, so its bytes are gone", NULL},
    [HOLD_NO_DATA] = {"nodata", "dumped without data", NULL},
    [HOLD_EDITED] = {"edited", "its text and its body disagree", NULL},
    [HOLD_UNNAMED] = {"unnamed",
                      "the queue is known only as qid:; dump again with the object catalogue, or "
                      "set column 5 with awk",
                      NULL},
    [HOLD_BAD_NAME] = {"badname", "the destination cannot be an MQ name", NULL},
    [HOLD_SAME_PUT] = {"twice", "the same put was given before, and is already written", NULL},
    [HOLD_COMPACTION] = {"compaction", "a compaction copy, or suspected of being one", NULL},
    [HOLD_VERSION] = {"version",
                      "its header's version is not known (assumed=version): check the fields, then "
                      "put AcceptVersion and the number in a layout file; see mqlog-layout(5)",
                      NULL},
    [HOLD_LAYOUT] = {"layout",
                     "its header's fields may not be where the layout has them (assumed=layout); "
                     "see mqlog-layout(5)",
                     NULL},
    [HOLD_UNCOMMITTED] = {"uncommitted", "the put did not commit, or is not known to have", NULL},
    [HOLD_ASSUMED] = {"assumed", "it rests on an inference not known to be safe (see assumed=)",
                      NULL},
    [HOLD_NO_DESCRIPTOR] = {"descriptor",
                            "it came without all of its descriptor (doubt=descriptor), so it would "
                            "be put with MQ's defaults",
                            NULL},
    [HOLD_DOUBTED] = {"doubt",
                      "its unload file or listing may have been cut or changed, or does not hold "
                      "all of it (see doubt=)",
                      NULL},
    [HOLD_NOT_LIVE] = {"gone", "no longer on the queue (live=no)", NULL},
    [HOLD_NOT_KNOWN_LIVE] = {"maybegone", "not known to be still on the queue (live=unknown)",
                             NULL},
    [HOLD_TRANSMISSION] = {"transmission", "it has a transmission header", NULL},
    [HOLD_SYSTEM] = {"system", "bound for a SYSTEM queue", NULL},
    [HOLD_UNJUDGED] = {"unjudged",
                       "its row has no verdict to say what became of it: choose it from the whole "
                       "log with mqlog-where -r, or a dead letter with mqlog-dlq -x",
                       NULL},
    [HOLD_WAITING] = {"waiting", "it is still on its queue",
                      "replay it only if that queue has been lost"},
    [HOLD_LOCKED] = {"locked", "a transaction that has not ended holds it",
                     "dump again when that transaction has ended"},
    [HOLD_ANSWERED] = {"answered", "it was answered", NULL},
    [HOLD_FORWARDED] = {"forwarded", "it moved on, or was put again", NULL},
    [HOLD_EXPIRED] = {"expired", "it expired, so its sender may no longer want it processed",
                      "ask the sender, and then accept it with -A expired"},
    [HOLD_LINKED] = {"linked", "it is only linked to a message that was asked for",
                     "select it by its own id or key"},
    [HOLD_NO_KEY] = {"nokey", "the message has no key to look for in the list",
                     "read it, or try another -k"},
    [HOLD_LOOKALIKE] = {"lookalike",
                        "an entry of the list may be another key, mistyped or changed by a "
                        "spreadsheet",
                        "correct that entry, or decide on the message by hand"},
    [HOLD_PARTIAL] = {"partial", "the list does not speak for all that the message holds",
                      "read it, and send again only the part that was not processed"},
    [HOLD_FATE] = {"fate", "the fate is not known", "-e says why"},
    [HOLD_WINDOW] = {"window", "the estimated time straddles the window", "widen the window"},
    [HOLD_DUPLICATE] = {"duplicate",
                        "it was sent more than once, and may have been processed another time",
                        "compare them with -e and -K or -i"},
    [HOLD_PENDING] = {"pending", "a put that would carry it on is not known to have committed",
                      "dump again when that transaction has ended"},
    [HOLD_SPLIT] = {"split", "only some of its keys moved on",
                    "read it, and send again only the part that did not"},
    [HOLD_UNIT] = {"unit",
                   "the unit of work that got it put something, which need not have come of it",
                   "see what that was with -e -t"},
    [HOLD_RETRIED] = {"retried",
                      "a get of it rolled back, but a put made since has its id or its key",
                      "see what that put was with -e and -K or -i"},
    [HOLD_NAMESAKE] = {"namesake",
                       "another put has its id or its key, but need not have come of it",
                       "compare the two with -e and -K or -i"},
    [HOLD_UNSEEN] = {"unseen", "a put that carried it on could be missing from the input",
                     "give the whole stream of a dump that has its data, and no gap or cut"},
    [HOLD_NEXT_LOG] = {"nextlog",
                       "no log of the next queue manager is known to cover the time of sending",
                       "add a dump of the queue manager at the channel's other end, from a minute "
                       "before until a minute after, named as in QM1=FILE"},
    [HOLD_INCOMPLETE] = {"incomplete",
                         "another of its segments, or of its group, is missing or held back",
                         "select them all, and settle any doubt about the others"},
    [HOLD_REPEAT] = {"repeat", "its MsgId is already written, with the same payload", NULL},
};

enum hold holds_first(hold_set holds)
{
    for (enum hold hold = HOLD_DAMAGED; holds && hold < HOLD_COUNT; hold++)
        if (holds & HOLD_BIT(hold))
            return hold;
    return HOLD_NONE;
}

/* Adds their words, with commas between. */
static void holds_add_words(struct buf *out, hold_set holds)
{
    for (enum hold hold; (hold = holds_first(holds)) != HOLD_NONE;) {
        holds &= ~HOLD_BIT(hold);
        buf_add_string(out, hold_names[hold].word);
        if (holds)
            buf_add_char(out, ',');
    }
}

static enum hold hold_named(struct span word)
{
    for (enum hold hold = HOLD_DAMAGED; hold < HOLD_COUNT; hold++)
        if (span_is_nocase(word, hold_names[hold].word))
            return hold;
    return HOLD_NONE;
}

bool holds_accept(hold_set *accepted, struct span words)
{
    do {
        const struct span word = span_trim(span_take_until(&words, ','));
        const hold_set hold = HOLD_BIT(hold_named(word));

        if (!(hold & HOLDS_ACCEPTABLE)) {
            struct buf choices = {0};

            holds_add_words(&choices, HOLDS_ACCEPTABLE);
            failure(NULL, "-A: \"%.*s\" is not a reason that can be accepted: choose from %s",
                    SPAN_ARG(word), buf_string(&choices));
            buf_free(&choices);
            return false;
        }
        *accepted |= hold;
    } while (words.len);
    return true;
}

/* An unknown word gives the bit of HOLD_NONE. */
static hold_set holds_named(struct span words)
{
    hold_set holds = 0;

    do
        holds |= HOLD_BIT(hold_named(span_take_until(&words, ',')));
    while (words.len);
    return holds;
}

hold_set row_verdict(const struct row *row)
{
    if (span_is(row_attr(row, ATTR_VERDICT), PERMITTED))
        return 0;
    const hold_set holds = holds_named(row_attr(row, ATTR_VERDICT));

    return (holds & ~HOLD_BIT(HOLD_NONE)) | hold_if(holds & HOLD_BIT(HOLD_NONE), HOLD_UNJUDGED);
}

hold_set row_accepted(const struct row *row)
{
    return row_has(row, ATTR_ACCEPTED)
               ? holds_named(row_attr(row, ATTR_ACCEPTED)) & HOLDS_ACCEPTABLE
               : 0;
}

void row_set_verdict(struct row *row, hold_set verdict, hold_set accepted)
{
    /* mqlog-extract finds the reasons before HOLD_UNJUDGED for itself, so any of them may apply. */
    const hold_set may_apply =
        verdict | (HOLD_BIT(HOLD_UNJUDGED) - 1) | HOLD_BIT(HOLD_INCOMPLETE) | HOLD_BIT(HOLD_REPEAT);
    struct buf words = {0};

    holds_add_words(&words, verdict);
    row_set_attr(row, ATTR_VERDICT, verdict ? buf_span(&words) : SPAN(PERMITTED));
    holds_add_words(buf_clear(&words), accepted & may_apply);
    row_set_attr(row, ATTR_ACCEPTED, buf_span(&words));
    buf_free(&words);
}
