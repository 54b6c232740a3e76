/* Why an answer is UNKNOWN: a word for scripts, and the cause and the remedy for people. */
#ifndef MQLOG_BASE_WHY_H
#define MQLOG_BASE_WHY_H

#include "base/notice.h"
#include "base/span.h"

enum why {
    WHY_NONE,
    WHY_CUT,
    WHY_FILTERED,
    WHY_ORDER,
    WHY_HOLE,
    WHY_OVERLAP,
    WHY_DAMAGE,
    WHY_TYPE,
    WHY_CHAIN,
    WHY_COMMITS,
    WHY_JOINS,
    WHY_DISPLACED,
    WHY_STREAMS,
    WHY_FILE,
    WHY_COPY,
    WHY_UNLISTED,
    WHY_COUNT
};

/* All but `word` are clauses, with no capital and no full stop. */
struct why_text {
    const char *word;
    const char *cause, *remedy;
    const char *effect; /* for a warning, unless the program gives a more exact one; may be NULL */
};

extern const struct why_text why_texts[WHY_COUNT];

/* These two make no answer UNKNOWN, so they have no word. */
extern const struct why_text why_no_data, why_closed_with_error;

enum { WHY_TEXT_COUNT = WHY_COUNT + 2 }; /* those of the table, and the two above */

/* Empty for WHY_NONE. */
static inline struct span why_word(enum why why)
{
    return span_of(why_texts[why].word);
}

/* `otherwise` if the word is empty or not known. */
enum why why_named(struct span word, enum why otherwise);

/* Tells how many answers each cause has left open: "the SUBJECT of 2 NOUNs is VERDICT". */
void why_report(const uint64_t counts[WHY_COUNT], const char *subject, const char *noun,
                const char *verdict);

#endif
